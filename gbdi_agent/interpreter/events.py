"""What the interpreter's rules look at."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gbdi_agent.history import History
from gbdi_agent.mind import Mind
from negotiation.meaning import Verdict
from negotiation.messages import Deal
from planner.forecast import Forecast
from planner.orders import Order


class State(NamedTuple):
    mind: Mind
    """As it was before the event."""
    history: History
    offers: Mapping[Deal, float]
    """What the agent thought each of its proposals was worth to the partner."""
    forecast: Forecast | None
    """Of this phase, if there has been time for one."""


class Outcome(NamedTuple):
    """The end of a phase."""

    orders: Mapping[str, Sequence[Order]]
    verdicts: Sequence[Verdict]
