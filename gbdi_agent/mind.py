"""The snapshots through which the agent's threads share what they know.

Each has one writer, which replaces it whole. Readers take no lock, and never see half an update.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gbdi_agent.beliefs import Belief
from gbdi_agent.seat import Turn
from gbdi_agent.settings import Settings
from negotiation import meaning
from negotiation.meaning import Agreement
from negotiation.messages import Deal
from negotiation.protocol import Talks
from planner.forecast import Forecast, Forecaster
from planner.outlook import Outlook
from planner.plans import Plan
from planner.weights import Weights, load_weights

_LEAST_ATTENTION = 0.3


@dataclass(frozen=True)
class Mind:
    """Beliefs, desires and commitments. Written on each turn and message."""

    power: str
    settings: Settings
    turn: Turn
    talks: Talks
    beliefs: Mapping[str, Belief]
    regard: Mapping[str, float]
    echoes: int = 0
    """How many of the seat's messages of this phase the host has dealt with."""

    @property
    def weights(self) -> Weights:
        return load_weights(self.settings.value.weights)

    def trusts(self, other: str) -> bool:
        return self.beliefs[other].trust >= self.settings.beliefs.least_trust

    def is_worth_asking(self, other: str) -> bool:
        return self.trusts(other) and self.beliefs[other].answers >= _LEAST_ATTENTION

    def forecaster(self, work: int, seed: int) -> Forecaster:
        position, styles = self.turn.position, {p: each.style for p, each in self.beliefs.items()}
        return Forecaster(position, self.weights, self.settings, work, seed, self.power, styles)

    def outlook(
        self, forecast: Forecast, agreements: Sequence[Agreement], asking: bool = False
    ) -> Outlook:
        """The search's view, with `agreements` in force; and with partners, if `asking`."""
        partners = filter(self.is_worth_asking, self.beliefs if asking else ())
        return Outlook(
            forecast,
            self.power,
            self.regard,
            meaning.constraints(agreements, self.turn.position, self.power),
            {other: belief.trust for other, belief in self.beliefs.items()},
            {other: self.beliefs[other].appetite for other in partners},
            self.settings.desires.confidence,
        )


class Plans(NamedTuple):
    """The state of the search. Written by the reasoner, once there is a plan worth defending."""

    turn: Turn
    agreements: tuple[Agreement, ...]
    exchange: int
    """The round of proposals that the joint plans are ready for, counted from 1."""
    outlook: Outlook
    solo: tuple[Plan, ...]
    joint: tuple[Plan, ...]


class Bidding(NamedTuple):
    """Written by the negotiator."""

    turn: Turn | None = None
    wanted_exchange: int = 0
    offers: Mapping[Deal, float] = {}
    """What each of this phase's proposals was thought to be worth to its partner."""


@dataclass
class Blackboard:
    mind: Mind = field(init=False)
    plans: Plans | None = None
    bidding: Bidding = field(default_factory=Bidding)
