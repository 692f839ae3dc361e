"""What the lasting deals amount to in a phase: who is allied, and who must stay out of where."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import product
from typing import NamedTuple

from negotiation.meaning import Agreement
from negotiation.messages import Deal, affirmed, predicates
from negotiation.predicates import Alliance, Dmz, Peace, Predicate
from planner.orders import Phase


class Pact(IntEnum):
    ALLIANCE, PEACE, ZONE = range(3)


class Ties(NamedTuple):
    allies: frozenset[str] = frozenset()
    enemies: frozenset[str] = frozenset()
    """Those that the alliances are against."""
    truces: frozenset[tuple[str, str]] = frozenset()
    """A power, and one that it may not attack."""
    zones: frozenset[tuple[str, str]] = frozenset()
    """A power, and a province that it may not enter."""


def ties_of(power: str, agreements: Sequence[Agreement], phase: Phase) -> Ties:
    """An alliance is one only if it binds both sides. A negated term lifts the earlier ones."""
    truces: set[tuple[str, str]] = set()
    zones: set[tuple[str, str]] = set()
    pledges: set[tuple[str, str]] = set()
    targets: set[tuple[str, str]] = set()
    for debtor, term, holds in _terms(agreements, phase):
        others = term.provinces if isinstance(term, Dmz) else set(term.powers) - {debtor}
        pairs = set(product([debtor], others))
        if isinstance(term, Dmz):
            zones = zones | pairs if holds else zones - pairs
        elif not holds:
            truces, pledges = truces - pairs, pledges - pairs
        else:
            truces |= pairs
            if isinstance(term, Alliance):
                pledges |= pairs
                targets |= set(product(others, term.against))
    allies = {other for one, other in pledges if one == power and (other, one) in pledges}
    enemies = {target for ally, target in targets if ally in allies} - allies
    return Ties(frozenset(allies), frozenset(enemies), frozenset(truces), frozenset(zones))


def pact_of(deal: Deal) -> Pact | None:
    """The strongest kind of lasting term in a deal."""
    kinds = {Alliance: Pact.ALLIANCE, Peace: Pact.PEACE, Dmz: Pact.ZONE}
    # Like a zone, any other predicate is valued by what it forbids in this phase.
    return min((kinds.get(type(term), Pact.ZONE) for term in predicates(deal)), default=None)


def _terms(agreements: Sequence[Agreement], phase: Phase) -> Iterator[tuple[str, Predicate, bool]]:
    for agreement in agreements:
        for clause in agreement.deal:
            for term, holds in affirmed(clause.formula):
                if isinstance(term, Peace | Alliance | Dmz) and agreement.binds(term, phase):
                    yield from ((p, term, holds) for p in clause.bound if p in term.powers)
