"""`gbdi play`: one game on the local referee."""

import json
import secrets
from pathlib import Path
from typing import Annotated

import typer

from bots.commands.common import (
    Effort,
    EffortOption,
    GameOption,
    JsonOption,
    MapOption,
    OutOption,
    PhaseOption,
    SeatsOption,
    SeedOption,
    UntilOption,
    compile_kernel,
    is_given,
    note,
    plain_errors,
)
lazy from bots.lineup import Lineup
lazy from bots.local.reenactment import Past
lazy from bots.local.referee import DEFAULT_YEARS, Entrant, GameSpec, play_game
lazy from bots.local.spectator import Spectator, report
lazy from bots.players import BUILT_IN, factory_for
lazy from bots.plugins.remote import HANG_SECONDS
lazy from bots.saved import SavedGame
lazy from planner.board import load_board
lazy from planner.errors import InputError

DEFAULT_SECONDS = {Effort.QUICK: 10.0, Effort.STANDARD: 60.0, Effort.STRONG: 600.0}


def play(
    context: typer.Context,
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
    source: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="RECORD",
            help="Play a saved game again from --phase. Its map, players, effort and last year "
            "are the defaults.",
        ),
    ] = None,
    phase: PhaseOption = None,
    game: GameOption = None,
) -> None:
    """Play one game: 15 years among seven negotiating agents, unless told otherwise."""
    with plain_errors():
        if not source and (phase or game):
            raise InputError("--phase and --game choose from a saved game; name one with --from")
        past = Past.read(source, game, phase) if source else None
        board = past.game.board if past else load_board(map_name)
        first_year = past.talks.position.phase.year if past else board.first_year
        last_year, seated = first_year + DEFAULT_YEARS - 1, {}
        if past:
            if is_given(context, "map_name") and load_board(map_name).name != board.name:
                raise InputError(f"{source} was played on {board.name}, not on {map_name}")
            seats = seats if is_given(context, "seats") else ""
            seated, notes = _built_in_players(past.game), past.game.gbdi
            if notes and notes.effort in list(Effort) and not is_given(context, "effort"):
                effort = Effort(notes.effort)
            if notes and notes.until and notes.until >= first_year:
                last_year = notes.until
        seconds = phase_seconds or DEFAULT_SECONDS[effort]
        hang_seconds = phase_seconds if lockstep and phase_seconds else max(seconds, HANG_SECONDS)
        seating = Lineup.parse(seats, board.powers, seated).seating()
        for power, name in past.game.seats.items() if past else ():
            if seating.get(power) == seated.get(power) != name:
                note(f"gbdi plays {power} in place of {name!r}; --seats can name another player")
        spec = GameSpec(
            board.name,
            {
                power: Entrant(name, factory_for(name, hang_seconds))
                for power, name in seating.items()
            },
            effort.value,
            secrets.randbelow(10**9) if seed is None else seed,
            last_year if until is None else until,
            None if lockstep else seconds,
        )
        record = out / "game.json" if out else None
        if record:
            if record.exists():
                raise InputError(f"{record} holds another game; remove it or choose another --out")
            record.parent.mkdir(parents=True, exist_ok=True)
        compile_kernel()
        with Spectator(spec) as spectator:
            result = play_game(spec, record, spectator.tell, past)
        if as_json:
            typer.echo(json.dumps(report(spec, result)))
        else:
            spectator.show_standings(result)


def _built_in_players(game: SavedGame) -> dict[str, str]:
    """A file that a record names is not loaded: the record may be a stranger's."""
    seats = {power: game.seats.get(power, "") for power in game.board.powers}
    return {power: name if name.lower() in BUILT_IN else "gbdi" for power, name in seats.items()}
