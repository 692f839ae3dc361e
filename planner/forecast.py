"""What the other powers will do: a distribution over coherent plans, and worlds drawn from it.

Every power in turn improves its plan against a few worlds drawn from the recent rounds. No plan is
safe in Diplomacy, so the rounds keep moving, and together they approximate a mixed strategy.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from planner.kernel.dice import new_dice
from planner.kernel.layout import FREE, Flags, Genes
from planner.kernel.response import respond
from planner.kernel.simulation import Race, Simulator
from planner.kernel.value import Terrain
from planner.kernel.variation import Scope, mend_all
from planner.position import Position
from planner.settings import PlannerSettings
from planner.table import OrderTable
from planner.value import Evaluator

QUICK_WORK = 48_000
"""The outcomes per phase for which the settings give their numbers of rounds and samples."""
_CHECKS_PER_WORLD = 3


@dataclass(frozen=True, eq=False)
class Forecast:
    table: OrderTable
    terrain: Terrain
    worlds: Genes
    """Orders for every unit on the board, one world to a row; plans are searched in these."""
    checks: Genes
    """Further worlds, in which plans are compared without the bias of having been fitted."""

    def simulator(self) -> Simulator:
        return Simulator.of(self.table.scene, self.terrain)


class Forecaster:
    """Builds a forecast one round at a time; it can be read after any of them."""

    def __init__(
        self,
        position: Position,
        power: str,
        settings: PlannerSettings,
        work: int,
        idleness: Mapping[str, float],
        seed: int,
    ) -> None:
        """`idleness` is the belief that each power gives no orders at all."""
        self._table = table = position.table
        self._sim = Simulator.of(table.scene, Evaluator(position, settings.value).terrain)
        self._rng = np.random.default_rng(seed)
        self._dice = new_dice(seed)
        powers = position.board.powers
        self._idleness = np.array([idleness.get(name, 0.0) for name in powers])
        self._owners = table.scene.units["power"][:-1]

        # More work is spent partly on depth, and partly on more rounds and more worlds.
        breadth = (work / QUICK_WORK) ** (1 / 3)
        self._round_count = max(2, round(settings.forecast.rounds * breadth))
        self._samples = max(1, round(settings.forecast.samples * breadth**0.5))
        self._world_count = max(1, round(settings.search.samples * breadth))
        near = table.contacts[table.units_of(power)].any(axis=0)
        attention = np.where(near, 1.0, settings.forecast.distant_weight)
        per_round = work * settings.forecast.share / self._round_count
        self._work = np.bincount(self._owners, attention, len(powers)) * per_round / attention.sum()
        self._rounds = [table.all_holding()]

    @property
    def outcomes(self) -> int:
        return int(self._sim.outcomes[0])

    @property
    def is_done(self) -> bool:
        return len(self._rounds) > self._round_count

    def step(self) -> None:
        """One round of best responses."""
        allowed = np.ones(len(self._table.orders), np.bool_)
        worlds, plans = self.draw(self._samples), self._rounds[-1].copy()
        for power, weights in enumerate(np.eye(len(self._work), dtype=np.float32)):
            units = np.flatnonzero(self._owners == power).astype(np.uint16)
            if len(units):
                plan = np.where(self._owners == power, plans, FREE).astype(np.uint16)
                scope, race = Scope(power, allowed, self._dice), Race.of(worlds, weights)
                respond(self._sim, scope, race, units, plan, plan.copy(), int(self._work[power]))
                plans[units] = plan[units]
        self._rounds.append(plans)

    def forecast(self) -> Forecast:
        worlds = self.draw(self._world_count)
        checks = self.draw(self._world_count * _CHECKS_PER_WORLD)
        return Forecast(self._table, self._sim.terrain, worlds, checks)

    def draw(self, count: int) -> Genes:
        """Worlds in which each power plays each of its recent plans about equally often."""
        recent = np.stack([*self._rounds[len(self._rounds) // 4 :], self._table.all_holding()])
        choices, idle = len(recent) - 1, -1
        shape = len(self._work), count
        cycle = self._rng.permuted(np.tile(np.arange(choices), (shape[0], 1)), axis=1)
        picks = self._rng.permuted(cycle[:, np.arange(count) % choices], axis=1)
        picks[self._rng.random(shape) < self._idleness[:, None]] = idle
        return np.ascontiguousarray(recent[picks.T[:, self._owners], np.arange(len(self._owners))])


def condition(
    table: OrderTable, worlds: Genes, allowed: Flags, trust: Mapping[str, float]
) -> Genes:
    """The worlds with each power keeping to `allowed`, in as many of them as it is trusted to."""
    worlds = worlds.copy()
    owners, steps = table.scene.units["power"][:-1], np.arange(len(worlds) + 1)
    for power in np.unique(owners[~allowed[worlds].all(axis=0)]).tolist():
        # Betrayals are spread evenly, since a plan may be dropped after the first few worlds.
        kept = np.floor(steps * trust.get(table.position.board.powers[power], 1.0) + 0.5)
        faithful = np.flatnonzero(np.diff(kept))
        before = worlds[faithful]
        plans = np.where(owners == power, before, FREE).astype(np.uint16)
        # A unit that is denied its order does what it does in some other world, if it may.
        for shift in (1, 2, 3):
            other = worlds[(faithful + shift) % len(worlds)]
            denied = (owners == power) & ~allowed[np.where(plans == FREE, before, plans)]
            plans[denied] = other[denied]
        mend_all(table.scene, Scope(power, allowed, new_dice(power)), plans, before)
        worlds[faithful] = np.where(plans == FREE, before, plans)
    return worlds
