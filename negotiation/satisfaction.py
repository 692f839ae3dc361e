"""How good a set of commitments is (Def. 8), and how good a deal must be by now (Def. 9)."""

from collections.abc import Iterable
from typing import NamedTuple


class Criteria(NamedTuple):
    """The three criteria of Def. 8, or the weights that put them on one scale, of centres."""

    utility: float
    confidence: float
    independence: float


def owa(values: Iterable[float], optimism: float) -> float:
    """The ordered weighted average: the best value takes `optimism` of the weight, and so on."""
    ranked = sorted(values, reverse=True)
    weights = [(1 - optimism) ** rank for rank in range(len(ranked))]
    return sum(w * value for w, value in zip(weights, ranked, strict=True)) / sum(weights)


def satisfaction(criteria: Criteria, weights: Criteria) -> float:
    return sum(weight * value for weight, value in zip(weights, criteria, strict=True))


def aspiration(current: float, best: float, progress: float, concession: float) -> float:
    """Falls from the best deal that a partner could accept, to what the agent has already."""
    remaining: float = max(0.0, 1 - progress) ** concession
    return current + remaining * max(0.0, best - current)
