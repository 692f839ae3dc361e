"""One movement phase's legal orders, numbered and laid out for the kernel."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from planner.board import province_of
from planner.errors import MapError
from planner.kernel import layout
from planner.kernel.layout import CONVOY, FREE, HOLD, MOVE, SUPPORT, Flags, Genes, Scene
from planner.orders import Action, Order

if TYPE_CHECKING:
    from planner.position import Position

MAX_ORDERS = 60_000
"""A gene has 16 bits."""
_KINDS = {Action.HOLD: HOLD, Action.MOVE: MOVE, Action.SUPPORT: SUPPORT, Action.CONVOY: CONVOY}
_Spans = dict[tuple[str, str], tuple[int, int]]
"""A unit and its destination, to a range of entries in one of the scene's lists."""


class OrderTable:
    """Translates between `Order` values and the row numbers that plans are made of."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self.units = tuple(position.unit_owners)
        self.orders = tuple(order for orders in position.legal_orders.values() for order in orders)
        if len(self.orders) > MAX_ORDERS:
            raise MapError(f"{position.phase} is over the limit of {MAX_ORDERS:,} legal orders")
        self.unit_index = {unit: index for index, unit in enumerate(self.units)}
        self.index = {order: row for row, order in enumerate(self.orders)}
        self.scene = self._scene()

    def units_of(self, *powers: str) -> Genes:
        units = [self.unit_index[unit] for power in powers for unit in self.position.units[power]]
        return np.array(units, np.uint16)

    def all_holding(self) -> Genes:
        """A hold for every unit on the board."""
        return np.array(self.scene.units["first_order"][:-1])

    def decode(self, genes: Genes) -> list[Order]:
        return [self.orders[row] for row in genes.tolist() if row != FREE]

    def encode(self, orders: Iterable[Order]) -> Genes:
        genes = np.full(len(self.units), FREE, np.uint16)
        for order in orders:
            genes[self.unit_index[order.unit]] = self.index[order]
        return genes

    def as_given(self, orders: Iterable[Order]) -> Genes:
        """As `encode`, but a unit with no legal order holds."""
        genes = self.encode(order for order in orders if order in self.index)
        return np.where(genes == FREE, self.all_holding(), genes)

    @cached_property
    def contacts(self) -> Flags:
        """For each pair of units, whether both could act on one province."""
        board = self.position.board
        touches = np.zeros((len(self.units), len(board.provinces)), np.float32)
        rows = self.scene.rows
        touches[rows["unit"], rows["focus"]] = 1
        return touches @ touches.T > 0

    def front(self, first: str, second: str) -> Flags:
        """The units of either power that are in contact with the other's."""
        front = np.zeros(len(self.units), np.bool_)
        ours, theirs = self.units_of(first), self.units_of(second)
        touching = self.contacts[np.ix_(ours, theirs)]
        front[ours], front[theirs] = touching.any(axis=1), touching.any(axis=0)
        return front

    def _scene(self) -> Scene:
        board, nobody = self.position.board, len(self.units)
        backers, backer_spans = self._backers()
        routes, route_spans = self._routes()
        rows = [self._row(order, backer_spans, route_spans) for order in self.orders]
        table = np.array(rows, layout.ROW)
        units = np.zeros(nobody + 1, layout.UNIT)
        firsts = np.searchsorted(table["unit"], np.arange(nobody + 1))
        moves = np.bincount(table["unit"][table["kind"] == MOVE], minlength=nobody)
        for index, (unit, power) in enumerate(self.position.unit_owners.items()):
            units[index] = (
                board.powers.index(power),
                board.province_index[province_of(unit)],
                board.node_index[unit],
                firsts[index],
                moves[index],
                firsts[index + 1],
            )
        units["power"][nobody] = len(board.powers)
        occupants = np.full(len(board.provinces), nobody, np.uint16)
        occupants[units["province"][:-1]] = np.arange(nobody)
        return Scene(table, units, occupants, backers, routes)

    def _row(self, order: Order, backer_spans: _Spans, route_spans: _Spans) -> tuple[int, ...]:
        board, (unit, action, target, destination, via) = self.position.board, order
        moves = action is Action.MOVE
        goal = (unit, destination[:3] if moves else "")
        focus = board.province_index[destination[:3] or province_of(target or unit)]
        return (
            _KINDS[action],
            via,
            not via or destination in board.steps[unit],
            self.unit_index[unit],
            self.unit_index[target or unit],
            focus,
            focus if moves else board.province_index[unit[2:5]],
            board.node_index[f"{unit[0]} {destination}" if moves else unit],
            *backer_spans.get(goal, (0, 0)),
            *route_spans.get(goal, (0, 0)),
        )

    def _backers(self) -> tuple[Genes, _Spans]:
        by_goal = defaultdict(list)
        for row, order in enumerate(self.orders):
            if order.action is Action.SUPPORT:
                by_goal[order.target, order.destination].append(row)
        backers: list[int] = []
        spans = {}
        for goal, rows in by_goal.items():
            spans[goal] = len(backers), len(backers) + len(rows)
            backers += rows
        return np.array(backers, np.uint16), spans

    def _routes(self) -> tuple[Genes, _Spans]:
        fleets, routes = self.position.occupants, self.position.routes
        width = max((len(chains[-1]) for chains in routes.values()), default=1)
        rows: list[list[int]] = []
        spans = {}
        for goal, chains in routes.items():
            spans[goal] = len(rows), len(rows) + len(chains)
            for chain in chains:
                links = [self.index[Order(fleets[sea], Action.CONVOY, *goal)] for sea in chain]
                rows.append(links + links[-1:] * (width - len(links)))
        return np.array(rows, np.uint16).reshape(-1, width), spans
