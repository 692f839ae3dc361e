"""The board that a server's map definition (`MDF`) describes."""

import hashlib
from pathlib import Path
from typing import Any

from negotiation.daide.expressions import Expression
from negotiation.daide.spelling import COASTS, spelling_of
from planner.board import Board, load_board, map_names
from planner.errors import InputError, MapError

_Moves = dict[tuple[str, str], list[str]]
"""A kind of unit and a place, to the places that it can move to."""


def board_of(name: str, definition: Expression, folder: Path) -> Board:
    """The engine's map of that name if it is the same map; else one written into `folder`."""
    try:
        homes, moves = _read(definition)
    except (ValueError, TypeError, LookupError) as error:
        raise MapError(f"the server's definition of the map {name!r} is unreadable") from error
    if name in map_names() and _is_same(load_board(name), homes, moves):
        return load_board(name)
    text = _map_file(homes, moves)
    path = folder.resolve() / f"daide-{hashlib.sha256(text.encode()).hexdigest()[:8]}.map"
    path.write_text(text, encoding="utf-8")
    return load_board(str(path))


def _read(definition: Any) -> tuple[dict[str, list[str]], _Moves]:
    """Each power's home centres, with the rest under `UNO`; and every move."""
    powers, (centres, _), adjacencies = definition
    homes: dict[str, list[str]] = {_name(power): [] for power in (*powers, "UNO")}
    for owners, *provinces in centres:
        for owner in owners if isinstance(owners, tuple) else (owners,):
            homes[owner] += map(_name, provinces)
    moves: _Moves = {}
    for province, *lists in adjacencies:
        for kind, *places in lists:
            place = _place((province, kind[1]) if isinstance(kind, tuple) else province)
            moves["A" if kind == "AMY" else "F", place] = sorted(map(_place, places))
    return homes, moves


def _name(token: object) -> str:
    if not isinstance(token, str) or not token.isalnum():
        raise ValueError(token)
    return token


def _place(place: Any) -> str:
    return f"{_name(place[0])}/{COASTS[place[1]]}" if isinstance(place, tuple) else _name(place)


def _is_same(board: Board, homes: dict[str, list[str]], moves: _Moves) -> bool:
    spelling = spelling_of(board)

    def spelled(places: Any) -> list[str]:
        return sorted(_place(spelling.write_place(place)) for place in places)

    try:
        own_moves = {
            (node[0], *spelled([node[2:]])): spelled(to) for node, to in board.steps.items()
        }
        own_homes = {power[:3]: spelled(board.engine_map.homes[power]) for power in board.powers}
    except InputError, StopIteration:
        return False
    return (
        {node: to for node, to in own_moves.items() if to}
        == {n: to for n, to in moves.items() if to}
        and own_homes == {power: sorted(own) for power, own in homes.items() if power != "UNO"}
        and spelled(board.centres) == sorted({centre for own in homes.values() for centre in own})
    )


def _map_file(homes: dict[str, list[str]], moves: _Moves) -> str:
    """The engine refuses a power whose name has three letters, so each gets a suffix."""
    lines = ["BEGIN SPRING 1 MOVEMENT"]
    lines += [f"{p}POWER ({p}POWER) {' '.join(own)}" for p, own in homes.items() if p != "UNO"]
    lines.append(f"UNOWNED {' '.join(homes['UNO'])}")
    for place in sorted({place for _, place in moves} | {place[:3] for _, place in moves}):
        lines.append(f"Place {place.replace('/', ' ')} = {place.lower()}")
        lines.append(_terrain(place, moves))
    return "\n".join(lines) + "\n"


def _terrain(place: str, moves: _Moves) -> str:
    """In a map file, lower case bars fleets from a border, and a capital alone bars armies."""
    march, sail = moves.get(("A", place[:3])), moves.get(("F", place))
    if march is None:
        return f"WATER {place} ABUTS {' '.join(sail or ())}"
    coasts = [to for (kind, at), to in moves.items() if kind == "F" and at[:3] == place != at]
    if sail is None and not coasts:
        return f"LAND {place} ABUTS {' '.join(march)}"
    if "/" in place:
        return f"COAST {place} ABUTS {' '.join(sail or ())}"
    if coasts:
        seas = {to[:3] for each in coasts for to in each if ("A", to[:3]) not in moves}
        return f"COAST {place.lower()} ABUTS {' '.join([*march, *sorted(seas)])}"
    sail = sail or []
    shared = [
        to if to[:3] in march or ("A", to[:3]) not in moves else to.capitalize() for to in sail
    ]
    dry = [to.lower() for to in march if to not in {each[:3] for each in sail}]
    return f"COAST {place} ABUTS {' '.join([*shared, *dry])}"
