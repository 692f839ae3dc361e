"""Position value: prepares the value network for a phase, and values sets of units."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from planner.board import Board
from planner.geography import atlas_of
from planner.kernel import lanes
from planner.kernel.forces import CENTRES_PER_ROW, NODE_ROWS, UnitNetwork
from planner.kernel.layout import Flags, Floats, Genes
from planner.kernel.posture import POSTURE_INPUTS
from planner.kernel.value import STANDING_ROWS, Tally, Terrain, value_units
from planner.position import Position
from planner.settings import ValueSettings
from planner.weights import Weights

Units = Mapping[str, Iterable[str]]
_LEAST_ODDS = 2e-19
"""Just above those of a power that has no claim."""


class Trace(NamedTuple):
    """What the network saw of a position, and what it made of it."""

    postures: Floats
    builds: Floats
    owners: Genes
    power_inputs: Floats
    standing: Floats
    in_reach: Flags
    chances: Floats
    """That each power comes to own each centre."""


class Evaluator:
    """Values what may follow from one position. Each thread needs its own."""

    def __init__(self, position: Position, weights: Weights, settings: ValueSettings) -> None:
        self._board = board = position.board
        owned, homes = ownership(position)
        self._standing = _standing_inputs(position, owned, homes)
        harvest = position.phase.season > 0
        network = _aligned(weights.claims[int(harvest)])
        standing = self._standing.swapaxes(0, 1) @ network[STANDING_ROWS:]
        owners = np.where(owned.any(axis=0), owned.argmax(axis=0), len(board.powers))
        self.terrain = Terrain(
            atlas_of(board).geography,
            _unit_network(board, weights, harvest),
            network,
            _aligned(standing.reshape(-1, lanes.WIDTH)),
            np.append(owners, len(board.powers)).astype(np.uint16),
            np.vstack([homes, np.zeros_like(homes[0])]),
            harvest,
            board.victory,
            settings.solo_weight,
            settings.held_weight * harvest,
        )
        self._tally = Tally.for_terrain(self.terrain)

    def shares(self, units: Units) -> Floats:
        """Each power's expected share of the game, if the phase leaves these units."""
        value_units(self.terrain, self._tally, *placed(self._board, units))
        return self._tally.shares.copy()

    def trace(self, powers: Genes, nodes: Genes) -> Trace:
        value_units(self.terrain, self._tally, powers, nodes)
        tally, forces, centres = self._tally, self._tally.forces, len(self._board.centres)
        return Trace(
            forces.marks.postures[: len(nodes), :POSTURE_INPUTS].copy(),
            forces.builds.copy(),
            forces.owners[:centres].copy(),
            forces.power_inputs.copy(),
            self._standing,
            tally.claims[:, :centres] > _LEAST_ODDS,
            (tally.claims * tally.totals)[:, :centres],
        )


def placed(board: Board, units: Units) -> Genes:
    """The units as a row of powers and a row of nodes."""
    pairs = [(board.powers.index(p), board.node_index[u]) for p in units for u in units[p]]
    return np.array(pairs, np.uint16).reshape(-1, 2).T.copy()


@lru_cache(maxsize=8)
def _unit_network(board: Board, weights: Weights, harvest: bool) -> UnitNetwork:
    atlas, network = atlas_of(board), weights.units[int(harvest)]
    reach = atlas.reach_inputs @ weights.reach[int(harvest)]
    reach = np.pad(reach, [(0, 0), (0, -len(board.centres) % CENTRES_PER_ROW), (0, 0)])
    nodes = atlas.node_inputs @ network[NODE_ROWS:]
    return UnitNetwork(*map(_aligned, (network, nodes, reach.reshape(-1, lanes.WIDTH))))


def ownership(position: Position) -> tuple[Flags, Flags]:
    """For each power and centre: whether it owns the centre, and whether it may build there."""
    board = position.board
    owned, homes = np.zeros((2, len(board.powers), len(board.centres)), np.bool_)
    for index, power in enumerate(board.powers):
        owned[index, [board.centre_index[centre] for centre in position.centres[power]]] = True
        homes[index, [board.centre_index[centre] for centre in position.homes[power]]] = True
    return owned, homes


def centre_worth(position: Position) -> Floats:
    """How much share one more centre brings each power: the unit of utility."""
    counts = np.array([len(position.centres[power]) for power in position.board.powers])
    squares = counts**2.0
    total = squares.sum() + 1
    gained = (counts + 1) ** 2
    worth: Floats = (gained / (total - squares + gained) - squares / total).astype(np.float32)
    return worth


def _standing_inputs(position: Position, owned: Flags, homes: Flags) -> Floats:
    """The inputs that no order of this phase can change, for each power and centre."""
    atlas = atlas_of(position.board)
    _, coast, borders, richness = atlas.features[atlas.centres].T
    around = atlas.closeness / np.maximum(1e-6, atlas.closeness.sum(axis=0))
    yards = owned & homes
    own_yards = (yards @ atlas.closeness).clip(max=4)
    columns: list[ArrayLike] = [
        1.0,
        homes,
        yards.any(axis=0),
        owned @ around,
        ~owned.any(axis=0) @ around,
        own_yards,
        (yards.any(axis=0) @ atlas.closeness - own_yards).clip(0, 6),
        yards.sum(axis=1, keepdims=True).clip(max=4),
        coast,
        borders,
        richness,
    ]
    return np.stack(np.broadcast_arrays(*columns), axis=2).astype(np.float32)


def _aligned(matrix: Floats) -> Floats:
    rows = lanes.new_rows(len(matrix))
    rows[:] = matrix
    return rows
