"""DAIDE press, levels 10 to 30 and the forms of argument above them, to the tree and back."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from negotiation.daide import claims
from negotiation.daide.expressions import Expression, Token, flatten, parse, render
from negotiation.daide.spelling import spelling_of
from negotiation.dialect import Dialect, DialectError, Letter, Reading, Term, conjuncts, terms_of
from negotiation.messages import (
    Act,
    Agree,
    And,
    Deal,
    Do,
    Formula,
    Message,
    Not,
    Pressure,
    all_of,
    atoms,
    predicates,
)
from negotiation.predicates import Alliance, Dmz, Names, Peace
from negotiation.protocol import Talks
from planner.errors import InputError
from planner.orders import Phase
from planner.position import Position
from planner.reading import read_order

TOP_LEVEL = 30
_TERMS = {
    "PCE": (10, {Term.PEACE}),
    "ALY": (10, {Term.ALLIANCE}),
    "NOT": (10, {Term.NOT}),
    "XDO": (20, {Term.DO, Term.CONVOY}),
    "DMZ": (20, {Term.DMZ}),
    "AND": (30, {Term.AND}),
}
"""The level at which each keyword enters the language, and what it can say."""
_ALWAYS_UNDERSTOOD = "PRP", "YES", "REJ", "BWX", "VSS", "DRW"
_ARGUMENT = "THK", "QRY", "INS"
"""What a partner's `TRY` must list for it to be argued with."""
_OPENING = re.compile(r"\s*([A-Z]{3}|prp|yes|rej|bwx|ccl|huh|try)\s*\(\s*+(\w{3}\b|\W|\d|$)")
"""Tokens have three letters, which tells this from a person's "yes (if Italy agrees)"."""
_ANSWERS = {"YES": Act.ACCEPT, "REJ": Act.REJECT, "BWX": Act.REJECT}


class _NotUnderstoodError(DialectError):
    def __init__(self, part: Expression) -> None:
        super().__init__(f"{render(part)[:40]} is beyond level {TOP_LEVEL}")
        self.part = part


class Daide(Dialect):
    name = "DAIDE"

    def __init__(self, level: int = TOP_LEVEL) -> None:
        self._keywords = [word for word, (first, _) in _TERMS.items() if first <= level]
        self.terms = _terms_known(tuple(self._keywords))
        self._barred = {word for word, first in claims.LEVELS.items() if first > level}
        self._tried: dict[str, set[Token]] = {}
        """The tokens that each power has said that it understands."""
        if self._barred.isdisjoint(_ARGUMENT):
            self.advanced_terms = frozenset({Term.ARGUMENT})
            self._keywords += _ARGUMENT

    def recognises(self, text: str) -> bool:
        return bool(_OPENING.match(text))

    def read(self, letter: Letter, talks: Talks) -> Reading:
        press = parse(letter.text)
        match press:
            case ("TRY", tuple(tokens)):
                self._tried[letter.sender] = set(flatten(tokens))
                knows = _terms_known(tokens if "PRP" in tokens else ())
                argues = knows and all(word in tokens for word in _ARGUMENT)
                return Reading(knows=knows | self.advanced_terms if argues else knows)
            case ("HUH", tuple(quoted)):
                return self._read_puzzlement(letter, talks, quoted)
            case ("HUH" | "TRY", *_):
                return Reading()
            case ("PRP", ("DRW",)):
                return Reading(offers_draw=True)
            case ("PRP" | "INS" as word, tuple(offer)) if word not in self._barred:
                return self._read_proposal(letter, talks, press, offer)
            case ("FCT" | "THK" | "QRY" | "WHY" | "IDK" as word, _) if word not in self._barred:
                return self._read_argument(letter, talks, press)
            case ("YES" | "REJ", ("QRY", _)) if "QRY" not in self._barred:
                return self._read_argument(letter, talks, press)
            case ("YES" | "REJ" | "BWX" as word, tuple(quoted)):
                answer = _message_about(_ANSWERS[str(word)], quoted, letter, talks)
                # Where the server has no CCL, a proposer takes its offer back by rejecting it.
                own = [m.deal for m, _ in talks.open if m.sender == letter.sender and word == "REJ"]
                is_withdrawal = answer and answer.deal in own
                return Reading(_cancellation(quoted, letter, talks) if is_withdrawal else answer)
            case ("CCL", ("YES", tuple(quoted))) | ("CCL", tuple(quoted)):
                return Reading(_cancellation(quoted, letter, talks))
        return self._puzzled(press, press)

    def write(self, message: Message, talks: Talks) -> list[str]:
        position = talks.position
        if message.act is Act.WHY:
            question = "WHY", _write_proposal(message.deal, position)
            return [render(question)] if self._all_know({"WHY"}, message) else []
        if not message.act.bargains:
            return self._remark(message, position)
        if message.act is Act.WITHDRAW:
            return [
                render(("CCL", self._proposal(proposal, position)))
                for proposal, _ in talks.open
                if proposal.sender == message.sender
                if set(proposal.recipients) <= set(message.recipients)
            ]
        if message.act is Act.PROPOSE and (missing := terms_of(message.deal) - self.terms):
            raise DialectError(f"this game's press level has no {min(missing)!s}")
        if message.act is Act.PROPOSE:
            return [*self._appeal(message, position), render(self._proposal(message, position))]
        return self.answer(message, talks, render(_write_proposal(message.deal, position)))

    def answer(self, message: Message, talks: Talks, proposal: str) -> list[str]:
        is_open = any(each.message.deal == message.deal for each in talks.open)
        is_notice = not is_open and any(each.deal == message.deal for each in talks.agreements)
        appeal = self._appeal(message, talks.position)
        if message.act is Act.REJECT and is_notice:
            return [*appeal, self._notice(parse(proposal))]
        return [*appeal, _reply(message.act, parse(proposal))]

    def write_draw(self, act: Act) -> list[str]:
        offer = "PRP", ("DRW",)
        return [render(offer) if act is Act.PROPOSE else _reply(act, offer)] if self.terms else []

    def write_expiry(self, deal: Deal, talks: Talks) -> list[str]:
        terms = predicates(deal)
        if not terms or any(isinstance(a, Do) for clause in deal for a in atoms(clause.formula)):
            # Past orders cannot be quoted in a new position, so the lasting terms are named alone.
            return [self._notice(("PRP", _write_offer(term, talks.position))) for term in terms]
        return [self._notice(_write_proposal(deal, talks.position))]

    def _notice(self, proposal: Expression) -> str:
        return render(("CCL", proposal))

    def _all_know(self, tokens: set[Token], message: Message) -> bool:
        known = (self._tried.get(power, set()) - self._barred for power in message.recipients)
        return all(tokens <= own for own in known)

    def _proposal(self, message: Message, position: Position) -> Expression:
        """A threat is insisted on, and a reward is a favour owed as a part of the offer."""
        _, offer = plain = _write_proposal(message.deal, position)
        if message.point is Pressure.THREAT and self._all_know({"INS"}, message):
            return "INS", offer
        if message.point is Pressure.REWARD and self._all_know({"XOY", "AND"}, message):
            assert isinstance(offer, tuple)
            parts = offer[1:] if offer[0] == "AND" else (offer,)
            debts = (claims.debt(message.sender, p, position.board) for p in message.recipients)
            return "PRP", ("AND", *parts, *debts)
        return plain

    def _remark(self, message: Message, position: Position) -> list[str]:
        press = claims.write_remark(message, position) or ()
        keywords = {token for token, after in pairwise(flatten(press)) if after == "("} - {"(", ")"}
        return [render(press)] if press and self._all_know(keywords, message) else []

    def _appeal(self, message: Message, position: Position) -> list[str]:
        """DAIDE's proposals and answers carry no grounds, so a claim is stated before them."""
        return self._remark(replace(message, act=Act.INFORM, deal=()), position)

    def _read_proposal(
        self, letter: Letter, talks: Talks, press: Expression, offer: Expression
    ) -> Reading:
        try:
            message = _message(Act.PROPOSE, offer, letter, talks.position)
        except _NotUnderstoodError as error:
            return self._puzzled(press, error.part)
        except InputError:
            return Reading(replies=(_reply(Act.REJECT, press),))
        reward = Pressure.REWARD if _without_debts(offer, letter.sender) != offer else None
        return Reading(replace(message, point=Pressure.THREAT if press[0] == "INS" else reward))

    def _read_argument(self, letter: Letter, talks: Talks, press: Expression) -> Reading:
        match press:
            case ("IDK", _):
                return Reading()
            case ("WHY", ("PRP" | "INS", _) as quoted):
                return Reading(_message_about(Act.WHY, quoted, letter, talks))
        with suppress(DialectError):
            return Reading(claims.read_remark(press, letter, talks.position))
        return self._puzzled(press, press)

    def _puzzled(self, press: Expression, part: Expression) -> Reading:
        known = (*_ALWAYS_UNDERSTOOD, *self._keywords)
        return Reading(replies=(render(("HUH", _marked(press, part))), render(("TRY", known))))

    def _read_puzzlement(self, letter: Letter, talks: Talks, quoted: Expression) -> Reading:
        """A proposal that was not understood is refused, and shows what not to say again."""
        marked = tuple(after for before, after in pairwise(flatten(quoted)) if before == "ERR")
        lacks = self.terms if "PRP" in marked else _terms_named(marked)
        return Reading(_message_about(Act.REJECT, _unmarked(quoted), letter, talks), lacks=lacks)


def _terms_known(tokens: Expression) -> frozenset[Term]:
    """DAIDE has no dates at these levels, but cancelling a deal when it ends does as well."""
    named = _terms_named(tokens)
    return named | {Term.UNTIL} if named else named


def _terms_named(tokens: Expression) -> frozenset[Term]:
    return frozenset(term for word, (_, own) in _TERMS.items() if word in tokens for term in own)


def _reply(act: Act, proposal: Expression) -> str:
    return render(("YES" if act is Act.ACCEPT else "REJ", proposal))


def _marked(press: Expression, part: Expression) -> Expression:
    if press is part:
        return "ERR", *press
    return tuple(_marked(item, part) if isinstance(item, tuple) else item for item in press)


def _unmarked(press: Expression) -> Expression:
    return tuple(_unmarked(x) if isinstance(x, tuple) else x for x in press if x != "ERR")


def _message(act: Act, offer: Expression, letter: Letter, position: Position) -> Message:
    proposer = letter.sender if act is Act.PROPOSE else ""
    formula = _read_offer(_without_debts(offer, proposer), position)
    deal = (Agree((letter.sender, *letter.recipients), formula),)
    return Message(act, letter.sender, letter.recipients, position.phase, deal)


def _without_debts(offer: Expression, debtor: str) -> Expression:
    """The offer without the favours that `debtor`, or anyone if none is named, would owe for it."""

    def is_debt(part: Token | Expression) -> bool:
        match part:
            case ("XOY", (power,), _):
                return debtor[:3] in ("", power)
        return False

    return tuple(part for part in offer if not is_debt(part)) if offer[:1] == ("AND",) else offer


def _message_about(act: Act, quoted: Expression, letter: Letter, talks: Talks) -> Message | None:
    """The message about a quoted proposal, with the deal as the talks have it."""
    match quoted:
        case ("PRP" | "INS", tuple(offer)):
            try:
                message = _message(act, offer, letter, talks.position)
            except InputError:
                return None
            return talks.recognised(message, _gist)
    return None


def _cancellation(quoted: Expression, letter: Letter, talks: Talks) -> Message | None:
    notice = _message_about(Act.REJECT, quoted, letter, talks)
    if notice is None:
        return None
    standing = [each for each in talks.agreements if each.deal == notice.deal]
    if any(each.is_open_ended for each in standing):
        return notice
    is_new = any(each.signed == notice.phase for each in standing)
    if is_new or any(each.message.deal == notice.deal for each in talks.open):
        return replace(notice, act=Act.WITHDRAW, deal=())
    return None


def _gist(deal: Deal) -> frozenset[Formula]:
    """What is left of a deal in DAIDE, which names no debtors and no dates."""

    def undated(formula: Formula) -> Formula:
        if isinstance(formula, Not):
            return Not(undated(formula.part))
        return formula if isinstance(formula, Do | And) else replace(formula, until=None)

    return frozenset(map(undated, conjuncts(*(clause.formula for clause in deal))))


def _read_offer(offer: Token | Expression, position: Position) -> Formula:
    spelling = spelling_of(position.board)

    def powers(tokens: Expression) -> Names:
        return tuple(map(spelling.read_power, tokens))

    match offer:
        case ("PCE", tuple(friends)):
            return Peace(powers(friends))
        case ("ALY", tuple(allies), "VSS", tuple(enemies)) if enemies:
            return Alliance(powers(allies), powers(enemies))
        case ("DMZ", tuple(bound), tuple(places)) if bound and places:
            # DAIDE's zone has no end and L1's must, so it is kept for the year and then cancelled.
            provinces = tuple(spelling.read_place(place)[:3] for place in places)
            return Dmz(powers(bound), provinces, until=Phase(position.phase.year, 1, 0))
        case ("XDO", order):
            power, text = spelling.read_order(order)
            return Do(power, read_order(position, power, text))
        case ("NOT", part):
            return Not(_read_offer(part, position))
        case ("AND", *parts) if parts:
            return all_of(*(_read_offer(part, position) for part in parts))
        case tuple():
            raise _NotUnderstoodError(offer)
    raise DialectError(f"{offer} is not an offer")


def _write_proposal(deal: Deal, position: Position) -> Expression:
    parts = conjuncts(*(clause.formula for clause in deal))
    offers = [_write_offer(part, position, parts) for part in parts]
    return "PRP", offers[0] if len(offers) == 1 else ("AND", *offers)


def _write_offer(
    formula: Formula, position: Position, alongside: list[Formula] | None = None
) -> Expression:
    spelling = spelling_of(position.board)
    match formula:
        case Peace(powers):
            return "PCE", spelling.write_powers(*powers)
        case Alliance(powers, against):
            return "ALY", spelling.write_powers(*powers), "VSS", spelling.write_powers(*against)
        case Dmz(powers, places):
            return "DMZ", spelling.write_powers(*powers), tuple(map(spelling.write_place, places))
        case Do(power, order) if order in position.legal_orders[power]:
            orders = [part.order for part in alongside or () if isinstance(part, Do)]
            return "XDO", spelling.write_order(position, power, order, orders)
        case Not(part):
            return "NOT", _write_offer(part, position)
    raise DialectError(f"level {TOP_LEVEL} has no nested AND, and no order of another phase")
