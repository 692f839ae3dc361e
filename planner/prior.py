"""The order prior: a small network that says how likely each legal order is, before any search."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from planner.geography import atlas_of
from planner.kernel.layout import CONVOY, MOVE, Flags, Floats
from planner.orders import Order
from planner.table import OrderTable
from planner.value import ownership
from planner.weights import Weights


@lru_cache(maxsize=16)
def order_prior(table: OrderTable, weights: Weights) -> Floats:
    """The probability of each row among its unit's orders: for people, and for the search."""
    layer = order_inputs(table)
    for matrix in weights.prior_first, weights.prior_second:
        layer = np.maximum(layer @ matrix[:-1] + matrix[-1], 0)
    scores = (layer @ weights.prior_output[:-1] + weights.prior_output[-1]).T
    return normalised(table, np.exp(scores.clip(-30, 30)))


def normalised(table: OrderTable, odds: Floats) -> Floats:
    """Odds for the table's rows, along the last axis, as probabilities for each unit."""
    totals = np.add.reduceat(odds, table.all_holding(), axis=-1)
    return np.ascontiguousarray(odds / totals[..., table.scene.rows["unit"]], np.float32)


@lru_cache(maxsize=4)
def victims(table: OrderTable) -> Flags:
    """For each row and power: the order sends a foreign unit into that power's unit or centre."""
    rows, units = table.scene.rows, table.scene.units
    owned, occupied = _holdings(table)[:2]
    sends = (rows["focus"] != units["province"][rows["target"]])[:, None]
    powers = np.arange(len(owned))
    foreign = (units["power"][rows["unit"], None] != powers) & (
        units["power"][rows["target"], None] != powers
    )
    attacked: Flags = (owned | occupied).T[rows["focus"]] & sends & foreign
    return attacked


def is_attack(table: OrderTable, orders: Iterable[Order], victim: str) -> bool:
    rows = [table.index[order] for order in orders if order in table.index]
    return bool(victims(table)[rows, table.position.board.powers.index(victim)].any())


def order_inputs(table: OrderTable) -> Floats:
    """What the network sees of each order. Nothing in it names a province or a power."""
    position, rows, units = table.position, table.scene.rows, table.scene.units[:-1]
    owned, occupied, homes = _holdings(table)
    places, prospects = _places(table, owned, occupied, homes), _prospects(table, owned, occupied)
    unit, target, focus = units[rows["unit"]], units[rows["target"]], rows["focus"]
    power, helped = unit["power"], target["power"]
    # The node on which the unit, or the one that it helps, would end up.
    moves = rows[(rows["kind"] == MOVE)]
    arrivals = np.repeat(units["node"][:, None], owned.shape[1], axis=1)
    arrivals[moves["unit"], moves["focus"]] = moves["node"]
    arrival = arrivals[rows["target"], focus]
    is_fleet = np.array([name[0] == "F" for name in table.units])
    surplus = np.array([position.surplus(name) for name in position.board.powers])
    flags = [
        *(rows["kind"] == kind for kind in range(CONVOY + 1)),
        focus != target["province"],
        rows["via"],
        rows["by_land"],
        atlas_of(position.board).distances[target["node"], focus] > 1,
        helped == power,
        (owned | occupied)[helped, focus],
        is_fleet[rows["unit"]],
        is_fleet[rows["target"]],
        np.full(len(rows), position.phase.is_fall),
        owned.sum(axis=1)[power] / position.board.victory,
        surplus[power].clip(-3, 3) / 3,
        np.log(unit["move_count"] + 1.0) / 2,
    ]
    before = prospects[helped, target["node"]]
    return np.concatenate(
        [
            np.stack(flags, axis=1),
            places[power, unit["province"]],
            places[power, focus],
            places[power, target["province"]][:, :10],
            before,
            2 * (prospects[helped, arrival] - before),
        ],
        axis=1,
        dtype=np.float32,
    )


def _holdings(table: OrderTable) -> Flags:
    """Three tables by power and province: centres owned, units, and home centres."""
    board, units = table.position.board, table.scene.units[:-1]
    holdings = np.zeros((3, len(board.powers), len(board.provinces)), np.bool_)
    holdings[::2, :, atlas_of(board).centres] = ownership(table.position)
    holdings[1, units["power"], units["province"]] = True
    return holdings


def _places(table: OrderTable, owned: Flags, occupied: Flags, homes: Flags) -> Floats:
    """Fifteen inputs for each province, as each power sees it."""
    atlas, units = atlas_of(table.position.board), table.scene.units[:-1]
    membership = (units["power"] == np.arange(len(owned))[:, None]).astype(np.float32)
    adjacent, second = (membership @ (atlas.distances[units["node"]] == gap) for gap in (1, 2))
    ranked = np.sort(adjacent, axis=0)
    is_centre = np.isin(np.arange(owned.shape[1]), atlas.centres)
    columns = [
        owned,
        owned.any(axis=0) & ~owned,
        is_centre & ~owned.any(axis=0),
        homes,
        occupied,
        occupied.any(axis=0) & ~occupied,
        adjacent / 2,
        (adjacent.sum(axis=0) - adjacent) / 2,
        np.where(adjacent == ranked[-1], ranked[-2:][0], ranked[-1]) / 2,
        (second.sum(axis=0) - second) / 4,
        second / 4,
        *atlas.features.T,
    ]
    return np.stack(np.broadcast_arrays(*columns), axis=2).astype(np.float32)


def _prospects(table: OrderTable, owned: Flags, occupied: Flags) -> Floats:
    """Four inputs for each power and node: how near it is to gains, to enemies and to danger."""
    atlas, units = atlas_of(table.position.board), table.scene.units[:-1]
    nearness = np.float32(0.5) ** atlas.distances
    is_centre = np.isin(np.arange(owned.shape[1]), atlas.centres)
    foreign = units["power"] != np.arange(len(owned))[:, None]
    danger = (foreign @ nearness[units["node"]] ** 2).clip(max=1)
    gains, enemies = is_centre & ~owned, occupied.any(axis=0) & ~occupied
    attractions = gains, gains * (1 - danger), enemies, owned * danger
    return np.stack([each @ nearness.T / 2 for each in attractions], axis=2).astype(np.float32)
