"""The lasting terms of a deal. Each is defined here in full: its name, arguments and meaning.

A new subclass of `Predicate` is at once part of L1, and is checked, kept and judged.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, fields
from functools import cached_property
from typing import ClassVar

from planner.board import province_of
from planner.orders import Order, Phase
from planner.position import Position

type Names = tuple[str, ...]

PREDICATES: dict[str, type[Predicate]] = {}
"""By their word in L1."""


@dataclass(frozen=True)
class WithNames:
    """Lists of names are sets, kept sorted so that equal deals compare and print alike."""

    def __post_init__(self) -> None:
        for field in fields(self):
            if field.type in ("Names", Names):
                object.__setattr__(self, field.name, tuple(sorted(set(getattr(self, field.name)))))


@dataclass(frozen=True)
class Predicate(WithNames, ABC):
    """A subclass may add fields of type `Names`, which follow `powers` in L1."""

    word: ClassVar[str]
    lasts_until_notice: ClassVar[bool] = False
    """If it states no end. Otherwise it then lasts for one phase."""

    powers: Names
    _: KW_ONLY
    until: Phase | None = None

    def __init_subclass__(cls) -> None:
        cls.word = cls.__name__.lower()
        PREDICATES[cls.word] = cls

    @classmethod
    def parameters(cls) -> list[str]:
        return [field.name for field in fields(cls) if not field.kw_only]

    @abstractmethod
    def forbids(self, power: str, order: Order, position: Position) -> bool:
        """Whether one of `powers` would break it with this order."""

    def faults(self, parties: Names, position: Position) -> Iterator[str]:
        """Why it cannot be part of a deal among these parties."""
        yield from ()


@dataclass(frozen=True)
class Peace(Predicate):
    lasts_until_notice = True

    def forbids(self, power: str, order: Order, position: Position) -> bool:
        helped = position.unit_owners.get(order.target)
        return position.phase.is_movement and any(
            order.enters in (*position.centres[friend], *map(province_of, position.units[friend]))
            for friend in self.powers
            if friend not in (power, helped)
        )

    def faults(self, parties: Names, position: Position) -> Iterator[str]:
        if len(self.powers) < 2:
            yield "a peace or an alliance needs two powers"


@dataclass(frozen=True)
class Alliance(Predicate):
    lasts_until_notice = True
    against: Names

    def forbids(self, power: str, order: Order, position: Position) -> bool:
        helps_enemy = position.unit_owners.get(order.target) in self.against
        return helps_enemy or self._peace.forbids(power, order, position)

    def faults(self, parties: Names, position: Position) -> Iterator[str]:
        yield from self._peace.faults(parties, position)
        for enemy in self.against:
            if enemy in parties or enemy not in position.board.powers:
                yield f"the alliance cannot be against {enemy}"

    @cached_property
    def _peace(self) -> Peace:
        return Peace(self.powers)


@dataclass(frozen=True)
class Dmz(Predicate):
    provinces: Names

    def forbids(self, power: str, order: Order, position: Position) -> bool:
        return order.enters in self.provinces

    def faults(self, parties: Names, position: Position) -> Iterator[str]:
        for name in self.provinces:
            if name not in position.board.provinces:
                yield f"{name} is not a province"
