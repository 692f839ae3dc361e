"""Messages and deals in the words that a player would use."""

from collections.abc import Iterable
from dataclasses import dataclass

from negotiation import l1
from negotiation.dialect import conjuncts
from negotiation.messages import (
    Act,
    And,
    Claim,
    Deal,
    Do,
    Formula,
    Message,
    Not,
    Point,
    Pressure,
    Reason,
    Topic,
)
from negotiation.predicates import Alliance, Dmz, Names, Peace, Predicate
from negotiation.protocol import Talks
from planner.names import gazetteer
from planner.orders import Action, Phase
from planner.position import Position

POINTS: dict[Reason | Pressure, str] = {
    Reason.COSTLY: "It would cost me too much.",
    Reason.COMMITTED: "It clashes with another deal of mine.",
    Reason.DISTRUST: "I do not trust you enough.",
    Reason.LENGTHY: "It would bind me for too long.",
    Reason.LATE: "It is too late in the turn.",
    Pressure.REWARD: "Do this and I will owe you a favour.",
    Pressure.THREAT: "If you refuse, I will treat you as an enemy.",
}
_FRAMES = {
    Act.PROPOSE: "I propose that {}.",
    Act.ACCEPT: "Agreed: {}.",
    Act.REJECT: "No, I do not agree that {}.",
    Act.WITHDRAW: "I withdraw my offer.",
    Act.WHY: "Why do you suggest that {}?",
    Act.INFORM: "{}.",
    Act.QUESTION: "{}?",
    Act.CHALLENGE: "What makes you say that {}?",
    Act.RETRACT: "I take back what I said, that {}.",
}
_NOTICE = "I give notice: after this turn I end our deal that {}."
_CLAIMS = {
    Topic.ATTACKS: ("be", "going to attack {}"),
    Topic.BETRAYED: ("have", "broken a deal with {}"),
    Topic.OWES: ("owe", "{} a favour"),
    Topic.WANTS: ("want", "{}"),
    Topic.LEADS: ("be", "close to a solo"),
}
_IRREGULAR = {"be": ("am", "are", "is"), "have": ("have", "have", "has")}
_THIRD_PERSON = {"do": "does", "ally": "allies"}


def sentence(message: Message, talks: Talks, reader: str) -> str:
    """`message` as its sender would put it. "I" is the sender, and "you" is `reader`, or the only
    recipient. `talks` may be from just before the message or just after it."""
    recipients, point = message.recipients, message.point
    listener = recipients[0] if len(recipients) == 1 else reader if reader in recipients else ""
    voice = Voice(talks.position, message.sender, listener)
    if isinstance(point, Claim) and not message.deal:
        content, backing = voice.claim(point, message.act is Act.QUESTION), ""
    else:
        content, backing = voice.deal(message.deal), f" {voice.point(point)}" if point else ""
    frame = _NOTICE if is_notice(message, talks) else _FRAMES[message.act]
    address = f"To {listed(map(voice.object, recipients))}: " if len(recipients) > 1 else ""
    return address + _capitalised(frame.format(content)) + backing


def describe_deal(deal: Deal, position: Position, reader: str) -> str:
    """One sentence, in which `reader` is "you" and every other power goes by its name."""
    return _capitalised(Voice(position, "", reader).deal(deal)) + "."


def is_notice(message: Message, talks: Talks) -> bool:
    """It rejects a standing deal, rather than a proposal."""
    subject = message.deal, message.parties
    return (
        message.act is Act.REJECT
        and subject not in talks.lapsed
        and all((each.deal, each.parties) != subject for each, _ in talks.open)
        and any((each.deal, each.parties) == subject for each in talks.agreements)
    )


def listed(items: Iterable[str], link: str = "and") -> str:
    *first, last = [*items] or ["nobody"]
    return f"{', '.join(first)} {link} {last}" if first else last


@dataclass(frozen=True)
class Voice:
    """The wording of one speaker to one listener. Either may be nobody."""

    position: Position
    speaker: str
    listener: str

    def deal(self, deal: Deal) -> str:
        # A peace to which each side commits itself is said once, of both.
        bound: dict[Formula, Names] = {}
        for clause in deal:
            for part in conjuncts(clause.formula):
                bound[part] = (*bound.get(part, ()), *clause.bound)
        *first, last = [self._formula(*each) for each in bound.items()] or ["nothing is owed"]
        mark = "; " if len(first) > 1 else ", "
        return mark.join([*first, f"and {last}"]) if first else last

    def claim(self, claim: Claim, is_question: bool = False) -> str:
        verb, rest = _CLAIMS[claim.topic]
        is_place = claim.topic is Topic.WANTS
        rest = rest.format(self._place(claim.object) if is_place else self.object(claim.object))
        subject = (claim.subject,)
        if not is_question:
            return f"{self._says(subject, verb, claim.holds)} {rest}"
        helper, main = (verb, "") if verb in _IRREGULAR else ("do", f"{verb} ")
        denial = "" if claim.holds else "not "
        return f"{self._conjugated(subject, helper)} {self._subject(subject)} {denial}{main}{rest}"

    def point(self, point: Point) -> str:
        return f"After all, {self.claim(point)}." if isinstance(point, Claim) else POINTS[point]

    def object(self, power: str) -> str:
        return self._pronoun(power, "me", "you") or gazetteer(self.position.board).power(power)

    def _formula(self, formula: Formula, bound: Names, holds: bool = True) -> str:
        match formula:
            case Not(part):
                return self._formula(part, bound, not holds)
            case And(parts):
                every = "; ".join(self._formula(part, bound) for part in parts)
                return every if holds else f"not all of this happens ({every})"
            case Do():
                return self._order(formula, holds)
        if not isinstance(formula, Peace | Alliance | Dmz):
            return f"{'' if holds else 'not '}{l1.render_formula(formula)}"
        doers = tuple(power for power in formula.powers if power in bound) or formula.powers
        text = self._kept(formula, doers) if holds else self._lifted(formula, doers)
        return text + _term(formula.until, is_zone=isinstance(formula, Dmz))

    def _kept(self, predicate: Predicate, doers: Names) -> str:
        others = listed(self.object(power) for power in predicate.powers if power not in doers)
        is_mutual = doers == predicate.powers
        if isinstance(predicate, Dmz):
            return f"{self._says(doers, 'stay')} out of {self._places(predicate)}"
        if isinstance(predicate, Alliance):
            verb = self._says(doers, "ally") if is_mutual else self._says(doers, "side")
            friends = "" if is_mutual else f" with {others}"
            return f"{verb}{friends} against {listed(map(self.object, predicate.against))}"
        if is_mutual:
            return f"{self._says(doers, 'keep')} the peace"
        return f"{self._says(doers, 'attack', holds=False)} {others}"

    def _lifted(self, predicate: Predicate, doers: Names) -> str:
        free = f"{self._says(doers, 'be')} free".replace("both are", "are both")
        if isinstance(predicate, Dmz):
            return f"{free} to enter {self._places(predicate)}"
        if isinstance(predicate, Alliance):
            return f"{free} of the alliance against {listed(map(self.object, predicate.against))}"
        return f"{free} of the peace"

    def _order(self, do: Do, holds: bool) -> str:
        order = do.order
        verb = order.action.name.lower()
        head = f"{self._unit(order.unit, do.power)} {f'{verb}s' if holds else f'does not {verb}'}"
        to = f" to {self._place(order.destination)}" if order.destination else ""
        if not order.target:
            return head + to + (" by convoy" if order.via else "")
        owner = self.position.unit_owners.get(order.target, "")
        if not to:
            return f"{head} {self._unit(order.target, owner)}"
        what = "army" if order.action is Action.CONVOY else "move"
        return f"{head} {self._possessive(owner)} {what} from {self._place(order.target[2:5])}{to}"

    def _unit(self, unit: str, owner: str) -> str:
        kind = "army" if unit[0] == "A" else "fleet"
        return f"{self._possessive(owner)} {kind} in {self._place(unit[2:5])}"

    def _says(self, powers: Names, verb: str, holds: bool = True) -> str:
        if holds or verb in _IRREGULAR:
            return f"{self._subject(powers)} {self._conjugated(powers, verb)}{' not' * (not holds)}"
        return f"{self._subject(powers)} {self._conjugated(powers, 'do')} not {verb}"

    def _subject(self, powers: Names) -> str:
        if set(powers) == {self.speaker, self.listener}:
            return "we both"
        polite = sorted(powers, key=lambda power: (power == self.speaker, power != self.listener))
        return listed(self._pronoun(power, "I", "you") or self.object(power) for power in polite)

    def _conjugated(self, powers: Names, verb: str) -> str:
        forms = _IRREGULAR.get(verb) or (verb, verb, _THIRD_PERSON.get(verb, f"{verb}s"))
        if len(powers) > 1 or powers[0] == self.listener:
            return forms[1]
        return forms[0] if powers[0] == self.speaker else forms[2]

    def _possessive(self, power: str) -> str:
        return (self._pronoun(power, "my", "your") or f"{self.object(power)}'s") if power else "the"

    def _pronoun(self, power: str, first: str, second: str) -> str:
        return first if power == self.speaker else second if power == self.listener else ""

    def _place(self, location: str) -> str:
        return gazetteer(self.position.board).place(location)

    def _places(self, zone: Dmz) -> str:
        return listed(map(self._place, zone.provinces))


def _term(until: Phase | None, is_zone: bool) -> str:
    if until is None:
        return " this turn" if is_zone else ""
    return f" until the end of {'' if until.season else 'spring '}{until.year}"


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
