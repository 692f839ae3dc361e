"""Strategy rules for lasting deals: with whom to make them, against whom, and what allies share."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

from gbdi_agent.desires import Relationship, has_credit, relationship
from gbdi_agent.mind import Mind, Plans
from gbdi_agent.prospects import HORIZON, Prospects
from gbdi_agent.ties import Pact, ties_of
from negotiation.dialect import Term, terms_of
from negotiation.meaning import Agreement
from negotiation.messages import (
    Agree,
    Claim,
    Deal,
    Message,
    Point,
    Pressure,
    Reason,
    Topic,
    orders_in,
)
from negotiation.messages import predicates as predicates_of
from negotiation.predicates import Alliance, Dmz, Peace, Predicate
from negotiation.splitting import exchange
from planner.orders import Action
from planner.prior import is_attack

_PREY_TO_FORM, _PREY_TO_LAST = 0.25, 0.1
"""The part of the centres that must lie outside an alliance, or it has nobody to gain from."""
_TRUST_IN_AN_ALLY = 0.85
"""As a part of that in a stranger. A traitor gets small deals back long before an alliance."""
_TALKER_AS_TARGET = 0.1
"""A power that talks may yet become an ally, so one that does not makes a better enemy."""
_WHIM = 0.5
_SUPERIORITY = 2.0
"""How much more the agent must press a power than it is pressed, before it threatens."""


def objection(mind: Mind, agreement: Agreement) -> Point | None:
    """Why the agent will not be bound by a deal's lasting terms, whatever they are worth."""
    phase = mind.turn.position.phase.next_movement
    if not agreement.lasts_into(phase):
        return None
    if not mind.settings.negotiation.lasting_deals:
        return Reason.LENGTHY
    for other in (party for party in agreement.parties if party != mind.power):
        if other == mind.leader:
            return Claim(Topic.LEADS, other)
        is_ally = other in ties_of(mind.power, [agreement], phase).allies
        needed = is_ally * _TRUST_IN_AN_ALLY * mind.settings.beliefs.trust
        if not mind.trusts(other) or mind.beliefs[other].trust < needed:
            return Reason.DISTRUST
        if is_ally and not has_credit(mind, other):
            return Claim(Topic.OWES, other, mind.power)
    return Reason.COMMITTED if mind.ties.allies & _targets(agreement) else None


def has_room(mind: Mind, extra: Sequence[Agreement]) -> bool:
    """The allies that these deals would add are not too many, nor each other's targets."""
    phase, standing = mind.turn.position.phase.next_movement, mind.talks.agreements
    before, after = (ties_of(mind.power, each, phase) for each in (standing, [*standing, *extra]))
    if any(after.allies & _targets(agreement) for agreement in extra):
        return False
    if after.allies <= before.allies or mind.leader in after.enemies:
        return True
    excess = len(after.allies) - mind.settings.desires.most_allies
    if excess > 1 or _prey(mind, after.allies) < _PREY_TO_FORM:
        return False
    return excess < 1 or (len(after.allies - before.allies) == 1 and _would_replace(mind, extra))


def _would_replace(mind: Mind, extra: Sequence[Agreement]) -> bool:
    """A much better ally is signed first, and only then is an old one given notice."""
    prospects, standing = Prospects(mind), mind.talks.agreements
    needed = prospects.worth(standing) + mind.settings.desires.notice_loss
    return any(
        prospects.worth([*(each for each in standing if ally not in each.parties), *extra]) > needed
        for ally in mind.ties.allies
    )


def has_too_many(mind: Mind) -> bool:
    """Its allies are more than it wants, or have left too little to conquer."""
    allies = mind.ties.allies
    is_crowded = len(allies) > mind.settings.desires.most_allies and not mind.leader
    return is_crowded or (bool(allies) and _prey(mind, allies) < _PREY_TO_LAST)


def whims(mind: Mind, rng: random.Random) -> dict[str, float]:
    """A factor on each power's appeal as a partner.

    Every game starts alike, so with a choice of allies the agent would always make the same.
    """
    talkers = sum(mind.beliefs[other].has_spoken for other in mind.others)
    has_choice = talkers > mind.settings.desires.most_allies
    spread = _WHIM * (has_choice and mind.turn.position.is_opening)
    return {other: rng.lognormvariate(0, spread) for other in mind.others}


def overtures(
    mind: Mind, prospects: Prospects, partner: str
) -> Iterator[tuple[Deal, Claim | Pressure | None]]:
    """The lasting deals that could be put to a partner, strongest first, and their backing."""
    for pact in Pact:
        if term := _TERMS[pact](mind, prospects, partner):
            if Term.UNTIL not in mind.terms(partner):
                term = replace(term, until=None)
            backing = (
                _backing(mind, prospects, partner, term) if mind.argues_with(partner) else None
            )
            yield (Agree(term.powers, term),), backing


def briefing(mind: Mind, plans: Plans, ally: str) -> Deal:
    """A promise of the orders that an ally could support, or run into. Empty if there are none."""
    table, promised = mind.turn.position.table, plans.outlook.constraints.required
    near = table.front(mind.power, ally)
    orders = [o for o in plans.orders if near[table.unit_index[o.unit]] and o not in promised]
    deal = exchange(mind.power, orders, ally, [])
    is_close = relationship(mind, ally) is not Relationship.EQUITY
    is_sound = terms_of(deal) <= mind.terms(ally) and plans.outlook.constraints.permit(orders)
    return deal if is_close and is_sound else ()


def is_briefing(mind: Mind, proposal: Message) -> bool:
    """An ally says what it will order, asks for nothing, and attacks nothing of the agent's."""
    ally, table = proposal.sender, mind.turn.position.table
    orders = orders_in(proposal.deal, ally)
    only_tells = proposal.deal == exchange(ally, orders, mind.power, [])
    is_friend = ally in mind.ties.allies and mind.trusts(ally)
    return only_tells and is_friend and not is_attack(table, orders, mind.power)


def _alliance_with(mind: Mind, prospects: Prospects, partner: str) -> Alliance | None:
    def enmity(other: str) -> float:
        own, theirs = (
            prospects.pressure(power, other) + prospects.pressure(other, power)
            for power in (mind.power, partner)
        )
        liking = (
            _TALKER_AS_TARGET
            if mind.is_worth_asking(other) and mind.beliefs[other].has_spoken
            else 1
        )
        return liking * (own + theirs + 2 * min(own, theirs))

    outsiders = [other for other in mind.others if other not in (partner, *mind.ties.allies)]
    if not outsiders or partner in mind.ties.allies:
        return None
    target = mind.leader if mind.leader in outsiders else max(outsiders, key=enmity)
    return Alliance((mind.power, partner), (target,))


def _peace_with(mind: Mind, prospects: Prospects, partner: str) -> Peace | None:
    """It is renewed only in its last phase."""
    phase = mind.turn.position.phase
    if (partner, mind.power) in ties_of(
        mind.power, mind.talks.agreements, phase.next_movement
    ).truces:
        return None
    return Peace(
        (mind.power, partner), until=reduce(lambda p, _: p.next_movement, range(HORIZON - 1), phase)
    )


def _zone_with(mind: Mind, prospects: Prospects, partner: str) -> Dmz | None:
    """The empty provinces between the two, for the rest of the year."""
    position = mind.turn.position
    own, theirs = (
        {o.enters for o in position.legal_orders[power] if o.action is Action.MOVE and not o.via}
        for power in (mind.power, partner)
    )
    agreed = {province for power, province in mind.ties.zones if power == partner}
    between = (own & theirs) - {*position.occupants, *position.board.centres, *agreed}
    until = position.phase._replace(season=1)
    return Dmz((mind.power, partner), tuple(between), until=until) if between else None


_TERMS = {Pact.ALLIANCE: _alliance_with, Pact.PEACE: _peace_with, Pact.ZONE: _zone_with}


def _backing(
    mind: Mind, prospects: Prospects, partner: str, term: Predicate
) -> Claim | Pressure | None:
    if isinstance(term, Alliance) and mind.leader in term.against:
        return Claim(Topic.LEADS, term.against[0])
    lead = prospects.pressure(mind.power, partner) - _SUPERIORITY * prospects.pressure(
        partner, mind.power
    )
    is_free_to_attack = (mind.power, partner) not in mind.ties.truces
    return Pressure.THREAT if isinstance(term, Dmz) and is_free_to_attack and lead > 0 else None


def _targets(agreement: Agreement) -> set[str]:
    terms = [term for term in predicates_of(agreement.deal) if isinstance(term, Alliance)]
    return {power for term in terms for power in term.against}


def _prey(mind: Mind, allies: frozenset[str]) -> float:
    position = mind.turn.position
    held = sum(len(position.centres[power]) for power in (mind.power, *allies))
    return 1 - held / len(position.board.centres)
