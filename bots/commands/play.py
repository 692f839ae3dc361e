"""`gbdi play`: one game on the local referee."""

import json
import secrets
from typing import Annotated

import typer

from bots.commands.common import (
    Effort,
    EffortOption,
    JsonOption,
    MapOption,
    OutOption,
    SeatsOption,
    SeedOption,
    UntilOption,
    compile_kernel,
    plain_errors,
)

DEFAULT_SECONDS = {Effort.QUICK: 10.0, Effort.STANDARD: 60.0, Effort.STRONG: 600.0}


def play(
    map_name: MapOption = "standard",
    seats: SeatsOption = "gbdi",
    effort: EffortOption = Effort.QUICK,
    seed: SeedOption = None,
    until: UntilOption = None,
    out: OutOption = None,
    as_json: JsonOption = False,
    lockstep: Annotated[
        bool, typer.Option("--lockstep", help="No threads or clock: a seed repeats the game.")
    ] = False,
    phase_seconds: Annotated[
        float | None,
        typer.Option(
            min=0.05,
            max=86400,
            help="The deadline; a phase ends sooner once all are ready. 10, 60 or 600 by effort. "
            "In lockstep, the time after which a plug-in is stopped.",
        ),
    ] = None,
) -> None:
    """Play one game: 15 years among seven negotiating agents, unless told otherwise."""
    with plain_errors():
        from bots.lineup import Lineup
        from bots.local.referee import DEFAULT_YEARS, Entrant, GameSpec, play_game
        from bots.local.spectator import Spectator, report
        from bots.players import factory_for
        from bots.plugins.remote import HANG_SECONDS
        from planner.board import load_board
        from planner.errors import InputError

        board = load_board(map_name)
        seconds = phase_seconds or DEFAULT_SECONDS[effort]
        hang_seconds = phase_seconds if lockstep and phase_seconds else max(seconds, HANG_SECONDS)
        seating = Lineup.parse(seats, board.powers).seating()
        spec = GameSpec(
            board.name,
            {
                power: Entrant(name, factory_for(name, hang_seconds))
                for power, name in seating.items()
            },
            effort.value,
            secrets.randbelow(10**9) if seed is None else seed,
            board.first_year + DEFAULT_YEARS - 1 if until is None else until,
            None if lockstep else seconds,
        )
        record = out / "game.json" if out else None
        if record:
            if record.exists():
                raise InputError(f"{record} holds another game; remove it or choose another --out")
            record.parent.mkdir(parents=True, exist_ok=True)
        compile_kernel()
        with Spectator(spec) as spectator:
            result = play_game(spec, record, spectator.tell)
        if as_json:
            typer.echo(json.dumps(report(spec, result)))
        else:
            spectator.show_standings(result)
