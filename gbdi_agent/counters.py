"""Answers better than no: a cheaper form of a proposal, or another way to the same goal."""

from collections.abc import Iterator
from dataclasses import replace

from gbdi_agent.mind import Mind
from negotiation.messages import Agree, Claim, Deal, Message, Topic, orders_in, predicates
from negotiation.splitting import exchange
from planner.orders import Action

_MOST = 3
"""Of each kind."""


def cheaper(mind: Mind, proposal: Message) -> Iterator[Deal]:
    """The proposal with a shorter term, or with one of the agent's orders left out."""
    power, partner, deal = mind.power, proposal.sender, proposal.deal
    if len(proposal.parties) > 2:
        return
    if len(terms := predicates(deal)) == len(deal) == 1 and deal[0].formula == terms[0]:
        shorter = replace(terms[0], until=proposal.phase.next_movement)
        yield (Agree(proposal.parties, shorter),)
    own, theirs = orders_in(deal, power), orders_in(deal, partner)
    for dropped in own[:_MOST] if not terms else ():
        kept = [order for order in own if order != dropped]
        # Help for an order that is no longer promised is no longer asked for.
        asked = [order for order in theirs if order.target != dropped.unit]
        if kept and asked:
            yield exchange(power, kept, partner, asked)


def alternatives(mind: Mind, partner: str) -> Iterator[tuple[Deal, Claim]]:
    """Each way in which one of the agent's units could support what the partner says it wants."""
    legal = mind.turn.position.legal_orders
    for claim in mind.credits:
        if claim.topic is Topic.WANTS and claim.subject == partner and claim.holds:
            ways = [
                exchange(mind.power, [support], partner, [order])
                for order in legal[partner]
                if order.action is Action.MOVE and order.enters == claim.object and not order.via
                for support in legal[mind.power]
                if support.action is Action.SUPPORT
                and (support.target, support.enters) == (order.unit, order.enters)
            ]
            yield from ((deal, claim) for deal in ways[:_MOST])
