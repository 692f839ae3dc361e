"""LOGIC's first dimension: what a partner's conduct and arguments entitle it to."""

from typing import NamedTuple

from gbdi_agent import alliances, desires
from gbdi_agent.desires import Relationship
from gbdi_agent.information import bits
from gbdi_agent.mind import Mind
from gbdi_agent.prospects import Prospects
from negotiation.meaning import Agreement
from negotiation.messages import (
    Claim,
    Deal,
    Message,
    Point,
    Pressure,
    Reason,
    Topic,
    orders_in,
    predicates,
)

_THREAT_WEIGHT = 0.3
"""The part by which a grudge is expected to raise a power's pressure."""


class Legitimacy(NamedTuple):
    may_sign: bool
    worth_asking: bool
    relationship: Relationship
    patience: float
    """Seconds that it gets to answer."""


def legitimacy(mind: Mind, partner: str) -> Legitimacy:
    belief = mind.beliefs[partner]
    patience = full_patience(mind) * belief.answers + 2 * belief.delay
    relationship = desires.relationship(mind, partner)
    return Legitimacy(mind.trusts(partner), mind.is_worth_asking(partner), relationship, patience)


def full_patience(mind: Mind) -> float:
    patience, turn = mind.settings.negotiation.patience, mind.turn
    return patience if turn.deadline is None else min(patience, (turn.deadline - turn.start) / 4)


def objection(mind: Mind, agreement: Agreement) -> Point | None:
    """Why the agent will not sign a deal, whatever it is worth."""
    partners = [party for party in agreement.parties if party != mind.power]
    horizon = agreement.signed.year + mind.settings.negotiation.longest_term
    if not all(map(mind.trusts, partners)):
        return Reason.DISTRUST
    if any(term.until and term.until.year > horizon for term in predicates(agreement.deal)):
        return Reason.LENGTHY
    for partner in partners:
        is_one_sided = not helps(mind, agreement.deal, partner, mind.power)
        asks = helps(mind, agreement.deal, mind.power, partner)
        if asks and is_one_sided and not desires.has_credit(mind, partner):
            return Claim(Topic.OWES, partner, mind.power)
    return alliances.objection(mind, agreement)


def is_due(mind: Mind, proposal: Message) -> bool:
    """It asks for help that the agent has promised, or is rightly reminded that it owes."""
    partner, belief = proposal.sender, mind.beliefs[proposal.sender]
    is_reminded = Claim(Topic.OWES, mind.power, partner) in mind.credits
    is_behind = is_reminded and belief.help_received > belief.help_given
    owes = desires.is_indebted(mind, partner) or is_behind
    return owes and helps(mind, proposal.deal, mind.power, partner)


def leniency(mind: Mind, prospects: Prospects, proposal: Message) -> float:
    """The centres by which a proposal may fall short, for the reward or threat that backs it."""
    partner, settings = proposal.sender, mind.settings.negotiation
    credibility = mind.beliefs[partner].reliability * settings.argument
    if proposal.point is Pressure.REWARD and not desires.is_owed(mind, partner):
        return credibility * settings.favour
    if proposal.point is Pressure.THREAT and (partner, mind.power) not in mind.ties.truces:
        return credibility * _THREAT_WEIGHT * prospects.pressure(partner, mind.power)
    return 0.0


def exposure(mind: Mind, partner: str, deal: Deal) -> float:
    """The centres that it costs to tell a partner the agent's orders in a deal."""
    secrecy = mind.settings.negotiation.secrecy
    return secrecy * (1 - mind.beliefs[partner].trust) * _bits(mind, deal, mind.power)


def may_reveal(mind: Mind, partner: str, deal: Deal) -> bool:
    """Outside an alliance, the agent reveals in proportion to what it is told."""
    if desires.relationship(mind, partner) is not Relationship.EQUITY:
        return True
    revealed = _bits(mind, deal, mind.power)
    return (
        not revealed
        or mind.beliefs[partner].bits_revealed + revealed <= mind.settings.negotiation.candour
    )


def helps(mind: Mind, deal: Deal, giver: str, receiver: str) -> bool:
    """The deal has one power support or convoy the other."""
    owners = mind.turn.position.unit_owners
    return any(owners.get(order.target) == receiver for order in orders_in(deal, giver))


def _bits(mind: Mind, deal: Deal, power: str) -> float:
    return bits(orders_in(deal, power), mind.turn.position, mind.weights)
