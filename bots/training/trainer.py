"""The training loop: saved games first, then generations of self-play, each tested in a match."""

import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bots.arena.executor import Executor, Failure
from bots.arena.statistics import Estimate
from bots.arena.store import Store
from bots.saved import read_documents
from bots.training import fitting
from bots.training.examples import OrderExample, ValueExample, order_examples, value_examples
from bots.training.games import Bout, SavedGame, play_bout
from planner.board import load_board
from planner.errors import InputError
from planner.geography import atlas_of
from planner.weights import HUMAN, SEARCHING, Weights, load_weights

MAX_SAVED_GAMES = 1200
_SAVED_GAMES_FOR_VALUE = 500
"""People's games only give the value a start: it gains most from the agent's own."""
_PHASES_PER_GAME = 3
"""Orders of one game resemble each other, so the prior sees a few phases of many games."""
_BOOTSTRAP = 0.3
_HELD_OUT_EVERY = 10
_GENERATIONS_REMEMBERED = 4
_VALUE_EPOCHS, _PRIOR_EPOCHS = 6, 3


@dataclass(frozen=True)
class Recipe:
    map: str
    saved: tuple[Path, ...]
    games: int
    match_games: int
    years: int
    work: int
    seed: int


class Progress(NamedTuple):
    game_done: Callable[[], None]
    generation_done: Callable[[dict[str, Any]], None]


@dataclass
class _Examples:
    values: list[ValueExample] = field(default_factory=list)
    orders: list[OrderExample] = field(default_factory=list)


class _Lessons(NamedTuple):
    fitted: _Examples
    held_out: _Examples


class Trainer:
    """All that it plays and decides goes into the store, so that a new one picks up from there."""

    def __init__(
        self, recipe: Recipe, executor: Executor, store: Store, progress: Progress
    ) -> None:
        assert store.folder
        self._recipe, self._executor, self._store = recipe, executor, store
        self._folder, self._progress = store.folder, progress
        self._board = load_board(recipe.map)
        self._atlas = atlas_of(self._board)
        self._human = self._lessons(self._saved_games(), HUMAN, load_weights())
        self._recent: deque[_Lessons] = deque(maxlen=_GENERATIONS_REMEMBERED)
        if recipe.saved and not self._human.fitted.orders:
            raise InputError(f"the saved games hold no orders on the map {recipe.map}")

    def run(self, generations: int) -> list[dict[str, Any]]:
        """Train, leaving the best in `weights.npz`. Returns a report on each generation."""
        reports: list[dict[str, Any]] = []
        best = load_weights()
        for generation in range(generations + 1):
            file = self._folder / f"generation-{generation}.npz"
            report = self._store.get(f"{generation}/report") if file.exists() else None
            if generation:
                games = self._play(f"{generation}/self-play", self._self_play(generation, best))
                self._recent.append(self._lessons((game for game, _ in games), SEARCHING, best))
            if not file.exists():
                self._fit(generation, best).save(file)
            if not report:
                report = self._assess(generation, load_weights(file), best)
                self._store.put(f"{generation}/report", report)
            if report["kept"]:
                best = load_weights(file)
                best.save(self._folder / "weights.npz")
            reports.append(report)
            self._progress.generation_done(report)
        return reports

    def _saved_games(self) -> Iterator[SavedGame]:
        games = (*read_documents(path) for path in self._recipe.saved)
        on_map = (game for game in games if game.get("map", "standard") == self._board.name)
        return islice(on_map, MAX_SAVED_GAMES)

    def _lessons(self, games: Iterable[SavedGame], style: int, weights: Weights) -> _Lessons:
        lessons, rng = _Lessons(_Examples(), _Examples()), random.Random(self._recipe.seed)
        bootstrap = _BOOTSTRAP if style == SEARCHING else 0.0
        for index, game in enumerate(games):
            examples = lessons.fitted if (index + 1) % _HELD_OUT_EVERY else lessons.held_out
            valued = style == SEARCHING or index < _SAVED_GAMES_FOR_VALUE
            try:
                examples.values += (
                    value_examples(self._board, game, weights, bootstrap) if valued else ()
                )
                examples.orders += order_examples(self._board, game, style, _PHASES_PER_GAME, rng)
            except (LookupError, TypeError, AttributeError) as error:
                raise InputError(f"saved game {index + 1} is damaged: {error!r}") from None
        return lessons

    def _fit(self, generation: int, best: Weights) -> Weights:
        rng, human = np.random.default_rng([self._recipe.seed, generation]), self._human.fitted
        if generation:
            values = [*lessons.fitted.values for lessons in self._recent]
            orders = [*lessons.fitted.orders for lessons in self._recent]
        elif self._recipe.saved:
            best, values, orders = fitting.untrained(rng), human.values, []
        else:
            return best
        weights = (
            fitting.fit_value(best, self._atlas, values, _VALUE_EPOCHS, rng) if values else best
        )
        weights = fitting.fit_prior(weights, human.orders + orders, _PRIOR_EPOCHS, rng)
        # A style of which nothing was seen is taken to be like the other.
        seen = [HUMAN if human.orders else SEARCHING, SEARCHING if orders else HUMAN]
        return replace(weights, prior_output=weights.prior_output[:, seen])

    def _assess(self, generation: int, candidate: Weights, best: Weights) -> dict[str, Any]:
        held_out = (self._recent[-1] if generation else self._human).held_out
        figures: dict[str, tuple[Callable[..., float], Sequence[object]]] = {
            "value_loss": (partial(fitting.value_loss, atlas=self._atlas), held_out.values),
            "human_accuracy": (fitting.prior_accuracy, self._human.held_out.orders),
            "self_play_accuracy": (fitting.prior_accuracy, held_out.orders if generation else []),
        }
        report: dict[str, Any] = {"generation": generation, "kept": True}
        for name, (measure, examples) in figures.items():
            report[name] = measure(candidate, examples=examples) if examples else None
        if generation:
            bouts = self._match(generation, candidate, best)
            results = self._play(f"{generation}/match", bouts)
            leads = [
                _lead(shares, [power for power in shares if bout.players[power] is candidate])
                for bout, (_, shares) in zip(bouts, results, strict=True)
            ]
            lead = Estimate.of(leads)
            report |= {"lead": lead.mean, "lead_se": lead.se, "kept": lead.mean > 0}
        return report

    def _self_play(self, generation: int, weights: Weights) -> list[Bout]:
        players = dict.fromkeys(self._board.powers, weights)
        return [
            self._bout(index, players, f"{generation} {index}")
            for index in range(self._recipe.games)
        ]

    def _match(self, generation: int, candidate: Weights, best: Weights) -> list[Bout]:
        """Pairs of games with the sides exchanged, so that a strong power favours neither."""
        bouts, powers = [], self._board.powers
        for index in range(self._recipe.match_games):
            name = f"{generation} match {index // 2}"
            half = random.Random(name).sample(powers, len(powers) // 2)
            players = {p: candidate if (p in half) == index % 2 else best for p in powers}
            bouts.append(
                self._bout(index, players, name)._replace(years=(self._recipe.years + 1) // 2)
            )
        return bouts

    def _bout(self, number: int, players: dict[str, Weights], name: str) -> Bout:
        recipe = self._recipe
        seed = random.Random(f"{recipe.seed} {name}").getrandbits(63)
        return Bout(number, recipe.map, players, recipe.years, recipe.work, seed)

    def _play(self, name: str, bouts: Sequence[Bout]) -> list[tuple[SavedGame, dict[str, float]]]:
        results = [self._store.get(f"{name}/{bout.number}") for bout in bouts]
        missing = [bout for bout in bouts if results[bout.number] is None]
        for bout, result in self._executor.run(play_bout, missing):
            if isinstance(result, Failure):
                raise InputError(f"a game failed ({result.reason}); the same command resumes")
            self._store.put(f"{name}/{bout.number}", result)
            results[bout.number] = result
            self._progress.game_done()
        return results


def _lead(shares: dict[str, float], side: list[str]) -> float:
    """One side's share per seat, less the other's."""
    total = sum(shares[power] for power in side)
    return total / len(side) - (1 - total) / (len(shares) - len(side))
