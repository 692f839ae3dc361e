"""The planner's sections of the settings. Utilities are measured in supply centres."""

from pydantic import BaseModel, ConfigDict, Field


class Section(BaseModel):
    """A table of the settings file: immutable, and strict about its keys and values."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


class ValueSettings(Section):
    weights: str = Field(
        default="", description="A file from `gbdi train`, relative to this one; else the shipped"
    )
    held_weight: float = Field(
        default=0.25,
        ge=0,
        le=1,
        description="Weight of the centres held in the fall, against those expected",
    )
    solo_weight: float = Field(
        default=1.0, ge=0, le=10, description="Extra score for a power that is expected to solo"
    )


class ForecastSettings(Section):
    share: float = Field(
        default=0.5, ge=0.05, le=0.9, description="Part of the planning work spent on the forecast"
    )
    rounds: int = Field(default=16, ge=2, le=64, description="Rounds of best response")
    samples: int = Field(default=4, ge=1, le=32, description="Worlds that each response answers")
    unsearched: float = Field(
        default=0.4,
        ge=0,
        le=1,
        description="Part of a searching power's plans drawn from the prior",
    )
    distant_weight: float = Field(
        default=0.3,
        ge=0.05,
        le=1,
        description="Work for a unit out of contact, against 1 for one in it",
    )


class SearchSettings(Section):
    population: int = Field(
        default=20, ge=4, le=200, description="Plans that survive each generation"
    )
    offspring: int = Field(default=80, ge=4, le=1000, description="Plans bred in each generation")
    elitism: float = Field(
        default=0.4, ge=0.05, le=1, description="Part of the population that survives on merit"
    )
    tournament: int = Field(
        default=4, ge=1, le=16, description="Plans that compete to be each parent"
    )
    crossover: float = Field(
        default=0.25, ge=0, le=1, description="Chance that a child has two parents"
    )
    mutation: float = Field(default=0.8, ge=0, le=1, description="Chance that a child is mutated")
    guidance: float = Field(
        default=0.7, ge=0, le=2, description="Exponent on the prior in mutations; 0 ignores it"
    )
    samples: int = Field(
        default=48, ge=1, le=256, description="Worlds in which each plan is simulated"
    )
    doubt: float = Field(
        default=1.6,
        ge=1,
        le=6,
        description="Standard errors behind at which a plan is dropped early",
    )
    slack: float = Field(
        default=0.04,
        ge=0,
        le=1,
        description="Utility by which a plan may trail the best and be kept",
    )
    diversity: float = Field(
        default=0.0, ge=0, le=2, description="Merit of an elite plan for differing from the others"
    )
    coherence: float = Field(
        default=0.01, ge=0, le=2, description="Merit of an elite plan for sharing popular orders"
    )
    size_cost: float = Field(
        default=0.004,
        ge=0,
        le=0.5,
        description="Fitness lost for each order asked of another power",
    )
    threads: int = Field(
        default=4, ge=1, le=64, description="Threads that one agent plans on, at strong effort"
    )
    opening_temperature: float = Field(
        default=0.07, ge=0.001, le=1, description="As `temperature`, in the first phase of a game"
    )
    temperature: float = Field(
        default=0.01,
        ge=0.001,
        le=1,
        description="Utility that makes final orders e times as likely",
    )


class PlannerSettings(Section):
    value: ValueSettings = ValueSettings()
    forecast: ForecastSettings = ForecastSettings()
    search: SearchSettings = SearchSettings()
