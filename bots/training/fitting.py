"""Fitting both networks with JAX. The forward passes mirror the planner's, as a test checks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from bots.training.examples import OrderExample, ValueExample, stacked
from planner.kernel.value import MAX_CLAIM, NO_CLAIM, OUTPUT_ROW, OWNER_ROW, SQUARINGS
from planner.weights import ORDER_INPUTS, SHAPES, Weights

_POSITIONS_PER_BATCH = 32
_ROWS_PER_BATCH = 4096
_UNITS_PER_BATCH = 512
_LEARNING_RATE = 0.008
_WEIGHT_DECAY = 0.01


def untrained(rng: np.random.Generator) -> Weights:
    arrays = {name: rng.normal(0, shape[-2] ** -0.5, shape) for name, shape in SHAPES.items()}
    arrays["value"] /= 4
    return Weights(**{name: array.astype(np.float32) for name, array in arrays.items()})


def owner_log_odds(value: Any, batch: ValueExample) -> tuple[Any, Any]:
    """The log-probability that each power comes to own each centre, and that nobody does."""
    network, inputs = value[batch.harvest], jnp.asarray(batch.inputs, jnp.float32)
    hidden = jax.nn.relu(jnp.einsum("npci,nih->npch", inputs, network[:, OWNER_ROW:]))
    claims = jnp.einsum("npch,nh->npc", hidden, network[:, OUTPUT_ROW])
    claims = jnp.where(batch.scored, claims.clip(NO_CLAIM, MAX_CLAIM), NO_CLAIM)
    claims = 2**SQUARINGS * jnp.log1p(claims / 2**SQUARINGS)
    nobody = jnp.where(inputs[..., 0].any(axis=1, keepdims=True), 2 * NO_CLAIM, 0)
    odds = jax.nn.log_softmax(jnp.concatenate([claims, nobody], axis=1), axis=1)
    return odds[:, :-1], odds[:, -1]


def _value_loss(value: Any, batch: ValueExample) -> Any:
    powers, nobody = owner_log_odds(value, batch)
    future = jnp.asarray(batch.future_owners, jnp.float32)
    stays_neutral = jnp.where(nobody > NO_CLAIM, (1 - future.sum(axis=1)) * nobody, 0)
    return -((batch.scored * future * powers).sum(axis=1) + stays_neutral).mean()


def fit_value(
    weights: Weights, examples: Sequence[ValueExample], epochs: int, rng: np.random.Generator
) -> Weights:
    # Inputs range from flags to counts of a hundred; learning is done in units of their size.
    sample = stacked([examples[index] for index in rng.integers(len(examples), size=256)])
    sizes = np.sqrt(np.square(sample.inputs[sample.scored], dtype=np.float32).mean(axis=0))
    scale = np.append(1, sizes.clip(min=0.5)).astype(np.float32)[:, None]
    steps = max(1, epochs * len(examples) // _POSITIONS_PER_BATCH)
    picks = rng.integers(len(examples), size=(steps, _POSITIONS_PER_BATCH))
    batches = (stacked([examples[index] for index in pick]) for pick in picks)
    fitted = _descend(
        lambda value, batch: _value_loss(value / scale, batch),
        weights.value * scale,
        batches,
        steps,
    )
    return replace(weights, value=np.asarray(fitted) / scale)


def value_loss(weights: Weights, examples: Sequence[ValueExample]) -> float:
    """The cross-entropy of the centres' future owners, in nats."""
    chunks = [examples[start : start + 256] for start in range(0, len(examples), 256)]
    losses = [float(_value_loss(weights.value, stacked(chunk))) for chunk in chunks]
    return float(np.average(losses, weights=list(map(len, chunks))))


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
    optimiser = optax.adamw(schedule, weight_decay=_WEIGHT_DECAY)

    def step(parameters: Any, state: Any, batch: Any) -> tuple[Any, Any]:
        updates, state = optimiser.update(jax.grad(loss)(parameters, batch), state, parameters)
        return optax.apply_updates(parameters, updates), state

    compiled, parameters, state = jax.jit(step), start, optimiser.init(start)
    for batch in batches:
        parameters, state = compiled(parameters, state, batch)
    return parameters
