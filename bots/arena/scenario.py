"""A match as the user states it: in options, in a TOML file, or in both."""

import difflib
from collections.abc import Mapping
from contextlib import chdir
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError, field_validator

from bots.arena.match import Match
from bots.arena.statistics import DEFAULT_LEVEL, Contest
from bots.plugins.remote import HANG_SECONDS
from gbdi_agent.settings import read_toml
from planner.errors import InputError
from planner.settings import Section

DEFAULT_ROTATIONS = 10
MAX_GAMES = 1_000_000


class Scenario(Section):
    seats: str
    map: str = "standard"
    games: int | None = Field(None, ge=1, le=MAX_GAMES)
    effort: Literal["quick", "standard", "strong"] = "quick"
    seed: int = Field(0, ge=0)
    until: int | None = None
    compare: str | None = None
    sequential: bool = False
    level: float = Field(DEFAULT_LEVEL, ge=0.001, le=0.5)
    records: bool = False
    phase_seconds: float = Field(HANG_SECONDS, ge=0.05, le=86400)

    @field_validator("seats", "compare", mode="before")
    @classmethod
    def _join(cls, value: Any) -> Any:
        is_list = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return ", ".join(value) if is_list else value

    @field_validator("map", "effort", mode="before")
    @classmethod
    def _fold_names(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return value.strip() if value.strip().lower().endswith(".map") else value.strip().lower()

    def contest(self, match: Match) -> Contest | None:
        """Between the players named in `compare`, or else the first two that rotate."""
        lineup = match.lineup
        rotating = [n for n in dict.fromkeys(lineup.rotating) if n not in lineup.pinned.values()]
        names = [name.strip() for name in self.compare.split(",")] if self.compare else rotating[:2]
        if len(set(names)) == len(names) == 2 and set(names) <= set(rotating):
            return Contest((names[0], names[1]), self.level, self.sequential)
        if self.compare or self.sequential:
            raise InputError(
                'a comparison needs two players, as "A, B", that are not pinned to a power; '
                f"these seats have {', '.join(rotating) or 'none'}"
            )
        return None


def read_scenario(file: Path | None, options: Mapping[str, Any]) -> tuple[Scenario, Match]:
    """Options override the file. Paths in the file are relative to its folder."""
    stated = _read_keys(file) if file else {}
    try:
        scenario = Scenario.model_validate(stated | dict(options))
    except ValidationError as error:
        problem = error.errors()[0]
        key = str(problem["loc"][0])
        if problem["type"] == "missing":
            raise InputError('say who plays, as in --seats "1 silent, 6 dumbbot"') from None
        source = f"--{key.replace('_', '-')}" if key in options else f"{file}: {key}"
        raise InputError(f"{source} cannot be {problem['input']!r}. {problem['msg']}") from None

    map_name = scenario.map
    if file and "map" not in options and map_name.lower().endswith(".map"):
        map_name = str(file.parent / map_name)
    if map_name.lower().endswith(".map"):
        map_name = str(Path(map_name).resolve())
    with chdir(file.parent if file and "seats" not in options else Path()):
        return scenario, Match.of(
            scenario.seats,
            map_name=map_name,
            effort=scenario.effort,
            seed=scenario.seed,
            until=scenario.until,
            hang_seconds=scenario.phase_seconds,
        )


def _read_keys(file: Path) -> dict[str, Any]:
    stated, known = {}, list(Scenario.model_fields)
    for typed, value in read_toml(file).items():
        key = typed.lower().replace("-", "_")
        if key not in known:
            close = difflib.get_close_matches(key, known, n=1)
            fix = f"did you mean {close[0]}?" if close else f"use {', '.join(known)}"
            raise InputError(f"{file}: unknown key {typed!r}; {fix}")
        if key in stated:
            raise InputError(f"{file}: {key} is given twice")
        stated[key] = value
    return stated
