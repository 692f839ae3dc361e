"""Who plays which power: the `--seats` option."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

from planner.errors import InputError

SEAT_ENTRY = re.compile(r"(?:(?P<power>\w+)\s*=\s*)?(?:(?P<count>\d{1,6})\s+)?(?P<player>.+)", re.S)


@dataclass(frozen=True)
class Lineup:
    powers: tuple[str, ...]
    pinned: dict[str, str]
    rotating: tuple[str, ...]
    """The players of the powers that are not pinned."""

    @classmethod
    def parse(
        cls, text: str, powers: Sequence[str], seated: Mapping[str, str] | None = None
    ) -> Lineup:
        """Read `[POWER=][COUNT ]PLAYER, ...`. One player with neither takes any seats left over.

        If every entry names a power, the other powers keep the players that are `seated`.
        """
        pinned: dict[str, str] = {}
        counted: list[tuple[str, int | None]] = []
        for entry in filter(None, map(SEAT_ENTRY.fullmatch, map(str.strip, text.split(",")))):
            count = int(entry["count"]) if entry["count"] else None
            if not entry["power"]:
                counted.append((entry["player"], count))
                continue
            power = find_power(entry["power"], powers)
            if power in pinned or count not in (None, 1):
                raise InputError(f"{power} can have only one player")
            pinned[power] = entry["player"]
        if seated and not counted:
            pinned = {**seated, **pinned}
        named = len(pinned) + sum(1 if count is None else count for _, count in counted)
        fills = [count for _, count in counted].count(None) == 1
        spare = max(0, len(powers) - named) if fills else 0
        if named + spare != len(powers):
            raise InputError(f"the map has {len(powers)} powers, but {text!r} seats {named}")
        rotating = [p for p, count in counted for _ in range(1 + spare if count is None else count)]
        return cls(tuple(powers), pinned, tuple(rotating))

    def seating(self, rotation: int = 0) -> dict[str, str]:
        """Each power's player. Successive rotations move every unpinned player on by one power."""
        players = islice(cycle(self.rotating), -rotation % max(1, len(self.rotating)), None)
        return {power: self.pinned.get(power) or next(players) for power in self.powers}


def find_power(name: str, powers: Sequence[str]) -> str:
    """The power with this name, or the only one whose name starts so, in any letter case."""
    wanted = name.strip().upper()
    matches = [wanted] if wanted in powers else [p for p in powers if p.startswith(wanted)]
    if len(matches) != 1:
        raise InputError(f"no single power {name!r}: use one of {', '.join(powers)}")
    return matches[0]
