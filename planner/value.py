"""Position value: builds the evaluator's tables, and values a set of units."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

import numpy as np

from planner.board import Board, province_of
from planner.kernel.layout import Floats, Genes, Records
from planner.kernel.value import NODE, Tally, Terrain, value_units
from planner.position import Position
from planner.settings import ValueSettings

_LANES = 16
"""Rows of centres are padded to whole vector registers."""


class Evaluator:
    """Values what may follow from one position. Each thread needs its own."""

    def __init__(self, position: Position, settings: ValueSettings) -> None:
        self._board = position.board
        self.terrain = _terrain(position, settings)
        self._tally = Tally.for_terrain(self.terrain)

    def shares(self, units: Mapping[str, Iterable[str]]) -> Floats:
        """Each power's expected share of the game, if the phase leaves these units."""
        board = self._board
        placed = [(board.powers.index(p), board.node_index[u]) for p in units for u in units[p]]
        powers, nodes = np.array(placed, np.uint16).reshape(-1, 2).T.copy()
        value_units(self.terrain, self._tally, powers, nodes)
        return self._tally.shares.copy()


def centre_worth(position: Position) -> Floats:
    """How much share one more centre brings each power: the unit of utility."""
    counts = np.array([len(position.centres[power]) for power in position.board.powers])
    squares = counts**2.0
    total = squares.sum() + 1
    gained = (counts + 1) ** 2
    worth: Floats = (gained / (total - squares + gained) - squares / total).astype(np.float32)
    return worth


def _terrain(position: Position, settings: ValueSettings) -> Terrain:
    board, spring = position.board, position.phase.season == 0
    if spring:
        shape = settings.spring_decay, settings.spring_occupation
    else:
        shape = settings.fall_decay, settings.fall_occupation
    owners = np.full(len(board.centres) + 1, len(board.powers), np.uint16)
    homes = np.zeros((len(board.powers) + 1, len(board.centres)), np.bool_)
    for index, power in enumerate(board.powers):
        owners[[board.centres.index(centre) for centre in position.centres[power]]] = index
        homes[index] = [centre in position.homes[power] for centre in board.centres]
    return Terrain(
        *_geography(board, *shape),
        owners,
        homes,
        position.phase.is_fall,
        board.victory,
        np.float32(settings.spring_security if spring else settings.fall_security),
        np.float32(settings.tenure),
        np.float32(settings.linearity),
    )


@lru_cache(maxsize=16)
def _geography(
    board: Board, decay: float, occupation: float
) -> tuple[Records, Genes, Floats, Floats]:
    distances, count = board.distances, len(board.centres)
    pull = np.zeros((len(board.nodes), -(-count // _LANES) * _LANES), np.float32)
    # Capped, so that distant pulls never become denormal numbers, which are slow.
    fading = np.where(np.isfinite(distances), decay ** (np.minimum(distances, 10) - 1), 0)
    pull[:, :count] = np.where(distances == 0, occupation, fading)
    build_pull = np.stack([pull[distances[:, centre] == 0].mean(axis=0) for centre in range(count)])

    centres = {centre: index for index, centre in enumerate(board.centres)}
    nodes = np.zeros(len(board.nodes), NODE)
    exits = np.zeros((len(nodes), max(map(len, board.steps.values()))), np.uint16)
    placement = pull.sum(axis=1)
    for node, index in board.node_index.items():
        ways = [board.node_index[f"{node[0]} {place}"] for place in board.steps[node]]
        exits[index, : len(ways)] = sorted(ways, key=lambda way: -placement[way])
        province = province_of(node)
        nodes[index] = board.province_index[province], centres.get(province, count), len(ways)
    return nodes, exits, pull, build_pull
