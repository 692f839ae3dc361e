"""What passes between a seat and the process that hosts its plug-in, and the pipes for it."""

import os
import pickle
import subprocess
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, NamedTuple

from gbdi_agent.seat import Input


class Open(NamedTuple):
    power: str
    seed: int
    effort: str
    is_traced: bool


class Step(NamedTuple):
    now: float
    inputs: list[Input]
    is_last: bool = False
    recalled: str = ""
    """A memory to take up first, as JSON."""


class Done(NamedTuple):
    next_step: float
    wants_draw: bool = False
    memory: str = "{}"
    """As JSON, so that a host can always store it."""


def take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move a child's pipes aside, so that a player can neither read them nor print into them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return pipes


def stop(child: subprocess.Popen[bytes]) -> None:
    assert child.stdin
    child.kill()
    child.wait()
    with suppress(OSError):
        child.stdin.close()


def send(pipe: IO[bytes], item: object) -> None:
    pipe.write(pickle.dumps(item))
    pipe.flush()


def pump(pipe: IO[bytes], put: Callable[[Any], object]) -> None:
    """Pass on the pipe's items, and then `None` once the other side has gone."""
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError, ImportError):
        while True:
            put(pickle.load(pipe))
    put(None)
