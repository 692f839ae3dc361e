"""What a phase would have been worth, had some of its orders been different."""

from collections.abc import Iterable

import numpy as np

from planner.kernel.memo import new_memo
from planner.kernel.simulation import Race, Simulator, weigh_all
from planner.orders import Order
from planner.position import Position
from planner.value import Evaluator, centre_worth


def gain_from(
    position: Position,
    evaluator: Evaluator,
    power: str,
    given: Iterable[Order],
    instead: Iterable[Order],
) -> float:
    """The centres that `power` would have gained, with `instead` replacing those units' orders."""
    table, index = position.table, position.board.powers.index(power)
    world = table.as_given(given)
    shares = np.empty((2, len(position.board.powers)), np.float32)
    sim = Simulator.of(table.scene, evaluator.terrain, new_memo(1, len(shares[0])))
    plans = np.stack([world, table.encode(instead)])
    weigh_all(sim, plans, Race.of(world[None], np.zeros_like(shares[0])), shares)
    return float((shares[1, index] - shares[0, index]) / centre_worth(position)[index])
