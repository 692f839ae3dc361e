"""What an agent tells of its own thinking: the schema of a record's trace.

Gains are in supply centres. Nothing here knows how the agent works; `tracer.py` fills it in.
"""

from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, FiniteFloat

Figure = Annotated[FiniteFloat, AfterValidator(lambda value: round(value, 3) + 0.0)]
"""Rounded, to keep records small. Adding zero turns -0.0 into 0.0."""


class _Note(BaseModel):
    model_config = ConfigDict(frozen=True)


class Threat(NamedTuple):
    """The belief that a power orders a unit into one of the agent's centres or units."""

    power: str
    province: str
    chance: Figure


class Candidate(NamedTuple):
    """A plan. A joint one also has orders for other powers' units."""

    orders: tuple[str, ...]
    utility: Figure
    confidence: Figure


class Generation(NamedTuple):
    outcomes: int
    utility: Figure
    """Of the best plan so far."""
    diversity: Figure
    """The dispersion of the elite (Def. 6)."""


class Standing(_Note):
    """The LOGIC summary for one partner."""

    may_sign: bool
    worth_asking: bool
    relationship: str = ""
    options: int
    goal: Figure
    """The gain that a deal must reach."""
    independence: Figure
    """The satisfaction of going without one."""
    commitments: int


class Thought(_Note):
    """A seat's state of mind in one phase. It is told in parts, as they become known."""

    beliefs: dict[str, dict[str, Figure]] = {}
    """For each other power, named degrees of belief. One is always `trust`."""
    threats: tuple[Threat, ...] = ()
    desires: dict[str, Figure] = {}
    """The weight of each criterion, and of each other power's score that it cares about."""
    intentions: dict[str, Figure] = {}
    """The degree of each lasting deal, by its L1 text."""
    logic: dict[str, Standing] = {}
    plans: tuple[Candidate, ...] = ()
    """Those that need nobody, best first."""
    joint_plans: tuple[Candidate, ...] = ()
    search: tuple[Generation, ...] = ()

    def then(self, later: Thought) -> Thought:
        """This thought, with the parts that `later` tells brought up to date."""
        told = {name: getattr(later, name) for name in later.model_fields_set}
        return self.model_copy(update=told | {"logic": self.logic | later.logic})


class Grounds(_Note):
    """Why the agent sent a message, whose act is the decision. What it did not weigh is `None`."""

    reason: str
    gain: Figure | None = None
    partner_gain: Figure | None = None
    aspiration: Figure | None = None
    """The gain that it then demanded."""
