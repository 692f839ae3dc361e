"""A map as the arrays from which both networks take their inputs."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from planner.board import Board, province_of
from planner.kernel.forces import CENTRE, NODE, Geography
from planner.kernel.lanes import WIDTH
from planner.kernel.layout import Flags, Floats, Words
from planner.kernel.posture import POSTURE_INPUTS, ZONE_OF_INPUT

NODE_INPUTS, REACH_INPUTS = 9, 20
_FERRY_COSTS = 3, 4
"""The moves that an army is reckoned to need for crossing one sea, and two."""
_HORIZON = 8


class Atlas(NamedTuple):
    distances: Floats
    """Moves from each node to each province, up to the horizon."""
    centres: NDArray[np.intp]
    """The province of each centre."""
    closeness: Floats
    """Of each centre to each other: a half per move, and nothing to itself."""
    features: Floats
    """Of each province: whether it is sea, whether coast, its borders and its nearby centres."""
    geography: Geography
    node_inputs: Floats
    reach_inputs: Floats
    """How each centre lies from a unit on each node, and then from a build in each centre."""


@cache
def atlas_of(board: Board) -> Atlas:
    distances = _distances(board)
    centres = np.array([board.province_index[centre] for centre in board.centres])
    to_centres = distances[:, centres]
    gaps = np.stack([to_centres[here == 0].min(axis=0) for here in to_centres.T])
    closeness = np.where(gaps == 0, 0, 0.5 ** (gaps - 1)).astype(np.float32)
    pull = 0.5 ** np.maximum(to_centres, 1).clip(max=_HORIZON)
    described = [
        (
            province in board.seas,
            province in board.shores,
            len(board.borders[province]) / 6,
            pull[distances[:, index] == 0].sum(axis=1).max(initial=0) / 4,
        )
        for province, index in board.province_index.items()
    ]
    geography = _geography(board, distances, to_centres)
    features = np.array(described, np.float32)
    nodes = _node_inputs(board, geography, features, to_centres)
    reach = _reach_inputs(board, geography, to_centres, gaps)
    return Atlas(distances, centres, closeness, features, geography, nodes, reach)


def _distances(board: Board) -> Floats:
    moves = np.full((len(board.nodes),) * 2, _HORIZON, np.float32)
    np.fill_diagonal(moves, 0)

    def link(node: str, places: frozenset[str], cost: int) -> None:
        cells = board.node_index[node], [board.node_index[f"{node[0]} {p}"] for p in places]
        moves[cells] = np.minimum(moves[cells], cost)

    for node in board.nodes:
        link(node, frozenset(board.steps[node]), 1)
        for sea in _embarkations(board, node):
            link(node, board.borders[sea] & board.shores, _FERRY_COSTS[0])
            for further in board.borders[sea] & board.seas:
                link(node, board.borders[further] & board.shores, _FERRY_COSTS[1])
    for via in range(len(moves)):
        np.minimum(moves, moves[:, via, None] + moves[via], out=moves)
    provinces = np.array([province_of(node) for node in board.nodes])
    columns = [
        moves[:, provinces == name].min(axis=1, initial=_HORIZON) for name in board.provinces
    ]
    return np.stack(columns, axis=1)


def _embarkations(board: Board, node: str) -> frozenset[str]:
    on_shore = node[0] == "A" and province_of(node) in board.shores
    return board.borders[province_of(node)] & board.seas if on_shore else frozenset()


def _geography(board: Board, distances: Floats, to_centres: Floats) -> Geography:
    centres = {centre: index for index, centre in enumerate(board.centres)}
    nodes = np.zeros(len(board.nodes), NODE)
    exits = np.zeros((len(nodes), max(map(len, board.steps.values()))), np.uint16)
    embarks = np.zeros(distances.shape, np.bool_)
    placement = (0.5**to_centres).sum(axis=1)
    for node, index in board.node_index.items():
        ways = [board.node_index[f"{node[0]} {place}"] for place in board.steps[node]]
        exits[index, : len(ways)] = sorted(ways, key=lambda way: -placement[way])
        province = province_of(node)
        nodes[index] = (
            board.province_index[province],
            centres.get(province, len(centres)),
            len(ways),
        )
        embarks[index, [board.province_index[sea] for sea in _embarkations(board, node)]] = True
    places = np.zeros(len(centres), CENTRE)
    places["node"] = to_centres.argmin(axis=0)
    places["word"], bits = np.divmod(nodes["province"][places["node"]], 64)
    places["bit"] = np.uint64(1) << bits.astype(np.uint64)
    members = distances == 0, distances == 1, distances == 2, embarks, distances <= 3
    zones = np.stack([_bit_sets(each) for each in members], axis=2)
    input_zones = np.zeros((*zones.shape[:2], WIDTH), np.uint64)
    input_zones[..., :POSTURE_INPUTS] = zones[..., ZONE_OF_INPUT]
    return Geography(nodes, places, exits, zones, input_zones)


def _bit_sets(members: Flags) -> Words:
    padded = np.pad(members, [(0, 0), (0, -members.shape[1] % 64)])
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint64)


def _node_inputs(board: Board, geography: Geography, features: Floats, gaps: Floats) -> Floats:
    columns: list[ArrayLike] = [
        np.ones(len(gaps)),
        [node[0] == "F" for node in board.nodes],
        *features[geography.nodes["province"]].T,
        geography.nodes["exit_count"] / 4,
        (gaps == 1).sum(axis=1) / 2,
        (gaps == 2).sum(axis=1) / 4,
    ]
    return np.stack(columns, axis=1).astype(np.float32)


def _reach_inputs(board: Board, geography: Geography, gaps: Floats, site_gaps: Floats) -> Floats:
    steps = np.zeros((len(gaps),) * 2, np.float32)
    for node, count in enumerate(geography.nodes["exit_count"]):
        steps[node, geography.exits[node, :count]] = 1
    is_fleet = np.array([[node[0] == "F"] for node in board.nodes])
    # The first steps that keep a unit next to a centre, or bring it nearer.
    sideways, inward = steps @ (gaps == 1), steps @ (gaps == 2)
    of_units = [
        *(gaps == gap for gap in range(_HORIZON)),
        *(is_fleet & (gaps.clip(max=4) == gap) & (gaps < _HORIZON) for gap in range(1, 5)),
        (gaps == 1) * sideways / 2,
        (gaps == 2) * (sideways - 1).clip(0, 2),
        (gaps == 3) * (inward - 1).clip(0, 2),
        (gaps == 3) & (inward == 0),
    ]
    of_builds = [site_gaps == gap for gap in range(4)]
    inputs = np.zeros((len(gaps) + len(site_gaps), len(site_gaps), REACH_INPUTS), np.float32)
    inputs[: len(gaps), :, : len(of_units)] = np.stack(of_units, axis=2)
    inputs[len(gaps) :, :, len(of_units) :] = np.stack(of_builds, axis=2)
    return inputs
