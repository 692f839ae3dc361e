"""A player that heads for the nearest centre it does not own, and defends nothing."""

from collections import defaultdict
from collections.abc import Callable

from gbdi_agent.seat import Player, Turn
from planner.board import province_of
from planner.orders import Action, Order
from planner.position import Position


class GreedyPlayer(Player):
    """Of two units that want an enemy's place, the second supports the first. It never convoys."""

    def observe(self, turn: Turn) -> None:
        position, power = turn.position, self.seat.power
        if not position.legal_orders[power]:
            return
        distances = _distances_to_prizes(position, power)

        def distance(order: Order) -> float:
            tie_break = self.seat.rng.random()
            return distances.get(node_after(order), len(position.board.nodes)) + tie_break

        if position.phase.is_movement:
            self.seat.submit(_moves(position, power, distance))
        else:
            pick = max if position.phase.is_adjustment and position.surplus(power) < 0 else min
            self.seat.submit(choose_compatible(position, power, lambda o: pick(o, key=distance)))


def node_after(order: Order) -> str:
    """Where a unit stands if its hold, move, retreat or build succeeds, or where it disbands."""
    return f"{order.unit[0]} {order.destination}" if order.destination else order.unit


def choose_compatible(
    position: Position, power: str, pick: Callable[[list[Order]], Order]
) -> list[Order]:
    """Retreats or adjustments, picked one by one among those that clash with none before."""
    options = list(position.legal_orders[power])
    chosen: list[Order] = []
    if position.phase.is_retreat:
        disbands = [order for order in options if order.action is Action.DISBAND]
        options, count = [order for order in options if order not in disbands], len(disbands)
    else:
        disbands, count = [], abs(position.surplus(power))
    while options and len(chosen) < count:
        chosen.append(order := pick(options))
        place = province_of(node_after(order))
        options = [
            other
            for other in options
            if other.unit != order.unit and province_of(node_after(other)) != place
        ]
    ordered = {order.unit for order in chosen}
    return chosen + [order for order in disbands if order.unit not in ordered]


def _moves(position: Position, power: str, distance: Callable[[Order], float]) -> list[Order]:
    own = position.units[power]
    options = [order for order in position.legal_orders[power] if not (order.target or order.via)]
    orders: dict[str, Order] = {}
    claims: dict[str, str] = {}
    for order in sorted(options, key=distance):
        unit, place = order.unit, province_of(node_after(order))
        occupant = position.occupants.get(place, unit)
        if unit in orders:
            continue
        if place in claims:
            if occupant not in own:
                orders[unit] = Order(unit, Action.SUPPORT, claims[place], place)
                claims[order.province] = unit
        elif occupant == unit or occupant not in own or occupant in orders:
            orders[unit], claims[place] = order, unit
    return list(orders.values())


def _distances_to_prizes(position: Position, power: str) -> dict[str, int]:
    """Moves from each node to the nearest centre that the power does not own."""
    board = position.board
    prizes = set(board.centres) - set(position.centres[power])
    sources = defaultdict(list)
    for node, places in board.steps.items():
        for place in places:
            sources[f"{node[0]} {place}"].append(node)
    frontier = [node for node in board.nodes if province_of(node) in prizes]
    distances = dict.fromkeys(frontier, 0)
    for node in frontier:
        for source in sources[node]:
            if source not in distances:
                distances[source] = distances[node] + 1
                frontier.append(source)
    return distances
