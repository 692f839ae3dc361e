"""Graded desires, and the strategy rules that set them (section 7 of the paper)."""

from __future__ import annotations

from collections.abc import Mapping

from gbdi_agent.beliefs import Belief
from gbdi_agent.settings import DesireSettings
from negotiation.messages import Alliance, And, Formula
from negotiation.protocol import Talks
from negotiation.satisfaction import Criteria


def regard(
    talks: Talks, power: str, beliefs: Mapping[str, Belief], settings: DesireSettings
) -> dict[str, float]:
    """How much the agent wants each other power to score: an ally as far as it is trusted."""
    alliances = [
        alliance
        for agreement in talks.agreements
        for clause in agreement.deal
        for alliance in _affirmed_alliances(clause.formula)
        if power in alliance.powers and agreement.binds(alliance, talks.position.phase)
    ]
    enemies = {other: settings.enemy_regard for each in alliances for other in each.against}
    allies = [other for each in alliances for other in each.powers if other != power]
    return enemies | {ally: settings.ally_regard * beliefs[ally].trust for ally in allies}


def criteria_weights(settings: DesireSettings, progress: float) -> Criteria:
    """Keeping plans open is worth less and less as the time to use them runs out."""
    return Criteria(1.0, settings.confidence, settings.independence * max(0.0, 1 - progress))


def _affirmed_alliances(formula: Formula) -> list[Alliance]:
    if isinstance(formula, And):
        return [alliance for part in formula.parts for alliance in _affirmed_alliances(part)]
    return [formula] if isinstance(formula, Alliance) else []
