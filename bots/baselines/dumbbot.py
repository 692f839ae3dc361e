"""David Norman's DumbBot (2002), with his constants.

It values every place by the centres near it, then sends each unit to one of the best places in
reach. It never convoys, and never looks at what the other powers might order.
"""

import random
from collections import Counter, deque
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bots.baselines.greedy import choose_compatible, node_after
from gbdi_agent.seat import Player, Turn
from planner.board import Board, province_of
from planner.orders import Action, Order
from planner.position import Position


class _Weights(NamedTuple):
    attack: int
    defence: int
    proximity: tuple[int, ...]
    """For the worth of centres, blurred over 0, 1, 2... moves."""


_FAR = (30, 10, 6, 5, 4, 3, 2, 1)
_SPRING = _Weights(700, 300, (100, 1000, *_FAR))
_FALL = _Weights(600, 400, (1000, 100, *_FAR))
_WINTER = _Weights(700, 300, (1000, 100, *_FAR))
_STRENGTH = _COMPETITION = _WINTER_DEFENCE = 1000
_BLUR = 5
_PLAY_ALTERNATIVE = 0.5
_GAP_AVERSION = 5
"""An alternative that is worse by a fifth is never played."""


class DumbBot(Player):
    def observe(self, turn: Turn) -> None:
        position, power = turn.position, self.seat.power
        if not position.legal_orders[power]:
            return
        survey = Survey(position, power)
        if position.phase.is_movement:
            self.seat.submit(_Moves(position, power, survey, self.seat.rng).choose())
            return
        worst_first = position.phase.is_adjustment and position.surplus(power) < 0

        def pick(options: list[Order]) -> Order:
            nodes = {node_after(order): order for order in options}
            return nodes[_draw(nodes, survey.values, self.seat.rng, worst_first)]

        self.seat.submit(choose_compatible(position, power, pick))


class Survey:
    """What each place is worth to one power, and how hard it will be fought over."""

    def __init__(self, position: Position, power: str) -> None:
        board, phase = position.board, position.phase
        reach = {
            name: Counter(p for unit in units for p in _provinces_in_reach(board, unit))
            for name, units in position.units.items()
        }
        strength = reach.pop(power)
        self.competition: Counter[str] = Counter()
        for counts in reach.values():
            self.competition |= counts

        attack = dict.fromkeys(board.centres, 0)
        neutral = set(board.centres).difference(*position.centres.values())
        attack |= dict.fromkeys(neutral, _size(len(neutral)))
        sizes = {name: _size(len(own)) for name, own in position.centres.items()}
        for name in reach:
            attack |= dict.fromkeys(position.centres[name], sizes[name])
        defence = {
            centre: max((sizes[name] for name in reach if reach[name][centre]), default=0)
            for centre in position.centres[power]
        }

        def by_node(amounts: Mapping[str, int]) -> NDArray[np.int64]:
            return np.array([amounts.get(province_of(node), 0) for node in board.nodes], np.int64)

        weights = (_SPRING, _FALL, _WINTER)[phase.season]
        worth = weights.attack * by_node(attack) + weights.defence * by_node(defence)
        values = np.zeros_like(worth)
        for weight in weights.proximity:
            values += weight * worth
            worth = (
                worth + np.append(worth, 0)[_neighbours(board)].max(axis=0).sum(axis=1)
            ) // _BLUR
        if phase.is_adjustment:
            values += _WINTER_DEFENCE * by_node(defence)
        else:
            values += _STRENGTH * by_node(strength) - _COMPETITION * by_node(self.competition)
        self.values: dict[str, int] = dict(zip(board.nodes, values.tolist(), strict=True))


class _Moves:
    """The orders of one movement phase, settled unit by unit."""

    def __init__(self, position: Position, power: str, survey: Survey, rng: random.Random) -> None:
        self._board, self._survey, self._rng = position.board, survey, rng
        self._units = {province_of(unit): unit for unit in position.units[power]}
        self._orders: dict[str, Order] = {}
        self._arrivals: dict[str, str] = {}
        self._waits_for: dict[str, str] = {}

    def choose(self) -> list[Order]:
        queue = deque(self._rng.sample(list(self._units.values()), len(self._units)))
        while queue:
            unit = queue.popleft()
            self._waits_for.pop(unit, None)
            if order := self._order_for(unit):
                self._orders[unit] = order
                if order.action is Action.MOVE:
                    self._arrivals[order.enters] = unit
            else:
                queue.insert(queue.index(self._waits_for[unit]) + 1, unit)
        return [self._put_to_use(order) for order in self._orders.values()]

    def _order_for(self, unit: str) -> Order | None:
        """None if the unit must wait to see what another, which is in its way, will do."""
        options = [unit, *self._steps(unit)]
        while (node := _draw(options, self._survey.values, self._rng)) != unit:
            province = province_of(node)
            occupant = self._units.get(province)
            if occupant and occupant not in self._orders:
                if not self._is_waiting(occupant, unit):
                    self._waits_for[unit] = occupant
                    return None
            elif province not in self._arrivals and not self._stayer(province):
                return Order(unit, Action.MOVE, "", node[2:])
            elif support := self._support(unit, province):
                return support
            options.remove(node)
        return Order(unit, Action.HOLD)

    def _is_waiting(self, unit: str, other: str) -> bool:
        while unit in self._waits_for and unit != other:
            unit = self._waits_for[unit]
        return unit == other

    def _stayer(self, province: str) -> str | None:
        order = self._orders.get(self._units.get(province, ""))
        return order.unit if order and order.action is not Action.MOVE else None

    def _support(self, unit: str, province: str) -> Order | None:
        """Support for the power's unit that enters or stays in the province, if it needs any."""
        rivals = self._survey.competition[province]
        if province in self._arrivals and rivals > 0:
            return Order(unit, Action.SUPPORT, self._arrivals[province], province)
        if (stayer := self._stayer(province)) and rivals > 1:
            return Order(unit, Action.SUPPORT, stayer)
        return None

    def _put_to_use(self, order: Order) -> Order:
        """A hold becomes the most valuable support that the unit could give."""
        if order.action is not Action.HOLD:
            return order
        nodes = sorted(self._steps(order.unit), key=self._survey.values.__getitem__, reverse=True)
        supports = (self._support(order.unit, province_of(node)) for node in nodes)
        return next(filter(None, supports), order)

    def _steps(self, unit: str) -> list[str]:
        return [f"{unit[0]} {place}" for place in self._board.steps[unit]]


def _draw(
    nodes: Iterable[str], values: Mapping[str, int], rng: random.Random, worst_first: bool = False
) -> str:
    """The best node, or by chance the next, and so on; the closer in value, the likelier."""
    chosen, *others = sorted(nodes, key=values.__getitem__, reverse=not worst_first)
    for node in others:
        # As in the original, the gap never counts against a disband.
        gap = max(0, 1 - values[node] / values[chosen]) if values[chosen] else 0
        if rng.random() >= _PLAY_ALTERNATIVE * (1 - _GAP_AVERSION * gap):
            break
        chosen = node
    return chosen


def _size(centres: int) -> int:
    return centres**2 + 4 * centres + 16


def _provinces_in_reach(board: Board, unit: str) -> set[str]:
    return {province_of(unit), *(place[:3] for place in board.steps[unit])}


@cache
def _neighbours(board: Board) -> NDArray[np.intp]:
    """Indexed by coast, node and adjacent province, of which only the best coast counts.

    It is padded with the index after the last node.
    """
    cells = {}
    for index, node in enumerate(board.nodes):
        provinces = sorted({place[:3] for place in board.steps[node]})
        for column, province in enumerate(provinces):
            coasts = [place for place in board.steps[node] if place[:3] == province]
            for coast, place in enumerate(coasts):
                cells[coast, index, column] = board.node_index[f"{node[0]} {place}"]
    coast_count, _, width = np.max(list(cells), axis=0) + 1
    table = np.full((coast_count, len(board.nodes), width), len(board.nodes), np.intp)
    for cell, neighbour in cells.items():
        table[cell] = neighbour
    return table
