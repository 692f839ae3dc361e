"""The agent's beliefs as JSON values, field by field, so that they outlive the process."""

from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter

from gbdi_agent.beliefs import Belief

_BELIEF = TypeAdapter(Belief)


def dump_belief(belief: Belief) -> dict[str, Any]:
    stored: dict[str, Any] = _BELIEF.dump_python(belief, mode="json", exclude={"settings"})
    return stored


def load_belief(stored: Mapping[str, Any], stranger: Belief) -> Belief:
    """A field that another version did not store keeps the value that it has for a stranger."""
    return _BELIEF.validate_python({**vars(stranger), **stored, "settings": stranger.settings})
