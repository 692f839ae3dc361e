"""Graded beliefs about another power. Those about its orders are the planner's forecast."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from gbdi_agent.settings import BeliefSettings
from planner.forecast import Style
from planner.kernel.measures import acceptance
from planner.outlook import Appetite


@dataclass(frozen=True)
class Belief:
    settings: BeliefSettings
    kept: float = 0.0
    broken: float = 0.0
    """Commitments seen kept and broken, the older ones counting for less."""
    extra_demand: float = 0.0
    """How much more than a stranger it must gain before it signs."""
    answers: float = 1.0
    """The belief that it will answer a proposal at all."""
    delay: float = 0.0
    """The seconds that it takes to."""
    idleness: float = 0.0
    """The belief that all its units will just hold."""
    human_evidence: float = 0.0
    """The log-odds that it plays as people do, rather than as a search does."""
    hostility: tuple[float, ...] = ()
    """For each power, the log of how much more than usual it attacks that power."""

    @property
    def style(self) -> Style:
        human = 1 / (1 + math.exp(-self.human_evidence))
        return Style(
            self.idleness, (1 - self.idleness) * human * self.settings.human_share, self.hostility
        )

    @property
    def trust(self) -> float:
        """P(execution | commitment): the mean of a Beta distribution."""
        settings = self.settings
        evidence = settings.trust_evidence + self.kept + settings.breach_weight * self.broken
        return (settings.trust * settings.trust_evidence + self.kept) / evidence

    @property
    def appetite(self) -> Appetite:
        return Appetite(self.settings.demand + self.extra_demand, self.settings.demand_spread)

    def accepts(self, gain: float) -> float:
        """The belief that, if it answers, it signs a deal that gains it this many centres."""
        return acceptance(gain, *self.appetite)

    def faded(self) -> Belief:
        """One movement phase later, a little nearer to the belief about a stranger."""
        memory = self.settings.memory
        return replace(
            self,
            kept=self.kept * memory,
            broken=self.broken * memory,
            extra_demand=self.extra_demand * memory,
            answers=1 - (1 - self.answers) * memory,
        )
