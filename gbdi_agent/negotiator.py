"""The negotiation loop (Algorithm 2 of the paper), with all partners at once."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence

from gbdi_agent import alliances, pledges
from gbdi_agent.advocate import Advocate
from gbdi_agent.appraisal import Appraiser
from gbdi_agent.intentions import Intentions
from gbdi_agent.legitimacy import full_patience, is_due, legitimacy, leniency, objection
from gbdi_agent.logic import Logic, Option, Summariser
from gbdi_agent.mind import Bidding, Blackboard, Mind, Plans, Stance
from gbdi_agent.seat import Seat, Turn
from gbdi_agent.settings import work_of
from gbdi_agent.tracer import Tracer
from gbdi_agent.voice import Voice, plainly
from negotiation.messages import Act, Claim, Deal, Message, Point, Reason, Topic, orders_in
from negotiation.protocol import Proposal, State

_CLOSING, _CLOSING_SECONDS = 0.2, 30
"""Nothing is signed in this last part of a phase, which leaves time to change the orders."""
_OWN_OPTIONS = 0.7
"""The part of the appraisal work open to own proposals; the rest is kept for incoming ones."""
_ALWAYS_WEIGHED, _RECOVERY_SECONDS = 6, 60
"""A partner's first proposals are always weighed. For more, the work is granted anew this often."""
_UNHEARD = 0.25
"""The chance that a power that has never spoken answers, when choosing whom to ask first."""
_COUNTERS = 2
"""To one partner in a phase."""


class Negotiator:
    def __init__(self, seat: Seat, blackboard: Blackboard, rng: random.Random) -> None:
        self._seat, self._blackboard, self._rng = seat, blackboard, rng
        self._trace = Tracer(seat, blackboard)
        self.intentions = Intentions()
        self.advocate = Advocate()
        self._turn: Turn | None = None
        self._summarised: Stance | None = None

    def step(self) -> float | None:
        mind, plans = self._blackboard.mind, self._blackboard.plans
        if mind.turn is not self._turn:
            self._begin(mind)
        if not self._voice.is_free(mind) or not mind.turn.position.phase.is_movement:
            return None
        for reflex in (
            self._withdraw_overdue,
            self._take_briefing,
            self._refuse_outright,
            self._greet,
        ):
            if reflex(mind):
                return 0.0
        if plans and plans.turn is mind.turn and plans.stance == mind.stance:
            if self._summarised != plans.stance:
                self._summarised = plans.stance
                self._summariser = Summariser(mind, plans, self._appraiser)
            tasks = (
                self._give_notice,
                self._answer,
                self._counter,
                self._propose,
                self._ask_for_plans,
                self._brief,
            )
            for task in self._argue, *(() if self._is_closed(mind) else tasks):
                if task(mind, plans):
                    return 0.0
        return self._until_next_timer(mind)

    def objection(self, mind: Mind, proposal: Proposal) -> Point | None:
        """Why a proposal needs no thought."""
        sender, waited = proposal.message.sender, self._seat.now() - self._began
        is_spent = self._appraiser.outcomes >= self._work * (1 + waited / _RECOVERY_SECONDS)
        asked = sum(each.act is Act.PROPOSE and each.sender == sender for each in mind.heard)
        is_over = self._is_closed(mind) or (is_spent and asked > _ALWAYS_WEIGHED)
        if is_over or not mind.turn.position.units[mind.power]:
            return Reason.LATE
        if point := objection(mind, proposal.agreement):
            return point
        fits = pledges.fits(mind, proposal.agreement, pledges.accepted(mind))
        return None if fits else Reason.COMMITTED

    def demand(self, mind: Mind, logic: Logic, proposal: Proposal) -> float:
        """The gain for which the agent accepts a proposal."""
        deal = proposal.message.deal
        if any(each.deal == deal and each.is_open_ended for each in logic.commitments):
            return -math.inf
        favour, message = mind.settings.negotiation.favour, proposal.message
        wanted = -favour if is_due(mind, message) else logic.goal - logic.independence
        return wanted - leniency(mind, self._summariser.prospects, message)

    def would_offer(self, mind: Mind, option: Option, beside: Sequence[Proposal]) -> bool:
        return pledges.fits(mind, option.agreement, beside)

    def _summary(self, mind: Mind, plans: Plans, partner: str, rival: Deal = ()) -> Logic:
        logic = self._summariser.summary(mind, plans, partner, self._progress(mind), rival)
        return self._trace.summarised(mind, partner, logic)

    def _begin(self, mind: Mind) -> None:
        self._turn = mind.turn
        self._work = round(work_of(self._seat.effort) * mind.settings.negotiation.appraisal_work)
        self._voice, self._appraiser = Voice(self._seat), Appraiser(self._rng)
        self._summarised = None
        self._exchange = 0
        self._has_reviewed = False
        self._began = self._next_exchange_at = self._seat.now()
        self._overdue_at: dict[str, float] = {}
        self._hope_ends_at = math.inf
        self._expected_gain: dict[Deal, float] = {}
        self._refused: dict[str, Message] = {}
        self._briefed: set[str] = set()
        self._goals_served: set[Claim] = set()
        self._counters: Counter[str] = Counter()
        self.advocate.begin()
        self._blackboard.bidding = Bidding(mind.turn)

    def _greet(self, mind: Mind) -> bool:
        can_talk = mind.settings.negotiation.argument and not self._is_closed(mind)
        return can_talk and self._voice.say(mind, self.advocate.greetings(mind))

    def _argue(self, mind: Mind, plans: Plans) -> bool:
        if not mind.settings.negotiation.argument:
            return False
        return self._voice.say(mind, self.advocate.remarks(mind, plans, self._summariser.prospects))

    def _withdraw_overdue(self, mind: Mind) -> bool:
        now = self._seat.now()
        overdue = [p for p in self._awaited(mind) if now >= self._overdue_at[p]]
        late = self._awaited(mind) if self._is_closed(mind) else overdue
        return self._withdraw(mind, late, "no answer came in time")

    def _take_briefing(self, mind: Mind) -> bool:
        """To know an ally's orders costs nothing."""
        pledged = pledges.accepted(mind) + pledges.offered(mind)
        for each in () if self._is_closed(mind) else pledges.incoming(mind):
            if alliances.is_briefing(mind, each.message) and pledges.fits(
                mind, each.agreement, pledged
            ):
                answer = each.message.answer(Act.ACCEPT, mind.power)
                return self._voice.say(mind, [self._trace.explained(answer, "it asks for nothing")])
        return False

    def _refuse_outright(self, mind: Mind) -> bool:
        """Reject what needs no thought, so that every proposal gets an answer."""
        refusals = [
            self._trace.objected(
                plainly(mind, each.message.answer(Act.REJECT, mind.power, why)), why
            )
            for each in pledges.incoming(mind)
            if (why := self.objection(mind, each))
        ]
        return self._voice.say(mind, refusals)

    def _give_notice(self, mind: Mind, plans: Plans) -> bool:
        if self._has_reviewed:
            return False
        self._has_reviewed, position, notices = True, mind.turn.position, []
        for agreement, why in self.intentions.to_end(mind, self._summariser.prospects).items():
            others = tuple(party for party in agreement.parties if party != mind.power)
            if all(map(position.is_alive, others)):
                notice = Message(
                    Act.REJECT, mind.power, others, position.phase, agreement.deal, why
                )
                notices.append(self._trace.objected(plainly(mind, notice), why))
        self._trace.intends(mind, self.intentions.degrees)
        return self._voice.say(mind, notices)

    def _answer(self, mind: Mind, plans: Plans) -> bool:
        """Answer the best proposal. The rest are valued again on top of it, if it is signed."""
        progress = self._progress(mind)
        worths: dict[Proposal, float] = {}
        for each in pledges.incoming(mind):
            if not worths or self._appraiser.outcomes < self._work:
                worths[each] = self._summariser.satisfaction(mind, plans, each.agreement, progress)
        if not worths:
            return False
        best = max(worths, key=worths.__getitem__)
        proposal = best.message
        logic = self._summary(mind, plans, proposal.sender, proposal.deal)
        gain, demand = worths[best] - logic.independence, self.demand(mind, logic, best)

        def reply(act: Act, reason: str, point: Point | None = None) -> Message:
            answer = plainly(mind, proposal.answer(act, mind.power, point))
            return self._trace.explained(
                answer, reason, gain, min(gain, 0) if demand == -math.inf else demand
            )

        if gain < demand:
            self._refused[proposal.sender] = proposal
            refusal = reply(Act.REJECT, "the gain is below the aspiration", Reason.COSTLY)
            return self._voice.say(mind, [*_why(mind, proposal), refusal])
        if not (rivals := self._rivals(mind, best)):
            return self._voice.say(mind, [reply(Act.ACCEPT, "the gain reaches the aspiration")])
        if gain > sum(self._expected_gain.get(rival.message.deal, 0.0) for rival in rivals):
            partners = [rival.message.recipients[0] for rival in rivals]
            return self._withdraw(mind, partners, "a better offer has come")
        return self._voice.say(
            mind, [reply(Act.REJECT, "its own open offers promise more", Reason.COMMITTED)]
        )

    def _rivals(self, mind: Mind, proposal: Proposal) -> list[Proposal]:
        """The agent's least promising offers that stand in a proposal's way."""
        kept, expected = pledges.accepted(mind), self._expected_gain
        rivals: list[Proposal] = []
        for own in sorted(pledges.offered(mind), key=lambda p: -expected.get(p.message.deal, 0.0)):
            (kept if pledges.fits(mind, proposal.agreement, [*kept, own]) else rivals).append(own)
        return rivals

    def _counter(self, mind: Mind, plans: Plans) -> bool:
        """After a refusal, on learning a goal, or for a latecomer, offer the best that it can."""
        late = {each.sender for each in mind.heard if self._exchange} - {
            *self._overdue_at,
            *self._counters,
        }
        for partner in self._free_partners(mind):
            goals = {c for c in mind.credits if c.topic is Topic.WANTS and c.subject == partner}
            is_time = partner in (*self._refused, *late) or not goals <= self._goals_served
            if not is_time or self._counters[partner] >= _COUNTERS:
                continue
            self._goals_served |= goals
            self._counters[partner] += 1
            self._summariser.find_counters(mind, plans, partner, self._refused.pop(partner, None))
            self._summariser.find_pact(mind, plans, partner)
            self._make_offers(mind, plans, [partner], is_counter=True)
            return True
        return False

    def _propose(self, mind: Mind, plans: Plans) -> bool:
        """One exchange: to each free partner, a random one of the deals above the aspiration."""
        if plans.exchange <= self._exchange:
            return False
        partners, work = self._free_partners(mind), round(self._work * _OWN_OPTIONS)
        partners.sort(key=lambda p: (not mind.beliefs[p].has_spoken, self._rng.random()))
        for partner in partners:
            if self._appraiser.outcomes < work:
                self._summariser.find_pact(mind, plans, partner)
        self._summariser.find_exchanges(mind, plans, partners, work)
        self._exchange = plans.exchange
        self._next_exchange_at = self._seat.now() + full_patience(mind) / 3
        self._make_offers(mind, plans, partners)
        return True

    def _make_offers(
        self, mind: Mind, plans: Plans, partners: Sequence[str], is_counter: bool = False
    ) -> None:
        """The most promising partner chooses first from what the agent can keep together."""
        settings, bidding = mind.settings.negotiation, self._blackboard.bidding
        logics = {partner: self._summary(mind, plans, partner) for partner in partners}

        def expected_gain(option: Option) -> float:
            partner = option.offer.partner
            answers = 1.0 if mind.beliefs[partner].has_spoken else _UNHEARD
            return (
                answers * option.acceptance * (option.satisfaction - logics[partner].independence)
            )

        # By the last exchange the partner wants less, so a rejected deal gets a second try.
        is_last = self._exchange == settings.exchanges and not is_counter
        pledged, proposals = pledges.accepted(mind) + pledges.offered(mind), []
        offers, whims = dict(bidding.offers), alliances.whims(mind, self._seat.rng)
        appeal = {p: max(map(expected_gain, logics[p].options), default=0) for p in partners}
        for partner in sorted(partners, key=lambda p: -whims[p] * appeal[p]):
            logic = logics[partner]
            options = [
                option
                for option in logic.options
                if option.satisfaction >= logic.goal
                and (is_last or option.offer.deal not in offers)
                and self.would_offer(mind, option, pledged)
            ]
            if not options:
                continue
            offer, agreement, worth, _ = option = self._rng.choice(options)
            proposal = Message(
                Act.PROPOSE, mind.power, (partner,), agreement.signed, offer.deal, offer.backing
            )
            proposals.append(plainly(mind, proposal))
            pledged.append(Proposal(proposal, (partner,)))
            offers[offer.deal] = offer.partner_gain
            self._expected_gain[offer.deal] = expected_gain(option)
            self._await(mind, partner, logic.legitimacy.patience)
            gains = worth - logic.independence, logic.goal - logic.independence, offer.partner_gain
            reason = "a counter-proposal" if is_counter else "an option that reaches the aspiration"
            self._trace.explained(proposals[-1], reason, *gains)
        self._blackboard.bidding = bidding._replace(offers=offers)
        self._voice.say(mind, proposals)

    def _ask_for_plans(self, mind: Mind, plans: Plans) -> bool:
        """Start the next exchange once all have answered, without waiting long for the slow."""
        bidding = self._blackboard.bidding
        is_time = not self._awaited(mind) or self._seat.now() >= self._next_exchange_at
        is_open = bidding.wanted_exchange == self._exchange < mind.settings.negotiation.exchanges
        if not (is_time and is_open and self._free_partners(mind)):
            return False
        self._blackboard.bidding = bidding._replace(wanted_exchange=self._exchange + 1)
        return True

    def _brief(self, mind: Mind, plans: Plans) -> bool:
        """When the bargaining is over, tell each ally the orders that concern it."""
        is_over = self._exchange == mind.settings.negotiation.exchanges and not self._awaited(mind)
        for ally in filter(mind.may_plan_with, self._free_partners(mind) if is_over else ()):
            deal = ally not in self._briefed and alliances.briefing(mind, plans, ally)
            self._briefed.add(ally)
            if deal:
                self._await(mind, ally, legitimacy(mind, ally).patience)
                message = Message(Act.PROPOSE, mind.power, (ally,), mind.turn.position.phase, deal)
                return self._voice.say(mind, [self._trace.explained(message, "it briefs an ally")])
        return False

    def _until_next_timer(self, mind: Mind) -> float | None:
        now, closing = self._seat.now(), _closing_time(mind.turn)
        timers = [self._overdue_at[partner] for partner in self._awaited(mind)]
        if timers and self._next_exchange_at > now:
            timers.append(self._next_exchange_at)
        if closing < math.inf and (timers or pledges.incoming(mind)):
            timers.append(closing)
        return max(1e-3, min(timers) - now) if timers else None

    def _progress(self, mind: Mind) -> float:
        """The t of Def. 9: the greater of the parts spent of the exchanges and of the time."""
        start = mind.turn.start
        time = (self._seat.now() - start) / max(1e-9, _closing_time(mind.turn) - start)
        return min(1.0, max(time, self._exchange / mind.settings.negotiation.exchanges))

    def _is_closed(self, mind: Mind) -> bool:
        return self._seat.now() >= _closing_time(mind.turn)

    def _free_partners(self, mind: Mind) -> list[str]:
        has_hope = self._seat.now() < self._hope_ends_at
        return [
            partner
            for partner in filter(mind.is_worth_asking, mind.others)
            if has_hope or mind.beliefs[partner].has_spoken
            if mind.talks.state(mind.power, partner) is State.IDLE
        ]

    def _await(self, mind: Mind, partner: str, patience: float) -> None:
        """Powers that have never spoken share one wait in a phase, or they would hold it up."""
        self._overdue_at[partner] = self._seat.now() + patience
        if not mind.beliefs[partner].has_spoken:
            self._hope_ends_at = min(self._hope_ends_at, self._seat.now() + full_patience(mind))
            self._overdue_at[partner] = min(self._overdue_at[partner], self._hope_ends_at)

    def _awaited(self, mind: Mind) -> list[str]:
        return [p for p in self._overdue_at if State.AWAITING in mind.talks.state(mind.power, p)]

    def _withdraw(self, mind: Mind, partners: Iterable[str], reason: str) -> bool:
        phase = mind.turn.position.phase
        messages = [Message(Act.WITHDRAW, mind.power, (p,), phase) for p in partners]
        return self._voice.say(
            mind, [self._trace.explained(message, reason) for message in messages]
        )


def _why(mind: Mind, proposal: Message) -> list[Message]:
    """The question what a request is for, unless the partner has said."""
    partner, told = proposal.sender, mind.talks.stores.of(proposal.sender, mind.power)
    is_unexplained = orders_in(proposal.deal, mind.power) and all(
        c.topic is not Topic.WANTS for c in told
    )
    can_ask = len(proposal.parties) == 2 and mind.argues_with(partner)
    return [proposal.answer(Act.WHY, mind.power)] if is_unexplained and can_ask else []


def _closing_time(turn: Turn) -> float:
    end = turn.deadline if turn.press_deadline is None else turn.press_deadline
    return math.inf if end is None else end - min(_CLOSING_SECONDS, _CLOSING * (end - turn.start))
