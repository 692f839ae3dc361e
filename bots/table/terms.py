"""Deals as the page builds and draws them: flat lists of terms."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from bots.table.limits import MAX_TERMS
from negotiation import l1
from negotiation.dialect import conjuncts
from negotiation.messages import Agree, Commit, Deal, Do, Formula, Not, all_of
from negotiation.predicates import Alliance, Dmz, Names, Peace
from planner.errors import InputError
from planner.orders import Phase
from planner.position import Position
from planner.reading import read_order


class Term(BaseModel):
    kind: Literal["order", "ban", "zone", "peace", "alliance"]
    """A ban is an order that must not be given."""
    powers: list[str] = Field(min_length=1, max_length=MAX_TERMS)
    """Those that it binds."""
    order: str = ""
    names: list[str] = Field(default=[], max_length=MAX_TERMS)
    """A zone's provinces, or an alliance's enemies."""
    until: str | None = None


def key_of(deal: Deal, parties: Names) -> str:
    """What the page calls a proposal or an agreement by."""
    return hashlib.sha256(f"{parties} {l1.render_deal(deal)}".encode()).hexdigest()[:16]


def deal_of(terms: Sequence[Term], parties: Names, position: Position) -> Deal:
    """One agreement if every term binds all the parties, or else a commitment for each party."""
    if outsiders := sorted({power for term in terms for power in term.powers} - set(parties)):
        raise InputError(f"the deal commits {outsiders[0]}, which is a third power")
    formulas = {_formula(term, parties, position): set(term.powers) for term in terms}
    if all(bound == set(parties) for bound in formulas.values()):
        return (Agree(parties, all_of(*formulas)),)
    return tuple(
        Commit(power, tuple(other for other in parties if other != power), all_of(*own))
        for power in parties
        if (own := [formula for formula, bound in formulas.items() if power in bound])
    )


def terms_of(deal: Deal) -> list[Term]:
    """The parts of the deal that the page can draw and edit. The rest is only put in words."""
    bound: dict[Formula, Names] = {}
    for clause in deal:
        for part in conjuncts(clause.formula):
            bound[part] = (*bound.get(part, ()), *clause.bound)
    return [term for formula, powers in bound.items() for term in _terms(formula, powers)]


def _formula(term: Term, parties: Names, position: Position) -> Formula:
    if term.kind in ("order", "ban"):
        do = Do(term.powers[0], read_order(position, term.powers[0], term.order))
        return do if term.kind == "order" else Not(do)
    until = Phase.parse(term.until).movement if term.until else None
    if term.kind == "peace":
        return Peace(parties, until=until)
    if not term.names:
        raise InputError("a zone needs a province, and an alliance needs an enemy")
    if term.kind == "zone":
        return Dmz(tuple(term.powers), tuple(term.names), until=until)
    return Alliance(parties, tuple(term.names), until=until)


def _terms(formula: Formula, bound: Names) -> Iterator[Term]:
    term = Term.model_construct
    match formula:
        case Do(power, order):
            yield term(kind="order", powers=[power], order=str(order))
        case Not(Do(power, order)):
            yield term(kind="ban", powers=[power], order=str(order))
        case Peace() | Alliance() | Dmz():
            powers = [power for power in formula.powers if power in bound]
            until = str(formula.until) if formula.until else None
            if isinstance(formula, Dmz):
                yield term(kind="zone", powers=powers, names=[*formula.provinces], until=until)
            elif isinstance(formula, Alliance):
                yield term(kind="alliance", powers=powers, names=[*formula.against], until=until)
            else:
                yield term(kind="peace", powers=powers, until=until)
