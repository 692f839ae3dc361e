"""The options that mean the same in every command, and how commands speak to the user."""

import gc
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

lazy from gbdi_agent.warmup import warm_up, watching_compilation
lazy from planner.errors import InputError

_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


class Effort(StrEnum):
    QUICK = "quick"
    STANDARD = "standard"
    STRONG = "strong"


MapOption = Annotated[
    str, typer.Option("--map", metavar="NAME|FILE", help="An engine map, or your own .map file.")
]
SeatsOption = Annotated[
    str,
    typer.Option(
        "--seats",
        help='[POWER=][COUNT ]PLAYER, comma-separated, as in "3 gbdi, 4 silent". '
        "A player is a built-in name, a settings .toml, or FILE.py:NAME.",
    ),
]
EffortOption = Annotated[
    Effort,
    typer.Option(
        "--effort",
        case_sensitive=False,
        help="Planning per seat and movement phase: up to about 0.1, 1 or 10 CPU seconds.",
    ),
]
SeedOption = Annotated[
    int | None, typer.Option("--seed", metavar="N", min=0, help="Seeds every player.")
]
UntilOption = Annotated[
    int | None,
    typer.Option("--until", metavar="YEAR", help="The last year played. Seats are not told it."),
]
OutOption = Annotated[
    Path | None, typer.Option("--out", metavar="DIR", file_okay=False, help="Where to write.")
]
PageOption = Annotated[
    Path | None,
    typer.Option(
        "--out",
        metavar="DIR|FILE.html",
        help="Where to write the page; by default here. With --json there is otherwise none.",
    ),
]
WorkersOption = Annotated[
    int | None,
    typer.Option(
        "--workers", metavar="N", min=1, max=1024, help="Processes; by default one a core."
    ),
]
SchedulerOption = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
]
PhaseOption = Annotated[
    str | None,
    typer.Option(
        "--phase", metavar="F1904M", help="A phase of the saved game; by default its last."
    ),
]
GameOption = Annotated[
    int | None,
    typer.Option("--game", metavar="N", min=1, help="Which game of a file that holds several."),
]
JsonOption = Annotated[
    bool, typer.Option("--json", help="Print one JSON document; progress goes to standard error.")
]


def note(text: str) -> None:
    typer.echo(text, err=True)


def is_given(context: typer.Context, parameter: str) -> bool:
    source = context.get_parameter_source(parameter)
    return source is not None and source.name != "DEFAULT"


def page_path(out: Path | None, name: str, as_json: bool) -> Path | None:
    """Where a `PageOption` puts the page, in a folder that now exists."""
    if out is None:
        return None if as_json else Path(name)
    path = out if out.suffix.lower() in (".html", ".htm") else out / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


@contextmanager
def plain_errors() -> Iterator[None]:
    """End with one line and a non-zero exit on a user's mistake or a file that cannot be used."""
    try:
        yield
    except (InputError, OSError) as error:
        note(f"Error: {error}")
        raise typer.Exit(2) from None


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """At its usual rate, the collector spends a sixth of a short command on numba's objects."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.freeze()  # Or it would go through them all on the way out.
        gc.set_threshold(*usual)


@contextmanager
def minding_compilation() -> Iterator[None]:
    """Say why the first run is slow, and let Ctrl-C end it: LLVM would hold that up for seconds."""

    def announce() -> None:
        is_ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if is_ours and threading.current_thread() is threading.main_thread():
            usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
            stack.callback(signal.signal, signal.SIGINT, usual)
        note("Compiling the search kernel. This takes up to a minute, once.")

    with ExitStack() as stack, watching_compilation(announce):
        yield


@contextmanager
def resumable(folder: Path | None) -> Iterator[None]:
    note(f"Results go to {folder}")
    try:
        yield
    except KeyboardInterrupt:
        note("Interrupted. Finished games are stored; the same command resumes.")
        raise typer.Exit(_INTERRUPTED) from None


def compile_kernel() -> None:
    with minding_compilation():
        warm_up()
