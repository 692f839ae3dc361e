"""The genetic search over joint plans. DEAP selects; the kernel breeds and scores in batches."""

import random
from collections.abc import Callable, Iterable, Sequence
from types import FunctionType
from typing import Any

import numpy as np
from deap import base, tools
from deap.tools import selection

from planner.crew import ALONE, Crew
from planner.kernel.dice import new_dice
from planner.kernel.generation import SCORE, Breeding, breed
from planner.kernel.layout import FREE, Flags, Genes, Records
from planner.kernel.measures import Elitism, choose_elite, dispersion
from planner.kernel.simulation import DROPPED
from planner.kernel.variation import Scope, mend_all
from planner.orders import Order
from planner.outlook import Outlook
from planner.plans import Plan, stack
from planner.scorer import Scorer
from planner.settings import SearchSettings

FINALISTS = 6
_PARENTS = 8
_PATIENCE = 10
"""Generations that breed few distinct children, as with one unit, before a search gives up."""


class Search:
    """An anytime search for one power's plans in one movement phase."""

    def __init__(
        self,
        outlook: Outlook,
        settings: SearchSettings,
        seed: int,
        start: Genes | None = None,
        focus: Flags | None = None,
        crew: Crew = ALONE,
    ) -> None:
        """Evolve from `start`, or from the power's own plans in the forecast.

        With `focus`, mutations start only from those units.
        """
        self._settings = settings
        self._table = table = outlook.forecast.table
        self._crew = crew
        self._sims = [outlook.forecast.simulator() for _ in range(crew.size)]
        self._dice = new_dice(seed)
        self._own: Flags = table.scene.units["power"][:-1] == outlook.index
        self._focus = self._own if focus is None or not focus[self._own].any() else focus
        self._children = np.empty((settings.offspring, len(table.units)), np.uint16)
        self._elitism = Elitism(self._own, settings.coherence, settings.diversity)
        self._rng = random.Random(seed)
        self._toolbox = _toolbox(self._rng, settings)
        self._toolbox.register("evaluate", self._evaluate)
        self.hall_of_fame = tools.HallOfFame(FINALISTS, similar=lambda a, b: a.key == b.key)
        self.logbook = tools.Logbook()
        self.plans_tried = self._thin_broods = 0
        if start is None:
            start = self._own_parts(outlook.worlds[: settings.population])
        self._adopt(outlook, start)

    @property
    def outcomes(self) -> int:
        """The work done so far."""
        return sum(int(sim.outcomes[0]) for sim in self._sims)

    @property
    def best(self) -> Plan:
        """The best plan that needs nobody."""
        plan: Plan = self.hall_of_fame[0]
        return plan

    def reconsider(self, outlook: Outlook) -> None:
        """Carry the population over to new beliefs, desires or commitments."""
        self._adopt(outlook, stack([*self.hall_of_fame, *self.population]))

    def run(self, work: int, alone: bool = False) -> bool:
        """Evolve for at least `work` outcomes. False if there is little left to try."""
        limit = self.outcomes + work
        while self.outcomes < limit:
            if not self.step(alone):
                return False
        return True

    def step(self, alone: bool = False) -> bool:
        """Evolve one generation; with `alone`, only of plans that need nobody."""
        stock = list(self.hall_of_fame) if alone else self.population
        parents = stack(self._toolbox.select_parents(stock))
        breeding = self._solo_breeding if alone else self._joint_breeding
        count = self._toolbox.breed(breeding, parents, self.outlook.worlds, self._children)
        children = self._toolbox.evaluate(self._children[:count])
        known = {plan.key for plan in self.population}
        children = [child for child in children if child.key not in known]
        self.hall_of_fame.update([child for child in children if not child.requests])
        self._survive(self.population + children)
        self._thin_broods = self._thin_broods + 1 if 4 * count < len(self._children) else 0
        return self._thin_broods < _PATIENCE

    def finalists(self, count: int = FINALISTS) -> list[tuple[Plan, float]]:
        """The best plans that need nobody, with their utility in worlds they were not bred in."""
        plans, outlook = self.hall_of_fame[:count], self.outlook
        utilities = outlook.shares(self._sims[0], stack(plans), outlook.checks) @ outlook.weights
        return list(zip(plans, utilities.tolist(), strict=True))

    def draw_orders(self) -> list[Order]:
        """Section 5.1: a finalist at random, with the better ones favoured."""
        plans, utilities = zip(*self.finalists(), strict=True)
        settings, is_opening = self._settings, self._table.position.is_opening
        # Every game starts alike, so that is where opponents could learn the agent's habits.
        temperature = settings.opening_temperature if is_opening else settings.temperature
        odds = np.exp((np.array(utilities) - max(utilities)) / temperature)
        orders: list[Order] = self._rng.choices(plans, odds.tolist())[0].orders
        return orders

    def _adopt(self, outlook: Outlook, genes: Genes) -> None:
        self.outlook, scene = outlook, self._table.scene
        self._thin_broods = 0
        scope = Scope(outlook.index, outlook.allowed, outlook.forecast.odds, self._dice)
        self._solo_breeding: Breeding = self._breeding(())
        breeding = self._breeding(outlook.partners)
        self._joint_breeding: Breeding = breeding
        genes = genes.copy()
        genes[:, ~self._own & (breeding.front_sizes[scene.units["power"][:-1]] == 0)] = FREE
        # The leading plan's own part comes first, so that there is a baseline for joint plans.
        genes = np.concatenate([self._own_parts(genes[:1]), genes])
        mend_all(scene, scope, genes, outlook.worlds)
        keys = sorted({row.tobytes(): None for row in genes}, key=self._asks_for_help)
        genes = np.frombuffer(bytearray().join(keys), np.uint16).reshape(len(keys), -1)

        self._toolbox.register("breed", breed, scene, scope)
        self._scorers = [Scorer(sim, outlook, self._settings) for sim in self._sims]
        scores = self._scorers[0].score(genes, may_drop=False)
        self._origin = self._scorers[0].baseline
        plans = self._plans(genes, scores)
        self.hall_of_fame.clear()
        self.hall_of_fame.update([plan for plan in plans if not plan.requests])
        self._survive(plans)

    def _own_parts(self, genes: Genes) -> Genes:
        return np.where(self._own, genes, FREE).astype(np.uint16)

    def _asks_for_help(self, key: bytes) -> bool:
        return bool(np.frombuffer(key, np.uint16)[~self._own].min(initial=FREE) != FREE)

    def _evaluate(self, genes: Genes) -> list[Plan]:
        """A generation's fitness: one kernel call, or one for each member of the crew."""
        if len(self._scorers) == 1:
            return self._plans(genes, self._scorers[0].score(genes))
        for scorer in self._scorers:
            if scorer.baseline < self.best.utility:
                scorer.score(stack([self.best]), may_drop=False)
        parts = np.array_split(genes, len(self._scorers))
        scores = self._crew.map(Scorer.score, self._scorers, parts)
        return self._plans(genes, np.concatenate(list(scores), dtype=SCORE))

    def _plans(self, genes: Genes, scores: Records) -> list[Plan]:
        self.plans_tried += len(genes)
        kept = np.flatnonzero(scores["fitness"] > DROPPED)
        return [
            Plan(self._table, genes[index].tobytes(), score, self._origin)
            for index, score in zip(kept.tolist(), scores[kept].tolist(), strict=True)
        ]

    def _survive(self, plans: list[Plan]) -> None:
        """The elite and the best plan survive; the rest with a chance proportional to fitness."""
        size, genes = self._settings.population, stack(plans)
        count = min(len(plans), max(1, round(size * self._settings.elitism)))
        elite, chosen = np.empty((count, genes.shape[1]), np.uint16), np.empty(count, np.uint16)
        merits = np.array([plan.merit for plan in plans], np.float32)
        choose_elite(genes, merits, self._elitism, elite, chosen)
        survivors = {plans[index].key: plans[index] for index in chosen.tolist()}
        survivors[self.best.key] = self.best
        others = [plan for plan in plans if plan.key not in survivors]
        room = size - len(survivors)
        if len(others) > room:
            others = self._toolbox.select_survivors(others, room) if room > 0 else []
        self.population: list[Plan] = [*survivors.values(), *dict.fromkeys(others)]
        self.logbook.record(
            outcomes=self.outcomes, utility=self.best.utility, dispersion=dispersion(elite)
        )

    def _breeding(self, asked: Iterable[str]) -> Breeding:
        table, powers = self._table, self._table.position.board.powers
        fronts = np.zeros((len(powers), len(table.units)), np.uint16)
        sizes = np.zeros(len(powers), np.uint16)
        partners = {
            powers.index(name): front
            for name in asked
            if (front := table.front(self.outlook.power, name)).any()
        }
        partners = partners or {self.outlook.index: self._own & self._focus}
        for power, front in partners.items():
            sizes[power] = front.sum()
            fronts[power, : sizes[power]] = np.flatnonzero(front)
        rates = self._settings.crossover, self._settings.mutation
        return Breeding(np.array(list(partners), np.uint16), fronts, sizes, table.contacts, *rates)


def _toolbox(rng: random.Random, settings: SearchSettings) -> Any:
    """DEAP's selection operators, drawing on `rng`.

    They use the global `random`, which concurrent agents would share. Copies of the functions
    whose globals name a private generator need no lock, and leave the global one untouched.
    """
    names = vars(selection) | {"random": rng}

    def private(name: str) -> Callable[..., Sequence[Plan]]:
        original = names[name]
        names[name] = copy = FunctionType(original.__code__, names, name, original.__defaults__)
        return copy

    private("selRandom")
    toolbox = base.Toolbox()
    tournament = private("selTournament")
    toolbox.register("select_parents", tournament, k=_PARENTS, tournsize=settings.tournament)
    toolbox.register("select_survivors", private("selStochasticUniversalSampling"))
    return toolbox
