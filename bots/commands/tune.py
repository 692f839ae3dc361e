"""`gbdi tune`: a search for better settings, checked on fresh seeds."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any

import typer

from bots.commands.common import (
    Effort,
    EffortOption,
    JsonOption,
    MapOption,
    OutOption,
    SchedulerOption,
    SeedOption,
    UntilOption,
    WorkersOption,
    compile_kernel,
    note,
    plain_errors,
    resumable,
)
lazy from bots.arena.console import GameProgress, print_table
lazy from bots.arena.executor import open_executor
lazy from bots.arena.extras import require
lazy from bots.arena.identity import digest
lazy from bots.arena.match import Match
lazy from bots.arena.runner import Runner
lazy from bots.arena.statistics import Comparison
lazy from bots.arena.store import Store
lazy from bots.arena.summary import csv_text
lazy from bots.arena.tuning import verdict
lazy from bots.arena.tuning.page import tuning_page
lazy from bots.arena.tuning.space import parse_space
lazy from bots.arena.tuning.study import Schedule, Tuner
lazy from bots.arena.tuning.testbed import CANDIDATE, Testbed, seats_against, settings_of
lazy from bots.arena.tuning.verdict import replay_table
lazy from gbdi_agent.agent import Agent
lazy from planner.board import load_board

DEFAULT_FIELDS = "population, elitism, crossover, mutation, search.samples, diversity"
DEFAULT_TRIALS = 40
DEFAULT_YEARS = 5
TRIAL_ROTATIONS = 4
REPLAY_ROTATIONS = 20
_MAX_GAMES = 100_000
_OUTPUTS = ("results.json", "tuned.toml", "trials.csv", "report.html")


def tune(
    fields: Annotated[
        str,
        typer.Option(help="NAME[=LOW:HIGH], comma-separated. A name is a setting or a section."),
    ] = DEFAULT_FIELDS,
    start: Annotated[
        str, typer.Option(metavar="PLAYER", help="The settings to improve: a name or a .toml.")
    ] = "silent",
    opponents: Annotated[
        str,
        typer.Option(
            help='As in --seats, say "6 dumbbot"; the settings on trial take the seats left over. '
            "One player with no count takes just over half."
        ),
    ] = "silent",
    trials: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help=f"Settings to try; {DEFAULT_TRIALS} by default."),
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(min=0.001, help="Start no trial after so long a search.")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=_MAX_GAMES, help="For a full trial; by default four rotations."
        ),
    ] = None,
    replay_games: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=2, max=_MAX_GAMES, help="On fresh seeds; by default twenty rotations."
        ),
    ] = None,
    batch: Annotated[
        int, typer.Option(metavar="N", min=1, max=256, help="Trials played side by side.")
    ] = 4,
    map_name: MapOption = "standard",
    effort: EffortOption = Effort.QUICK,
    seed: SeedOption = 0,
    until: UntilOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    out: OutOption = None,
    as_json: JsonOption = False,
) -> None:
    """Search for better settings in five-year games, then test the winner. Run again to resume."""
    with plain_errors():
        require("optuna", extra="tune")
        require("tomli_w", extra="tune")

        settings = settings_of(start)
        space = parse_space(fields, settings)
        plan = Match.of(
            seats_against(opponents, map_name),
            {CANDIDATE: Agent},
            map_name=map_name,
            effort=effort.value,
            seed=seed or 0,
            until=load_board(map_name).first_year + DEFAULT_YEARS - 1 if until is None else until,
        )
        trials = trials or (None if minutes else DEFAULT_TRIALS)
        games = games or TRIAL_ROTATIONS * plan.rotation
        replays = replay_games or REPLAY_ROTATIONS * plan.rotation
        tuner = Tuner(
            settings, space, Schedule(trials, minutes, games, plan.rotation, batch), plan.seed
        )
        experiment = {"command": "tune", **plan.identity(), "start": digest(settings)}
        experiment |= {"fields": repr(space), "games": games, "batch": batch}
        with (
            open_executor(workers, scheduler) as executor,
            Store.for_command(out, experiment, _OUTPUTS) as store,
            resumable(store.folder),
        ):
            if not scheduler:
                compile_kernel()
            with GameProgress() as progress:
                runner = Runner(executor, store, progress.tell)
                searched, fresh = Testbed("trial", plan, runner), Testbed("replay", plan, runner)
                last_games = replays * len(verdict.finalists(settings, settings))

                def expect(games_left: int) -> None:
                    progress.expect(games_left + last_games, f"Trial {len(tuner.trials) + 1}: ")

                winner = tuner.search(searched, store, expect)
                progress.expect(last_games, "Replay: ")
                summary = verdict.replay(tuner, winner, fresh, replays)
            failures = searched.failures | fresh.failures
            summary["failed"] = [{"game": key, "reason": why} for key, why in failures.items()]
            store.write("tuned.toml", verdict.settings_text(winner))
            store.write("results.json", json.dumps(summary, indent=2) + "\n")
            store.write("trials.csv", csv_text(verdict.trial_rows(summary)))
            store.write("report.html", tuning_page(summary, plan))
        if as_json:
            typer.echo(json.dumps(summary))
        else:
            _show(summary)
        note(f"The winner's settings are in {store.folder}/tuned.toml")
        if failures:
            note(f"{len(failures)} games failed and are not scored; results.json lists them.")
            raise typer.Exit(1)


def _show(summary: Mapping[str, Any]) -> None:
    fates = Counter(trial["fate"] for trial in summary["trials"])
    tally = ", ".join(f"{count} {fate}" for fate, count in fates.items())
    typer.echo(f"Trial {summary['winner']} won ({tally}). In {summary['games']} fresh games:")
    print_table(["", *summary["players"]], replay_table(summary))
    for comparison in summary["comparisons"]:
        typer.echo(Comparison(**comparison))
