"""Retreats, builds and disbands, chosen by the same position value as moves."""

from collections.abc import Iterator, Mapping

import numpy as np

from planner.orders import Action, Order
from planner.plans import Constraints
from planner.position import Position
from planner.settings import ValueSettings
from planner.value import Evaluator

_Choice = tuple[Order, ...]
_MAX_PASSES = 4


def choose_placements(
    position: Position,
    power: str,
    settings: ValueSettings,
    regard: Mapping[str, float],
    constraints: Constraints,
) -> list[Order]:
    """The power's orders in a retreat or adjustment phase, against the others' likely ones."""
    if not position.legal_orders[power]:
        return []
    evaluator, powers = Evaluator(position, settings), position.board.powers
    units = {name: list(own) for name, own in position.units.items()}

    def best(name: str, weights: Mapping[str, float], options: _Choice, passes: int) -> _Choice:
        vector = np.array([weights.get(other, 0.0) for other in powers])

        def worth(choice: _Choice) -> float:
            return float(evaluator.shares(units | {name: _after(position, name, choice)}) @ vector)

        choice: _Choice = ()
        for _ in range(_order_count(position, name)):
            choice = max(_extensions(choice, options), key=worth, default=choice)
        for _ in range(passes):
            choice, before = max(_exchanges(choice, options), key=worth), choice
            if choice == before:
                break
        return choice

    for name in powers:
        if name != power and position.legal_orders[name]:
            guess = best(name, {name: 1}, position.legal_orders[name], passes=0)
            units[name] = _after(position, name, guess)
    options = tuple(order for order in position.legal_orders[power] if constraints.permit([order]))
    return list(best(power, {**regard, power: 1}, options, _MAX_PASSES))


def _order_count(position: Position, power: str) -> int:
    if position.phase.is_retreat:
        return len(position.retreats[power])
    return abs(position.surplus(power))


def _extensions(choice: _Choice, options: _Choice) -> Iterator[_Choice]:
    """`choice` with one more order: for another unit, and not retreating into the same place."""
    provinces = {order.province for order in choice}
    entered = {order.enters for order in choice} - {""}
    for order in options:
        if order.province not in provinces and order.enters not in entered:
            yield (*choice, order)


def _exchanges(choice: _Choice, options: _Choice) -> Iterator[_Choice]:
    yield choice
    for index in range(len(choice)):
        yield from _extensions(choice[:index] + choice[index + 1 :], options)


def _after(position: Position, power: str, choice: _Choice) -> list[str]:
    units = list(position.units[power])
    for order in choice:
        if order.action is Action.RETREAT:
            units.append(f"{order.unit[0]} {order.destination}")
        elif order.action is Action.BUILD:
            units.append(order.unit)
        elif not position.phase.is_retreat:
            units.remove(order.unit)
    return units
