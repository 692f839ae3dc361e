"""Graded desires, and the strategy rules that set them (section 7 of the paper)."""

from enum import StrEnum
from typing import TYPE_CHECKING

from gbdi_agent.settings import DesireSettings
from negotiation.messages import Claim, Topic
from negotiation.satisfaction import Criteria
from planner.value import centre_worth

if TYPE_CHECKING:
    from gbdi_agent.mind import Mind

_EARLY_ALARM = 0.85
"""The part of `alarm` at which the agent heeds another power's warning about the leader."""
_NEEDY_SIZE = 0.5
_RETURN_ON_HELP = 2
"""The supports that each one received entitles a power to."""
_CREDITOR_REGARD = 0.3
_LEAST_DEBT = 0.5


class Relationship(StrEnum):
    NEED = "need"
    """An ally in trouble: its centres count in full, and nobody keeps accounts."""
    EQUALITY = "equality"
    """An ally: its gains count, less so once it is ahead, as long as help goes both ways."""
    EQUITY = "equity"
    """Anyone else gets what it pays for."""


def relationship(mind: Mind, other: str) -> Relationship:
    centres = mind.turn.position.centres
    if other not in mind.ties.allies:
        return Relationship.EQUITY
    if len(centres[other]) <= _NEEDY_SIZE * len(centres[mind.power]):
        return Relationship.NEED
    return Relationship.EQUITY if _is_overdrawn(mind, other) else Relationship.EQUALITY


def has_credit(mind: Mind, other: str) -> bool:
    """The agent is still willing to help it."""
    return relationship(mind, other) is Relationship.NEED or not _is_overdrawn(mind, other)


def is_indebted(mind: Mind, other: str) -> bool:
    return mind.beliefs[other].rewards_due >= _LEAST_DEBT


def is_owed(mind: Mind, other: str) -> bool:
    return mind.beliefs[other].rewards_due <= -_LEAST_DEBT


def leader(mind: Mind) -> str | None:
    """The other power that is nearing a solo, if any is."""
    position = mind.turn.position
    first = max(position.board.powers, key=lambda p: (len(position.centres[p]), p == mind.power))
    alarm = mind.settings.desires.alarm * position.board.victory
    if Claim(Topic.LEADS, first) in mind.credits:
        alarm *= _EARLY_ALARM
    return first if first != mind.power and len(position.centres[first]) >= alarm else None


def goodwill(mind: Mind, other: str) -> float:
    """The centres that one of the other power's is worth to the agent."""
    settings, belief = mind.settings.desires, mind.beliefs[other]
    grudge = 1.0 if other == mind.leader else max(belief.betrayal, belief.defiance)
    if relationship(mind, other) is not Relationship.EQUITY and other != mind.leader:
        return belief.trust * _care(mind, mind.power, other)
    enmity = min(-settings.sanction * grudge, settings.enemy_regard * (other in mind.ties.enemies))
    return enmity or _CREDITOR_REGARD * is_indebted(mind, other)


def sympathy(mind: Mind, ally: str) -> float:
    """The reverse of `goodwill`. An ally is taken to care as the agent would in its place."""
    is_mutual = relationship(mind, ally) is not Relationship.EQUITY
    return is_mutual * mind.beliefs[ally].trust * _care(mind, ally, mind.power)


def regard(mind: Mind) -> dict[str, float]:
    """The weight of each other power's share, against 1 for the agent's own.

    A centre adds more share to a larger power. That is taken out, or the agent would work for
    whoever is ahead; and for an ally in need, so is the reverse.
    """
    position, weights = mind.turn.position, {}
    worth = dict(zip(position.board.powers, centre_worth(position).tolist(), strict=True))
    for other in filter(position.is_alive, mind.beliefs):
        most = 1 / _NEEDY_SIZE if relationship(mind, other) is Relationship.NEED else 1.0
        if weight := goodwill(mind, other) * min(most, worth[mind.power] / worth[other]):
            weights[other] = weight
    return weights


def criteria_weights(settings: DesireSettings, progress: float) -> Criteria:
    """Keeping plans open is worth less and less as the time to use them runs out."""
    return Criteria(1.0, settings.confidence, settings.independence * max(0.0, 1 - progress))


def _care(mind: Mind, power: str, ally: str) -> float:
    """Allies share alike, so one that takes more than its part soon gets nothing."""
    settings, centres = mind.settings.desires, mind.turn.position.centres
    lead = max(0, len(centres[ally]) - len(centres[power]))
    return settings.ally_regard * max(0.0, 1 - lead / settings.envy)


def _is_overdrawn(mind: Mind, other: str) -> bool:
    belief = mind.beliefs[other]
    taken = belief.help_given + belief.help_refused
    return taken > mind.settings.desires.credit + _RETURN_ON_HELP * belief.help_received
