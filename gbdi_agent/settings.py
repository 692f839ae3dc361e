"""The one settings model, composed of each package's sections, and its TOML file."""

import difflib
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError
from pydantic.fields import FieldInfo

from negotiation.settings import NegotiationSettings
from planner.errors import InputError
from planner.files import read_text
from planner.forecast import QUICK_WORK
from planner.settings import PlannerSettings, Section
from planner.weights import load_weights

MAX_FILE_CHARACTERS = 20_000
"""Room for every setting with its comment."""
EFFORTS = {"quick": QUICK_WORK, "standard": 10 * QUICK_WORK, "strong": 100 * QUICK_WORK}
"""Outcomes simulated in planning one movement phase."""
PERSONALITIES = {
    path.stem: path for path in sorted(Path(__file__).with_name("personalities").glob("*.toml"))
}
"""The settings files that ship with the agent, by name."""


class BeliefSettings(Section):
    trust: float = Field(default=0.9, ge=0.01, le=1, description="Trust in a stranger")
    kept_weight: float = Field(
        default=0.15, ge=0, le=1, description="How far a kept deal moves trust toward certainty"
    )
    breach_weight: float = Field(
        default=0.55,
        ge=0,
        le=1,
        description="Part of its trust that a harmless breach costs; harm doubles it at most",
    )
    least_trust: float = Field(
        default=0.6, ge=0, le=1, description="Trust below which nothing is signed"
    )
    memory: float = Field(
        default=0.95,
        ge=0.5,
        le=1,
        description="Part of its evidence that a belief keeps each phase",
    )
    style_doubt: float = Field(
        default=8.0,
        ge=0.1,
        le=10000,
        description="Observed orders that count as much as the belief about how a stranger plays",
    )
    hostility_learning: float = Field(
        default=0.3, ge=0, le=2, description="How far one unexpected attack raises the odds of more"
    )
    demand: float = Field(
        default=0.3, ge=-1, le=2, description="Gain at which a stranger signs half of the time"
    )
    demand_spread: float = Field(
        default=0.18, ge=0.005, le=1, description="Gain that makes signing e times as likely"
    )
    demand_learning: float = Field(
        default=0.05,
        ge=0,
        le=0.5,
        description="How far one surprising answer moves a partner's demand",
    )


class DesireSettings(Section):
    confidence: float = Field(
        default=0.03, ge=0, le=5, description="Centres that certainty about a plan is worth"
    )
    independence: float = Field(
        default=0.02,
        ge=0,
        le=5,
        description="Centres that keeping all plans open is worth, at first",
    )
    ally_regard: float = Field(
        default=0.7, ge=0, le=1, description="Centres that one of a trusted ally's is worth"
    )
    envy: float = Field(
        default=4.0,
        ge=1,
        le=100,
        description="An ally's lead, in centres, at which its gains no longer count",
    )
    enemy_regard: float = Field(
        default=-0.1,
        ge=-1,
        le=0,
        description="The same for a power that an alliance is against",
    )
    sanction: float = Field(
        default=0.4,
        ge=0,
        le=2,
        description="Centres that it would give to take one from a traitor, or from a near winner",
    )
    alarm: float = Field(
        default=0.75,
        ge=0.3,
        le=1,
        description="Part of the centres needed to win at which a leader is everybody's enemy",
    )
    most_allies: int = Field(default=2, ge=0, le=20, description="Allies, but for stopping a solo")
    credit: float = Field(
        default=3.0, ge=0, le=100, description="Supports given to a power that returns none"
    )
    ambition: float = Field(
        default=0.5, ge=0, le=5, description="Centres that having somewhere to grow is worth"
    )
    notice_loss: float = Field(
        default=0.5,
        ge=0,
        le=10,
        description="Centres that a lasting deal may be expected to cost before notice",
    )
    stalled_years: int = Field(
        default=4, ge=1, le=100, description="Years without progress before it votes for a draw"
    )
    breaks_deals: bool = Field(default=False, description="Whether the agent ever breaks a deal")
    temptation: float = Field(
        default=0.5,
        ge=0,
        le=10,
        description="Centres that breaking a deal must gain, if it breaks any",
    )
    reputation: float = Field(
        default=1.0,
        ge=0,
        le=10,
        description="Weight, against that gain, of the lasting deals that it would forfeit",
    )


class Settings(PlannerSettings):
    negotiation: NegotiationSettings = NegotiationSettings()
    beliefs: BeliefSettings = BeliefSettings()
    desires: DesireSettings = DesireSettings()

    @classmethod
    def load(cls, path: str | Path) -> Settings:
        """Read a TOML file. Keys that it leaves out keep their defaults."""
        settings = cls().updated(dict(_flatten(read_toml(Path(path)))), source=f"{path}: ")
        if not settings.value.weights:
            return settings
        weights = (Path(path).parent / settings.value.weights).resolve()
        load_weights(weights)
        return settings.updated({"value.weights": str(weights)})

    def updated(self, changes: Mapping[str, Any], source: str = "") -> Settings:
        """These settings with some changed, as in `{"search.population": 40}`."""
        known, sections = dict(self.fields()), self.model_dump()
        for key, value in changes.items():
            if key.lower() not in known:
                raise InputError(f"{source}unknown setting {key!r}; {_suggest(key, known)}")
            section, name = key.lower().split(".")
            sections[section][name] = value
        try:
            return self.model_validate(sections)
        except ValidationError as error:
            problem = error.errors()[0]
            key = ".".join(map(str, problem["loc"]))
            fix = f"use {describe_range(known[key])}"
            raise InputError(f"{source}{key} cannot be {problem['input']!r}; {fix}") from None

    @classmethod
    def fields(cls) -> Iterator[tuple[str, FieldInfo]]:
        """Every setting, named `section.key`."""
        for section, info in cls.model_fields.items():
            for name, field in type(info.default).model_fields.items():
                yield f"{section}.{name}", field


def work_of(effort: str) -> int:
    if effort not in EFFORTS:
        raise InputError(f"no effort {effort!r}: use {', '.join(EFFORTS)}")
    return EFFORTS[effort]


def bounds(field: FieldInfo) -> tuple[float, float]:
    low, high = field.metadata
    return low.ge, high.le


def describe_range(field: FieldInfo) -> str:
    if field.annotation is str:
        return "a path in quotes"
    if field.annotation is bool:
        return "true or false"
    low, high = bounds(field)
    return f"a {'whole ' * (field.annotation is int)}number from {low:g} to {high:g}"


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, MAX_FILE_CHARACTERS))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None


def _flatten(document: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for section, table in document.items():
        if isinstance(table, dict):
            yield from ((f"{section}.{name}", value) for name, value in table.items())
        else:
            yield section, table


def _suggest(key: str, known: Mapping[str, FieldInfo]) -> str:
    same_name = [name for name in known if name.split(".")[1] == key.lower().split(".")[-1]]
    close = same_name or difflib.get_close_matches(key.lower(), known, n=1)
    if not close:
        return "docs/settings.md lists them all"
    return "did you mean " + " or ".join("{1} under [{0}]".format(*c.split(".")) for c in close)
