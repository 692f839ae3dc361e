"""The process in which bots think: `python -m bots.table.worker`.

Requests arrive pickled on standard input, each with its game's number, and reports leave the same
way. The process ends with that pipe, so it never outlives the server.
"""

import os
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Any, NamedTuple

from bots.baselines.simple import HoldPlayer
from bots.players import Factory
from bots.plugins.wire import pump, send, take_pipes
from bots.table.floor import Courteous, Floor
from gbdi_agent.drivers import describe
from gbdi_agent.seat import Fault, Input, Output, Player, Said, Seat, Trouble
from gbdi_agent.warmup import warm_up
from negotiation.messages import Act, Message

_NICENESS = 10
"""A person's click matters more than a bot's next thought."""


class Sit(NamedTuple):
    power: str
    factory: Factory
    effort: str
    memory: dict[str, Any]


class Deliver(NamedTuple):
    inputs: list[tuple[str, Input]]
    """Sent together, they share one position and all that is worked out from it."""
    asker: str | None = None
    """The person who is waiting for an answer."""


class Leave(NamedTuple):
    pass


class Status(NamedTuple):
    power: str
    resting_after: int | None
    """The count of inputs that the bot has finished with, if it has nothing left to do."""
    phase: str
    memory: dict[str, Any]
    wants_draw: bool


type Request = Sit | Deliver | Leave
type Report = Output | Status


class _Room(threading.Thread):
    """One game's bots. A slow plug-in's loading then holds up no other game."""

    def __init__(self, report: Callable[[Report], None], floor: Floor) -> None:
        super().__init__(daemon=True)
        self.requests: SimpleQueue[Request | str] = SimpleQueue()
        """A power's name asks for a look at its bot."""
        self._report, self._floor = report, floor
        self._drivers: dict[str, Courteous] = {}
        self._askers: dict[str, str] = {}
        self._heard: Counter[str] = Counter()
        self._reported: dict[str, tuple[int | None, str]] = {}

    def run(self) -> None:
        while not isinstance(request := self.requests.get(), Leave):
            if isinstance(request, Sit):
                look = partial(self.requests.put, request.power)
                self._drivers[request.power] = Courteous(self._player(request), look, self._floor)
            elif isinstance(request, Deliver):
                for power, item in request.inputs:
                    self._heard[power] += 1
                    if request.asker:
                        self._askers[power] = request.asker
                        self._floor.give(self._drivers[power])
                    self._drivers[power].deliver(item)
            else:
                self._look_at(request)
        for driver in self._drivers.values():
            self._floor.release(driver)
            driver.close()

    def _player(self, sit: Sit) -> Player:
        seat = Seat(
            sit.power, secrets.randbits(63), sit.effort, time.time, self._emit, is_traced=True
        )
        try:
            player = sit.factory(seat)
            player.recall(sit.memory)
        except Exception as error:
            self._report(Fault(sit.power, Trouble.CRASH, f"{describe(error)}; it will only hold"))
            return HoldPlayer(seat)
        return player

    def _emit(self, output: Output) -> None:
        self._report(output)
        if isinstance(output, Said) and self._is_awaited(output.message):
            self._floor.release(self._drivers.get(output.power))
        self.requests.put(output.power)

    def _is_awaited(self, message: Message) -> bool:
        is_answer = message.act in (Act.ACCEPT, Act.REJECT)
        return is_answer and self._askers.get(message.sender) in message.recipients

    def _look_at(self, power: str) -> None:
        # Only this thread gives a bot more to do, so a resting bot has sent all of its output.
        if not (driver := self._drivers.get(power)):
            return
        phase = str(driver.observed.position.phase) if driver.observed else ""
        standing = self._heard[power] if driver.is_ready else None, phase
        if standing[0] is not None:
            self._floor.release(driver)
        if standing != self._reported.get(power):
            self._reported[power], player = standing, driver.player
            thoughts = (player.memory(), player.wants_draw()) if phase else ({}, False)
            self._report(Status(power, *standing, *thoughts))


def main() -> None:
    incoming, outgoing = take_pipes()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    rooms: dict[int, _Room] = {}
    sending, floor = threading.Lock(), Floor()

    def report(game: int, item: Report) -> None:
        with sending:
            try:
                send(outgoing, (game, item))
            except BrokenPipeError:
                os._exit(0)

    def dispatch(item: tuple[int, Request] | None) -> None:
        if item is None:
            os._exit(0)
        game, request = item
        if game not in rooms:
            rooms[game] = _Room(partial(report, game), floor)
            rooms[game].start()
        room = rooms.pop(game) if isinstance(request, Leave) else rooms[game]
        room.requests.put(request)

    warm_up()
    pump(incoming, dispatch)


if __name__ == "__main__":
    # Run so, this file's classes would not be those that the server pickles.
    from bots.table import worker

    worker.main()
