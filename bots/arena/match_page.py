"""A match's report page."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from bots.arena.pages import Plot, plot, render
from bots.arena.runner import MatchResult
from bots.arena.summary import HEADINGS, cells, power_table

_LABEL_LENGTH = 24


def match_page(result: MatchResult, summary: Mapping[str, Any]) -> str:
    plots: list[Plot] = []
    if summary["players"]:
        with plot(plots, "Share per seat, with two standard errors. The line is par.") as axes:
            _draw_shares(axes, summary, result.match.lineup.powers)
    if len(result.scored) > result.match.rotation:
        with plot(plots, "Share per seat so far, with two standard errors.") as axes:
            _draw_progress(axes, result)
    return render(
        "match.html",
        summary=summary,
        verdict=result.comparison,
        headings=HEADINGS,
        players=[[name, *cells(figures)] for name, figures in summary["players"].items()],
        powers=power_table(summary),
        plots=plots,
    )


def _draw_shares(axes: Axes, summary: Mapping[str, Any], powers: tuple[str, ...]) -> None:
    groups, width = ["ALL", *powers], 0.8 / len(summary["players"])
    for index, (player, figures) in enumerate(summary["players"].items()):
        held = {"ALL": figures, **figures["by_power"]}
        axes.bar(
            [groups.index(group) - 0.4 + width * (index + 0.5) for group in held],
            [own["share"] for own in held.values()],
            width,
            yerr=[2 * (own["share_se"] or 0) for own in held.values()],
            error_kw={"linewidth": 0.8},
            label=_label(player),
        )
    axes.axhline(summary["par"], color="grey", linestyle="--", linewidth=0.8)
    axes.set_xticks(range(len(groups)), [group.title() for group in groups])
    axes.set(ylabel="Share", ylim=(0, None))


def _draw_progress(axes: Axes, result: MatchResult) -> None:
    first = max(2, result.match.rotation)
    counts = np.arange(first, len(result.scored) + 1)
    for player in result.match.factories:
        shares = np.mean(result.shares(player), axis=1)
        means, squares = (np.cumsum(shares**power)[first - 1 :] / counts for power in (1, 2))
        margins = 2 * np.sqrt(np.maximum(0, squares - means**2) / (counts - 1))
        axes.plot(counts, means, label=_label(player))
        axes.fill_between(counts, means - margins, means + margins, alpha=0.15)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="Games", ylabel="Share", ylim=(0, None))


def _label(player: str) -> str:
    # The space keeps matplotlib from hiding a name that starts with an underscore.
    return f" {player}" if len(player) <= _LABEL_LENGTH else f" …{player[-_LABEL_LENGTH:]}"
