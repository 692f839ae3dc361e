"""DipGame's own syntax for L1, to the message tree and back. It names things as DAIDE does."""

from functools import cache
from itertools import accumulate
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.exceptions import VisitError

from negotiation.daide.spelling import spelling_of
from negotiation.dialect import L1, L1_TERMS, DialectError, Letter, Reading, Term, conjuncts
from negotiation.l1 import MAX_DEPTH, MAX_LENGTH
from negotiation.messages import Act, Agree, And, Commit, Deal, Do, Formula, Message, Not
from negotiation.predicates import Alliance, Dmz, Names, Peace
from negotiation.protocol import Talks
from planner.orders import Action, Order
from planner.position import Position

_COASTS = {"north": "/NC", "south": "/SC", "east": "/EC", "west": "/WC"}
_GROUNDS = {coast: ground for ground, coast in _COASTS.items()}


class DipGame(L1):
    name = "DipGame"
    terms = L1_TERMS - {Term.CONVOY, Term.OTHER, Term.UNTIL}

    def read(self, letter: Letter, talks: Talks) -> Reading:
        message = parse(letter.text, talks.position)
        return Reading(message if message.act is Act.PROPOSE else talks.recognised(message, _gist))

    def write(self, message: Message, talks: Talks) -> list[str]:
        return [render(message, talks.position)] if message.act.bargains else []


def parse(text: str, position: Position) -> Message:
    if len(text) > MAX_LENGTH:
        raise DialectError(f"text passes the limit of {MAX_LENGTH} characters")
    if max(accumulate((c == "(") - (c == ")") for c in text), default=0) > MAX_DEPTH:
        raise DialectError(f"nesting passes the limit of {MAX_DEPTH}")
    try:
        message: Message = _Builder(position).transform(_parser().parse(text))
    except UnexpectedInput as error:
        raise DialectError(f"not DipGame's L1 at character {error.column}") from None
    except VisitError as error:
        raise error.orig_exc from None
    return message


def render(message: Message, position: Position) -> str:
    writer = _Writer(position)
    deal = f"{writer.deal(message.deal)}," if message.deal else ""
    return f"{message.act}({deal}{_name(message.sender)},{_names(message.recipients)})"


def _gist(deal: Deal) -> frozenset[tuple[object, ...]]:
    """What is left of a deal once its conjunctions have been nested in pairs."""
    return frozenset((c.bound, part) for c in deal for part in conjuncts(c.formula))


@cache
def _parser() -> Lark:
    return Lark.open("dipgame.lark", rel_to=__file__, parser="lalr")


def _name(power: str) -> str:
    return power[:3].lower()


def _names(names: Names) -> str:
    return f"[{''.join(f'{_name(name)} ' for name in names)}]"


class _Writer:
    def __init__(self, position: Position) -> None:
        self._owners, self._spelling = position.unit_owners, spelling_of(position.board)
        self._steps = position.board.steps

    def deal(self, deal: Deal) -> str:
        clauses = " ".join(
            f"commit({self._offer(each.formula)},{_name(each.debtor)},{_names(each.creditors)})"
            if isinstance(each, Commit)
            else f"agree({self._offer(each.formula)},{_names(each.parties)})"
            for each in deal
        )
        return f"[{clauses}]" if isinstance(deal[0], Commit) else clauses

    def _offer(self, formula: Formula) -> str:
        match formula:
            case And((only,)):
                return self._offer(only)
            case And(parts):
                # `and` takes two, and halving keeps a long list within the limit of nesting.
                halves = And(parts[: len(parts) // 2]), And(parts[len(parts) // 2 :])
                return f"and({', '.join(map(self._offer, halves))})"
            case Not(part):
                return f"not({self._offer(part)})"
            case Do(_, order):
                return f"do({self._order(order)})"
            case Peace(powers, until=None):
                return f"peace({_names(powers)})"
            case Alliance(powers, against, until=None):
                return f"alliance({_names(powers)}, {_names(against)})"
            case Dmz(powers, provinces, until=None):
                places = tuple(str(self._spelling.write_place(name)) for name in provinces)
                return f"demilitarised({_names(powers)}, {_names(places)})"
        raise DialectError("DipGame's L1 has no dates, and no other predicates")

    def _order(self, order: Order) -> str:
        if order.via or order.action is Action.CONVOY:
            raise DialectError("DipGame has no convoys")
        if order.unit not in self._owners:
            raise DialectError(f"there is no {order.unit}")
        unit = f"unit({_name(self._owners[order.unit])}, {self._region(order.unit)})"
        if order.target:
            helped = Order(order.target, Action.MOVE, "", order.destination)
            return f"support({unit},{self._order(helped)})"
        if not order.destination:
            return f"hold({unit})"
        return f"move({unit},{self._region(self._landing(order))})"

    def _landing(self, move: Order) -> str:
        """A support names no coast, but a region must, so it takes one that the unit can reach."""
        coasts = (to for to in self._steps[move.unit] if to.startswith(move.destination))
        return f"{move.unit[0]} {next(coasts, move.destination)}"

    def _region(self, node: str) -> str:
        ground = "inland" if node[0] == "A" else _GROUNDS.get(node[5:], "coast")
        return f"region({str(self._spelling.write_place(node[2:5])).lower()}, {ground})"


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    """One method for each rule of the grammar."""

    def __init__(self, position: Position) -> None:
        super().__init__()
        self._phase, self._spelling = position.phase, spelling_of(position.board)

    def message(self, act: str, deal: Deal, sender: str, recipients: Names) -> Message:
        speaker = self._power(sender)
        return Message(Act(act), speaker, self._powers(recipients), self._phase, deal)

    def withdrawal(self, sender: str, recipients: Names) -> Message:
        return self.message(Act.WITHDRAW, (), sender, recipients)

    def names(self, *items: Any) -> tuple[Any, ...]:
        return items

    deal = names
    negation = Not

    def commit(self, formula: Formula, debtor: str, creditors: Names) -> Commit:
        return Commit(self._power(debtor), self._powers(creditors), formula)

    def agree(self, formula: Formula, parties: Names) -> Agree:
        return Agree(self._powers(parties), formula)

    def do(self, do: Do) -> Do:
        return do

    def peace(self, powers: Names) -> Peace:
        return Peace(self._powers(powers))

    def alliance(self, powers: Names, against: Names) -> Alliance:
        return Alliance(self._powers(powers), self._powers(against))

    def dmz(self, powers: Names, places: Names) -> Dmz:
        provinces = tuple(self._spelling.read_place(place.upper()) for place in places)
        return Dmz(self._powers(powers), provinces)

    def conjunction(self, *parts: Formula) -> And:
        return And(tuple(conjuncts(*parts)))

    def hold(self, unit: tuple[str, str]) -> Do:
        return Do(unit[0], Order(unit[1], Action.HOLD))

    def move(self, unit: tuple[str, str], node: str) -> Do:
        return Do(unit[0], Order(unit[1], Action.MOVE, "", node[2:]))

    def support(self, unit: tuple[str, str], helped: Do) -> Do:
        return Do(unit[0], Order(unit[1], Action.SUPPORT, helped.order.unit, helped.order.enters))

    def unit(self, power: str, node: str) -> tuple[str, str]:
        return self._power(power), node

    def region(self, province: str, ground: str) -> str:
        place = self._spelling.read_place(province.upper()) + _COASTS.get(ground, "")
        return f"{'A' if ground == 'inland' else 'F'} {place}"

    def _power(self, name: str) -> str:
        return self._spelling.read_power(name.upper())

    def _powers(self, names: Names) -> Names:
        return tuple(map(self._power, names))
