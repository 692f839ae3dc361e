"""Watching the genetic search at work on fixed positions: what it spends, and how it converges."""

import random
from typing import NamedTuple

import numpy as np

from bots.arena.bundle import Bundle
from bots.baselines.dumbbot import DumbBot
from bots.local.referee import Entrant, GameSpec, News, play_game
from gbdi_agent.agent import Agent
from gbdi_agent.seat import Seat, Turn
from gbdi_agent.settings import Settings, work_of
from planner.board import load_board
from planner.position import Position

_YEARS = 4
_POINTS = 21


class Probe(NamedTuple):
    map: str
    map_file: Bundle | None
    effort: str
    settings: Settings
    searches: int


class Convergence(NamedTuple):
    """Means over the probe's searches."""

    spent: float
    """The work of a phase, as a multiple of the effort's budget."""
    work: list[float]
    gain: list[float]
    dispersion: list[float]
    """The rise in the best plan's utility, and the elite's dispersion, at each `work`."""


def measure(probe: Probe) -> Convergence:
    settings = probe.settings.updated({"negotiation.enabled": False})
    budget = work_of(probe.effort)
    forecasting = budget * settings.forecast.share
    work = np.linspace(0, budget - forecasting, _POINTS)
    spent, curves = [], []
    for seed, (position, power) in enumerate(_situations(probe)):
        agent = Agent(Seat(power, seed, probe.effort, lambda: 0.0, lambda output: None), settings)
        agent.observe(Turn(position))
        while agent.reasoner.step() is not None:
            pass
        search = agent.reasoner.search
        assert search
        spent.append((forecasting + search.outcomes) / budget)
        outcomes, *series = search.logbook.select("outcomes", "utility", "dispersion")
        curves.append([np.interp(work, outcomes, values) for values in series])
    utility, dispersion = np.mean(curves, axis=0)
    gain = utility - utility[0]
    return Convergence(float(np.mean(spent)), work.tolist(), gain.tolist(), dispersion.tolist())


def _situations(probe: Probe) -> list[tuple[Position, str]]:
    """Movement phases of a game among DumbBots, which is the same whatever is being tuned."""
    board = load_board(str(probe.map_file.locate()) if probe.map_file else probe.map)
    seats = dict.fromkeys(board.powers, Entrant("dumbbot", DumbBot))
    news: list[News] = []
    play_game(GameSpec(board.name, seats, until=board.first_year + _YEARS - 1), None, news.append)
    situations = [
        (position, power)
        for position in news
        if isinstance(position, Position) and position.phase.is_movement
        for power in board.powers
        if position.units[power]
    ]
    return random.Random(0).sample(situations, min(probe.searches, len(situations)))
