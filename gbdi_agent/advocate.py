"""The agent's side of an argument: what it asks, answers, reports and takes back.

It asserts only what it knows. What it would rather not reveal, it leaves unanswered.
"""

from collections import Counter
from collections.abc import Iterator

from gbdi_agent import desires
from gbdi_agent.mind import Mind, Plans
from gbdi_agent.prospects import Prospects
from gbdi_agent.testimony import is_accusation
from negotiation.dialect import Term
from negotiation.messages import Act, Claim, Deal, Message, Topic, orders_in, predicates
from negotiation.predicates import Alliance
from planner.prior import is_attack

type _Remark = tuple[Act, str, Claim]

_MOST_REMARKS = 20
"""To one power in a phase."""
_DOUBTFUL = 0.75
"""The reliability below which a source is asked to stand by its report."""


class Advocate:
    def __init__(self) -> None:
        self._greeted: set[str] = set()
        self.begin()

    def begin(self) -> None:
        self._answered = 0
        self._volunteered: set[_Remark] = set()
        self._counts: Counter[str] = Counter()

    def greetings(self, mind: Mind) -> list[Message]:
        """One question to each stranger. Whoever argues back speaks the level."""
        strangers = [
            other
            for other in mind.others
            if other not in self._greeted
            and mind.terms(other)
            and Term.ARGUMENT not in mind.terms(other)
        ]
        self._greeted |= set(strangers)
        return self._put(mind, [(Act.QUESTION, p, _attack(p, mind.power)) for p in strangers])

    def remarks(self, mind: Mind, plans: Plans, prospects: Prospects) -> list[Message]:
        heard, self._answered = mind.heard[self._answered :], len(mind.heard)
        replies = [r for each in heard if (r := self._reply(mind, plans, prospects, each))]
        offered = *_reports(mind), *_doubts(mind), *self._retractions(mind, plans)
        fresh = [
            r
            for r in dict.fromkeys(offered)
            if r not in self._volunteered and mind.argues_with(r[1])
        ]
        self._volunteered |= set(fresh)
        return self._put(mind, list(dict.fromkeys(replies + fresh)))

    def knows(self, mind: Mind, plans: Plans, claim: Claim) -> bool | None:
        """Whether the affirmative of a claim is so; `None` if the agent cannot say."""
        power, subject, about = mind.power, claim.subject, claim.object
        match claim.topic:
            case Topic.ATTACKS if subject == power:
                return is_attack(mind.turn.position.table, plans.orders, about)
            case Topic.ATTACKS:
                return (subject, about) in _plots(mind) or None
            case Topic.BETRAYED if about == power:
                return mind.experience[subject].betrayal > 0
            case Topic.BETRAYED if subject == power and not mind.settings.desires.breaks_deals:
                return False
            case Topic.OWES if subject == power:
                return desires.is_indebted(mind, about)
            case Topic.OWES if about == power:
                return desires.is_owed(mind, subject) or not desires.has_credit(mind, subject)
            case Topic.LEADS if subject != power:
                return subject == mind.leader
        return None

    def _reply(
        self, mind: Mind, plans: Plans, prospects: Prospects, heard: Message
    ) -> _Remark | None:
        asker, claim = heard.sender, heard.point
        if heard.act is Act.WHY:
            return (
                Act.INFORM,
                asker,
                Claim(Topic.WANTS, mind.power, _purpose(mind, prospects, heard.deal)),
            )
        if heard.act not in (Act.QUESTION, Act.CHALLENGE) or not isinstance(claim, Claim):
            return None
        truth = self.knows(mind, plans, claim)
        if heard.act is Act.CHALLENGE:
            if claim not in mind.talks.stores.of(mind.power, asker):
                return None
            stands = truth == claim.holds or claim.topic is Topic.WANTS
            return Act.INFORM if stands else Act.RETRACT, asker, claim
        if truth is None or (
            claim.topic is Topic.ATTACKS and not _may_tell(mind, asker, claim, truth)
        ):
            return None
        return Act.INFORM, asker, claim if claim.holds == truth else claim.denial

    def _retractions(self, mind: Mind, plans: Plans) -> Iterator[_Remark]:
        """A change of orders can make an assurance false."""
        for other in mind.others:
            assurance = _attack(mind.power, other).denial
            was_given = assurance in mind.talks.stores.of(mind.power, other)
            if was_given and self.knows(mind, plans, assurance):
                self._volunteered.discard((Act.RETRACT, other, assurance))
                yield Act.RETRACT, other, assurance

    def _put(self, mind: Mind, remarks: list[_Remark]) -> list[Message]:
        messages = []
        for act, recipient, claim in remarks:
            self._counts[recipient] += 1
            if self._counts[recipient] <= _MOST_REMARKS * (2 if act is Act.RETRACT else 1):
                messages.append(
                    Message(act, mind.power, (recipient,), mind.turn.position.phase, point=claim)
                )
        return messages


def _attack(attacker: str, victim: str) -> Claim:
    return Claim(Topic.ATTACKS, attacker, victim)


def _may_tell(mind: Mind, asker: str, claim: Claim, is_hostile: bool) -> bool:
    """An ally is told all. Others hear only that they are safe, if they have told as much."""
    if asker in mind.ties.allies:
        return True
    is_about_asker = (claim.subject, claim.object) == (mind.power, asker)
    is_even = mind.beliefs[asker].bits_revealed <= 0 or (mind.power, asker) in mind.ties.truces
    return is_about_asker and not is_hostile and is_even


def _reports(mind: Mind) -> Iterator[_Remark]:
    """Everyone hears of a betrayal, the traitor included; an ally hears of plots against it."""
    for traitor in (other for other in mind.others if mind.experience[other].betrayal == 1):
        claim = Claim(Topic.BETRAYED, traitor, mind.power)
        yield from ((Act.INFORM, other, claim) for other in mind.others)
    for plotter, victim in _plots(mind):
        if victim in mind.ties.allies:
            yield Act.INFORM, victim, _attack(plotter, victim)


def _doubts(mind: Mind) -> Iterator[_Remark]:
    """A report against a third power is put to that power, and a weak source is challenged."""
    for speaker, hearers, claim in mind.talks.stores.standing():
        is_warning = claim == _attack(claim.subject, mind.power)
        is_hearsay = mind.power in hearers and claim.subject not in (speaker, mind.power)
        if is_hearsay and (is_warning or is_accusation(claim)):
            if mind.beliefs[speaker].reliability < _DOUBTFUL:
                yield Act.CHALLENGE, speaker, claim
            elif claim.subject in mind.others:
                yield Act.QUESTION, claim.subject, claim


def _plots(mind: Mind) -> list[tuple[str, str]]:
    """Who has proposed to attack whom, in this phase."""
    table = mind.turn.position.table
    return [
        (proposal.sender, victim)
        for proposal in mind.heard
        if proposal.act is Act.PROPOSE
        for victim in mind.others
        if victim not in proposal.parties
        if is_attack(table, orders_in(proposal.deal, proposal.sender), victim)
        or (
            any(isinstance(t, Alliance) and victim in t.against for t in predicates(proposal.deal))
            and table.front(proposal.sender, victim).any()
        )
    ]


def _purpose(mind: Mind, prospects: Prospects, deal: Deal) -> str:
    """The province that a deal would have one of the agent's units enter or keep."""
    owners = mind.turn.position.unit_owners
    asked = [*orders_in(deal, other) for other in mind.others]
    helped = [o.enters or o.target[2:5] for o in asked if owners.get(o.target) == mind.power]
    entered = [order.enters for order in orders_in(deal, mind.power) if not order.target]
    return next(filter(None, helped + entered), None) or prospects.goal()
