"""What the other powers will do: a distribution over coherent plans, and worlds drawn from it.

Most of the ways in which a power may play need only the prior. For the last, which is to search,
every power improves its plan against a few worlds drawn from the forecast so far.
No plan is safe in Diplomacy, so the rounds keep moving, and together approximate a mixed strategy.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from planner.crew import ALONE, Crew
from planner.kernel.dice import new_dice
from planner.kernel.layout import FREE, Flags, Floats, Genes
from planner.kernel.memo import Memo, new_memo
from planner.kernel.response import respond
from planner.kernel.simulation import Race, Simulator
from planner.kernel.value import Terrain
from planner.kernel.variation import Scope, imagine
from planner.position import Position
from planner.settings import PlannerSettings
from planner.styles import Style, Way, unsearched_odds, ways_of_stranger
from planner.table import OrderTable
from planner.value import Evaluator
from planner.weights import Weights

QUICK_WORK = 26_000
"""The outcomes per phase for which the settings give their numbers of rounds and samples."""
_CHECKS_PER_WORLD = 3
_IMAGINED_PER_WORLD = 2
_BETRAYALS = 2
_MEMO_ROWS_PER_OUTCOME, _MOST_MEMO_ROWS = 2, 2**18
_HAIR = np.float32(1e-6)
"""The odds of a forbidden order, which keep every unit's total above zero."""
_DOUBT = 1.1
"""With so few worlds, two poor results are reason enough to drop a trial."""


@dataclass(frozen=True, eq=False)
class Forecast:
    table: OrderTable
    terrain: Terrain
    known: Memo
    odds: Floats
    """How readily a mutation tries each order."""
    worlds: Genes
    """Orders for every unit on the board, one world to a row; plans are searched in these."""
    checks: Genes
    """Further worlds, in which plans are compared without the bias of having been fitted."""
    betrayals: Genes
    """What each power that is bound by a deal would do if it broke it."""
    expectations: Floats
    """For each way of playing, the chance of each order."""

    def simulator(self) -> Simulator:
        return Simulator.of(self.table.scene, self.terrain, self.known)


class Forecaster:
    """Builds a forecast one round at a time; it can be read after any of them."""

    def __init__(
        self,
        position: Position,
        weights: Weights,
        settings: PlannerSettings,
        work: int,
        seed: int,
        power: str | None = None,
        styles: Mapping[str, Style] | None = None,
        allowed: Flags | None = None,
    ) -> None:
        """With a `power`, the work goes mostly to the units in contact with its own.

        `allowed` says which orders the standing deals leave open.
        """
        self._table = table = position.table
        self._terrain = Evaluator(position, weights, settings.value).terrain
        self._owners = table.scene.units["power"][:-1]
        self._anything = np.ones(len(table.orders), np.bool_)
        self._allowed = self._anything if allowed is None else allowed
        powers = position.board.powers
        self._units = {i: table.units_of(p) for i, p in enumerate(powers) if position.units[p]}
        self._rng = np.random.default_rng(seed)
        self._known = new_memo(min(_MEMO_ROWS_PER_OUTCOME * work, _MOST_MEMO_ROWS), len(powers))
        # Each power has its own simulator and dice, so that all can respond at once.
        self._sims = {i: Simulator.of(table.scene, self._terrain, self._known) for i in self._units}
        self._dice = [new_dice(own) for own in self._rng.integers(2**63, size=len(powers))]

        # More work is spent partly on depth, and partly on more rounds and more worlds.
        breadth = (work / QUICK_WORK) ** (1 / 3)
        self._round_count = max(2, round(settings.forecast.rounds * breadth))
        self._samples = max(1, round(settings.forecast.samples * breadth**0.5))
        self._world_count = max(1, round(settings.search.samples * breadth))
        near = table.contacts[table.units_of(*([power] if power else powers))].any(axis=0)
        attention = np.where(near, 1.0, settings.forecast.distant_weight)
        per_round = work * settings.forecast.share / self._round_count
        self._work = np.bincount(self._owners, attention, len(powers)) * per_round / attention.sum()

        believed = [(styles or {}).get(name, Style()) for name in powers]
        regard = np.array([style.regard or (0,) * len(powers) for style in believed], np.float32)
        self._selfish = np.eye(len(powers), dtype=np.float32)
        self._weights = self._selfish + regard
        bound = self._owners[table.scene.rows["unit"][~self._allowed]].tolist()
        self._bound = [index for index in self._units if index in bound and powers[index] != power]
        unknown = ways_of_stranger(settings.forecast.unsearched)
        self._ways = np.array([style.ways or unknown for style in believed])
        self._expectations = odds = unsearched_odds(table, weights, believed)
        self._odds = odds[Way.INSTINCT] ** np.float32(settings.search.guidance)
        imagined = [self._imagine(each * (self._allowed + _HAIR)) for each in odds[Way.HABIT :]]
        self._sources = [table.all_holding()[None], *imagined]
        self._rounds: list[Genes] = []

    @property
    def outcomes(self) -> int:
        return sum(int(sim.outcomes[0]) for sim in self._sims.values())

    @property
    def is_done(self) -> bool:
        return len(self._rounds) >= self._round_count

    @property
    def latest(self) -> Genes:
        """Every power's plan in the last round."""
        plans: Genes = (self._rounds or self._sources[-1])[-1]
        return plans

    def step(self, crew: Crew = ALONE) -> None:
        """One round of best responses."""
        worlds, before = self.draw(self._samples), self.latest

        def response(power: int) -> Genes:
            scope = self._scope(power, self._odds)
            return self._respond(scope, Race.of(worlds, self._weights[power]), before)

        self._rounds.append(np.minimum.reduce(list(crew.map(response, self._units))))

    def finish(self) -> Forecaster:
        while not self.is_done:
            self.step()
        return self

    def forecast(self) -> Forecast:
        worlds = self.draw(self._world_count)
        checks = self.draw(self._world_count * _CHECKS_PER_WORLD)
        searched = self._searched()
        counts = np.bincount(searched.ravel(), minlength=len(self._odds)) / len(searched)
        odds = np.vstack([self._expectations, counts], dtype=np.float32)
        samples = worlds, checks, self._betrayals()
        return Forecast(self._table, self._terrain, self._known, self._odds, *samples, odds)

    def draw(self, count: int, ways: Sequence[float] | None = None) -> Genes:
        """Worlds in which each power plays in each of its ways about as often as is believed."""
        thresholds = np.atleast_2d(self._ways if ways is None else ways).T.cumsum(axis=0)[:-1]
        sources = [*self._sources, self._searched()]
        sizes = np.array([len(source) for source in sources])
        # Evenly spaced draws, shuffled, cover a distribution better than independent ones.
        powers, steps = len(self._work), np.arange(count)
        draws = (steps + self._rng.random((powers, 1))) / count
        kinds = (draws >= thresholds[..., None]).sum(axis=0)
        turns = steps + self._rng.integers(2**16, size=(powers, 1))
        picks = self._rng.permuted((sizes.cumsum() - sizes)[kinds] + turns % sizes[kinds], axis=1)
        worlds = np.concatenate(sources)[picks.T[:, self._owners], np.arange(len(self._owners))]
        return np.ascontiguousarray(worlds)

    def _searched(self) -> Genes:
        """The first rounds are still close to the prior."""
        recent = self._rounds[len(self._rounds) // 4 :]
        return np.stack(recent) if recent else self._sources[-1]

    def _respond(self, scope: Scope, race: Race, start: Genes, rounds: int = 1) -> Genes:
        power = scope.power
        plan = np.where(self._owners == power, start, FREE).astype(np.uint16)
        work = int(rounds * self._work[power])
        respond(self._sims[power], scope, race, self._units[power], plan, plan.copy(), work, _DOUBT)
        return plan

    def _betrayals(self) -> Genes:
        betrayals = np.full((_BETRAYALS, len(self._owners)), FREE, np.uint16)
        for power, plans in product(self._bound, betrayals):
            scope = self._scope(power, self._odds)._replace(allowed=self._anything)
            race = Race.of(self.draw(self._samples), self._selfish[power])
            np.minimum(plans, self._respond(scope, race, self.latest, rounds=2), out=plans)
        return betrayals

    def _imagine(self, odds: Floats) -> Genes:
        shape = len(self._units), self._world_count * _IMAGINED_PER_WORLD, len(self._owners)
        plans, holding = np.full(shape, FREE, np.uint16), self._table.all_holding()
        for own, (power, units) in zip(plans, self._units.items(), strict=True):
            imagine(self._table.scene, self._scope(power, odds), units, holding, own)
        merged: Genes = plans.min(axis=0)
        return merged

    def _scope(self, power: int, odds: Floats) -> Scope:
        return Scope(power, self._allowed, odds, self._dice[power])
