"""From saved games to the arrays that the two networks are fitted to."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bots.training.games import SavedGame
from planner.board import Board
from planner.kernel.layout import Flags, Floats, Genes
from planner.orders import Action
from planner.position import Position
from planner.prior import order_inputs
from planner.reading import read_orders
from planner.settings import ValueSettings
from planner.value import Evaluator, Trace, ownership, placed
from planner.weights import Weights

Halves = NDArray[np.float16]

DISCOUNT = 0.5
"""Each winter's owner of a centre counts this much of the one before."""


class ValueExample(NamedTuple):
    """One position, as in a `Trace`; or many, with one more axis in front."""

    powers: NDArray[np.int16]
    nodes: NDArray[np.int16]
    postures: Halves
    """These three have a place for each centre. The spare ones hold units of no power."""
    builds: Halves
    owners: Genes
    power_inputs: Halves
    standing: Halves
    in_reach: Flags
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
    TD(1 - bootstrap): it trades a little bias for much of the luck of the later phases. Where a
    phase lists the outcomes that it might have had, the luck of its guesses is taken out as well.
    """
    phases = [phase for phase in game["phases"] if not phase["name"].endswith("R")]
    states = [phase["state"] for phase in phases]
    is_finished = states[-1]["name"] == "COMPLETED"
    if is_finished:
        states[-1] = states[-1] | {"name": "W9999A"}
    positions = [Position.from_state(board, state) for state in states]
    future, is_informed = ownership(positions[-1])[0].astype(np.float32), is_finished
    for index in reversed(range(len(positions) - 1)):
        before, units = positions[index], placed(board, positions[index + 1].units)
        evaluator = Evaluator(before, weights, ValueSettings())
        trace = evaluator.trace(*units)
        if not is_informed and bootstrap:
            future = trace.chances
        elif is_informed and units.shape[1] <= len(board.centres):
            yield _value_example(units, trace, future, before.phase.season > 0)
        if before.phase.is_movement:
            future = _looking_back(before, trace, future + bootstrap * (trace.chances - future))
            outcomes = phases[index].get("outcomes", ())
            traces = [evaluator.trace(*np.array(each, np.uint16)) for each in outcomes]
            if predictions := [_looking_back(before, each, each.chances) for each in traces]:
                future += np.mean(predictions, axis=0) - predictions[0]
            is_informed |= before.phase.is_fall


def _looking_back(before: Position, after: Trace, future: Floats) -> Floats:
    """The future owners as seen before a phase, given those as seen after it."""
    if not before.phase.is_fall:
        return future
    owned = after.owners == np.arange(len(future))[:, None]
    return np.asarray(DISCOUNT * future + (1 - DISCOUNT) * owned, np.float32)


def _value_example(units: Genes, trace: Trace, future: Floats, harvest: bool) -> ValueExample:
    powers, centres = future.shape
    spare = centres - units.shape[1]
    # Taking out the luck can leave a chance below 0, or several that add up to more than 1.
    future = future.clip(0, 1) * trace.in_reach
    future /= np.maximum(future.sum(axis=0), np.where(trace.owners < powers, 1e-3, 1))
    return ValueExample(
        np.append(units[0], [powers] * spare).astype(np.int16),
        np.append(units[1], [0] * spare).astype(np.int16),
        np.pad(trace.postures, [(0, spare), (0, 0)]).astype(np.float16),
        trace.builds.astype(np.float16),
        trace.owners,
        trace.power_inputs.astype(np.float16),
        trace.standing.astype(np.float16),
        trace.in_reach,
        future.astype(np.float16),
        np.array(harvest, np.int8),
    )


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
