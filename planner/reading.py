"""Reading orders as people and programs write them."""

from collections.abc import Iterable

from planner.board import Board, province_of
from planner.errors import OrderError
from planner.names import gazetteer
from planner.orders import Action, Order
from planner.position import Position

MAX_ORDER_LENGTH = 200
_VERBS = {action.value: action for action in Action if action is not Action.MOVE}
_LETTERS = {
    "A": "a army",
    "F": "f fleet",
    "H": "h hold holds holding stand stands stay stays",
    "S": "s sup supp support supports supporting",
    "C": "c convoy convoys convoying convoyed",
    "R": "r retreat retreats retreating",
    "B": "b build builds building",
    "D": "d disband disbands disbanding destroy destroys remove removes removing",
    "VIA": "via by",
    "": "m move moves moving go goes attack attacks attacking to into in at on from the an my unit"
    " is will - > = : , . ; ! ( ) [ ]",
}
_LETTER_OF = {word: letter for letter, words in _LETTERS.items() for word in words.split()}


def read_order(position: Position, power: str, text: str) -> Order:
    """The legal order that `text` means, in any letter case and with any of the map's names.

    Unit types, `VIA`, and coasts that are not in doubt may be left out.
    """
    if len(text) > MAX_ORDER_LENGTH:
        raise OrderError(f"an order is limited to {MAX_ORDER_LENGTH} characters")
    words = words_of(position.board, text)
    places = [word for word in words if word[:3] in position.board.province_index]
    verbs = [_VERBS[word] for word in words if word in _VERBS]
    unknown = set(words).difference(places, _VERBS, ("A", "F", "VIA"))
    if unknown or not places:
        raise OrderError(f"cannot read the order {text!r}")
    travel = Action.MOVE if position.phase.is_movement else Action.RETREAT
    action, provinces = verbs[0] if verbs else travel, [place[:3] for place in places]
    matches = [
        order
        for order in position.legal_orders[power]
        if order.action is action and _provinces(order) == provinces
    ]
    kind = next((word for word in words[: words.index(places[0])] if word in ("A", "F")), "")
    matches = [order for order in matches if order.unit.startswith(kind)]
    if "VIA" in words:
        matches = [order for order in matches if order.via]
    elif len(matches) > 1:
        matches = [order for order in matches if not order.via]
    if "/" in places[-1] and action in (travel, Action.BUILD):
        matches = [o for o in matches if o.unit[0] == "A" or str(o).count(places[-1])]
    if not matches:
        raise OrderError(f"{power} cannot order {text!r} in {position.phase}")
    if len(matches) > 1:
        raise OrderError(f"{text!r} could mean {' or '.join(map(str, matches))}")
    return matches[0]


def read_orders(
    position: Position, power: str, texts: Iterable[str | Order]
) -> tuple[list[Order], list[OrderError]]:
    """A power's legal orders, and why each of the others was left out."""
    spelled = {str(order): order for order in position.legal_orders[power]}
    is_adjustment = position.phase.is_adjustment
    orders: dict[str, Order] = {}
    errors = []
    for text in map(str, texts):
        if not text.strip() or (is_adjustment and text.strip().upper() == "WAIVE"):
            continue
        try:
            order = spelled.get(text) or read_order(position, power, text)
            if order.province in orders:
                raise OrderError(f"{text!r} is a second order for {order.province}")
            if is_adjustment and len(orders) >= abs(position.surplus(power)):
                raise OrderError(f"{text!r} is one adjustment too many")
            orders[order.province] = order
        except OrderError as error:
            errors.append(error)
    return list(orders.values()), errors


def words_of(board: Board, text: str) -> list[str]:
    """`text` in the engine's abbreviations, without its punctuation."""
    words = gazetteer(board).words(text)
    result: list[str] = []
    for word, following in zip(words, [*(word.text for word in words[1:]), ""], strict=False):
        # In "Rome: A Roma holds" and "the Roman army", the name is a power's.
        is_owner = word.power and (not word.place or following in (":", "army", "fleet"))
        letter = "" if is_owner else word.place or _LETTER_OF.get(word.text, word.text)
        is_article = result[-1:] == ["A"] and letter in ("A", "F")
        if is_article:
            result.pop()
        if letter and (letter != "C" or result[-1:] != ["VIA"]):
            result.append(letter)
    return result


def _provinces(order: Order) -> list[str]:
    named = (order.province, province_of(order.target), order.enters)
    return [province for province in named if province]
