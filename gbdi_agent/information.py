"""How beliefs change (Debenham and Simoff, section 3), and what a message gives away."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from planner.kernel.layout import Flags
from planner.orders import Order
from planner.position import Position
from planner.prior import order_prior
from planner.weights import Weights

type Distribution = NDArray[np.float64]

_LEAST_CHANCE = 0.01


def decayed(belief: Distribution, limit: Distribution, memory: float) -> Distribution:
    """Eq. 1."""
    return (1 - memory) * limit + memory * belief


def closest(belief: Distribution, event: Flags, chance: float) -> Distribution:
    """Of the distributions that give the event this chance, that of minimum relative entropy.

    With one such constraint the optimum is known: it keeps the proportions inside the event, and
    those outside it. What was thought impossible stays so.
    """
    inside, outside = belief[event].sum(), belief[~event].sum()
    if not inside or not outside:
        return belief
    return np.asarray(belief * np.where(event, chance / inside, (1 - chance) / outside))


def on_hearsay(
    belief: Distribution, limit: Distribution, event: Flags, chance: float, reliability: float
) -> Distribution:
    """Eq. 3: a report counts as far as its source is reliable, and only if it is news."""
    revised = reliability * closest(belief, event, chance) + (1 - reliability) * belief
    is_news = _relative_entropy(revised, limit) > _relative_entropy(belief, limit)
    return revised if is_news else belief


def bits(orders: Iterable[Order], position: Position, weights: Weights) -> float:
    """What a power that knows only the order prior learns on being told these orders."""
    table = position.table
    chances = order_prior(table, weights)[:, [table.index[order] for order in orders]].mean(axis=0)
    return float(-np.log2(chances.clip(min=_LEAST_CHANCE)).sum())


def _relative_entropy(belief: Distribution, limit: Distribution) -> float:
    """SciPy has it, but importing that would slow the start of every command."""
    possible = belief > 0
    with np.errstate(divide="ignore"):
        return float(belief[possible] @ np.log(belief[possible] / limit[possible]))
