"""The LOGIC summary: what the agent knows about dealing with each partner, in five dimensions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gbdi_agent import alliances, counters, desires
from gbdi_agent.appraisal import Appraiser
from gbdi_agent.legitimacy import Legitimacy, exposure, helps, legitimacy, may_reveal, objection
from gbdi_agent.mind import Mind, Plans
from gbdi_agent.prospects import Prospects
from gbdi_agent.ties import Pact, pact_of
from negotiation.dialect import terms_of
from negotiation.meaning import Agreement
from negotiation.messages import Claim, Deal, Message, Pressure, Topic
from negotiation.satisfaction import Criteria, aspiration, satisfaction
from negotiation.splitting import Offer, gain_to, split
from planner.plans import BasicPlan, Plan, is_part_of

_PLANS_PER_PARTNER = 2
"""Joint plans turned into options for each partner, in each exchange."""
_LEAST_PROSPECT = 0.08
"""Centres that a peace or an alliance must promise, to be worth bringing up."""


class Option(NamedTuple):
    offer: Offer
    agreement: Agreement
    satisfaction: float
    acceptance: float


@dataclass(frozen=True)
class Logic:
    legitimacy: Legitimacy
    options: tuple[Option, ...]
    """Deals that the agent would like, and the partner could accept."""
    goal: float
    """The aspiration: the satisfaction that a deal with this partner must now reach."""
    independence: float
    """The satisfaction of going without one."""
    commitments: tuple[Agreement, ...]


class Summariser:
    """The summary under one stance. It values each deal once."""

    def __init__(self, mind: Mind, plans: Plans, appraiser: Appraiser) -> None:
        self.prospects = Prospects(mind)
        self._appraiser = appraiser
        self._sim = plans.outlook.forecast.simulator()
        self._criteria: dict[Deal, Criteria] = {}
        self._offers: dict[Deal, Offer] = {}
        self._asked: list[list[BasicPlan]] = []

    def summary(
        self, mind: Mind, plans: Plans, partner: str, progress: float, rival: Deal = ()
    ) -> Logic:
        """With a `rival`, only of its kind of deal: an alliance is no reason to refuse help."""
        settings = mind.settings.negotiation
        alone = self.satisfaction(mind, plans, None, progress)
        options = []
        for offer in self._offers.values():
            if offer.partner != partner or (rival and pact_of(offer.deal) is not pact_of(rival)):
                continue
            offer, cost, accepts = _pitch(mind, offer)
            if accepts >= settings.least_acceptance and may_reveal(mind, partner, offer.deal):
                agreement = _agreement(mind, partner, offer.deal)
                worth = self.satisfaction(mind, plans, agreement, progress) - cost
                options.append(Option(offer, agreement, worth, accepts))
        best = max((option.satisfaction for option in options), default=alone)
        return Logic(
            legitimacy(mind, partner),
            tuple(options),
            aspiration(alone + settings.least_gain, best, progress, settings.concession),
            alone,
            tuple(each for each in plans.agreements if partner in each.parties),
        )

    def satisfaction(
        self, mind: Mind, plans: Plans, extra: Agreement | None, progress: float
    ) -> float:
        """Def. 8, for the commitments in force with one more, or as they are."""
        weights = desires.criteria_weights(mind.settings.desires, progress)
        return satisfaction(self._appraise(mind, plans, extra), weights)

    def find_exchanges(self, mind: Mind, plans: Plans, partners: Sequence[str], work: int) -> None:
        """Turn the most valuable new joint plans into options, until `work` has been done."""
        for plan in self._promising(mind, plans, partners):
            if self._appraiser.outcomes >= work:
                break
            for offer in split(plan, plans.outlook, self._sim):
                if offer.partner in partners:
                    self._consider(mind, plans, offer, plan)
            self._count_work()

    def find_pact(self, mind: Mind, plans: Plans, partner: str) -> None:
        """Make an option of the strongest lasting deal that both sides might want."""
        for deal, backing in alliances.overtures(mind, self.prospects, partner):
            agreement, is_zone = _agreement(mind, partner, deal), pact_of(deal) is Pact.ZONE
            is_promising = is_zone or self.prospects.gain(agreement) >= _LEAST_PROSPECT
            if not is_promising or not alliances.has_room(mind, [agreement]):
                continue
            if self._weigh(mind, plans, agreement, backing):
                return

    def find_counters(
        self, mind: Mind, plans: Plans, partner: str, refused: Message | None
    ) -> None:
        cheaper = [(deal, None) for deal in counters.cheaper(mind, refused)] if refused else []
        for deal, backing in *cheaper, *counters.alternatives(mind, partner):
            self._weigh(mind, plans, _agreement(mind, partner, deal), backing)

    def _weigh(
        self, mind: Mind, plans: Plans, agreement: Agreement, backing: Claim | Pressure | None
    ) -> bool:
        (partner,) = set(agreement.parties) - {mind.power}
        if agreement.deal in self._offers or not _can_be_put(mind, partner, agreement):
            return agreement.deal in self._offers and _is_likely(mind, self._offers[agreement.deal])
        gain = self.prospects.gain(agreement, partner)
        if pact_of(agreement.deal) in (None, Pact.ZONE):
            gain += gain_to(partner, agreement, plans.outlook, self._sim)
            self._count_work()
        return self._consider(mind, plans, Offer(partner, agreement.deal, gain, backing))

    def _consider(self, mind: Mind, plans: Plans, offer: Offer, hint: Plan | None = None) -> bool:
        agreement = _agreement(mind, offer.partner, offer.deal)
        if not _can_be_put(mind, offer.partner, agreement):
            return False
        self._offers[offer.deal] = offer
        if is_likely := _is_likely(mind, offer):
            self._appraise(mind, plans, agreement, hint)
        return is_likely

    def _promising(self, mind: Mind, plans: Plans, partners: Sequence[str]) -> Iterator[Plan]:
        quota = dict.fromkeys(partners, _PLANS_PER_PARTNER)
        needed = plans.solo[0].utility + mind.settings.negotiation.least_gain
        for plan in sorted(plans.joint, key=lambda plan: -plan.merit):
            requests = [basic for basic in plan.basic_plans if basic.power != mind.power]
            asked = {basic.power for basic in requests if quota.get(basic.power)}
            # A plan that asks all that an earlier one did, and more, is the same idea again.
            repeats = any(is_part_of(earlier, requests) for earlier in self._asked)
            if asked and plan.value > needed and not repeats:
                self._asked.append(requests)
                quota |= {partner: quota[partner] - 1 for partner in asked}
                yield plan

    def _appraise(
        self, mind: Mind, plans: Plans, extra: Agreement | None, hint: Plan | None = None
    ) -> Criteria:
        key = extra.deal if extra else ()
        if key not in self._criteria:
            agreements = (*plans.agreements, extra) if extra else plans.agreements
            outlook = mind.outlook(plans.outlook.forecast, agreements)
            if extra and (outlook.allowed == plans.outlook.allowed).all():
                now = self._appraise(mind, plans, None)
            else:
                now = self._appraiser.criteria(mind, plans, outlook, agreements, hint)
            later = self.prospects.gain(extra) if extra else 0.0
            self._criteria[key] = now._replace(utility=now.utility + later)
        return self._criteria[key]

    def _count_work(self) -> None:
        self._appraiser.outcomes += int(self._sim.outcomes[0])
        self._sim.outcomes[0] = 0


def _pitch(mind: Mind, offer: Offer) -> tuple[Offer, float, float]:
    """The offer as it is best put, what putting it costs, and the chance that it is accepted."""
    partner, settings = offer.partner, mind.settings.negotiation
    belief, cost = mind.beliefs[partner], exposure(mind, partner, offer.deal)
    if (pact := pact_of(offer.deal)) is not None:
        # What the partner has agreed with others is unknown, so its answers say more than its gain.
        is_welcome = offer.partner_gain > 0 or offer.backing is Pressure.THREAT
        return offer, cost, belief.warmth[pact] * is_welcome
    accepts = belief.accepts(offer.partner_gain)
    can_plead = mind.argues_with(partner) and helps(mind, offer.deal, partner, mind.power)
    if accepts >= settings.least_acceptance or offer.backing or not can_plead:
        return offer, cost, accepts
    accepts = belief.accepts(offer.partner_gain + settings.favour)
    if desires.is_owed(mind, partner):
        return offer._replace(backing=Claim(Topic.OWES, partner, mind.power)), cost, accepts
    accepts *= not desires.is_indebted(mind, partner)
    return offer._replace(backing=Pressure.REWARD), cost + settings.favour, accepts


def _is_likely(mind: Mind, offer: Offer) -> bool:
    return _pitch(mind, offer)[2] >= mind.settings.negotiation.least_acceptance


def _can_be_put(mind: Mind, partner: str, agreement: Agreement) -> bool:
    return terms_of(agreement.deal) <= mind.terms(partner) and not objection(mind, agreement)


def _agreement(mind: Mind, partner: str, deal: Deal) -> Agreement:
    return Agreement(deal, tuple(sorted((mind.power, partner))), mind.turn.position.phase)
