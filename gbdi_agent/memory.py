"""The agent's beliefs as JSON values, field by field, so that they outlive the process."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from gbdi_agent.beliefs import Belief

_FIELDS = [field.name for field in fields(Belief) if field.name != "settings"]


def dump_belief(belief: Belief) -> dict[str, Any]:
    return {name: getattr(belief, name) for name in _FIELDS}


def load_belief(stored: Mapping[str, Any], stranger: Belief) -> Belief:
    """A field that another version did not store keeps the value that it has for a stranger."""
    values: dict[str, Any] = {
        name: tuple(map(float, value)) if isinstance(value, list | tuple) else float(value)
        for name, value in stored.items()
        if name in _FIELDS
    }
    return replace(stranger, **values)
