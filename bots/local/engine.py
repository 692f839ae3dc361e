"""Setting the `diplomacy` engine up at a position."""

from collections.abc import Iterable, Mapping
from typing import Any

from diplomacy import Game

from bots.plugins.function import engine_state
from planner.board import Board
from planner.position import Position

RULES = ("POWER_CHOICE", "IGNORE_ERRORS")


def game_at(position: Position, rules: Iterable[str] = ()) -> Any:
    """A `diplomacy.Game` with no past. Of `rules`, it takes those that change what is legal."""
    return game_in(position.board, engine_state(position), {"BUILD_ANY"} & set(rules))


def game_in(board: Board, state: Mapping[str, Any] | None = None, rules: Iterable[str] = ()) -> Any:
    """A game at its start, or in a state such as `Game.get_state` gives."""
    game = Game(map_name=board.name, rules=[*RULES, *rules])
    if state:
        game.clear_units()
        game.set_state(state)
    return game


def results_of(played: Any) -> dict[str, list[str]]:
    """The engine's remarks on each unit of a processed phase, such as `bounce`."""
    return {unit: list(map(str, own)) for unit, own in played.results.items()}


def winner_of(game: Any) -> str | None:
    victors = game.outcome[1:]
    return victors[0] if len(victors) == 1 else None
