"""From saved games to the arrays that the two networks are fitted to."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bots.training.games import SavedGame
from planner.board import Board
from planner.kernel.layout import Flags
from planner.orders import Action
from planner.position import Position
from planner.prior import order_inputs
from planner.reading import read_orders
from planner.settings import ValueSettings
from planner.value import Evaluator, ownership
from planner.weights import Weights

Halves = NDArray[np.float16]

DISCOUNT = 0.5
"""Each winter's owner of a centre counts this much of the one before."""


class ValueExample(NamedTuple):
    """One position, by power and centre; or many, with one more axis in front."""

    inputs: Halves
    scored: Flags
    future_owners: Halves
    harvest: NDArray[np.int8]


class OrderExample(NamedTuple):
    """One unit's legal orders, and the one that it was given."""

    inputs: Halves
    given: int
    style: int


def value_examples(
    board: Board, game: SavedGame, weights: Weights, bootstrap: float
) -> Iterator[ValueExample]:
    """The game's positions, last first.

    At each step back, `bootstrap` of the target is replaced by what `weights` predict. That is
    TD(1 - bootstrap): it trades a little bias for much of the luck of the later phases.
    """
    states = [phase["state"] for phase in game["phases"] if not phase["name"].endswith("R")]
    is_finished = states[-1]["name"] == "COMPLETED"
    if is_finished:
        states[-1] = states[-1] | {"name": "W9999A"}
    positions = [Position.from_state(board, state) for state in states]
    future, is_informed = ownership(positions[-1])[0].astype(np.float32), is_finished
    for before, after in zip(positions[-2::-1], positions[::-1], strict=False):
        inputs, scored, predicted = Evaluator(before, weights, ValueSettings()).trace(after.units)
        if is_informed:
            harvest = np.array(before.phase.season > 0, np.int8)
            yield ValueExample(
                inputs.astype(np.float16), scored, future.astype(np.float16), harvest
            )
        if before.phase.is_movement:
            future += bootstrap * (predicted - future)
        if before.phase.is_fall:
            future, is_informed = DISCOUNT * future + (1 - DISCOUNT) * ownership(after)[0], True


def order_examples(
    board: Board, game: SavedGame, style: int, phases: int, rng: random.Random
) -> Iterator[OrderExample]:
    """From a few of the game's movement phases, leaving out powers that only held."""
    played = [phase for phase in game["phases"][:-1] if phase["name"].endswith("M")]
    for phase in rng.sample(played, min(phases, len(played))):
        position = Position.from_state(board, phase["state"])
        table = position.table
        inputs = order_inputs(table).astype(np.float16)
        for power in board.powers:
            orders, _ = read_orders(position, power, phase["orders"].get(power) or ())
            if any(order.action is not Action.HOLD for order in orders):
                for order in orders:
                    unit = table.scene.units[table.unit_index[order.unit]]
                    first, end = int(unit["first_order"]), int(unit["end_order"])
                    yield OrderExample(inputs[first:end], table.index[order] - first, style)


def stacked(examples: Sequence[ValueExample]) -> ValueExample:
    return ValueExample(*map(np.stack, zip(*examples, strict=True)))
