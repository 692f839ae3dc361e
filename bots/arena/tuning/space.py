"""The settings that are tuned, and their ranges: the `--fields` option."""

import difflib
from collections.abc import Mapping
from typing import Any

from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from pydantic.fields import FieldInfo

from gbdi_agent.settings import Settings, bounds, describe_range
from planner.errors import InputError
from planner.settings import PlannerSettings

Space = dict[str, BaseDistribution]

_BUDGETS = ("negotiation.enabled", "negotiation.search_work", "negotiation.appraisal_work")
_LOG_SCALE_RATIO = 25
"""A range whose ends are so many times apart is searched on a logarithmic scale."""


def parse_space(text: str, start: Settings) -> Space:
    """Read `NAME[=LOW:HIGH], ...`. A name is `section.key`, a key alone, or a whole section."""
    known = {key: field for key, field in Settings.fields() if field.annotation is not str}
    space = {}
    for entry in filter(None, map(str.strip, text.lower().split(","))):
        name, _, limits = map(str.strip, entry.partition("="))
        for key in _keys_named(name, known):
            if key in _BUDGETS:
                raise InputError(f"{key} cannot be tuned: it changes the work that trials share")
            is_planning = key.partition(".")[0] in PlannerSettings.model_fields
            if not (is_planning or start.negotiation.enabled):
                raise InputError(f"{key} matters only to a player that talks; add --start gbdi")
            space[key] = _distribution(key, known[key], limits)
    if not space:
        raise InputError("--fields names no setting")
    return space


def values_of(settings: Settings, space: Space) -> dict[str, Any]:
    return {key: value for key, value in flatten(settings).items() if key in space}


def flatten(settings: Settings) -> dict[str, Any]:
    sections = settings.model_dump().items()
    return {f"{name}.{key}": value for name, table in sections for key, value in table.items()}


def contains(space: Space, values: Mapping[str, Any]) -> bool:
    return all(
        span.low <= values[key] <= span.high
        for key, span in space.items()
        if isinstance(span, IntDistribution | FloatDistribution)
    )


def _keys_named(name: str, known: Mapping[str, FieldInfo]) -> list[str]:
    if name in Settings.model_fields:
        return [key for key in known if key.startswith(f"{name}.") and key not in _BUDGETS]
    keys = [key for key in known if name in (key, key.partition(".")[2])]
    if len(keys) == 1:
        return keys
    close = keys or difflib.get_close_matches(name, known, n=1, cutoff=0.5)
    fix = f"did you mean {' or '.join(close)}?" if close else "docs/settings.md lists them all"
    raise InputError(f"no single setting {name!r}; {fix}")


def _distribution(key: str, field: FieldInfo, limits: str) -> BaseDistribution:
    if field.annotation is bool:
        if limits:
            raise InputError(f"{key} is true or false, and takes no range")
        return CategoricalDistribution([False, True])
    low, high = least, most = bounds(field)
    is_whole = field.annotation is int
    if limits:
        try:
            low, high = map(int if is_whole else float, limits.split(":"))
            is_valid = least <= low < high <= most
        except ValueError:
            is_valid = False
        if not is_valid:
            fix = f"use LOW:HIGH, each {describe_range(field)}"
            raise InputError(f"{key} cannot range over {limits!r}; {fix}")
    log = low > 0 and high / low >= _LOG_SCALE_RATIO
    if is_whole:
        return IntDistribution(int(low), int(high), log=log)
    return FloatDistribution(low, high, log=log)
