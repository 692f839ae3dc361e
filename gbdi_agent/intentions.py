"""Graded intentions: how much the agent wants each deal to stand, and so which it will keep."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from gbdi_agent.appraisal import Appraiser
from gbdi_agent.mind import Mind, Plans
from negotiation import meaning
from negotiation.meaning import Agreement
from planner.orders import Order
from planner.plans import Constraints
from planner.search import Search

_REVISION_RATE = 0.5


class Intentions:
    """The degree of each lasting deal is what it has lately been worth, in centres a phase."""

    def __init__(self) -> None:
        self.degrees: dict[Agreement, float] = {}

    def to_end(self, mind: Mind, plans: Plans, appraiser: Appraiser) -> list[Agreement]:
        """Revise the degrees, once a phase. Returns the deals on which to give notice."""
        every, phase = plans.agreements, mind.turn.position.phase
        lasting = [each for each in every if each.is_open_ended and each.signed < phase]
        before, self.degrees = self.degrees, {}
        with_all = appraiser.criteria(mind, plans, every).utility if lasting else 0.0
        for agreement in lasting:
            worth = with_all - appraiser.criteria(mind, plans, _without(every, agreement)).utility
            degree = before.get(agreement, 0.0)
            self.degrees[agreement] = degree + _REVISION_RATE * (worth - degree)
        bearable = mind.settings.desires.notice_loss
        return [agreement for agreement, degree in self.degrees.items() if degree < -bearable]


def intended_orders(mind: Mind, plans: Plans, search: Search, appraiser: Appraiser) -> list[Order]:
    """Orders within every commitment; or, for an agent that breaks deals, all but the dearest."""
    if mind.settings.desires.breaks_deals:
        needed = _best_utility(search) + mind.settings.desires.temptation
        for agreement in plans.agreements:
            constraints = _released(mind, plans, agreement)
            outlook = replace(plans.outlook, constraints=constraints, partners={})
            betrayal = appraiser.adapt(mind, plans, outlook)
            if (utility := _best_utility(betrayal)) > needed:
                search, needed = betrayal, utility
    return search.draw_orders()


def _best_utility(search: Search) -> float:
    return max(utility for _, utility in search.finalists())


def _without(agreements: Iterable[Agreement], dropped: Agreement) -> list[Agreement]:
    return [agreement for agreement in agreements if agreement != dropped]


def _released(mind: Mind, plans: Plans, agreement: Agreement) -> Constraints:
    """The constraints if the agent ignores an agreement that its partners still keep."""
    position, every = mind.turn.position, plans.outlook.constraints
    own = frozenset(position.legal_orders[mind.power])
    rest = meaning.constraints(_without(plans.agreements, agreement), position, mind.power)
    return rest | Constraints(every.required - own, every.forbidden - own)
