"""The two ways to run a player: in lockstep for reproducible games, or on threads for live ones."""

import logging
import math
import threading
import traceback
from collections.abc import Callable
from queue import SimpleQueue

from gbdi_agent.seat import Echo, Fault, Fluency, Input, Player, Trouble, Turn

_LOG = logging.getLogger(__name__)
_NEVER = math.inf
_JOIN_SECONDS = 0.25


def describe(error: BaseException) -> str:
    """An exception and the place where it was raised, in one line."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})"


class Driver:
    """Runs a player's steps, and turns their exceptions into faults.

    An activity that fails rests until the next turn; the others, and the orders already
    submitted, stand.
    """

    def __init__(self, player: Player) -> None:
        self.player = player
        self.observed: Turn | None = None
        """The last turn that the player has finished taking in."""
        self._activities = list(player.activities())
        self._due = [_NEVER] * len(self._activities)
        self._failed_in: list[Turn | None] = [None] * len(self._activities)

    def deliver(self, item: Input) -> None:
        self._perceive(item)
        self._wake_all()

    def close(self) -> None:
        self.player.close()

    def _perceive(self, item: Input) -> None:
        try:
            if isinstance(item, Turn):
                self.player.seat.turn = item
                self.player.observe(item)
                self.observed = item
            elif isinstance(item, Fluency):
                self.player.learn(item)
            elif isinstance(item, Echo):
                self.player.echo(item)
            else:
                self.player.listen(item)
        except Exception as error:
            self._report(error)

    def _run(self, index: int) -> float | None:
        turn = self.player.seat.turn
        try:
            return None if self._failed_in[index] is turn else self._activities[index]()
        except Exception as error:
            self._failed_in[index] = turn
            self._report(error)
            return None

    def _schedule(self, index: int, delay: float | None) -> None:
        if delay is not None and delay <= 0:
            self._wake_all()
        elif delay is not None:
            self._due[index] = min(self._due[index], self.player.seat.now() + delay)

    def _wake_all(self) -> None:
        self._due[:] = [-_NEVER] * len(self._due)

    def _report(self, error: Exception) -> None:
        _LOG.debug("%s failed", self.player.seat.power, exc_info=error)
        self.player.seat.emit(Fault(self.player.seat.power, Trouble.CRASH, describe(error)))


class Lockstep(Driver):
    """The caller's thread does all the work, one step at a time."""

    @property
    def next_step(self) -> float:
        """When, on the seat's clock, an activity is next due; infinite if the seat is ready."""
        return min(self._due, default=_NEVER)

    def step(self) -> None:
        """Run each activity that is due, once."""
        for index in range(len(self._activities)):
            if self._due[index] <= self.player.seat.now():
                self._due[index] = _NEVER
                self._schedule(index, self._run(index))


class Threaded(Driver):
    """One thread takes in turns and press, so that their order holds. Each activity has another."""

    def __init__(self, player: Player, on_ready: Callable[[], None]) -> None:
        """`on_ready` is called, on one of those threads, whenever the seat becomes ready."""
        super().__init__(player)
        self._on_ready = on_ready
        self._inbox: SimpleQueue[Input | None] = SimpleQueue()
        self._changed = threading.Condition()
        self._unfinished = 0
        self._closed = False
        power = player.seat.power
        self._threads = [threading.Thread(target=self._take_in, name=power, daemon=True)] + [
            threading.Thread(target=self._work, args=[index], name=f"{power} {index}", daemon=True)
            for index in range(len(self._activities))
        ]
        for thread in self._threads:
            thread.start()

    @property
    def is_ready(self) -> bool:
        with self._changed:
            return not self._unfinished and all(due == _NEVER for due in self._due)

    def deliver(self, item: Input) -> None:
        with self._changed:
            self._unfinished += 1
        self._inbox.put(item)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._inbox.put(None)
        super().close()
        for thread in self._threads:
            thread.join(_JOIN_SECONDS)

    def _take_in(self) -> None:
        while (item := self._inbox.get()) is not None:
            self._perceive(item)
            with self._changed:
                self._wake_all()
                self._finish_step()

    def _work(self, index: int) -> None:
        while self._await_due(index):
            delay = self._run(index)
            with self._changed:
                self._schedule(index, delay)
                self._finish_step()

    def _await_due(self, index: int) -> bool:
        with self._changed:
            while not self._closed and (wait := self._due[index] - self.player.seat.now()) > 0:
                self._changed.wait(None if wait == _NEVER else wait)
            self._due[index] = _NEVER
            self._unfinished += 1
            return not self._closed

    def _finish_step(self) -> None:
        self._unfinished -= 1
        self._changed.notify_all()
        if self.is_ready:
            self._on_ready()
