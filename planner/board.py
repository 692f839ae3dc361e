"""A map's fixed geography, taken from the engine's map data."""

import re
from collections.abc import Container, Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from diplomacy import Map, settings
from diplomacy.engine.map import CONVOYS_PATH_CACHE, MAP_CACHE
from diplomacy.utils.convoy_paths import MAX_CONVOY_LENGTH

from planner.errors import MapError
from planner.files import read_text

MAX_MAP_CHARACTERS = 200_000
MAX_PLACES, MAX_NEIGHBOUR_PAIRS = 500, 40_000
"""Each pair of a province's neighbours is a possible support."""
MAX_SEA_ROUTES = 300_000
"""The engine's world map has 225,000."""
_ENGINE_MAPS = Path(settings.PACKAGE_DIR) / "maps"


def province_of(unit: str) -> str:
    """`F SPA/NC` stands in `SPA`."""
    return unit[2:5]


class Board:
    """Provinces, centres and every place a unit can stand, spelled as the engine spells them."""

    def __init__(self, engine_map: Any) -> None:
        self.engine_map = engine_map
        self.name: str = engine_map.name
        self.powers: tuple[str, ...] = tuple(sorted(engine_map.powers))
        self.first_year: int = engine_map.first_year
        self.centres: tuple[str, ...] = tuple(sorted(engine_map.scs))
        self.victory: int = (engine_map.victory or [len(self.centres) // 2 + 1])[-1]
        locations = sorted(location.upper() for location in engine_map.locs)
        self.provinces = tuple(location for location in locations if "/" not in location)
        # A node is a kind of unit in a location, such as `F SPA/NC`.
        self.nodes = tuple(
            f"{kind} {location}"
            for kind in "AF"
            for location in locations
            if engine_map.is_valid_unit(f"{kind} {location}")
        )
        self.province_index = {name: index for index, name in enumerate(self.provinces)}
        self.centre_index = {name: index for index, name in enumerate(self.centres)}
        self.node_index = {name: index for index, name in enumerate(self.nodes)}
        self.steps = {node: self._neighbours(node, "-") for node in self.nodes}
        self.supportable = {
            node: frozenset(place[:3] for place in self._neighbours(node, "S"))
            for node in self.nodes
        }
        self.shores = self._of_terrain("COAST", "PORT")
        self.seas = self._of_terrain("WATER", "PORT")
        self.borders = {
            province: frozenset(place[:3].upper() for place in engine_map.abut_list(province))
            for province in self.provinces
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return load_board, (self.name,)

    def _neighbours(self, node: str, order_type: str) -> tuple[str, ...]:
        kind, location = node.split()
        return tuple(
            place
            for place in sorted(self.engine_map.dest_with_coasts[location])
            if self.engine_map.abuts(kind, location, order_type, place)
        )

    def _of_terrain(self, *kinds: str) -> frozenset[str]:
        return frozenset(p for p in self.provinces if self.engine_map.area_type(p) in kinds)

    def sea_routes(
        self, start: str, fleets: Container[str]
    ) -> Iterator[tuple[tuple[str, ...], list[str]]]:
        """Each chain of `fleets` from `start`, with the shores that need every link of it."""
        if start not in self.shores:
            return
        first_links = sorted(self.borders[start] & self.seas)
        chains: list[tuple[tuple[str, ...], frozenset[str]]] = [
            ((sea,), frozenset({start})) for sea in first_links if sea in fleets
        ]
        for chain, passed in chains:
            ahead = sorted(self.borders[chain[-1]] - passed)
            yield chain, [place for place in ahead if place in self.shores]
            if len(chain) < MAX_CONVOY_LENGTH:
                now_passed = passed.union(ahead)
                # The engine lets a port carry an army only as the first link.
                chains.extend(
                    ((*chain, sea), now_passed)
                    for sea in ahead
                    if sea in fleets and sea not in self.shores and sea not in first_links
                )


def map_names() -> list[str]:
    """The maps that ship with the engine."""
    return sorted(path.stem for path in _ENGINE_MAPS.glob("*.map"))


@cache
def load_board(name: str) -> Board:
    """The board of an engine map or a `.map` file. After this, `Game(map_name=name)` works too."""
    if not name.lower().endswith(".map") and name != name.strip().lower():
        return load_board(name.strip().lower())
    if name in MAP_CACHE or name in CONVOYS_PATH_CACHE:
        return Board(Map(name))
    path = Path(name) if name.lower().endswith(".map") else _ENGINE_MAPS / f"{name}.map"
    if not path.is_file():
        raise MapError(f"no map {name!r}: give a .map file or one of {', '.join(map_names())}")
    engine_map = _read_map(path)
    engine_map.name = name
    board = Board(engine_map)
    # The engine's own route search takes minutes on large maps, prints, and starts processes.
    engine_map.convoy_paths = _convoy_paths(board)
    MAP_CACHE[name] = engine_map
    return board


def _read_map(path: Path) -> Any:
    text = read_text(path, MAX_MAP_CHARACTERS)
    if len(re.findall(r"\bABUTS\b", text, re.IGNORECASE)) > MAX_PLACES:
        raise MapError(f"{path} is over the limit of {MAX_PLACES} provinces and coasts")
    # Any other file would escape these limits, and would not travel with a match.
    used = " ".join(re.findall(r"^[^\S\n]*(?:USES?|MAP)\s(.*)", text, re.IGNORECASE | re.MULTILINE))
    if foreign := {name.removesuffix(".map") for name in used.split()} - set(map_names()):
        raise MapError(f"{path} uses {min(foreign)!r}; a map can use only the engine's own")
    try:
        with TemporaryDirectory() as folder:
            clean = Path(folder) / "clean.map"
            clean.write_text(text, encoding="utf-8")
            engine_map = Map(str(clean), use_cache=False)
    except (OSError, ValueError, LookupError, AttributeError, TypeError) as error:
        raise MapError(f"{path} is not a readable map: {error}") from error
    if engine_map.error:
        raise MapError(f"{path} is not a valid map: {'; '.join(map(str, engine_map.error[:3]))}")
    if sum(len(near) ** 2 for near in engine_map.loc_abut.values()) > MAX_NEIGHBOUR_PAIRS:
        raise MapError(f"{path} is over the limit of {MAX_NEIGHBOUR_PAIRS:,} pairs of neighbours")
    if not engine_map.scs:
        raise MapError(f"{path} is not a valid map: it has no supply centres")
    return engine_map


def _convoy_paths(board: Board) -> dict[int, list[tuple[str, set[str], set[str]]]]:
    paths: dict[int, list[tuple[str, set[str], set[str]]]] = {
        length: [] for length in range(1, len(board.engine_map.locs) + 1)
    }
    routes = ((s, *route) for s in board.provinces for route in board.sea_routes(s, board.seas))
    for count, (start, chain, shores) in enumerate(routes):
        if count > MAX_SEA_ROUTES:
            raise MapError(f"{board.name} is over the limit of {MAX_SEA_ROUTES:,} sea routes")
        if shores:
            paths[len(chain)].append((start, set(chain), set(shores)))
    return paths
