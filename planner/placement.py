"""Retreats, builds and disbands, chosen by the same position value as moves."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from planner.orders import Action, Order
from planner.plans import Constraints
from planner.position import Position
from planner.value import Evaluator, Units

_Choice = tuple[Order, ...]
_MAX_PASSES = 4


def choose_placements(
    position: Position,
    power: str,
    evaluator: Evaluator,
    regard: Mapping[str, float],
    constraints: Constraints,
) -> list[Order]:
    """The power's orders in a retreat or adjustment phase, against the others' likely ones."""
    if not position.legal_orders[power]:
        return []
    guesses = guess_placements(position, evaluator)
    units = {name: _after(position, name, guess) for name, guess in guesses.items()}
    options = tuple(order for order in position.legal_orders[power] if constraints.permit([order]))
    worth = _worth(position, power, evaluator, units, {**regard, power: 1})
    choice = _greedy(position, power, options, worth)
    for _ in range(_MAX_PASSES):
        choice, before = max(_exchanges(choice, options), key=worth), choice
        if choice == before:
            break
    return list(choice)


def guess_placements(position: Position, evaluator: Evaluator) -> dict[str, _Choice]:
    """A quick choice for every power, each made knowing only the earlier ones."""
    units: dict[str, Sequence[str]] = dict(position.units)
    guesses = {}
    for power, options in position.legal_orders.items():
        worth = _worth(position, power, evaluator, units, {power: 1})
        guesses[power] = _greedy(position, power, options, worth)
        units[power] = _after(position, power, guesses[power])
    return guesses


def _worth(
    position: Position, power: str, evaluator: Evaluator, units: Units, regard: Mapping[str, float]
) -> Callable[[_Choice], float]:
    weights = np.array([regard.get(name, 0.0) for name in position.board.powers])
    return lambda choice: float(
        evaluator.shares({**units, power: _after(position, power, choice)}) @ weights
    )


def _greedy(
    position: Position, power: str, options: _Choice, worth: Callable[[_Choice], float]
) -> _Choice:
    choice: _Choice = ()
    for _ in range(_order_count(position, power)):
        choice = max(_extensions(choice, options), key=worth, default=choice)
    return choice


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
