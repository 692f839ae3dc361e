"""The `gbdi` command."""

import os

import typer

from bots.commands.advise import advise
from bots.commands.analyse import analyse
from bots.commands.bench import bench
from bots.commands.join import join
from bots.commands.match import match
from bots.commands.play import play
from bots.commands.serve import serve
from bots.commands.train import train
from bots.commands.tune import tune

app = typer.Typer(
    help="A Diplomacy player that negotiates.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(play)
app.command()(match)
app.command()(tune)
app.command()(join)
app.command()(serve)
app.command()(advise)
app.command()(analyse)
app.command()(bench)
app.command()(train)


def main() -> None:
    # The agent's matrices are tiny, and BLAS threads would only spin on the other agents' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    app()
