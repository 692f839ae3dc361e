"""What passes between a seat and the process that hosts its plug-in."""

import pickle
from contextlib import suppress
from queue import SimpleQueue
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


class Done(NamedTuple):
    next_step: float


def send(pipe: IO[bytes], item: object) -> None:
    pipe.write(pickle.dumps(item))
    pipe.flush()


def pump(pipe: IO[bytes], queue: SimpleQueue[Any]) -> None:
    """Move items from the pipe to the queue, and then `None` once the other side has gone."""
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError, ImportError):
        while True:
            queue.put(pickle.load(pipe))
    queue.put(None)
