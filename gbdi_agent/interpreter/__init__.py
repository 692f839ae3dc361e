"""The interpreter: rules of the form `State(σ) AND Message(μ) THEN Update(B(φ))`.

Each rule looks at one event and one other power, and returns the belief about that power.
"""  # noqa: RUF002

from collections.abc import Mapping

from gbdi_agent.beliefs import Belief
from gbdi_agent.history import Utterance
from gbdi_agent.interpreter import conduct, press, style
from gbdi_agent.interpreter.events import Outcome, State

__all__ = ["Outcome", "State", "interpret"]


def interpret(
    state: State, event: Utterance | Outcome, beliefs: Mapping[str, Belief]
) -> dict[str, Belief]:
    updated = dict(beliefs)
    for other in beliefs:
        if isinstance(event, Outcome):
            for outcome_rule in *conduct.RULES, *style.RULES:
                updated[other] = outcome_rule(state, event, other, updated[other])
        elif other in event.message.parties:
            for press_rule in press.RULES:
                updated[other] = press_rule(state, event, other, updated[other])
    return updated
