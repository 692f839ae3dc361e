"""`gbdi serve`: the web table."""

from typing import Annotated

import typer

from bots.commands.common import OutOption, WorkersOption, compile_kernel, note, plain_errors
lazy from bots.arena.executor import core_count
lazy from bots.arena.extras import require
lazy from bots.engines.saving import state_home
lazy from bots.table.server import Hosting, run

_MOST_WORKERS = 4
"""By default. Each holds its own copy of the kernel, whether or not it has a game."""


def serve(
    port: Annotated[
        int, typer.Option("--port", metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
    host: Annotated[
        str, typer.Option("--host", metavar="ADDRESS", help="The interface to listen on.")
    ] = "127.0.0.1",
    url: Annotated[
        str | None,
        typer.Option(
            "--url",
            metavar="URL",
            help="Where friends reach the server. Making a game then takes the host's secret.",
        ),
    ] = None,
    players: Annotated[
        list[str] | None,
        typer.Option(
            "--player",
            metavar="PLAYER",
            help="Also offer this settings .toml or FILE.py:NAME. Repeat it for more.",
        ),
    ] = None,
    out: OutOption = None,
    workers: WorkersOption = None,
) -> None:
    """Open a table where people play against the bots in a browser."""
    with plain_errors():
        for module in "fastapi", "uvicorn", "websockets":
            require(module, "web")

        folder, count = out or state_home() / "table", workers or min(core_count(), _MOST_WORKERS)
        run(Hosting(folder, host.strip(), port, url, players or (), count), compile_kernel, note)
