"""What every dialect of press provides, and L1 as one of them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from negotiation import l1
from negotiation.messages import Act, And, Deal, Do, Formula, Message, Not
from negotiation.predicates import Names, Predicate
from negotiation.protocol import Talks
from planner.errors import InputError
from planner.orders import Action


class Term(StrEnum):
    """A part of the language that a dialect, a game or a partner may lack."""

    PEACE = "peace"
    ALLIANCE = "alliance"
    DMZ = "dmz"
    OTHER = "other"
    """Any other predicate."""
    UNTIL = "until"
    """A term with a stated end."""
    DO = "do"
    CONVOY = "convoy"
    AND = "and"
    NOT = "not"
    ARGUMENT = "argument"
    """The level above L1. A partner speaks it once it has used it, or if its host says so."""


EVERY_TERM = frozenset(Term)
L1_TERMS = EVERY_TERM - {Term.ARGUMENT}


def terms_of(deal: Deal) -> frozenset[Term]:
    """What a partner has to understand to be offered this deal."""
    terms = {term for clause in deal for term in _terms(clause.formula)}
    return frozenset(terms | {Term.AND} if len(deal) > 1 else terms)


def _terms(formula: Formula) -> Iterator[Term]:
    yield Term.__members__.get(type(formula).__name__.upper(), Term.OTHER)
    match formula:
        case And(parts):
            for part in parts:
                yield from _terms(part)
        case Not(part):
            yield from _terms(part)
        case Do(_, order) if order.via or order.action is Action.CONVOY:
            yield Term.CONVOY
        case Predicate(until=until) if until:
            yield Term.UNTIL


def conjuncts(*formulas: Formula) -> list[Formula]:
    """The formulas with every conjunction taken apart."""
    return [x for f in formulas for x in (conjuncts(*f.parts) if isinstance(f, And) else [f])]


class DialectError(InputError):
    """Text that is not in the dialect, or a message that the dialect cannot express."""


class Letter(NamedTuple):
    """Press as a server carries it."""

    sender: str
    recipients: Names
    text: str


class Reading(NamedTuple):
    """What a letter amounts to."""

    message: Message | None = None
    replies: tuple[str, ...] = ()
    """What the dialect's manners require in return, with no need to ask the player."""
    knows: frozenset[Term] | None = None
    """All that the sender says it understands."""
    lacks: frozenset[Term] = frozenset()
    offers_draw: bool = False


class Dialect(ABC):
    name: str
    terms: frozenset[Term] = L1_TERMS
    """What a stranger who writes in this dialect can be taken to understand."""
    advanced_terms: frozenset[Term] = frozenset()
    """What else the dialect can say, to a partner who shows that it understands."""
    is_formal = True
    """Whoever writes it means to, which cannot be said of a stray remark in plain words."""

    @abstractmethod
    def recognises(self, text: str) -> bool:
        """The text starts as this dialect does, whether or not the rest is sound."""

    @abstractmethod
    def read(self, letter: Letter, talks: Talks) -> Reading:
        """Raises an `InputError` on text that is garbled or past a limit."""

    @abstractmethod
    def write(self, message: Message, talks: Talks) -> list[str]:
        """The texts that say `message`: none for a withdrawal, where the dialect has none."""

    def answer(self, message: Message, talks: Talks, proposal: str) -> list[str]:
        """As `write`, for an answer to a proposal that came in these words."""
        return self.write(message, talks)

    def write_draw(self, act: Act) -> list[str]:
        """Propose a draw, or answer the proposal of one, where the dialect can."""
        return []

    def write_expiry(self, deal: Deal, talks: Talks) -> list[str]:
        """Say that a deal has run out, where the dialect would have it go on."""
        return []

    def lose_thread(self, reader: str, sender: str, talks: Talks) -> None:
        """What `reader` last said may not have reached `sender`, or is no longer remembered."""
        return


class L1(Dialect):
    name = "L1"
    advanced_terms = frozenset({Term.ARGUMENT})

    def recognises(self, text: str) -> bool:
        return bool(re.match(rf"\s*({'|'.join(Act)})\s*\(", text, re.IGNORECASE))

    def read(self, letter: Letter, talks: Talks) -> Reading:
        message = l1.parse(letter.text, talks.position)
        return Reading(message, knows=EVERY_TERM if message.argues else None)

    def write(self, message: Message, talks: Talks) -> list[str]:
        return [l1.render(message)]
