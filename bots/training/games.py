"""Games to learn from: playing new ones, kept in the engine's layout."""

import random
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from diplomacy import Game

from bots.local.referee import GameResult
from planner.board import load_board
from planner.forecast import Forecaster
from planner.kernel.simulation import play_out
from planner.orders import Order
from planner.placement import guess_placements
from planner.position import Position
from planner.settings import PlannerSettings
from planner.styles import ways_of_stranger
from planner.value import Evaluator
from planner.weights import Weights

type SavedGame = dict[str, Any]

_SETTINGS = PlannerSettings.model_validate({"forecast": {"share": 0.9, "unsearched": 0.25}})
_OUTCOMES = 11
_EXPLORATION = 0.05
"""How often a power plays a plan from the prior, so that training also sees mistakes."""


class Bout(NamedTuple):
    """A quick game. Powers that have the same weights share one forecast, and play from it."""

    number: int
    map: str
    players: Mapping[str, Weights]
    years: int
    work: int
    seed: int


def play_bout(bout: Bout) -> tuple[SavedGame, dict[str, float]]:
    """The game, and each power's share."""
    board, rng = load_board(bout.map), random.Random(bout.seed)
    game, phases = Game(map_name=board.name), []
    while True:
        state = game.get_state()
        kept = {key: state[key] for key in ("name", "units", "centers")}
        phases.append({"name": state["name"], "state": kept, "orders": {}})
        if game.is_game_done or int(state["name"][1:-1]) >= board.first_year + bout.years:
            break
        position = Position.from_state(board, state)
        for weights in dict.fromkeys(bout.players.values()):
            chosen, phases[-1]["outcomes"] = _orders(position, weights, bout.work, rng)
            for power, orders in chosen.items():
                if bout.players[power] is weights:
                    phases[-1]["orders"][power] = texts = list(map(str, orders))
                    game.set_orders(power, texts, expand=False)
        game.process()
    centres = {power: len(own) for power, own in state["centers"].items()}
    winner = game.outcome[1] if len(game.outcome) == 2 else None
    return {"map": bout.map, "phases": phases}, GameResult("", centres, winner, [], []).shares


def _orders(
    position: Position, weights: Weights, work: int, rng: random.Random
) -> tuple[Mapping[str, Sequence[Order]], list[list[list[int]]]]:
    """Every power's orders; and outcomes as likely as theirs, which is the first."""
    if not position.phase.is_movement:
        return guess_placements(position, Evaluator(position, weights, _SETTINGS.value)), []
    forecaster = Forecaster(position, weights, _SETTINGS, work, rng.getrandbits(63)).finish()
    worlds, table = forecaster.draw(_OUTCOMES, ways_of_stranger(_EXPLORATION)), position.table
    sim, outcomes = forecaster.forecast().simulator(), []
    for world in worlds:
        sim.orders[:] = world
        count = play_out(sim)
        outcomes.append([sim.powers[:count].tolist(), sim.nodes[:count].tolist()])
    powers = position.board.powers
    return {power: table.decode(worlds[0][table.units_of(power)]) for power in powers}, outcomes
