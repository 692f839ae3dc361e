"""What a deal means: the orders that it requires and forbids.

The search, trust and the referee all judge by `duties`, so they cannot disagree.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from negotiation.messages import And, Deal, Do, Formula, Not
from negotiation.messages import predicates as predicates_of
from negotiation.predicates import Names, Predicate
from planner.errors import InputError
from planner.orders import Action, Order, Phase
from planner.plans import Constraints
from planner.position import Position

MAX_DUTIES = 2000


@dataclass(frozen=True)
class Agreement:
    """A signed deal."""

    deal: Deal
    parties: Names
    signed: Phase
    notice: Phase | None = None
    """The phase in which notice was given: the last for terms that state no end."""

    def binds(self, atom: Do | Predicate, phase: Phase) -> bool:
        if isinstance(atom, Do):
            return phase == self.signed
        last = atom.until or (self.notice if atom.lasts_until_notice else self.signed)
        return last is None or phase.movement <= last

    def lasts_into(self, phase: Phase) -> bool:
        return phase == self.signed or any(self.binds(p, phase) for p in predicates_of(self.deal))

    @property
    def is_open_ended(self) -> bool:
        """Some term lasts until notice, and none has been given."""
        lasting = (p for p in predicates_of(self.deal) if p.lasts_until_notice)
        return self.notice is None and any(predicate.until is None for predicate in lasting)


class Demand(NamedTuple):
    power: str
    order: Order
    wanted: bool
    general: bool = False
    """It follows from a predicate, rather than being named in the deal."""


Duty = tuple[Demand, ...]
"""Demands of which at least one must be met. Only a negated conjunction gives several."""


class Verdict(NamedTuple):
    agreement: Agreement
    power: str
    breaches: tuple[Demand, ...]
    """Empty if the power kept its side."""


def duties(agreements: Sequence[Agreement], position: Position) -> list[list[Duty]]:
    """What each agreement asks in this phase. `agreements` are in the order of signing.

    A predicate yields to a deal among the same parties, or more, that requires one of the orders
    it forbids, and to a later one that negates it.
    """
    terms = [_terms(agreement, position) for agreement in agreements]
    result = []
    for index, agreement in enumerate(agreements):
        waived: set[Order] = set()
        for later, (other, its) in enumerate(zip(agreements, terms, strict=True)):
            if set(agreement.parties) <= set(other.parties):
                waived |= its.required | (its.released if later >= index else frozenset())
        result.append(
            [d for d in terms[index].duties if not any(x.general and x.order in waived for x in d)]
        )
    return result


def constraints(agreements: Sequence[Agreement], position: Position, power: str) -> Constraints:
    """What `power` can count on from the others, and must do itself to be sure of keeping faith."""
    every = [*own for own in duties(agreements, position)]
    result = _as_constraints(duty[0] for duty in every if len(duty) == 1)
    for duty in every:
        own = [demand for demand in duty if demand.power == power]
        if len(duty) > 1 and own and not any(_is_assured(demand, result) for demand in own):
            result |= _as_constraints([min(own, key=lambda d: (_clashes(d, result), d.wanted))])
    return result


def judge(
    agreements: Sequence[Agreement], position: Position, orders: Mapping[str, Sequence[Order]]
) -> list[Verdict]:
    """A verdict for each power that an agreement asked something of. Orders count as given."""
    given = {order for own in orders.values() for order in own}
    ordered = {order.unit for order in given}
    given |= {Order(unit, Action.HOLD) for unit in position.unit_owners if unit not in ordered}
    verdicts = []
    for agreement, own in zip(agreements, duties(agreements, position), strict=True):
        failed = [
            x for duty in own if all((x.order in given) != x.wanted for x in duty) for x in duty
        ]
        verdicts += [
            Verdict(agreement, power, tuple(x for x in failed if x.power == power))
            for power in sorted({demand.power for duty in own for demand in duty})
        ]
    return verdicts


def _as_constraints(demands: Iterable[Demand]) -> Constraints:
    listed = list(demands)
    return Constraints(
        frozenset(demand.order for demand in listed if demand.wanted),
        frozenset(demand.order for demand in listed if not demand.wanted),
    )


def _is_assured(demand: Demand, known: Constraints) -> bool:
    return demand.order in known.required if demand.wanted else not known.permit([demand.order])


def _clashes(demand: Demand, known: Constraints) -> bool:
    return _is_assured(demand._replace(wanted=not demand.wanted), known)


class _Terms(NamedTuple):
    duties: list[Duty]
    required: frozenset[Order]
    released: frozenset[Order]


@lru_cache(maxsize=128)
def _terms(agreement: Agreement, position: Position) -> _Terms:
    released: set[Order] = set()

    def expand(formula: Formula, holds: bool, bound: Names, certain: bool) -> list[Duty]:
        """The formula, or its negation, in conjunctive normal form."""
        if isinstance(formula, Not):
            return expand(formula.part, not holds, bound, certain)
        if isinstance(formula, And):
            parts = [expand(part, holds, bound, certain and holds) for part in formula.parts]
            return [duty for part in parts for duty in part] if holds else _any_of(parts)
        if not agreement.binds(formula, position.phase):
            return []
        if isinstance(formula, Do):
            return [(Demand(formula.power, formula.order, holds),)]
        bans = [*_bans(formula, power, position) for power in bound]
        if not holds and certain:
            released.update(ban.order for ban in bans)
        return [(ban,) for ban in bans] if holds else []

    every = [*expand(c.formula, True, c.bound, True) for c in agreement.deal]
    required = _as_constraints(duty[0] for duty in every if len(duty) == 1).required
    return _Terms(every, required, frozenset(released))


def _any_of(parts: list[list[Duty]]) -> list[Duty]:
    if prod(map(len, parts)) > MAX_DUTIES:
        raise InputError(f"the deal's alternatives pass the limit of {MAX_DUTIES} combinations")
    return [tuple(dict.fromkeys(sum(choice, ()))) for choice in product(*parts)]


def _bans(predicate: Predicate, power: str, position: Position) -> Iterator[Demand]:
    if power in predicate.powers:
        for order in position.legal_orders[power]:
            if predicate.forbids(power, order, position):
                yield Demand(power, order, wanted=False, general=True)
