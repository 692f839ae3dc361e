"""A forecast's worlds, revised by what has been promised and what has been said."""

from collections.abc import Mapping

import numpy as np

from planner.forecast import Forecast
from planner.kernel.dice import new_dice
from planner.kernel.layout import FREE, Flags, Floats, Genes
from planner.kernel.variation import Scope, mend_all
from planner.prior import victims
from planner.table import OrderTable


def condition(
    forecast: Forecast, worlds: Genes, allowed: Flags, trust: Mapping[str, float]
) -> Genes:
    """The worlds with each power keeping to `allowed`, in as many of them as it is trusted to."""
    table, worlds = forecast.table, worlds.copy()
    owners, steps = table.scene.units["power"][:-1], np.arange(len(worlds) + 1)
    may_betray = forecast.betrayals[0] != FREE
    for power in np.unique(owners[may_betray | ~allowed[worlds].all(axis=0)]).tolist():
        # Betrayals are spread evenly, since a plan may be dropped after the first few worlds.
        kept = np.diff(np.floor(steps * trust.get(table.position.board.powers[power], 1.0) + 0.5))
        faithful, faithless = np.flatnonzero(kept), np.flatnonzero(kept == 0)
        before = worlds[faithful]
        plans = np.where(owners == power, before, FREE).astype(np.uint16)
        # A unit that is denied its order does what it does in some other world, if it may.
        for shift in (1, 2, 3):
            other = worlds[(faithful + shift) % len(worlds)]
            denied = (owners == power) & ~allowed[np.where(plans == FREE, before, plans)]
            plans[denied] = other[denied]
        mend_all(table.scene, Scope(power, allowed, forecast.odds, new_dice(power)), plans, before)
        worlds[faithful] = np.where(plans == FREE, before, plans)
        stabs = np.resize(forecast.betrayals, (len(faithless), len(owners)))
        worlds[faithless] = np.where(may_betray & (owners == power), stabs, worlds[faithless])
    return worlds


def attacks(table: OrderTable, worlds: Genes, power: str, victim: str) -> Flags:
    """For each world, whether `power` attacks `victim` in it."""
    hits = victims(table)[:, table.position.board.powers.index(victim)]
    return np.asarray(hits[worlds[:, table.units_of(power)]].any(axis=1))


def redrawn(table: OrderTable, worlds: Genes, power: str, chances: Floats) -> Genes:
    """The worlds with the power's plans drawn again, each by the chance given for its world."""
    picks = np.searchsorted(chances.cumsum(), (np.arange(len(worlds)) + 0.5) / len(worlds))
    units, result = table.units_of(power), worlds.copy()
    result[:, units] = worlds[picks.clip(max=len(worlds) - 1)][:, units]
    return result
