"""`gbdi join`: seats in games on other people's servers."""

import json
import secrets
from typing import Annotated, Any
lazy import asyncio

import typer

from bots.commands.common import (
    Effort,
    EffortOption,
    JsonOption,
    OutOption,
    SeatsOption,
    SeedOption,
    UntilOption,
    compile_kernel,
    note,
    plain_errors,
)
lazy from bots.engines.addresses import Directory
lazy from bots.engines.joining import Request, join_all, parse_seats
lazy from bots.engines.sitting import Terms
lazy from bots.local.referee import Entrant
lazy from bots.players import factory_for


def join(
    addresses: Annotated[
        list[str],
        typer.Argument(
            metavar="ADDRESS...",
            help="ws://HOST:PORT (diplomacy), daide://HOST:PORT, or a webDiplomacy site. "
            "Secrets come from GBDI_PASSWORD, GBDI_GAME_PASSWORD, GBDI_API_KEY and GBDI_PASSCODE.",
        ),
    ],
    seats: SeatsOption = "gbdi",
    effort: EffortOption = Effort.STANDARD,
    seed: SeedOption = None,
    until: UntilOption = None,
    out: OutOption = None,
    as_json: JsonOption = False,
    games: Annotated[
        list[str] | None,
        typer.Option(
            "--game", metavar="ID", help="Which game, where a server has several. May be repeated."
        ),
    ] = None,
    user: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The account on a diplomacy server; else one per seat."),
    ] = None,
    nego: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="DipGame's negoServer, for the press.")
    ] = None,
    english: Annotated[
        bool | None,
        typer.Option(
            help="Address a power in English until it writes L1 or DAIDE. "
            "The default is to do so on webDiplomacy only.",
            show_default=False,
        ),
    ] = None,
    poll_seconds: Annotated[
        float | None,
        typer.Option(
            min=0.05, max=3600, help="How often to ask webDiplomacy for news; else 2 to 20."
        ),
    ] = None,
    retry_seconds: Annotated[
        float, typer.Option(min=0, help="How long to keep trying a server that was lost.")
    ] = 3600,
) -> None:
    """Take a seat in a game on a server. The same command resumes a seat that was interrupted."""
    with plain_errors():
        entrants = [(power, Entrant(name, factory_for(name))) for power, name in parse_seats(seats)]
        directory = Directory(games or (), user, nego, poll_seconds, english)
        venues = [*directory.venues_at(address) for address in addresses]
        seed = secrets.randbelow(10**9) if seed is None else seed
        requests = [
            Request(venue, power, Terms(venue.address, entrant, effort, seed, until, retry_seconds))
            for venue in venues
            for power, entrant in entrants
        ]
        compile_kernel()
        reports = asyncio.run(join_all(requests, out, note))
    if as_json:
        typer.echo(json.dumps({"seats": reports}))
    for report in () if as_json else reports:
        if "error" not in report:
            typer.echo(_standing(report))
    if any("error" in report for report in reports):
        raise typer.Exit(2)


def _standing(report: dict[str, Any]) -> str:
    power, centres = report["power"], report["centres"]
    ending = f"{report['winner']} wins" if report["winner"] else "No solo"
    counts = ", ".join(f"{name} {centres[name]}" for name in sorted(centres, key=centres.get)[::-1])
    share = report["shares"][power]
    return f"{ending}: {report['last_phase']}. {power} has a share of {share:.3f}. {counts}"
