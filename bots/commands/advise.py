"""`gbdi advise`: what the agent would do in a position."""

import json
from typing import Annotated

import typer

from bots.commands.common import (
    Effort,
    EffortOption,
    GameOption,
    JsonOption,
    MapOption,
    PageOption,
    PhaseOption,
    SeedOption,
    minding_compilation,
    note,
    page_path,
    plain_errors,
    seldom_collecting,
)
lazy from bots.analysis.briefing import briefing
lazy from bots.analysis.counsel import counsel, history, read_offer, read_subject, settings_of
lazy from bots.analysis.pages import advice_page
lazy from bots.lineup import find_power
lazy from bots.replay import turns_of
lazy from gbdi_agent import advice
lazy from planner.errors import InputError


def advise(
    position: Annotated[
        str,
        typer.Argument(
            metavar="POSITION",
            help='A saved game; or lines such as "France: A Paris, F Brest; centres Paris, Brest", '
            "as a file, as the argument itself, or on standard input with -.",
        ),
    ],
    power: Annotated[str, typer.Option("--power", metavar="POWER", help="Whom to advise.")],
    deal: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="An offer to weigh, in L1 or, with --with, in English."),
    ] = None,
    partner: Annotated[
        str | None,
        typer.Option(
            "--with", metavar="POWER", help='Who makes the offer: the "I" of its English.'
        ),
    ] = None,
    phase: PhaseOption = None,
    game: GameOption = None,
    map_name: MapOption = "standard",
    player: Annotated[
        str, typer.Option(metavar="NAME|FILE.toml", help="The personality or settings that advise.")
    ] = "gbdi",
    effort: EffortOption = Effort.STANDARD,
    seed: SeedOption = 0,
    out: PageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give the best orders, the threats and the deals worth proposing, and draw them on a map."""
    with plain_errors(), seldom_collecting():
        saved, settings = read_subject(position, map_name, game, phase), settings_of(player)
        power = find_power(power, saved.board.powers)
        episodes = history(saved, phase, power)
        present = episodes[-1]
        if partner and not deal:
            raise InputError("--with goes with --deal")
        offer = read_offer(deal, present.opening, power, partner) if deal else None
        path = page_path(out, "advice.html", as_json)
        turns = turns_of(episodes, power)
        with minding_compilation():
            given = advice.advise(power, turns, settings, effort.value, seed or 0, offer)
        document = counsel(present, power, given, offer)
        typer.echo(json.dumps(document) if as_json else briefing(document))
        if path:
            path.write_text(advice_page(document, present), encoding="utf-8")
            note(f"\nThe map is in {path}")
