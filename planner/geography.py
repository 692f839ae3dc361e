"""A map as the arrays from which both networks take their inputs."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.board import Board, province_of
from planner.kernel import forces
from planner.kernel.forces import NODE, Geography, Words
from planner.kernel.layout import Flags, Floats

_FERRY_COSTS = 3, 4
"""The moves that an army is reckoned to need for crossing one sea, and two."""
_HORIZON = 8
_WORDS_PER_VECTOR = 8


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


@cache
def atlas_of(board: Board) -> Atlas:
    distances = _distances(board)
    centres = np.array([board.province_index[centre] for centre in board.centres])
    to_centres = distances[:, centres]
    gaps = np.stack([to_centres[here == 0].min(axis=0) for here in to_centres.T])
    closeness = np.where(gaps == 0, 0, 0.5 ** (gaps - 1)).astype(np.float32)
    pull = 0.5 ** np.maximum(to_centres, 1).clip(max=_HORIZON)
    features = [
        (
            province in board.seas,
            province in board.shores,
            len(board.borders[province]) / 6,
            pull[distances[:, index] == 0].sum(axis=1).max(initial=0) / 4,
        )
        for province, index in board.province_index.items()
    ]
    geography = _geography(board, distances, to_centres)
    return Atlas(distances, centres, closeness, np.array(features, np.float32), geography)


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
    zones = np.stack([_bit_sets(distances == 1), _bit_sets(embarks)], axis=2)

    reach = np.zeros((4, *to_centres.shape, forces.COUNTS), np.uint8)
    for count in forces.HERE, forces.ADJACENT, forces.TWO_AWAY, forces.THREE_AWAY:
        reach[..., count] = to_centres == count
    reach[..., forces.FAR] = np.where(to_centres > 3, _HORIZON - to_centres, 0)
    reach[forces.SAFE :: 2, ..., forces.UNTHREATENED] = to_centres == 1
    reach[2:, ..., forces.FERRIES] = to_centres == 1

    build_reach = np.zeros((len(centres), len(centres), forces.COUNTS), np.uint8)
    for site, here in enumerate(to_centres.T):
        build_reach[site, :, forces.BUILDS] = (3 - to_centres[here == 0].min(axis=0)).clip(0, 2)
    return Geography(nodes, exits, _packed(reach), _packed(build_reach), zones)


def _bit_sets(members: Flags) -> Words:
    padded = np.pad(members, [(0, 0), (0, -members.shape[1] % 64)])
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint64)


def _packed(counts: NDArray[np.uint8]) -> Words:
    words = counts.view(np.uint64)[..., 0]
    padding = [(0, 0)] * (words.ndim - 1) + [(0, -words.shape[-1] % _WORDS_PER_VECTOR)]
    return np.pad(words, padding)
