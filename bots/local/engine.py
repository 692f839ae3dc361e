"""Setting the `diplomacy` engine up at a position."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from diplomacy import Game

from bots.plugins.function import engine_state
from planner.position import Position

RULES = ("POWER_CHOICE", "IGNORE_ERRORS")


def game_at(position: Position, rules: Iterable[str] = ()) -> Any:
    """A `diplomacy.Game` with no past. Of `rules`, it takes those that change what is legal."""
    game = Game(map_name=position.board.name, rules=[*RULES, *({"BUILD_ANY"} & set(rules))])
    game.clear_units()
    game.set_state(engine_state(position))
    return game
