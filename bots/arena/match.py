"""A match: who sits where in each of its games."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from bots.arena.bundle import Bundle, portable_factory
from bots.arena.game import GameTask
from bots.arena.identity import digest, program_digest
from bots.lineup import Lineup
from bots.local.referee import DEFAULT_YEARS, Entrant, GameSpec
from bots.players import Factory
from bots.plugins.remote import HANG_SECONDS
from gbdi_agent.agent import Agent
from gbdi_agent.settings import work_of
from planner.board import load_board
from planner.errors import InputError

_THINKING_SECONDS = 600.0
"""Far more than the built-in seats of one game need for a phase, at any effort."""


@dataclass(frozen=True)
class Match:
    map: str
    map_file: Bundle | None
    lineup: Lineup
    factories: Mapping[str, Factory]
    effort: str
    seed: int
    until: int
    stall_seconds: float

    @classmethod
    def of(
        cls,
        seats: str,
        factories: Mapping[str, Factory] = {},
        *,
        map_name: str = "standard",
        effort: str = "quick",
        seed: int = 0,
        until: int | None = None,
        hang_seconds: float = HANG_SECONDS,
    ) -> Match:
        """`seats` is as in `--seats`, and may also name the picklable `factories`."""
        board = load_board(map_name)
        work_of(effort)
        if until is None:
            until = board.first_year + DEFAULT_YEARS - 1
        elif until < board.first_year:
            raise InputError(f"games cannot end in {until}: this map starts in {board.first_year}")
        lineup = Lineup.parse(seats, board.powers)
        names = dict.fromkeys([*lineup.rotating, *lineup.pinned.values()])
        seated = {n: factories.get(n) or portable_factory(n, hang_seconds) for n in names}
        map_file = Bundle.of(Path(map_name)) if map_name.lower().endswith(".map") else None
        stall_seconds = _THINKING_SECONDS + hang_seconds * len(board.powers)
        return cls(map_name, map_file, lineup, seated, effort, seed, until, stall_seconds)

    @property
    def rotation(self) -> int:
        """The number of games in which each player that is not pinned holds each power equally."""
        return max(1, len(self.lineup.rotating))

    @property
    def seats_agent(self) -> bool:
        return any(
            (f.func if isinstance(f, partial) else f) is Agent for f in self.factories.values()
        )

    def seating(self, number: int) -> dict[str, str]:
        """Each rotation has its own order of players, so that nobody keeps the same neighbours."""
        cycle, step = divmod(number - 1, self.rotation)
        players = self.lineup.rotating
        order = random.Random(f"{self.seed} rotation {cycle}").sample(players, len(players))
        return replace(self.lineup, rotating=tuple(order)).seating(step)

    def seed_of(self, number: int) -> int:
        # Small enough for a spreadsheet to keep every digit.
        return random.Random(f"{self.seed} game {number}").getrandbits(48)

    def task(self, number: int, series: str = "game", record: bool = False) -> GameTask:
        """The game of this number, counted from 1. `series` keeps matches in one store apart."""
        seats = {p: Entrant(name, self.factories[name]) for p, name in self.seating(number).items()}
        spec = GameSpec(self.map, seats, self.effort, self.seed_of(number), self.until)
        path = f"records/{series}-{number:05d}.json" if record else None
        return GameTask(f"{series} {number}", spec, self.map_file, self.stall_seconds, path)

    def identity(self) -> dict[str, Any]:
        return {
            "map": self.map_file.digest if self.map_file else self.map,
            "seats": [self.lineup.pinned, self.lineup.rotating],
            "players' files or settings": {n: digest(f) for n, f in self.factories.items()},
            "effort": self.effort,
            "seed": self.seed,
            "until": self.until,
            "version of gbdi-agent": program_digest(),
        }
