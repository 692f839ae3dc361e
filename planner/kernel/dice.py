"""Random numbers from a state that the caller owns (splitmix64), unlike numba's per-thread one."""

import numpy as np
from numpy.typing import NDArray

from planner.kernel.jit import inline

type Dice = NDArray[np.uint64]


def new_dice(seed: int) -> Dice:
    return np.array([seed], np.uint64)


@inline
def uniform(dice: Dice) -> float:
    dice[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = dice[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(bits >> np.uint64(32)) / 2.0**32


@inline
def below(dice: Dice, count: int) -> int:
    return int(uniform(dice) * count)


@inline
def chance(dice: Dice, probability: float) -> bool:
    return uniform(dice) < probability
