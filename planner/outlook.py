"""What a search takes as given: the planner's view of beliefs, desires and commitments."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from planner.forecast import Forecast
from planner.kernel.layout import Flags, Floats, Genes
from planner.kernel.simulation import Race, Simulator, weigh_all
from planner.plans import Constraints
from planner.value import centre_worth
from planner.worlds import condition


class Appetite(NamedTuple):
    """A partner signs half of the deals that gain it `demand` centres."""

    demand: float
    spread: float


@dataclass(frozen=True, eq=False)
class Outlook:
    forecast: Forecast
    power: str
    regard: Mapping[str, float] = field(default_factory=dict)
    """The weight of each other power's share, against 1 for one's own."""
    constraints: Constraints = field(default_factory=Constraints)
    trust: Mapping[str, float] = field(default_factory=dict)
    """The belief that each other power meets its constraints; certain if absent."""
    partners: Mapping[str, Appetite] = field(default_factory=dict)
    """The powers that plans may ask for help."""
    confidence_weight: float = 0.0
    sympathy: Mapping[str, float] = field(default_factory=dict)
    """The centres that one of the power's is believed to be worth to each of the others."""

    @cached_property
    def index(self) -> int:
        return self.forecast.table.position.board.powers.index(self.power)

    @cached_property
    def centre_worth(self) -> Floats:
        return centre_worth(self.forecast.table.position)

    @cached_property
    def weights(self) -> Floats:
        """Utility, in own centres, per unit of each power's share."""
        powers = self.forecast.table.position.board.powers
        weights = np.array([self.regard.get(power, 0.0) for power in powers], np.float32)
        weights[self.index] = 1
        weights /= self.centre_worth[self.index]
        return weights

    def goodwill(self, partner: str) -> float:
        """The centres that one of the partner's is worth."""
        index = self.forecast.table.position.board.powers.index(partner)
        return float(self.weights[index] * self.centre_worth[index])

    def weights_of(self, partner: str) -> Floats:
        """As `weights`, for the partner."""
        weights = np.zeros_like(self.weights)
        weights[self.forecast.table.position.board.powers.index(partner)] = 1
        weights[self.index] = self.sympathy.get(partner, 0.0)
        return weights / self.centre_worth

    @cached_property
    def allowed(self) -> Flags:
        return self.constraints.allowed(self.forecast.table)

    @cached_property
    def worlds(self) -> Genes:
        return condition(self.forecast, self.forecast.worlds, self.allowed, self.trust)

    @cached_property
    def checks(self) -> Genes:
        return condition(self.forecast, self.forecast.checks, self.allowed, self.trust)

    def shares(self, sim: Simulator, plans: Genes, worlds: Genes) -> Floats:
        """Each power's expected share under each plan."""
        shares = np.empty((len(plans), len(self.weights)), np.float32)
        weigh_all(sim, plans, Race.of(worlds, self.weights), shares)
        return shares
