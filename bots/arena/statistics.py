"""Means, standard errors and tests. The game is always the unit: its seats are not independent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import logsumexp, stdtr

DEFAULT_LEVEL = 0.05
_RELABELLINGS = 3999
_STAKES = np.array([0.02, 0.04, 0.07, 0.12, 0.2, 0.3, 0.45, 0.65, 0.9])
"""The parts of their wealth that the sequential test's gamblers risk on each game."""


class Estimate(NamedTuple):
    mean: float
    se: float | None
    """One game has no standard error."""

    @classmethod
    def of(cls, values: ArrayLike) -> Estimate:
        games = np.asarray(values, float)
        se = float(games.std(ddof=1) / math.sqrt(len(games))) if len(games) > 1 else None
        return cls(float(games.mean()), se)


class Contest(NamedTuple):
    """The question whether two players differ in share."""

    players: tuple[str, str]
    level: float = DEFAULT_LEVEL
    sequential: bool = False


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    games: int
    difference: float
    """The first player's share per seat, less the second's."""
    difference_se: float
    p: float
    level: float
    sequential: bool
    significant: bool

    def __str__(self) -> str:
        test = f"{'sequential ' * self.sequential}p = {self.p:.2g}, level {self.level:g}"
        figures = f"{self.difference_se:.3f} a seat over {self.games} games ({test})"
        if not self.significant:
            return (
                f"No significant difference between {self.first} and {self.second}: "
                f"{self.difference:+.3f} ± {figures}."
            )
        better, worse = (self.first, self.second)[:: 1 if self.difference > 0 else -1]
        return (
            f"{better} is significantly ahead of {worse}: {abs(self.difference):.3f} ± {figures}."
        )


def compare(
    contest: Contest, first: ArrayLike, second: ArrayLike, test: SequentialTest | None = None
) -> Comparison:
    """`first` and `second` hold shares by game and seat, for two games or more.

    `test` is the sequential test that has followed those games, if there is one.
    """
    ones, others = np.asarray(first, float), np.asarray(second, float)
    mean, se = Estimate.of(ones.mean(axis=1) - others.mean(axis=1))
    assert se is not None
    # The t-test alone errs too often when shares are skewed, as they are by solos, and
    # relabelling alone takes a difference in spread for one in mean. Both must agree.
    p = test.p if test else max(_t_test(mean, se, len(ones)), _relabelling_test(ones, others, mean))
    level = contest.level
    return Comparison(*contest.players, len(ones), mean, se, p, level, bool(test), p <= level)


def _t_test(mean: float, se: float, games: int) -> float:
    return float(2 * stdtr(games - 1, -abs(mean) / se)) if se else float(mean == 0)


def _relabelling_test(
    first: NDArray[np.float64], second: NDArray[np.float64], mean: float
) -> float:
    """How often dealing each game's seats to the two players at random gives as large a gap."""
    rng = np.random.default_rng(0)
    ones, others = first.shape[1], second.shape[1]
    weights = np.tile([1 / ones] * ones + [-1 / others] * others, (_RELABELLINGS, 1))
    gaps = sum(rng.permuted(weights, axis=1) @ game for game in np.hstack([first, second]))
    as_large = np.count_nonzero(np.abs(gaps) / len(first) >= abs(mean) - 1e-12)
    return float(as_large + 1) / (_RELABELLINGS + 1)


class SequentialTest:
    """A test by betting, which may be looked at after every rotation.

    Gamblers back one player or the other at fair odds. If the players are equal, the gamblers'
    mean wealth ever reaches 1/p with a chance of at most p (Ville's inequality). Powers differ,
    so a single game's odds are not fair; but a fixed stake cannot profit over a whole rotation.
    """

    def __init__(self, first_seats: int, second_seats: int) -> None:
        # A player with n seats is at most 1/n a seat ahead, so no bet loses more than its stake.
        self._bets = np.concatenate([_STAKES * second_seats, -_STAKES * first_seats])
        self._log_wealth = np.zeros_like(self._bets)
        self.p = 1.0

    def add(self, first: Sequence[float], second: Sequence[float]) -> None:
        """Settle the bets on one game, given the shares of each player's seats."""
        self._log_wealth += np.log1p(self._bets * (np.mean(first) - np.mean(second)))

    def look(self) -> float:
        """Update `p`. Call it only at the end of a rotation."""
        log_mean = float(logsumexp(self._log_wealth)) - math.log(len(self._bets))
        self.p = min(self.p, math.exp(-max(0.0, log_mean)))
        return self.p
