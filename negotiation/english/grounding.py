"""From what was wished to the legal orders that could be meant, the likeliest first."""

from collections.abc import Iterator
from itertools import product

from negotiation.english.wishes import Bounce, OrderWish, Scene, Term
from negotiation.messages import Do, Not
from planner.board import province_of
from planner.orders import Action, Order
from planner.position import Position

Way = tuple[Term, ...]
"""One way to take a wish."""


def ways_of(want: OrderWish | Bounce | Term, scene: Scene) -> list[Way]:
    position = scene.position
    if isinstance(want, Term):
        return [(want,)]
    if isinstance(want, Bounce):
        wishes = (
            OrderWish(Action.MOVE, power, destination=want.place)
            for power in (scene.sender, scene.reader)
        )
        moves = ([o for o in _matching(wish, position) if not o.via] for wish in wishes)
        pairs = (p for p in product(*moves) if {o.province for o in p} >= set(want.origins))
        return [_terms(pair, position) for pair in pairs]
    orders = _matching(want, position)
    if not want.holds:
        bans = (Term((want.power,), Not(Do(want.power, order))) for order in orders)
        return [tuple(bans)] if orders else []
    if want.is_literal or want.action in (Action.MOVE, Action.HOLD):
        return [_terms((order,), position) for order in orders]
    ways = (*_with_companions(order, want, scene) for order in orders)
    return list(dict.fromkeys(_terms(way, position) for way in ways))


def _matching(wish: OrderWish, position: Position) -> list[Order]:
    orders = [order for order in position.legal_orders[wish.power] if _fits(order, wish, position)]
    if wish.action is Action.MOVE:
        by_land = [order for order in orders if not order.via]
        return [order for order in orders if order.via] if wish.via else by_land or orders
    # A move that needs a convoy is the less likely, and far-fetched on another power's fleets.
    ranked = [(_remoteness(order, position), order) for order in orders]
    limit = max([1, min((rank for rank, _ in ranked), default=0)])
    return [order for rank, order in sorted(ranked, key=lambda each: each[0]) if rank <= limit]


def _fits(order: Order, wish: OrderWish, position: Position) -> bool:
    origin, mover = province_of(order.target), order.target or order.unit
    names_coast = wish.action is Action.MOVE and "/" in wish.destination and mover[0] == "F"
    return (
        order.action is wish.action
        and (order.destination if names_coast else order.enters)
        == (wish.destination if names_coast else wish.destination[:3])
        and wish.unit in ("", order.province)
        and wish.origin in ("", origin)
        and wish.either in ("", order.province, origin)
        and wish.owner in ("", position.unit_owners.get(order.target))
        and mover.startswith(wish.kind)
    )


def _remoteness(order: Order, position: Position) -> int:
    if order.action is not Action.SUPPORT or not order.enters or _steps(order, position):
        return 0
    owner = position.unit_owners[order.target]
    chains = position.routes.get((order.target, order.enters), ())
    return 1 if any(_owners(chain, position) == {owner} for chain in chains) else 2


def _steps(order: Order, position: Position) -> list[str]:
    """Where the unit that `order` helps can enter its destination with no convoy."""
    return [place for place in position.board.steps[order.target] if place[:3] == order.enters]


def _with_companions(order: Order, wish: OrderWish, scene: Scene) -> Iterator[tuple[Order, ...]]:
    """`order` with the move that it helps, and the rest of its convoy."""
    position, mover = scene.position, order.target
    if not order.enters or position.unit_owners[mover] not in scene.parties:
        yield (order,)
        return
    by_sea = Order(mover, Action.MOVE, "", order.enters, via=True)
    if order.action is Action.SUPPORT:
        steps = _steps(order, position)
        for place in [wish.destination] if wish.destination in steps else steps:
            yield order, Order(mover, Action.MOVE, "", place)
        if not steps:
            yield order, by_sea
        return
    for chain in position.routes[mover, order.enters]:
        if order.province in chain and _owners(chain, position) <= set(scene.parties):
            fleets = (position.occupants[sea] for sea in chain)
            yield (*(Order(fleet, Action.CONVOY, mover, order.enters) for fleet in fleets), by_sea)


def _owners(chain: tuple[str, ...], position: Position) -> set[str]:
    return {position.unit_owners[position.occupants[sea]] for sea in chain}


def _terms(orders: tuple[Order, ...], position: Position) -> Way:
    owned = ((position.unit_owners[order.unit], order) for order in orders)
    return tuple(Term((power,), Do(power, order)) for power, order in owned)
