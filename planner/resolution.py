"""The kernel's adjudicator behind the engine's interface."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from planner.errors import InputError, OrderError
from planner.kernel.adjudicator import adjudicate_all
from planner.kernel.layout import Battle
from planner.orders import Action, Order
from planner.position import Position
from planner.reading import read_order, words_of


def resolve(game: Any, orders: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    """Each power's undislodged units after a movement phase. `game` is left unchanged.

    As in the engine, a unit with no legal order holds, and its last legal order counts.
    """
    position = Position.of(game)
    if not position.phase.is_movement:
        raise InputError(f"{position.phase} is not a movement phase")
    table, board = position.table, position.board
    given = _read(position, orders)
    scene = table.scene._replace(rows=table.scene.rows.copy())
    genes = table.all_holding()
    for unit, (order, words) in given.items():
        if not _names_wrong_coast(order, words, given):
            genes[table.unit_index[unit]] = row = table.index[order]
            # A convoyed move is legal with or without VIA, and the engine tells them apart.
            scene.rows["via"][row] = "VIA" in words

    nodes = np.empty((1, len(genes)), np.uint16)
    dislodged = np.empty(nodes.shape, np.bool_)
    adjudicate_all(scene, genes[None], Battle.for_scene(scene), nodes, dislodged)
    result: dict[str, list[str]] = {power: [] for power in board.powers}
    for power, node, gone in zip(position.unit_owners.values(), *nodes, *dislodged, strict=True):
        if not gone:
            result[power].append(board.nodes[node])
    return result


_Given = dict[str, tuple[Order, list[str]]]


def _read(position: Position, orders: Mapping[str, Iterable[str]]) -> _Given:
    given: _Given = {}
    for name, texts in orders.items():
        power = name.upper()
        if power not in position.units:
            raise InputError(f"no power {name!r} on {position.board.name}")
        for text in texts or ():
            try:
                order = read_order(position, power, text)
            except OrderError:
                continue
            given[order.unit] = order, words_of(position.board, text)
    return given


def _names_wrong_coast(order: Order, words: list[str], given: _Given) -> bool:
    """The engine ignores the coast in a fleet's support, but holds an army's support to it."""
    if order.action is not Action.SUPPORT or not order.enters or order.target not in given:
        return False
    named = order.unit[0] == "A" and order.target[0] == "F" and "/" in words[-1]
    return named and given[order.target][0].destination != words[-1]
