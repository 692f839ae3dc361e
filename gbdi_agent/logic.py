"""The LOGIC summary: what the agent knows about dealing with each partner, in five dimensions."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gbdi_agent.appraisal import Appraiser
from gbdi_agent.desires import criteria_weights
from gbdi_agent.mind import Mind, Plans
from negotiation.meaning import Agreement
from negotiation.messages import Deal
from negotiation.satisfaction import Criteria, aspiration, satisfaction
from negotiation.splitting import Offer, split
from planner.plans import BasicPlan, Plan, is_part_of

_PLANS_PER_PARTNER = 2
"""Joint plans turned into options for each partner, in each exchange."""


class Legitimacy(NamedTuple):
    """What the partner's conduct entitles it to."""

    may_sign: bool
    worth_asking: bool
    patience: float
    """Seconds that it gets to answer."""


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


def legitimacy(mind: Mind, partner: str) -> Legitimacy:
    belief = mind.beliefs[partner]
    patience = full_patience(mind) * belief.answers + 2 * belief.delay
    return Legitimacy(mind.trusts(partner), mind.is_worth_asking(partner), patience)


def full_patience(mind: Mind) -> float:
    patience, turn = mind.settings.negotiation.patience, mind.turn
    return patience if turn.deadline is None else min(patience, (turn.deadline - turn.start) / 4)


class Summariser:
    """Keeps the summary current in one phase, valuing each deal once per set of commitments."""

    def __init__(self, rng: random.Random, understands: Callable[[str, Deal], bool]) -> None:
        self.appraiser = Appraiser(rng)
        self._understands = understands
        self._agreements: tuple[Agreement, ...] = ()
        self._criteria: dict[Deal, Criteria] = {}
        self._offers: dict[Deal, Offer] = {}
        self._asked: list[list[BasicPlan]] = []

    def summary(self, mind: Mind, plans: Plans, partner: str, progress: float) -> Logic:
        settings, belief = mind.settings.negotiation, mind.beliefs[partner]
        alone = self.satisfaction(mind, plans, None, progress)
        options = []
        for offer in self._offers.values():
            accepts = belief.accepts(offer.partner_gain)
            can_be_put = offer.partner == partner and self._understands(partner, offer.deal)
            if can_be_put and accepts >= settings.least_acceptance:
                agreement = _agreement(mind, offer)
                worth = self.satisfaction(mind, plans, agreement, progress)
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
        weights = criteria_weights(mind.settings.desires, progress)
        return satisfaction(self._appraise(mind, plans, extra), weights)

    def find_options(self, mind: Mind, plans: Plans, partners: Sequence[str], work: int) -> None:
        """Turn the most valuable new joint plans into options, until `work` has been done."""
        self._refresh(plans)
        sim = plans.outlook.forecast.simulator()
        least = mind.settings.negotiation.least_acceptance
        for plan in self._promising(mind, plans, partners):
            if self.appraiser.outcomes + sim.outcomes[0] >= work:
                break
            for offer in split(plan, plans.outlook, sim):
                likely = mind.beliefs[offer.partner].accepts(offer.partner_gain) >= least
                if likely and offer.partner in partners:
                    self._offers[offer.deal] = offer
                    self._appraise(mind, plans, _agreement(mind, offer), plan)
        self.appraiser.outcomes += int(sim.outcomes[0])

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
        self._refresh(plans)
        key = extra.deal if extra else ()
        if key not in self._criteria:
            agreements = (*plans.agreements, extra) if extra else plans.agreements
            self._criteria[key] = self.appraiser.criteria(mind, plans, agreements, hint)
        return self._criteria[key]

    def _refresh(self, plans: Plans) -> None:
        if plans.agreements != self._agreements:
            self._agreements = plans.agreements
            self._criteria, self._offers, self._asked = {}, {}, []


def _agreement(mind: Mind, offer: Offer) -> Agreement:
    parties = tuple(sorted((mind.power, offer.partner)))
    return Agreement(offer.deal, parties, mind.turn.position.phase)
