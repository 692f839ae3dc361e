"""The ways in which a power may choose its orders, and what each makes of a position."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from planner.kernel.layout import Floats
from planner.orders import Order
from planner.prior import normalised, order_prior, victims
from planner.table import OrderTable
from planner.weights import HUMAN, SEARCHING, Weights

_HABIT_ODDS = 30.0
_ERRATIC_EXPONENT = 0.4
_SLIP = 1e-4


class Way(IntEnum):
    IDLE = 0
    """Every unit holds."""
    HABIT = 1
    """It orders what it has lately ordered, where it still can."""
    ERRATIC = 2
    HUMAN = 3
    INSTINCT = 4
    """It plays what the prior expects of a search."""
    SEARCH = 5
    """It plays a best response."""


class Style(NamedTuple):
    """How a power is believed to play."""

    ways: tuple[float, ...] = ()
    """The part of its plans that it chooses in each way; by default, as a stranger does."""
    habits: tuple[Order, ...] = ()
    hostility: tuple[float, ...] = ()
    """For each power, the log of how much likelier than usual an attack on it is."""
    regard: tuple[float, ...] = ()
    """The weight that it gives each other power's share."""


def ways_of_stranger(unsearched: float) -> tuple[float, ...]:
    return (
        0.0,
        0.15 * unsearched,
        0.05 * unsearched,
        0.3 * unsearched,
        0.5 * unsearched,
        1 - unsearched,
    )


def unsearched_odds(table: OrderTable, weights: Weights, styles: Sequence[Style]) -> Floats:
    """For each way but the last, the chance of each order. `styles` has one for each power."""
    owners = table.scene.units["power"][table.scene.rows["unit"]]
    hostility = np.array([each.hostility or (0,) * len(styles) for each in styles], np.float32)
    prior = order_prior(table, weights) * np.exp((hostility[owners] * victims(table)).sum(axis=1))
    idle, habit = np.full(len(owners), _SLIP), prior.mean(axis=0)
    idle[table.all_holding()] = 1
    habit[[table.index[o] for each in styles for o in each.habits if o in table.index]] *= (
        _HABIT_ODDS
    )
    erratic = prior[HUMAN] ** _ERRATIC_EXPONENT
    return normalised(table, np.stack([idle, habit, erratic, prior[HUMAN], prior[SEARCHING]]))
