"""The proposals that are open, as the agent sees them, and which of them it could keep together."""

from collections.abc import Iterable

from gbdi_agent import alliances
from gbdi_agent.mind import Mind
from negotiation import meaning
from negotiation.meaning import Agreement
from negotiation.protocol import Proposal


def incoming(mind: Mind) -> list[Proposal]:
    return [proposal for proposal in mind.talks.open if mind.power in proposal.undecided]


def offered(mind: Mind) -> list[Proposal]:
    return [proposal for proposal in mind.talks.open if proposal.message.sender == mind.power]


def accepted(mind: Mind) -> list[Proposal]:
    """These await a third power. They may still be signed, and cannot be taken back."""
    return [
        proposal
        for proposal in mind.talks.open
        if mind.power in proposal.message.recipients and mind.power not in proposal.undecided
    ]


def fits(mind: Mind, agreement: Agreement, beside: Iterable[Proposal]) -> bool:
    """The deal could be kept along with those proposals and the commitments in force."""
    position, extra = mind.turn.position, [*(each.agreement for each in beside), agreement]
    needs = meaning.constraints([*mind.talks.agreements, *extra], position, mind.power)
    return needs.are_satisfiable(position.table) and alliances.has_room(mind, extra)
