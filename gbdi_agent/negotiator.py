"""The negotiation loop (Algorithm 2 of the paper), with all partners at once."""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Mapping

from gbdi_agent.intentions import Intentions
from gbdi_agent.logic import Logic, Summariser, full_patience, legitimacy
from gbdi_agent.mind import Bidding, Blackboard, Mind, Plans
from gbdi_agent.seat import Seat, Turn
from gbdi_agent.settings import work_of
from gbdi_agent.tracer import Tracer
from negotiation import meaning
from negotiation.dialect import L1_TERMS, Term, terms_of
from negotiation.meaning import Agreement
from negotiation.messages import Act, Deal, Message, Peace, predicates
from negotiation.protocol import MAX_MESSAGES, Proposal, State

_CLOSING = 0.8
"""The part of a phase after which nothing is signed, which leaves time to change the orders."""
_OWN_OPTIONS = 0.7
"""The part of the appraisal work open to own proposals; the rest is kept for incoming ones."""


class Negotiator:
    def __init__(self, seat: Seat, blackboard: Blackboard, rng: random.Random) -> None:
        self._seat, self._blackboard, self._rng = seat, blackboard, rng
        self._trace = Tracer(seat, blackboard)
        self.intentions = Intentions()
        self.fluency: Mapping[str, frozenset[Term]] = {}
        """What each partner understands, where that is known. Replaced whole."""
        self._turn: Turn | None = None

    def step(self) -> float | None:
        mind, plans = self._blackboard.mind, self._blackboard.plans
        if mind.turn is not self._turn:
            self._begin(mind)
        # Only the host's order of messages says what is signed, so wait to hear one's own.
        if self._said > mind.echoes or self._said >= MAX_MESSAGES:
            return None
        if self._withdraw_overdue(mind) or self._refuse_outright(mind):
            return 0.0
        is_current = plans and plans.turn is mind.turn and plans.agreements == mind.talks.agreements
        if plans and is_current and not self._is_closed(mind):
            for task in self._give_notice, self._answer, self._propose, self._next_exchange:
                if task(mind, plans):
                    return 0.0
        return self._until_next_timer(mind)

    def summary(self, mind: Mind, plans: Plans, partner: str) -> Logic:
        logic = self._summariser.summary(mind, plans, partner, self._progress(mind))
        return self._trace.summarised(mind, partner, logic)

    def _begin(self, mind: Mind) -> None:
        self._turn = mind.turn
        self._work = round(work_of(self._seat.effort) * mind.settings.negotiation.appraisal_work)
        self._summariser = Summariser(self._rng, self._understands)
        self._said = self._exchange = 0
        self._has_reviewed = False
        self._next_exchange_at = self._seat.now()
        self._overdue_at: dict[str, float] = {}
        self._expected_gain: dict[Deal, float] = {}
        self._blackboard.bidding = Bidding(mind.turn)

    def _withdraw_overdue(self, mind: Mind) -> bool:
        now = self._seat.now()
        overdue = [p for p in self._awaited(mind) if now >= self._overdue_at[p]]
        late = self._awaited(mind) if self._is_closed(mind) else overdue
        return self._withdraw(mind, late, "no answer came in time")

    def _refuse_outright(self, mind: Mind) -> bool:
        """Reject what needs no thought, so that every proposal gets an answer."""
        refusals = [
            self._trace.explained(proposal.message.answer(Act.REJECT, mind.power), objection)
            for proposal in self._incoming(mind)
            if (objection := self._objection(mind, proposal))
        ]
        return self._say(mind, refusals)

    def _objection(self, mind: Mind, proposal: Proposal) -> str | None:
        if self._is_closed(mind) or self._summariser.appraiser.outcomes >= self._work:
            return "there was no time left to weigh it"
        if not mind.turn.position.units[mind.power]:
            return "it has no units"
        message = proposal.message
        horizon = message.phase.year + mind.settings.negotiation.longest_term
        # What the agent has accepted may still be signed, and cannot be taken back.
        accepted = [
            other.agreement
            for other in mind.talks.open
            if mind.power in other.message.recipients and mind.power not in other.undecided
        ]
        if not all(legitimacy(mind, p).may_sign for p in message.parties if p != mind.power):
            return "it does not trust the partner"
        if any(term.until and term.until.year > horizon for term in predicates(message.deal)):
            return "the term is too long"
        if not _are_compatible(mind, [*accepted, proposal.agreement]):
            return "it clashes with a signed deal"
        return None

    def _give_notice(self, mind: Mind, plans: Plans) -> bool:
        if self._has_reviewed:
            return False
        self._has_reviewed, position = True, mind.turn.position
        notices = [
            Message(Act.REJECT, mind.power, others, position.phase, agreement.deal)
            for agreement in self.intentions.to_end(mind, plans, self._summariser.appraiser)
            if (others := tuple(p for p in agreement.parties if p != mind.power))
            and all(map(position.is_alive, others))
        ]
        self._trace.intends(mind, self.intentions.degrees)
        return self._say(mind, [self._trace.explained(n, "it has come to cost") for n in notices])

    def _answer(self, mind: Mind, plans: Plans) -> bool:
        """Answer the best proposal. The rest are valued again on top of it, if it is signed."""
        incoming, progress = self._incoming(mind), self._progress(mind)
        worths = {}
        for proposal in incoming:
            if self._summariser.appraiser.outcomes < self._work:
                agreement = proposal.agreement
                worths[proposal] = self._summariser.satisfaction(mind, plans, agreement, progress)
        if not worths:
            return False
        best = max(worths, key=worths.__getitem__)
        logic = self.summary(mind, plans, best.message.sender)
        is_renewal = any(
            each.deal == best.message.deal and each.is_open_ended for each in logic.commitments
        )
        own = [proposal for proposal in mind.talks.open if proposal.message.sender == mind.power]
        # Only this phase is valued, but peace also guards later ones, and notice can end it.
        is_peace = all(
            isinstance(c.formula, Peace) and not c.formula.until for c in best.message.deal
        )
        goal = logic.independence - mind.settings.negotiation.least_gain if is_peace else logic.goal
        gain, demand = worths[best] - logic.independence, goal - logic.independence

        def answer(act: Act, reason: str) -> bool:
            reply = best.message.answer(act, mind.power)
            return self._say(mind, [self._trace.explained(reply, reason, gain, demand)])

        if not is_renewal and worths[best] < goal:
            return answer(Act.REJECT, "the gain is below the aspiration")
        if _are_compatible(mind, [*_pledged(mind), best.agreement]):
            reason = "it renews a deal" if is_renewal else "the gain reaches the aspiration"
            return answer(Act.ACCEPT, reason)
        rivals = [p for p in own if not _are_compatible(mind, [p.agreement, best.agreement])] or own
        forgone = sum(self._expected_gain[rival.message.deal] for rival in rivals)
        if gain > forgone:
            partners = [rival.message.recipients[0] for rival in rivals]
            return self._withdraw(mind, partners, "a better offer needs the same units")
        return answer(Act.REJECT, "its own open offers promise more")

    def _propose(self, mind: Mind, plans: Plans) -> bool:
        """One exchange: to each free partner, a random one of the deals above the aspiration."""
        if plans.exchange <= self._exchange:
            return False
        partners = self._free_partners(mind)
        self._summariser.find_options(mind, plans, partners, round(self._work * _OWN_OPTIONS))
        self._exchange = plans.exchange
        bidding = self._blackboard.bidding
        is_last = self._exchange == mind.settings.negotiation.exchanges
        pledged = _pledged(mind)
        proposals, offers = [], dict(bidding.offers)
        for partner in self._rng.sample(partners, len(partners)):
            logic = self.summary(mind, plans, partner)
            # By the last exchange the partner wants less, so a rejected deal gets a second try.
            options = [
                option
                for option in logic.options
                if option.satisfaction >= logic.goal
                and (is_last or option.offer.deal not in offers)
                and _are_compatible(mind, [*pledged, option.agreement])
            ]
            if options:
                offer, agreement, worth, acceptance = self._rng.choice(options)
                pledged.append(agreement)
                offers[offer.deal] = offer.partner_gain
                self._expected_gain[offer.deal] = acceptance * (worth - logic.independence)
                self._overdue_at[partner] = self._seat.now() + logic.legitimacy.patience
                phase = agreement.signed
                proposals.append(Message(Act.PROPOSE, mind.power, (partner,), phase, offer.deal))
                gains = worth - logic.independence, logic.goal - logic.independence
                reason = "drawn from the options that reach the aspiration"
                self._trace.explained(proposals[-1], reason, *gains, offer.partner_gain)
        self._blackboard.bidding = bidding._replace(offers=offers)
        self._next_exchange_at = self._seat.now() + full_patience(mind) / 3
        self._say(mind, proposals)
        return True

    def _next_exchange(self, mind: Mind, plans: Plans) -> bool:
        """Ask for more joint plans once all have answered, without waiting long for the slow."""
        is_due = not self._awaited(mind) or self._seat.now() >= self._next_exchange_at
        if not (is_due and self._wants_exchange(mind)):
            return False
        bidding = self._blackboard.bidding
        self._blackboard.bidding = bidding._replace(wanted_exchange=self._exchange + 1)
        return True

    def _wants_exchange(self, mind: Mind) -> bool:
        asked = self._blackboard.bidding.wanted_exchange
        is_open = asked == self._exchange < mind.settings.negotiation.exchanges
        return is_open and bool(self._free_partners(mind))

    def _until_next_timer(self, mind: Mind) -> float | None:
        now, closing = self._seat.now(), _closing_time(mind.turn)
        timers = [self._overdue_at[partner] for partner in self._awaited(mind)]
        if timers and self._next_exchange_at > now:
            timers.append(self._next_exchange_at)
        if closing < math.inf and (timers or self._incoming(mind)):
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
        table = mind.turn.position.table
        return [
            partner
            for partner in mind.beliefs
            if legitimacy(mind, partner).worth_asking
            and Term.DO in self.fluency.get(partner, L1_TERMS)
            and mind.talks.state(mind.power, partner) is State.IDLE
            and table.front(mind.power, partner).any()
        ]

    def _understands(self, partner: str, deal: Deal) -> bool:
        return terms_of(deal) <= self.fluency.get(partner, L1_TERMS)

    def _awaited(self, mind: Mind) -> list[str]:
        return [p for p in self._overdue_at if State.AWAITING in mind.talks.state(mind.power, p)]

    def _incoming(self, mind: Mind) -> list[Proposal]:
        return [proposal for proposal in mind.talks.open if mind.power in proposal.undecided]

    def _withdraw(self, mind: Mind, partners: Iterable[str], reason: str) -> bool:
        phase = mind.turn.position.phase
        messages = [Message(Act.WITHDRAW, mind.power, (p,), phase) for p in partners]
        return self._say(mind, [self._trace.explained(message, reason) for message in messages])

    def _say(self, mind: Mind, messages: list[Message]) -> bool:
        talks = mind.talks
        for message in messages[: MAX_MESSAGES - self._said]:
            talks, _ = talks.after(message)  # The governor raises rather than let a fault out.
            self._said += 1
            self._seat.say(message)
        return bool(messages)


def _closing_time(turn: Turn) -> float:
    end = turn.deadline if turn.press_deadline is None else turn.press_deadline
    return math.inf if end is None else turn.start + _CLOSING * (end - turn.start)


def _pledged(mind: Mind) -> list[Agreement]:
    """The open proposals that need no further word from the agent to be signed."""
    return [each.agreement for each in mind.talks.open if mind.power not in each.undecided]


def _are_compatible(mind: Mind, extra: list[Agreement]) -> bool:
    """These could all be kept, beside the commitments in force."""
    position = mind.turn.position
    needs = meaning.constraints([*mind.talks.agreements, *extra], position, mind.power)
    return needs.are_satisfiable(position.table)
