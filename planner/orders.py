"""Orders and phases as small immutable values that print in the engine's spelling."""

import re
from enum import StrEnum
from typing import NamedTuple

from planner.board import province_of
from planner.errors import InputError


class Action(StrEnum):
    HOLD = "H"
    MOVE = "-"
    SUPPORT = "S"
    CONVOY = "C"
    RETREAT = "R"
    DISBAND = "D"
    BUILD = "B"


class Order(NamedTuple):
    unit: str
    action: Action
    target: str = ""
    """The unit supported or convoyed."""
    destination: str = ""
    """Where the unit, or its target, goes. Only a fleet's own move or retreat names a coast."""
    via: bool = False
    """The move asks for a convoy."""

    def __str__(self) -> str:
        if self.target:
            move = f" - {self.destination}" if self.destination else ""
            return f"{self.unit} {self.action} {self.target}{move}"
        return f"{self.unit} {self.action} {self.destination}{' VIA' * self.via}".rstrip()

    @property
    def province(self) -> str:
        return province_of(self.unit)

    @property
    def enters(self) -> str:
        """The province that this order sends a unit into, its own or another; else empty."""
        return self.destination[:3]


class Phase(NamedTuple):
    """A phase such as `F1904M`. Phases compare in the order of play."""

    year: int
    season: int
    stage: int

    @classmethod
    def parse(cls, name: str) -> Phase:
        match = re.fullmatch(r"([SFW])(\d{1,4})([MRA])", name.strip().upper())
        if not match or (match[1] == "W") != (match[3] == "A"):
            raise InputError(f"{name!r} is not a phase such as S1901M, F1901R or W1901A")
        return cls(int(match[2]), "SFW".index(match[1]), "MRA".index(match[3]))

    def __str__(self) -> str:
        return f"{'SFW'[self.season]}{self.year:04d}{'MRA'[self.stage]}"

    @property
    def next_movement(self) -> Phase:
        return Phase(self.year, 1, 0) if self.season == 0 else Phase(self.year + 1, 0, 0)

    @property
    def is_movement(self) -> bool:
        return self.stage == 0

    @property
    def is_retreat(self) -> bool:
        return self.stage == 1

    @property
    def is_adjustment(self) -> bool:
        return self.stage == 2

    @property
    def is_fall(self) -> bool:
        return self.season == 1

    @property
    def movement(self) -> Phase:
        """The movement phase that this phase belongs to or follows."""
        return Phase(self.year, min(self.season, 1), 0)
