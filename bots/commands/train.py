"""`gbdi train`: learn the position value and the order prior."""

import hashlib
import json
from pathlib import Path
from typing import Annotated, Any

import typer
lazy from rich.console import Console
lazy from rich.progress import Progress as Bar

from bots.commands.common import (
    JsonOption,
    MapOption,
    OutOption,
    SchedulerOption,
    SeedOption,
    WorkersOption,
    compile_kernel,
    note,
    plain_errors,
    resumable,
)
lazy from bots.arena.executor import open_executor
lazy from bots.arena.extras import require
lazy from bots.arena.store import Store
lazy from bots.training.trainer import Progress, Recipe, Trainer
lazy from planner.board import load_board
lazy from planner.weights import SHIPPED

_PLAYER = '[value]\nweights = "weights.npz"\n'


def train(
    saved: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[SAVED_GAMES]...",
            exists=True,
            dir_okay=False,
            help="People's games, one to a line. Without any, start from the shipped weights.",
        ),
    ] = None,
    map_name: MapOption = "standard",
    generations: Annotated[int, typer.Option(min=0, max=1000, help="Rounds of self-play.")] = 3,
    games: Annotated[int, typer.Option(min=1, max=5000, help="Self-play games in each.")] = 400,
    match_games: Annotated[
        int, typer.Option(min=2, max=5000, help="Games that test each against the last.")
    ] = 100,
    years: Annotated[int, typer.Option(min=3, max=50, help="Length of a self-play game.")] = 12,
    work: Annotated[
        int, typer.Option(min=100, max=10**7, help="Outcomes simulated in each of its phases.")
    ] = 6_000,
    seed: SeedOption = 0,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    out: OutOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fit new weights to saved games and self-play. Run it again to resume, or to go on."""
    with plain_errors():
        require("optax", extra="train")

        name = load_board(map_name).name
        recipe = Recipe(name, tuple(saved or ()), games, match_games, years, work, seed or 0)
        sources = [hashlib.sha256(path.read_bytes()).hexdigest() for path in saved or [SHIPPED]]
        experiment = {"command": "train", **vars(recipe), "saved": sources}
        with (
            open_executor(workers, scheduler) as executor,
            Store.for_command(out, experiment, ["weights.npz", "player.toml"]) as store,
            resumable(store.folder),
        ):
            compile_kernel()
            store.write("player.toml", _PLAYER)
            with Bar(console=Console(stderr=True), transient=True) as bar:
                each = games + match_games
                task = bar.add_task("Training", total=generations * each)

                def show(report: dict[str, Any]) -> None:
                    bar.update(task, completed=report["generation"] * each)
                    bar.console.print(_describe(report), highlight=False, soft_wrap=True)

                progress = Progress(lambda: bar.advance(task), show)
                reports = Trainer(recipe, executor, store, progress).run(generations)
            note(f"To play with the result, seat {store.folder}/player.toml")
        if as_json:
            typer.echo(json.dumps({"folder": str(store.folder), "generations": reports}))


def _describe(report: dict[str, Any]) -> str:
    figures = {
        "value_loss": "held-out value loss {value_loss:.4f}",
        "human_accuracy": "people's orders {human_accuracy:.1%}",
        "self_play_accuracy": "own orders {self_play_accuracy:.1%}",
        "lead": "lead over the last {lead:+.3f} ± {lead_se:.3f}",
    }
    known = [text.format(**report) for key, text in figures.items() if report.get(key) is not None]
    verdict = "kept" if report["kept"] else "dropped"
    return f"Generation {report['generation']}: {', '.join([*known, verdict])}"
