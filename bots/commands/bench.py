"""`gbdi bench`: the speed of the kernel and the search, against the engine's."""

import json
from typing import Annotated

import typer

from bots.commands.common import JsonOption, MapOption, compile_kernel, plain_errors
lazy from bots.benchmark import describe, measure


def bench(
    map_name: MapOption = "standard",
    as_json: JsonOption = False,
    seconds: Annotated[float, typer.Option(min=0.01, max=600, help="Time for each figure.")] = 3.0,
) -> None:
    """Time the adjudicator and the search on mid-game positions, beside the engine."""
    with plain_errors():
        compile_kernel()
        figures = measure(map_name, seconds)
        typer.echo(json.dumps(figures) if as_json else describe(figures))
