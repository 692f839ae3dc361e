"""Graded intentions: how much the agent wants each deal to stand, and so which it will keep."""

from collections.abc import Iterable
from dataclasses import replace

from gbdi_agent import alliances
from gbdi_agent.appraisal import Appraiser
from gbdi_agent.mind import Mind, Plans
from gbdi_agent.prospects import Prospects
from gbdi_agent.ties import Pact, pact_of
from negotiation import meaning
from negotiation.meaning import Agreement
from negotiation.messages import Point, Reason
from negotiation.predicates import Names
from planner.orders import Order
from planner.outlook import Outlook
from planner.plans import Constraints
from planner.search import Search

_REVISION_RATE = 0.5


class Intentions:
    """The degree of a lasting deal is what it has lately promised, in centres.

    Deals among the same powers stand or fall together.
    """

    def __init__(self) -> None:
        self.degrees: dict[Agreement, float] = {}

    def to_end(self, mind: Mind, prospects: Prospects) -> dict[Agreement, Point]:
        """Revise the degrees, once a phase. Returns the deals on which to give notice, and why."""
        phase, every = mind.turn.position.phase, mind.talks.agreements
        lasting = [a for a in every if a.is_open_ended and a.signed < phase]
        before, self.degrees = self.degrees, {}
        for agreement in lasting:
            worth = prospects.worth(every) - prospects.worth(_without(every, agreement.parties))
            degree = before.get(agreement, worth)
            self.degrees[agreement] = degree + _REVISION_RATE * (worth - degree)
        ended = {a: why for a in lasting if (why := alliances.objection(mind, a))}
        if ended or not lasting:
            return ended
        # Ending one deal changes what the others are worth, so they go one at a time.
        is_over = alliances.has_too_many(mind)
        allied = [a for a in lasting if pact_of(a.deal) is Pact.ALLIANCE]
        worst = min(allied if is_over and allied else lasting, key=self.degrees.__getitem__)
        if not is_over and self.degrees[worst] >= -mind.settings.desires.notice_loss:
            return {}
        return {a: Reason.COSTLY for a in lasting if a.parties == worst.parties}


def intended_orders(mind: Mind, plans: Plans, search: Search, appraiser: Appraiser) -> list[Order]:
    """Orders within every commitment, unless the agent is one that breaks deals when it pays."""
    settings, kept = mind.settings.desires, list(plans.agreements)
    for parties in dict.fromkeys(each.parties for each in kept if settings.breaks_deals):
        prospects, rest = Prospects(mind), _without(kept, parties)
        forfeit = max(0.0, prospects.worth(kept) - prospects.worth(rest))
        # Both courses are valued as by a power that no longer cares for those partners.
        regard = {p: weight for p, weight in search.outlook.regard.items() if p not in parties}
        faithful = replace(search.outlook, regard=regard, partners={})
        faithless = replace(faithful, constraints=_released(mind, faithful, rest))
        loyalty, betrayal = (
            appraiser.adapt(mind, plans, each, thorough=True) for each in (faithful, faithless)
        )
        gain = _best_utility(betrayal) - _best_utility(loyalty)
        if gain > settings.temptation + settings.reputation * forfeit:
            search, kept = betrayal, rest
    return search.draw_orders()


def _best_utility(search: Search) -> float:
    return max(utility for _, utility in search.finalists())


def _without(agreements: Iterable[Agreement], parties: Names) -> list[Agreement]:
    return [agreement for agreement in agreements if agreement.parties != parties]


def _released(mind: Mind, outlook: Outlook, kept: list[Agreement]) -> Constraints:
    """The constraints if the agent keeps only some deals, while its partners keep them all."""
    position, every = mind.turn.position, outlook.constraints
    own = frozenset(position.legal_orders[mind.power])
    rest = meaning.constraints(kept, position, mind.power)
    return rest | Constraints(every.required - own, every.forbidden - own)
