"""The process in which a plug-in runs: `python -m bots.plugins.host FILE NAME`.

Requests arrive pickled on standard input: an `Open` for each game, then `Step`s. Each is answered
by the seat's outputs, as they happen, and then by a `Done`.
"""

import importlib.util
import json
import math
import os
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import IO, Any

from bots.plugins.function import FunctionPlayer
from bots.plugins.wire import Done, Open, Step, pump, send, take_pipes
from gbdi_agent.drivers import Lockstep, describe
from gbdi_agent.seat import Fault, Output, Player, Said, Seat, Trouble
from negotiation import l1
from planner.orders import Phase


def load_module(path: Path) -> ModuleType:
    sys.path.append(str(path.parent))
    spec = importlib.util.spec_from_file_location(f"plugin_{path.stem}", path)
    assert spec and spec.loader
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load(path: Path, name: str) -> Any:
    target = getattr(load_module(path), name, None)
    if not callable(target) or (isinstance(target, type) and not issubclass(target, Player)):
        raise LookupError(f"it has no function or gbdi_agent.Player subclass named {name!r}")
    return target


def serve(target: Any, requests: SimpleQueue[Open | Step], replies: IO[bytes]) -> None:
    now, driver = 0.0, None

    def emit(output: Output) -> None:
        send(replies, _checked(output, seat))

    while request := requests.get():
        done = Done(math.inf)
        if isinstance(request, Open):
            power, seed, effort, is_traced = request
            seat = Seat(power, seed, effort, lambda: now, emit, is_traced)  # noqa: B023
            driver = _seat(target, seat)
        elif driver:
            now = request.now
            done = _step(driver, request)
        send(replies, done)


def _step(driver: Lockstep, request: Step) -> Done:
    player = driver.player
    with _reported(player.seat):
        if request.recalled:
            player.recall(json.loads(request.recalled))
    for item in request.inputs:
        driver.deliver(item)
    driver.step()
    done = Done(driver.next_step)
    with _reported(player.seat):
        if request.is_last:
            driver.close()
        else:
            done = Done(driver.next_step, bool(player.wants_draw()), json.dumps(player.memory()))
    return done


@contextmanager
def _reported(seat: Seat) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        seat.emit(Fault(seat.power, Trouble.CRASH, describe(error)))


def _checked(output: Output, seat: Seat) -> Output:
    """A message built by hand must survive being written as L1, or it could trip the referee."""
    if not isinstance(output, Said):
        return output
    message = l1.parse(l1.render(output.message), seat.turn.position)
    return Said(seat.power, replace(message, phase=Phase.parse(str(output.message.phase))))


def _seat(target: Any, seat: Seat) -> Lockstep | None:
    random.seed(seat.seed)
    with _reported(seat):
        return Lockstep(target(seat) if isinstance(target, type) else FunctionPlayer(seat, target))
    return None


def main() -> None:
    incoming, replies = take_pipes()
    requests: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        pump(incoming, requests.put)
        os._exit(0)  # Even a plug-in that hangs must not outlive the game.

    threading.Thread(target=listen, daemon=True).start()
    try:
        target = load(Path(sys.argv[1]), sys.argv[2])
    except (LookupError, SyntaxError) as error:
        send(replies, str(error))
    except Exception as error:
        send(replies, describe(error))
    else:
        send(replies, Done(math.inf))
        serve(target, requests, replies)


if __name__ == "__main__":
    try:
        main()
    except BrokenPipeError:
        os._exit(0)  # The game's process was killed while the plug-in was answering.
