"""The negotiation's section of the settings. Gains are measured in supply centres."""

from pydantic import Field

from planner.settings import Section


class NegotiationSettings(Section):
    enabled: bool = Field(default=True, description="Whether the agent talks at all")
    lasting_deals: bool = Field(
        default=True, description="Whether it seeks and signs peace, alliances and lasting zones"
    )
    argument: bool = Field(default=True, description="Whether it argues, with partners that can")
    search_work: float = Field(
        default=0.5,
        ge=0.05,
        le=1,
        description="Work on joint plans, as a multiple of the planning work",
    )
    appraisal_work: float = Field(
        default=0.7,
        ge=0.05,
        le=1,
        description="Work on valuing deals, as a multiple of the planning work",
    )
    exchanges: int = Field(default=4, ge=1, le=20, description="Rounds of proposals in a phase")
    concession: float = Field(
        default=2.0, ge=0, le=10, description="τ of Def. 9: the higher, the sooner aspiration falls"
    )
    least_gain: float = Field(
        default=0.01, ge=0, le=2, description="Rise in satisfaction below which no deal is signed"
    )
    least_acceptance: float = Field(
        default=0.3,
        ge=0,
        le=1,
        description="Chance of acceptance below which a deal is not an option",
    )
    optimism: float = Field(
        default=0.7,
        ge=0.05,
        le=1,
        description="OWA: the part of the remaining weight that each plan takes",
    )
    patience: float = Field(
        default=60.0,
        ge=0.01,
        le=86400,
        description="Seconds to wait for an answer, at most a quarter phase",
    )
    favour: float = Field(
        default=0.1, ge=0, le=2, description="Centres that a favour owed is worth, or may cost"
    )
    secrecy: float = Field(
        default=0.02,
        ge=0,
        le=1,
        description="Centres lost for each bit about its orders that reaches a traitor",
    )
    candour: float = Field(
        default=24.0,
        ge=0,
        le=1000,
        description="Bits that it reveals to a power that is no ally, beyond what it is told",
    )
    longest_term: int = Field(
        default=2,
        ge=0,
        le=100,
        description="Years ahead that an accepted deal may state as its end",
    )
