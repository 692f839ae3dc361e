"""The message tree: L1 (Figure 2 of the paper), and above it the level of argument.

Every dialect is a codec to and from it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from negotiation.predicates import Names, Predicate, WithNames
from planner.orders import Order, Phase


@dataclass(frozen=True)
class Do:
    power: str
    order: Order


@dataclass(frozen=True)
class And:
    parts: tuple[Formula, ...]


@dataclass(frozen=True)
class Not:
    part: Formula


type Formula = Do | Predicate | And | Not


@dataclass(frozen=True)
class Commit(WithNames):
    debtor: str
    creditors: Names
    formula: Formula

    @property
    def bound(self) -> Names:
        return (self.debtor,)

    @property
    def parties(self) -> Names:
        return (self.debtor, *self.creditors)


@dataclass(frozen=True)
class Agree(WithNames):
    parties: Names
    formula: Formula

    @property
    def bound(self) -> Names:
        return self.parties


type Deal = tuple[Commit, ...] | tuple[Agree]


class Act(StrEnum):
    PROPOSE = "propose"
    ACCEPT = "accept"
    REJECT = "reject"
    WITHDRAW = "withdraw"
    WHY = "why"
    """Asks what an open proposal is for."""
    INFORM = "inform"
    QUESTION = "question"
    CHALLENGE = "challenge"
    """Asks for the grounds of what the recipient has asserted."""
    RETRACT = "retract"

    @property
    def bargains(self) -> bool:
        """It is one of L1's four acts, which alone open and close proposals."""
        return self in (Act.PROPOSE, Act.ACCEPT, Act.REJECT, Act.WITHDRAW)


class Topic(StrEnum):
    ATTACKS = "attacks"
    """The subject will attack the object, a power, in this phase."""
    BETRAYED = "betrayed"
    """The subject has broken a deal with the object."""
    OWES = "owes"
    """The subject owes the object a favour."""
    WANTS = "wants"
    """The subject means to take or keep the object, a province."""
    LEADS = "leads"
    """The subject is nearing a solo. There is no object."""


@dataclass(frozen=True)
class Claim:
    topic: Topic
    subject: str
    object: str = ""
    holds: bool = True

    @property
    def denial(self) -> Claim:
        return replace(self, holds=not self.holds)


class Reason(StrEnum):
    """Why a proposal is rejected, or notice given."""

    COSTLY = "costly"
    COMMITTED = "committed"
    """It clashes with another deal."""
    DISTRUST = "distrust"
    LENGTHY = "lengthy"
    LATE = "late"


class Pressure(StrEnum):
    REWARD = "reward"
    """If the proposal is signed and kept, its sender owes a favour."""
    THREAT = "threat"
    """If the proposal is rejected, its sender treats the recipient as an enemy."""


type Point = Claim | Reason | Pressure


@dataclass(frozen=True)
class Message(WithNames):
    act: Act
    sender: str
    recipients: Names
    phase: Phase
    deal: Deal = ()
    """Empty in a withdrawal, and where the message is about a claim."""
    point: Point | None = None
    """The claim that the message is about; or what backs a proposal (a claim, which is an appeal,
    or pressure); or why it is rejected (a claim or a reason)."""

    @property
    def parties(self) -> Names:
        return tuple(sorted({self.sender, *self.recipients}))

    @property
    def argues(self) -> bool:
        """It goes beyond L1."""
        return self.point is not None or not self.act.bargains

    def answer(self, act: Act, power: str, point: Point | None = None) -> Message:
        """The reply of `power` to this message, addressed to all its other parties."""
        others = tuple(party for party in self.parties if party != power)
        return Message(act, power, others, self.phase, self.deal, point)


def all_of(*parts: Formula) -> Formula:
    return parts[0] if len(parts) == 1 else And(parts)


def atoms(formula: Formula) -> Iterator[Do | Predicate]:
    match formula:
        case And(parts):
            for part in parts:
                yield from atoms(part)
        case Not(part):
            yield from atoms(part)
        case _:
            yield formula


def predicates(deal: Deal) -> list[Predicate]:
    return [atom for clause in deal for atom in atoms(clause.formula) if not isinstance(atom, Do)]


def affirmed(formula: Formula, holds: bool = True) -> Iterator[tuple[Do | Predicate, bool]]:
    """The terms that must hold if the formula does, and those that must not."""
    match formula:
        case And(parts):
            for part in parts if holds else ():
                yield from affirmed(part)
        case Not(part):
            yield from affirmed(part, not holds)
        case _:
            yield formula, holds


def orders_in(deal: Deal, power: str) -> list[Order]:
    """The orders that a deal requires of a power."""
    terms = [term for clause in deal for term, holds in affirmed(clause.formula) if holds]
    return [term.order for term in terms if isinstance(term, Do) and term.power == power]
