"""Legal orders for every kind of phase, in an order that is the same in every process."""

from collections import defaultdict
from typing import TYPE_CHECKING

from planner.board import province_of
from planner.orders import Action, Order

if TYPE_CHECKING:
    from planner.position import Position

Routes = dict[tuple[str, str], list[tuple[str, ...]]]
"""(army, shore) to the chains of occupied seas between them, shortest first."""


def convoy_routes(position: Position) -> Routes:
    fleets = {province for province, unit in position.occupants.items() if unit[0] == "F"}
    routes: Routes = {}
    for province, unit in position.occupants.items():
        if unit[0] == "A":
            for chain, shores in position.board.sea_routes(province, fleets):
                for shore in shores:
                    routes.setdefault((unit, shore), []).append(chain)
    return routes


def movement_orders(position: Position) -> dict[str, tuple[Order, ...]]:
    """For each unit: its hold, then its moves, then its supports and convoys."""
    board, occupants = position.board, position.occupants
    orders = {unit: [Order(unit, Action.HOLD)] for unit in position.unit_owners}
    # Who could enter each province, and the fleets without which they could not.
    arrivals: dict[str, dict[str, set[str]]] = defaultdict(dict)
    convoys: list[Order] = []
    for unit, own in orders.items():
        for place in board.steps[unit]:
            own.append(Order(unit, Action.MOVE, "", place))
            arrivals[place[:3]][unit] = set()
    for (army, shore), chains in position.routes.items():
        orders[army].append(Order(army, Action.MOVE, "", shore, via=True))
        arrivals[shore].setdefault(army, set(chains[0]).intersection(*chains))
        seas = sorted(set().union(*chains))
        convoys += [Order(occupants[sea], Action.CONVOY, army, shore) for sea in seas]
    for unit, own in orders.items():
        here = province_of(unit)
        for province in sorted(board.supportable[unit]):
            if province in occupants:
                own.append(Order(unit, Action.SUPPORT, occupants[province]))
            own += [
                Order(unit, Action.SUPPORT, mover, province)
                for mover, needed in arrivals[province].items()
                if mover != unit and here not in needed
            ]
    for order in convoys:
        orders[order.unit].append(order)
    return {
        power: tuple(order for unit in units for order in orders[unit])
        for power, units in position.units.items()
    }


def retreat_orders(position: Position, power: str) -> tuple[Order, ...]:
    orders = []
    for unit, places in position.retreats[power].items():
        # The engine offers occupied provinces to a unit dislodged by a convoyed army.
        free = [place for place in places if place[:3] not in position.occupants]
        orders += [Order(unit, Action.RETREAT, "", place) for place in free]
        orders.append(Order(unit, Action.DISBAND))
    return tuple(orders)


def adjustment_orders(position: Position, power: str) -> tuple[Order, ...]:
    surplus = position.surplus(power)
    if surplus < 0:
        return tuple(Order(unit, Action.DISBAND) for unit in position.units[power])
    sites = set(position.homes[power]) & set(position.centres[power]) - set(position.occupants)
    nodes = position.board.nodes if surplus else ()
    return tuple(Order(node, Action.BUILD) for node in nodes if province_of(node) in sites)
