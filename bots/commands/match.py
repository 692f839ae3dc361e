"""`gbdi match`: many games, and what they say about the players."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from bots.commands.common import (
    Effort,
    EffortOption,
    JsonOption,
    MapOption,
    OutOption,
    SchedulerOption,
    SeatsOption,
    SeedOption,
    UntilOption,
    WorkersOption,
    compile_kernel,
    is_given,
    note,
    plain_errors,
    resumable,
)
lazy from bots.arena.console import GameProgress, print_table
lazy from bots.arena.executor import open_executor
lazy from bots.arena.match_page import match_page
lazy from bots.arena.runner import Runner, play_match
lazy from bots.arena.scenario import DEFAULT_ROTATIONS, Scenario, read_scenario
lazy from bots.arena.store import FORMAT, Store
lazy from bots.arena.summary import (
    HEADINGS,
    cells,
    csv_text,
    game_rows,
    player_rows,
    power_table,
    summarise,
)

_OUTPUTS = ("results.json", "players.csv", "games.csv", "report.html", "timing.json", "records")


def match(
    context: typer.Context,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="SCENARIO.toml", help="The same options, in a file."),
    ] = None,
    seats: SeatsOption = "",
    games: Annotated[
        int | None, typer.Option(metavar="N", help="By default ten rotations: 70 for seven seats.")
    ] = None,
    map_name: MapOption = "standard",
    effort: EffortOption = Effort.QUICK,
    seed: SeedOption = 0,
    until: UntilOption = None,
    compare: Annotated[
        str | None, typer.Option(metavar='"A, B"', help="Two players; by default the first two.")
    ] = None,
    sequential: Annotated[
        bool, typer.Option(help="Stop as soon as the two players differ significantly.")
    ] = False,
    level: Annotated[
        float, typer.Option(help="How often equal players may be called different.")
    ] = 0.05,
    records: Annotated[bool, typer.Option(help="Keep each game's record.")] = False,
    phase_seconds: Annotated[
        float, typer.Option(help="The time for a phase after which a plug-in has hung.")
    ] = 60.0,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    out: OutOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play many games with rotating seats, and compare the players. Run it again to resume."""
    with plain_errors():
        given = {"map" if key == "map_name" else key: v for key, v in _typed(context).items()}
        options = {key: value for key, value in given.items() if key in Scenario.model_fields}
        scenario, plan = read_scenario(file, options)
        contest, count = scenario.contest(plan), scenario.games or DEFAULT_ROTATIONS * plan.rotation
        experiment = {"command": "match", **plan.identity()}
        with (
            open_executor(workers, scheduler) as executor,
            Store.for_command(out, experiment, _OUTPUTS) as store,
            resumable(store.folder),
        ):
            if plan.seats_agent and not scheduler:
                compile_kernel()
            with GameProgress() as progress:
                progress.expect(count)
                runner = Runner(executor, store, progress.tell)
                result = play_match(plan, count, runner, contest, scenario.records)
            summary = summarise(result)
            store.write("results.json", json.dumps(summary, indent=2) + "\n")
            store.write("players.csv", csv_text(player_rows(summary)))
            store.write("games.csv", csv_text(game_rows(result)))
            store.write("report.html", match_page(result, summary))
            _report_timing(runner)
        if as_json:
            typer.echo(json.dumps(summary))
        else:
            _show(summary, str(result.comparison or ""))
        for warning in summary["warnings"]:
            note(warning)
        if result.failed:
            raise typer.Exit(1)


def _typed(context: typer.Context) -> dict[str, Any]:
    """The options that the user gave, since only those override a scenario file."""
    return {name: value for name, value in context.params.items() if is_given(context, name)}


def _report_timing(runner: Runner) -> None:
    if runner.games_played:
        costs = runner.costs()
        runner.store.write("timing.json", json.dumps({"format": FORMAT, **costs}) + "\n")
        line = "Played {games} games in {seconds:.1f} s, {outside_players:.1%} outside the players."
        note(line.format_map(costs))


def _show(summary: Mapping[str, Any], verdict: str) -> None:
    players = summary["players"]
    typer.echo(f"{summary['games']} games to {summary['until']}. Par is {summary['par']:.3f}.")
    if players:
        print_table(["Player", *HEADINGS], ([name, *cells(own)] for name, own in players.items()))
        print_table(["Share as", *players], power_table(summary))
    if verdict:
        typer.echo(verdict)
