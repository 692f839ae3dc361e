"""An onlooker's utilities: what deals are worth to two powers, whoever or whatever plays them.

A deal fixes or forbids some orders, and every other unit does as forecast. All deals of a phase
are tried in the same worlds, so their differences are much surer than the forecast itself.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bots.analysis.frontier import Frontier, Point, undominated
from negotiation import meaning
from negotiation.meaning import Agreement
from negotiation.protocol import Talks
from planner.forecast import QUICK_WORK, Forecaster
from planner.kernel.dice import new_dice
from planner.kernel.generation import Breeding, breed
from planner.kernel.layout import FREE, Flags, Floats, Genes
from planner.kernel.variation import Scope
from planner.outlook import Outlook
from planner.plans import Constraints
from planner.settings import PlannerSettings
from planner.weights import load_weights
from planner.worlds import condition

GENERATIONS = 6
_BROOD, _SEARCH_WORLDS = 32, 12
_CROSSOVER, _MUTATION = 0.2, 0.9
_SETTINGS = PlannerSettings.model_validate(
    {"forecast": {"share": 0.12, "rounds": 6, "unsearched": 0.2}, "search": {"samples": 12}}
)

Pair = tuple[str, str]


class Valuation:
    """For one movement phase, with the deals that stood at its start taken as kept."""

    def __init__(self, talks: Talks) -> None:
        self._position = position = talks.position
        self._table = position.table
        forecast = (
            Forecaster(position, load_weights(), _SETTINGS, QUICK_WORK, 0).finish().forecast()
        )
        anyone = position.board.powers[0]
        standing = meaning.constraints(talks.agreements, position, anyone)
        self._outlook = Outlook(forecast, anyone, constraints=standing)
        self._sim = forecast.simulator()
        self._worths: dict[tuple[Pair, Agreement], Point] = {}
        self._no_deal = self._table.encode([])[None]
        self.worlds = self._outlook.checks
        """In which deals are measured. The search for the frontier uses the first few."""
        self._baseline = self._outlook.shares(self._sim, self._no_deal, self.worlds)[0]

    def gains(self, pair: Pair, plans: Genes, worlds: Genes | None = None) -> Floats:
        """Each plan's point in the plane."""
        both, outlook = [self._position.board.powers.index(power) for power in pair], self._outlook
        shares = outlook.shares(self._sim, plans, self.worlds if worlds is None else worlds)
        gains: Floats = ((shares - self._baseline) / outlook.centre_worth)[:, both]
        return gains

    def worth(self, pair: Pair, agreement: Agreement) -> Point:
        if (pair, agreement) not in self._worths:
            self._worths[pair, agreement] = self._measure(pair, self._terms(agreement))
        return self._worths[pair, agreement]

    def _measure(self, pair: Pair, terms: Constraints) -> Point:
        worlds = self.worlds
        if terms.forbidden:
            allowed = Constraints(forbidden=terms.forbidden).allowed(self._table)
            worlds = condition(self._outlook.forecast, worlds, allowed, {})
        plan = self._table.encode(terms.required)[None]
        return Point(*self.gains(pair, plan, worlds)[0].tolist())

    def frontier(
        self, pair: Pair, bids: Sequence[Agreement], generations: int = GENERATIONS
    ) -> Frontier:
        """Evolved from the bids, over all orders for the units that they are about."""
        table, terms = self._table, [self._terms(bid) for bid in bids]
        named = {order.unit for each in terms for order in each.required | each.forbidden}
        issues = np.array([unit in named for unit in table.units])
        seeds = np.concatenate([self._no_deal, [table.encode(each.required) for each in terms]])
        plans = self._evolve(pair, issues, seeds, generations) if named else seeds
        found = [Point(*gains) for gains in self.gains(pair, plans).tolist()]
        return Frontier.of([*found, *(self.worth(pair, bid) for bid in bids)])

    def _evolve(self, pair: Pair, issues: Flags, seeds: Genes, generations: int) -> Genes:
        table, worlds = self._table, self.worlds[:_SEARCH_WORLDS]
        scene, powers = table.scene, self._position.board.powers
        odds, dice = self._outlook.forecast.odds, new_dice(0)
        units = np.flatnonzero(issues).astype(np.uint16)
        fronts = np.tile(units, (len(powers), 1))
        sizes = np.full(len(powers), len(units), np.uint16)
        elite, scores = seeds, self.gains(pair, seeds, worlds)
        brood = np.full((_BROOD, len(table.units)), FREE, np.uint16)
        for generation in range(generations):
            # Breeding treats a planner's units and its partner's differently, so they take turns.
            planner, partner = (powers.index(p) for p in pair[:: (-1) ** generation])
            scope = Scope(planner, issues[scene.rows["unit"]], odds, dice)
            partners = np.array([partner], np.uint16)
            breeding = Breeding(partners, fronts, sizes, table.contacts, _CROSSOVER, _MUTATION)
            count = breed(scene, scope, breeding, np.concatenate([elite, seeds]), worlds, brood)
            elite = np.concatenate([elite, brood[:count]])
            scores = np.concatenate([scores, self.gains(pair, brood[:count], worlds)])
            best = _two_fronts(scores)
            elite, scores = elite[best], scores[best]
        return elite

    def _terms(self, agreement: Agreement) -> Constraints:
        first, second = (
            meaning.constraints([agreement], self._position, power) for power in agreement.parties
        )
        return first | second


def _two_fronts(scores: Floats) -> NDArray[np.intp]:
    """Scores from so few worlds are rough, so the plans just behind the frontier stay in too."""
    best = undominated(scores)
    rest = np.setdiff1d(np.arange(len(scores)), best)
    return np.append(best, rest[undominated(scores[rest])])
