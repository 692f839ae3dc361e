"""Speed figures. The positions come from a seeded game, so every run does the same work."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
from diplomacy import Game

from gbdi_agent.agent import SILENT, choose_orders
from planner.board import load_board
from planner.forecast import QUICK_WORK, Forecast, Forecaster
from planner.kernel.adjudicator import adjudicate_all
from planner.kernel.layout import CONVOY, Battle, Flags, Genes
from planner.outlook import Outlook
from planner.position import Position
from planner.search import Search
from planner.weights import load_weights

POSITIONS = 6
_PHASES, _OPENING_PHASES = 22, 4
_ORDER_SETS = 4000


class Sample(NamedTuple):
    state: dict[str, Any]
    forecast: Forecast
    power: str
    order_sets: Genes

    @property
    def convoy_fraction(self) -> float:
        return float(_has_convoy(self.forecast.table.position, self.order_sets).mean())


def measure(map_name: str, seconds: float) -> dict[str, float]:
    samples = _samples(map_name)
    engine = _rate(seconds, [_engine_job(sample) for sample in samples])[0]
    kernel = _rate(seconds, [_kernel_job(sample) for sample in samples])[0]
    searches = [_search_job(sample) for sample in samples]
    search, plans = _rate(seconds, searches)
    with ThreadPoolExecutor(2) as pool:
        both = sum(rate[0] for rate in pool.map(_rate, [seconds] * 2, [searches] * 2))
    return {
        "engine_per_s": engine,
        "kernel_per_s": kernel,
        "search_per_s": search,
        "plans_per_s": plans,
        "two_threads_per_s": both,
        "kernel_ratio": kernel / engine,
        "search_ratio": search / engine,
        "two_threads_ratio": both / search,
        "positions": len(samples),
        "mean_units": float(np.mean([sample.order_sets.shape[1] for sample in samples])),
        "convoy_fraction": float(np.mean([sample.convoy_fraction for sample in samples])),
    }


def describe(figures: dict[str, float]) -> str:
    return (
        "{positions} positions of {mean_units:.0f} units; {convoy_fraction:.0%} of turns convoy\n"
        "engine      {engine_per_s:>12,.0f} adjudications/s\n"
        "kernel      {kernel_per_s:>12,.0f} adjudications/s  {kernel_ratio:,.0f} times the engine\n"
        "search      {search_per_s:>12,.0f} outcomes/s       {search_ratio:,.0f} times the engine\n"
        "            {plans_per_s:>12,.0f} plans/s\n"
        "two threads {two_threads_per_s:>12,.0f} outcomes/s       {two_threads_ratio:.2f} times one"
    ).format(**figures)


_Job = Callable[[], tuple[float, int, int]]
"""Returns the seconds that count, the adjudications, and the plans tried."""


def _rate(seconds: float, jobs: Iterable[_Job]) -> list[float]:
    totals, turns = np.zeros(3), cycle(jobs)
    while totals[0] < seconds:
        totals += next(turns)()
    rates: list[float] = (totals[1:] / totals[0]).tolist()
    return rates


def _engine_job(sample: Sample) -> _Job:
    table, order_sets = sample.forecast.table, cycle(sample.order_sets)
    game = Game(map_name=table.position.board.name)

    def job() -> tuple[float, int, int]:
        orders, owners = table.decode(next(order_sets)), table.position.unit_owners
        texts = {p: [str(o) for o in orders if owners[o.unit] == p] for p in table.position.units}
        game.set_state(sample.state)
        start = time.perf_counter()
        for power, own in texts.items():
            game.set_orders(power, own)
        game.process()
        return time.perf_counter() - start, 1, 0

    return job


def _kernel_job(sample: Sample) -> _Job:
    scene, order_sets = sample.forecast.table.scene, sample.order_sets
    nodes, dislodged = np.empty_like(order_sets), np.empty(order_sets.shape, np.bool_)
    battle = Battle.for_scene(scene)
    adjudicate_all(scene, order_sets[:1], battle, nodes, dislodged)

    def job() -> tuple[float, int, int]:
        start = time.perf_counter()
        adjudicate_all(scene, order_sets, battle, nodes, dislodged)
        return time.perf_counter() - start, len(order_sets), 0

    return job


def _search_job(sample: Sample) -> _Job:
    def job() -> tuple[float, int, int]:
        start = time.perf_counter()
        # With the last run's memo, the same search would find every outcome ready.
        forecast = replace(sample.forecast, known=np.zeros_like(sample.forecast.known))
        search = Search(Outlook(forecast, sample.power), SILENT.search, seed=0)
        search.run(round(QUICK_WORK * (1 - SILENT.forecast.share)))
        return time.perf_counter() - start, search.outcomes, search.plans_tried

    return job


def _samples(map_name: str) -> list[Sample]:
    """Of a game's movement phases after the opening, those with the most convoys."""
    board = load_board(map_name)
    game, samples = Game(map_name=board.name), list[Sample]()
    while not game.is_game_done and len(samples) < _PHASES:
        position = Position.of(game)
        if position.phase.is_movement:
            samples.append(_sample(game, position))
        for power in board.powers:
            game.set_orders(power, choose_orders(game, power, effort="quick", seed=len(samples)))
        game.process()
    later = samples[_OPENING_PHASES:] or samples
    return sorted(later, key=lambda sample: sample.convoy_fraction)[-POSITIONS:]


def _sample(game: Any, position: Position) -> Sample:
    power = max(position.units, key=lambda name: len(position.units[name]))
    forecaster = Forecaster(position, load_weights(), SILENT, QUICK_WORK, 0, power).finish()
    order_sets = forecaster.draw(_ORDER_SETS)
    # Convoys are the slow path and forecasts have few, so they are made half of the sample.
    sailing = np.flatnonzero(_has_convoy(position, order_sets))
    if len(sailing):
        order_sets[::2] = order_sets[np.resize(sailing, _ORDER_SETS // 2)]
    return Sample(game.get_state(), forecaster.forecast(), power, order_sets)


def _has_convoy(position: Position, order_sets: Genes) -> Flags:
    found: Flags = (position.table.scene.rows["kind"][order_sets] == CONVOY).any(axis=1)
    return found
