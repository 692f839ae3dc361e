"""The winner's replay on fresh seeds, and the files that a tuning run leaves."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

import tomli_w

from bots.arena.statistics import Contest, Estimate, compare
from bots.arena.store import FORMAT
from bots.arena.summary import share_text
from bots.arena.tuning.space import flatten, values_of
from bots.arena.tuning.study import Trial, Tuner
from bots.arena.tuning.testbed import Testbed
from gbdi_agent.settings import Settings
from planner.errors import InputError

_CONVERGENCE_SEARCHES = 21


def finalists(start: Settings, tuned: Settings) -> dict[str, Settings]:
    """The defaults talk only if the start does, since talk would swamp any other difference."""
    defaults = Settings().updated({"negotiation.enabled": start.negotiation.enabled})
    return {"tuned": tuned, "defaults": defaults} | ({"start": start} if start != defaults else {})


def replay(tuner: Tuner, winner: Trial, testbed: Testbed, games: int) -> dict[str, Any]:
    """The run's JSON document. The winner's own trial was selected for luck, so it is no figure."""
    players = finalists(tuner.start, winner.settings)
    played = testbed.shares(list(players.values()), range(1, games + 1))
    common = [game for game in zip(*played, strict=True) if None not in game]
    if len(common) < 2:
        raise InputError(f"the replay's games failed: {next(iter(testbed.failures.values()))}")
    shares = {name: [[game[index]] for game in common] for index, name in enumerate(players)}
    probes = testbed.convergence(list(players.values()), _CONVERGENCE_SEARCHES)
    figures = {}
    for (name, settings), probe in zip(players.items(), probes, strict=True):
        share = Estimate.of(shares[name])
        figures[name] = {
            "share": share.mean,
            "share_se": share.se,
            "values": values_of(settings, tuner.space),
            "convergence": probe and probe._asdict(),
        }
    return {
        "format": FORMAT,
        "games": len(common),
        "players": figures,
        "comparisons": [
            asdict(compare(Contest(("tuned", other)), shares["tuned"], shares[other]))
            for other in list(players)[1:]
        ],
        "winner": winner.number,
        "trials": [
            {
                "trial": trial.number,
                "fate": trial.fate,
                "games": len(trial.shares),
                "share": trial.share if trial.shares else None,
                "spent": trial.spent,
                "values": trial.values,
            }
            for trial in tuner.trials
        ],
        "importances": tuner.importances(),
    }


def settings_text(winner: Trial) -> str:
    """The tuned settings, and whichever others are not the defaults."""
    defaults = flatten(Settings())
    sections: dict[str, dict[str, Any]] = {}
    for key, value in flatten(winner.settings).items():
        if key in winner.values or value != defaults[key]:
            section, _, name = key.partition(".")
            sections.setdefault(section, {})[name] = value
    return tomli_w.dumps(sections)


def trial_rows(summary: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for trial in summary["trials"]:
        yield {key: value for key, value in trial.items() if key != "values"} | trial["values"]


def replay_table(summary: Mapping[str, Any]) -> list[list[str]]:
    """A column for each finalist: its share, then its value of each tuned setting."""
    columns = list(summary["players"].values())
    rows = [["share", *map(share_text, columns)]]
    for key in columns[0]["values"]:
        rows.append([key, *(value_text(column["values"][key]) for column in columns)])
    return rows


def value_text(value: float | bool | None) -> str:
    if isinstance(value, float):
        return f"{value:.3g}"
    return "-" if value is None else str(value).lower()
