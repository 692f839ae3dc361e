"""What an offer is worth if the others keep it, and if they break it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from negotiation import meaning
from negotiation.meaning import Agreement, Demand
from planner.kernel.layout import Genes
from planner.orders import Order
from planner.outlook import Outlook
from planner.plans import Constraints, Plan, stack
from planner.search import Search
from planner.settings import SearchSettings


class Stakes(NamedTuple):
    """Gains over refusing the offer, in centres, for a power that keeps its own side."""

    if_kept: float
    orders: list[Order]
    """The best that keep it."""
    if_broken: float | None
    """`None` if it asks nothing of the others in this phase."""
    betrayal: list[Order]
    """The breach that is best for the others, who know what was promised to them."""
    is_tempting: bool
    """That is better for one of them than any way of keeping it."""


@dataclass(frozen=True)
class Gauge:
    settings: SearchSettings
    work: int
    """For each of its searches."""
    seed: int

    def stakes(
        self,
        offer: Agreement,
        standing: Sequence[Agreement],
        outlook: Outlook,
        plans: Sequence[Plan],
    ) -> Stakes:
        """`outlook` and `plans` are the power's, with only the `standing` deals in force."""
        refused, power = replace(outlook, partners={}), outlook.power
        position = refused.forecast.table.position
        others = [party for party in offer.parties if party != power]
        terms = meaning.constraints([*standing, offer], position, power)
        trust = {**refused.trust, **dict.fromkeys(others, 1.0)}
        _, without = self._best(refused, plans)
        plan, kept = self._best(replace(refused, constraints=terms, trust=trust), plans)

        own = frozenset(position.legal_orders[power])
        promised = Constraints(terms.required & own, terms.forbidden & own)
        demands = [*duty for duty in meaning.duties([offer], position)[0]]
        breaches = [
            self._breach(Outlook(refused.forecast, other, constraints=promised), asked)
            for other in others
            if (asked := [demand for demand in demands if demand.power == other])
        ]
        stabs = [stab for stab, _ in breaches]
        together = np.minimum.reduce(stack([plan, *stabs]))[None]
        return Stakes(
            kept - without,
            plan.orders,
            _utilities(refused, together)[0] - without if stabs else None,
            [order for stab in stabs for order in stab.orders],
            any(is_best for _, is_best in breaches),
        )

    def _breach(self, traitor: Outlook, asked: Sequence[Demand]) -> tuple[Plan, bool]:
        """Its best plan that fails a demand, and whether that is its best plan of all."""
        free, _ = self._best(traitor)
        if any((demand.order in free.orders) != demand.wanted for demand in asked):
            return free, True
        if banned := [demand.order for demand in asked if not demand.wanted]:
            trials = np.stack([free.table.encode([*free.orders, order]) for order in banned])
            breach = Constraints(frozenset([banned[np.argmax(_utilities(traitor, trials))]]))
        else:
            breach = Constraints(forbidden=frozenset(demand.order for demand in asked))
        forced, _ = self._best(replace(traitor, constraints=traitor.constraints | breach), [free])
        return forced, False

    def _best(self, outlook: Outlook, start: Sequence[Plan] = ()) -> tuple[Plan, float]:
        search = Search(outlook, self.settings, self.seed, stack(start) if start else None)
        search.run(self.work, alone=True)
        return max(search.finalists(), key=lambda finalist: finalist[1])


def _utilities(outlook: Outlook, plans: Genes) -> list[float]:
    shares = outlook.shares(outlook.forecast.simulator(), plans, outlook.checks)
    utilities: list[float] = (shares @ outlook.weights).tolist()
    return utilities
