"""The message tree of L1 (Figure 2 of the paper). Every dialect is a codec to and from it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import TypeAlias

from planner.orders import Order, Phase

Names: TypeAlias = tuple[str, ...]


@dataclass(frozen=True)
class _Node:
    def __post_init__(self) -> None:
        # Lists of names are sets, kept sorted so that equal deals compare and print alike.
        for field in fields(self):
            if field.type == "Names":
                object.__setattr__(self, field.name, tuple(sorted(set(getattr(self, field.name)))))


@dataclass(frozen=True)
class Do:
    power: str
    order: Order


@dataclass(frozen=True)
class Peace(_Node):
    powers: Names
    until: Phase | None = None


@dataclass(frozen=True)
class Alliance(_Node):
    powers: Names
    against: Names
    until: Phase | None = None


@dataclass(frozen=True)
class Dmz(_Node):
    powers: Names
    provinces: Names
    until: Phase | None = None


@dataclass(frozen=True)
class And:
    parts: tuple[Formula, ...]


@dataclass(frozen=True)
class Not:
    part: Formula


Predicate: TypeAlias = Peace | Alliance | Dmz
Formula: TypeAlias = Do | Predicate | And | Not


@dataclass(frozen=True)
class Commit(_Node):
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
class Agree(_Node):
    parties: Names
    formula: Formula

    @property
    def bound(self) -> Names:
        return self.parties


Deal: TypeAlias = tuple[Commit, ...] | tuple[Agree]


class Act(StrEnum):
    PROPOSE = "propose"
    ACCEPT = "accept"
    REJECT = "reject"
    WITHDRAW = "withdraw"


@dataclass(frozen=True)
class Message(_Node):
    act: Act
    sender: str
    recipients: Names
    phase: Phase
    deal: Deal = ()
    """Empty in a withdrawal."""

    @property
    def parties(self) -> Names:
        return tuple(sorted({self.sender, *self.recipients}))

    def answer(self, act: Act, power: str) -> Message:
        """The reply of `power` to this proposal, addressed to all its other parties."""
        others = tuple(party for party in self.parties if party != power)
        return Message(act, power, others, self.phase, self.deal)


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
