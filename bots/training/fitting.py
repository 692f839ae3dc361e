"""Fitting both networks with JAX. The forward passes mirror the planner's, as a test checks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from bots.training.examples import OrderExample, ValueExample, stacked
from planner.geography import Atlas
from planner.kernel.forces import CHANNELS, POSTURE_ROWS
from planner.kernel.value import (
    MAX_CLAIM,
    NEUTRAL_ROW,
    NO_CLAIM,
    OUTPUT_ROW,
    OWN_ROWS,
    OWNER_POWER_ROWS,
    OWNER_ROWS,
    OWNS_ROW,
    POWER_ROWS,
    SQUARINGS,
    STANDING_ROWS,
    TOTAL_ROWS,
)
from planner.weights import ORDER_INPUTS, SHAPES, Weights

_VALUE_PARTS = "units", "reach", "claims"
_FIRST_CHANNELS = [0, 1, 1, 1, 2, 2, 3, 16]
_POSITIONS_PER_BATCH = 32
_ROWS_PER_BATCH = 4096
_UNITS_PER_BATCH = 512
_LEARNING_RATE = 0.008
_WEIGHT_DECAY = 0.01


def untrained(rng: np.random.Generator) -> Weights:
    arrays = {name: rng.normal(0, shape[-2] ** -0.5, shape) for name, shape in SHAPES.items()}
    arrays |= {name: arrays[name] / 3 for name in _VALUE_PARTS}
    # The channels start out as counts of the units at a few distances, and of builds.
    arrays["reach"][:, _FIRST_CHANNELS, range(CHANNELS)] += 1
    return Weights(**{name: array.astype(np.float32) for name, array in arrays.items()})


def owner_log_odds(parts: Sequence[Any], atlas: Atlas, batch: ValueExample) -> Any:
    """The log-probability that each power comes to own each centre, and then that nobody does.

    The positions of a batch are all of one season.
    """
    batch = jax.tree.map(lambda x: x.astype(jnp.float32) if x.dtype == jnp.float16 else x, batch)
    units, reach, claims = (part[batch.harvest[0]] for part in parts)
    powers = batch.in_reach.shape[1]
    members, owners = (jax.nn.one_hot(each, powers) for each in (batch.powers, batch.owners))
    power_inputs = batch.power_inputs[:, :powers]

    inputs = batch.postures, members @ power_inputs, jnp.asarray(atlas.node_inputs)[batch.nodes]
    hidden = jax.nn.relu(jnp.concatenate(inputs, axis=2) @ units[POSTURE_ROWS:])
    gains = 1 + hidden @ units[:POSTURE_ROWS].T
    of_nodes, of_builds = jnp.split(atlas.reach_inputs @ reach, [len(atlas.node_inputs)])
    forces = jnp.einsum("nup,nuck->npck", members, gains[:, :, None] * of_nodes[batch.nodes])
    forces += jnp.einsum("nsp,sck->npck", owners * batch.builds[..., None], of_builds)

    owns = owners.swapaxes(1, 2)[..., None]
    is_neutral = batch.owners == powers
    shared = (
        is_neutral[..., None] * claims[NEUTRAL_ROW]
        + forces.sum(axis=1) @ claims[TOTAL_ROWS:OWNER_ROWS]
        + (forces * owns).sum(axis=1) @ claims[OWNER_ROWS:POWER_ROWS]
        + owners @ power_inputs @ claims[OWNER_POWER_ROWS:STANDING_ROWS]
    )
    rows = claims[OWNS_ROW, None], claims[OWN_ROWS:TOTAL_ROWS], claims[STANDING_ROWS:]
    hidden = jnp.concatenate([owns, forces, batch.standing], axis=3) @ jnp.concatenate(rows)
    hidden += shared[:, None] + (power_inputs @ claims[POWER_ROWS:OWNER_POWER_ROWS])[:, :, None]
    scores = (jax.nn.relu(hidden) @ claims[OUTPUT_ROW]).clip(NO_CLAIM, MAX_CLAIM)
    scores = 2**SQUARINGS * jnp.log1p(jnp.where(batch.in_reach, scores, NO_CLAIM) / 2**SQUARINGS)
    nobody = jnp.where(is_neutral, 0, 2 * NO_CLAIM)[:, None]
    return jax.nn.log_softmax(jnp.concatenate([scores, nobody], axis=1), axis=1)


def _value_loss(parts: Sequence[Any], atlas: Atlas, batch: ValueExample) -> Any:
    odds, future = owner_log_odds(parts, atlas, batch), batch.future_owners.astype(jnp.float32)
    stays_neutral = (batch.owners == future.shape[1]) * (1 - future.sum(axis=1))
    return -((future * odds[:, :-1]).sum(axis=1) + stays_neutral * odds[:, -1]).mean()


def fit_value(
    weights: Weights,
    atlas: Atlas,
    examples: Sequence[ValueExample],
    epochs: int,
    rng: np.random.Generator,
) -> Weights:
    steps, seasons = max(1, epochs * len(examples) // _POSITIONS_PER_BATCH), _by_season(examples)
    batches = (
        stacked([season[index] for index in rng.integers(len(season), size=_POSITIONS_PER_BATCH)])
        for season in islice(cycle(seasons), steps)
    )
    fitted = _descend(
        lambda parts, batch: _value_loss(parts, atlas, batch), value_parts(weights), batches, steps
    )
    return replace(weights, **dict(zip(_VALUE_PARTS, map(np.asarray, fitted), strict=True)))


def value_loss(weights: Weights, atlas: Atlas, examples: Sequence[ValueExample]) -> float:
    """The cross-entropy of the centres' future owners, in nats."""
    loss = jax.jit(lambda batch: _value_loss(value_parts(weights), atlas, batch))
    chunks = [s[at : at + 256] for s in _by_season(examples) for at in range(0, len(s), 256)]
    losses = [float(loss(stacked(chunk))) for chunk in chunks]
    return float(np.average(losses, weights=list(map(len, chunks))))


def value_parts(weights: Weights) -> list[Any]:
    return [jnp.asarray(getattr(weights, name)) for name in _VALUE_PARTS]


def _by_season(examples: Sequence[ValueExample]) -> list[list[ValueExample]]:
    seasons = [[each for each in examples if each.harvest == harvest] for harvest in (0, 1)]
    return [season for season in seasons if season]


def order_log_odds(layers: Sequence[Any], batch: Sequence[Any]) -> Any:
    """The log-probability of each row among its unit's orders."""
    inputs, units, styles, _ = batch
    layer = jnp.asarray(inputs, jnp.float32)
    for matrix in layers[:-1]:
        layer = jax.nn.relu(layer @ matrix[:-1] + matrix[-1])
    scores = layer @ layers[-1][:-1] + layers[-1][-1]
    scores = jnp.take_along_axis(scores, styles[:, None], axis=1)[:, 0].clip(-30, 30)
    totals = jax.ops.segment_sum(jnp.exp(scores), units, _UNITS_PER_BATCH + 1)
    return scores - jnp.log(totals[units])


def fit_prior(
    weights: Weights, examples: Sequence[OrderExample], epochs: int, rng: np.random.Generator
) -> Weights:
    def loss(layers: Sequence[Any], batch: Sequence[Any]) -> Any:
        return -(order_log_odds(layers, batch) * batch[-1]).sum() / batch[-1].sum()

    order = np.concatenate([rng.permutation(len(examples)) for _ in range(epochs)])
    steps = max(1, epochs * sum(len(example.inputs) for example in examples) // _ROWS_PER_BATCH)
    batches = order_batches([examples[index] for index in order])
    first, second, output = map(np.asarray, _descend(loss, _layers(weights), batches, steps))
    return replace(weights, prior_first=first, prior_second=second, prior_output=output)


def prior_accuracy(weights: Weights, examples: Sequence[OrderExample]) -> float:
    """How often the likeliest order is the one that was given."""
    right = 0
    for batch in order_batches(examples):
        odds, units, given = np.asarray(order_log_odds(_layers(weights), batch)), batch[1], batch[3]
        starts = np.flatnonzero(np.diff(units, prepend=-1))
        right += sum(
            given[start + own.argmax()]
            for start, own in zip(starts, np.split(odds, starts[1:]), strict=True)
        )
    return float(right / len(examples))


def order_batches(examples: Sequence[OrderExample]) -> Iterator[tuple[Any, ...]]:
    """Rows of one size, so that JAX compiles once: inputs, unit, style, and whether given."""
    queue = [example for example in reversed(examples) if len(example.inputs) <= _ROWS_PER_BATCH]
    while queue:
        inputs = np.zeros((_ROWS_PER_BATCH, ORDER_INPUTS), np.float16)
        units = np.full(_ROWS_PER_BATCH, _UNITS_PER_BATCH, np.int32)
        styles, given = np.zeros((2, _ROWS_PER_BATCH), np.int32)
        start = 0
        for unit in range(_UNITS_PER_BATCH):
            if not queue or (end := start + len(queue[-1].inputs)) > _ROWS_PER_BATCH:
                break
            example = queue.pop()
            inputs[start:end], units[start:end], styles[start:end] = (
                example.inputs,
                unit,
                example.style,
            )
            given[start + example.given], start = 1, end
        yield inputs, units, styles, given


def _layers(weights: Weights) -> list[Any]:
    return [weights.prior_first, weights.prior_second, weights.prior_output]


def _descend(
    loss: Callable[[Any, Any], Any], start: Any, batches: Iterator[Any], steps: int
) -> Any:
    schedule = optax.warmup_cosine_decay_schedule(0, _LEARNING_RATE, steps // 20 + 1, steps + 2)
    optimiser = optax.adamw(schedule, b2=0.99, weight_decay=_WEIGHT_DECAY)

    def step(parameters: Any, state: Any, batch: Any) -> tuple[Any, Any]:
        updates, state = optimiser.update(jax.grad(loss)(parameters, batch), state, parameters)
        return optax.apply_updates(parameters, updates), state

    compiled, parameters, state = jax.jit(step), start, optimiser.init(start)
    for batch in batches:
        parameters, state = compiled(parameters, state, batch)
    return parameters
