"""The snapshots through which the agent's threads share what they know.

Each has one writer, which replaces it whole. Readers take no lock, and never see half an update.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from gbdi_agent import desires, testimony
from gbdi_agent.beliefs import Belief
from gbdi_agent.seat import Turn
from gbdi_agent.settings import Settings
from gbdi_agent.ties import Ties, ties_of
from negotiation import meaning
from negotiation.dialect import L1_TERMS, Term
from negotiation.meaning import Agreement
from negotiation.messages import Claim, Deal, Message, Topic
from negotiation.protocol import Talks
from planner.forecast import Forecast, Forecaster
from planner.orders import Order
from planner.outlook import Outlook
from planner.plans import Plan
from planner.styles import Style
from planner.value import centre_worth
from planner.weights import Weights, load_weights

_LEAST_ATTENTION = 0.3


class Stance(NamedTuple):
    """All that talk can change about the search's task."""

    agreements: tuple[Agreement, ...]
    regard: Mapping[str, float]
    warnings: testimony.Credits


@dataclass(frozen=True)
class Mind:
    """Beliefs, desires and commitments. Written on each turn and message."""

    power: str
    settings: Settings
    turn: Turn
    talks: Talks
    experience: Mapping[str, Belief]
    """The beliefs, without what has been reported in this phase and could yet be refuted."""
    fluency: Mapping[str, frozenset[Term]] = field(default_factory=dict)
    """What each power understands, where the host has said."""
    heard: tuple[Message, ...] = ()
    echoes: int = 0
    """How many of the seat's messages of this phase the host has dealt with."""

    @cached_property
    def weights(self) -> Weights:
        return load_weights(self.settings.value.weights)

    @cached_property
    def credits(self) -> testimony.Credits:
        if not self.settings.negotiation.argument:
            return {}
        return testimony.credited(self.power, self.talks.stores, self.experience)

    @cached_property
    def beliefs(self) -> Mapping[str, Belief]:
        return testimony.with_reports(self.experience, self.credits)

    @cached_property
    def ties(self) -> Ties:
        """Of the deals on which no notice has been given."""
        agreements = [each for each in self.talks.agreements if not each.notice]
        return ties_of(self.power, agreements, self.turn.position.phase)

    @cached_property
    def leader(self) -> str | None:
        return desires.leader(self)

    @cached_property
    def regard(self) -> Mapping[str, float]:
        return desires.regard(self)

    @cached_property
    def stance(self) -> Stance:
        warnings = testimony.forewarnings(self.power, self.credits)
        return Stance(self.talks.agreements, self.regard, warnings)

    @property
    def others(self) -> list[str]:
        """Those still in play."""
        return list(filter(self.turn.position.is_alive, self.experience))

    def terms(self, other: str) -> frozenset[Term]:
        return self.fluency.get(other, L1_TERMS)

    def argues_with(self, other: str) -> bool:
        can = Term.ARGUMENT in self.terms(other) or self.experience[other].argues
        return can and self.settings.negotiation.argument

    def trusts(self, other: str) -> bool:
        return self.beliefs[other].trust >= self.settings.beliefs.least_trust

    def is_worth_asking(self, other: str) -> bool:
        attends = self.beliefs[other].answers >= _LEAST_ATTENTION and bool(self.terms(other))
        return attends and self.trusts(other)

    def may_plan_with(self, other: str) -> bool:
        if not self.is_worth_asking(other) or Term.DO not in self.terms(other):
            return False
        return bool(self.turn.position.table.front(self.power, other).any())

    def forecaster(self, work: int, seed: int) -> Forecaster:
        position = self.turn.position
        allowed = meaning.constraints(self.talks.agreements, position, self.power).allowed
        return Forecaster(
            position,
            self.weights,
            self.settings,
            work,
            seed,
            self.power,
            self._styles(),
            allowed(position.table),
        )

    def outlook(
        self, forecast: Forecast, agreements: Sequence[Agreement], asking: bool = False
    ) -> Outlook:
        """The search's view, with `agreements` in force; and with partners, if `asking`."""
        partners = filter(self.may_plan_with, self.beliefs if asking else ())
        return Outlook(
            forecast,
            self.power,
            self.regard,
            meaning.constraints(agreements, self.turn.position, self.power),
            {other: self._faith_in(other) for other in self.beliefs},
            {other: self.beliefs[other].appetite for other in partners},
            self.settings.desires.confidence,
            {ally: desires.sympathy(self, ally) for ally in self.ties.allies},
        )

    def _faith_in(self, other: str) -> float:
        """The belief that it keeps its deals in this phase."""
        is_at_peace = (other, self.power) in self.ties.truces
        warning = self.credits.get(Claim(Topic.ATTACKS, other, self.power), 0.0)
        return self.beliefs[other].trust * (1 - is_at_peace * warning)

    def _styles(self) -> dict[str, Style]:
        position, unsearched = self.turn.position, self.settings.forecast.unsearched
        styles = {other: belief.style(unsearched) for other, belief in self.beliefs.items()}
        powers = position.board.powers
        worth = dict(zip(powers, centre_worth(position).tolist(), strict=True))
        styles[self.power] = Style(regard=tuple(self.regard.get(p, 0.0) for p in powers))
        for ally in self.ties.allies:
            returned = desires.sympathy(self, ally) * min(1.0, worth[ally] / worth[self.power])
            regard = tuple(returned * (power == self.power) for power in powers)
            styles[ally] = styles[ally]._replace(regard=regard)
        return styles


class Plans(NamedTuple):
    """The state of the search. Written by the reasoner, once there is a plan worth defending."""

    turn: Turn
    stance: Stance
    exchange: int
    """The round of proposals that the joint plans are ready for, counted from 1."""
    outlook: Outlook
    solo: tuple[Plan, ...]
    joint: tuple[Plan, ...]
    orders: tuple[Order, ...]
    """What the seat has submitted."""

    @property
    def agreements(self) -> tuple[Agreement, ...]:
        return self.stance.agreements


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
