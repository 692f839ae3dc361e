"""A tuning run's report page."""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from bots.arena.match import Match
from bots.arena.pages import Plot, plot, render
from bots.arena.statistics import Comparison
from bots.arena.tuning.study import Fate
from bots.arena.tuning.verdict import replay_table, trial_rows, value_text

_CONVERGENCE = {
    "gain": (
        "Gain (centres)",
        "Convergence of the genetic search: the best plan's gain since the first generation, "
        "over fixed positions. It is judged in the search's own worlds, so few samples flatter it.",
    ),
    "dispersion": ("Dispersion", "How unlike each other the elite plans stay in those searches."),
}


def tuning_page(summary: Mapping[str, Any], match: Match) -> str:
    plots: list[Plot] = []
    caption = "History. The best trial's share includes its luck; only the replay measures it."
    with plot(plots, caption) as axes:
        _draw_history(axes, summary["trials"])
    if importances := summary["importances"]:
        caption = "Importances: how far each setting sets the best trials apart. A rough guide."
        with plot(plots, caption, height=0.8 + 0.3 * len(importances)) as axes:
            axes.barh(list(importances), list(importances.values()))
            axes.invert_yaxis()
    for series, (label, caption) in _CONVERGENCE.items():
        with plot(plots, caption, height=2.8) as axes:
            for name, figures in summary["players"].items():
                if curves := figures["convergence"]:
                    axes.plot(curves["work"], curves[series], label=name)
            axes.set(xlabel="Outcomes simulated", ylabel=label)
    rows = list(trial_rows(summary))
    return render(
        "tuning.html",
        summary=summary,
        match=match,
        seats=[*match.lineup.rotating, *match.lineup.pinned.values()],
        verdicts=[Comparison(**comparison) for comparison in summary["comparisons"]],
        replay=replay_table(summary),
        trial_headings=[key.replace(".", " ") for key in rows[0]],
        trials=[list(map(value_text, row.values())) for row in rows],
        plots=plots,
    )


def _draw_history(axes: Axes, trials: list[dict[str, Any]]) -> None:
    def points(fate: Fate) -> tuple[list[int], list[float]]:
        chosen = [trial for trial in trials if trial["fate"] == fate]
        return [trial["trial"] for trial in chosen], [trial["share"] for trial in chosen]

    numbers, shares = points(Fate.COMPLETE)
    best = list(accumulate(shares, max))
    axes.scatter(numbers, shares, label="complete")
    axes.scatter(*points(Fate.PRUNED), marker="x", color="grey", label="pruned")
    axes.step([*numbers, len(trials)], [*best, best[-1]], where="post", label="best so far")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="Trial", ylabel="Share")
