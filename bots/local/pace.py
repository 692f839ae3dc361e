"""How a phase passes: in lockstep on a simulated clock, or on threads against the real one."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

from gbdi_agent.drivers import Driver, Lockstep, Threaded
from gbdi_agent.seat import Input, Output, Player

Handler = Callable[[Output], None]


class _Pace[AnyDriver: Driver]:
    def __init__(self) -> None:
        self.drivers: dict[str, AnyDriver] = {}
        self.outputs: SimpleQueue[Output | None] = SimpleQueue()

    def deliver(self, power: str, item: Input) -> None:
        self.drivers[power].deliver(item)

    def close(self) -> None:
        for driver in self.drivers.values():
            driver.close()


class LockstepPace(_Pace[Lockstep]):
    """Seats step in turn. Time passes only when all of them wait, so nobody is ever late."""

    def __init__(self) -> None:
        super().__init__()
        self._time = 0.0
        self._phases = 0

    def now(self) -> float:
        return self._time

    def deadline(self) -> None:
        return None

    def seat(self, player: Player) -> None:
        self.drivers[player.seat.power] = Lockstep(player)

    def run(self, handle: Handler, deadline: float | None) -> None:
        # Stepping first means proposing first, so that turn goes round.
        self._phases += 1
        drivers = list(self.drivers.values())
        first = self._phases % len(drivers)
        self._drain(handle)
        while (due := min(driver.next_step for driver in drivers)) < math.inf:
            self._time = max(self._time, due)
            for driver in drivers[first:] + drivers[:first]:
                driver.step()
                self._drain(handle)

    def _drain(self, handle: Handler) -> None:
        while not self.outputs.empty():
            if output := self.outputs.get():
                handle(output)


class ThreadedPace(_Pace[Threaded]):
    """A phase ends at its deadline, or as soon as every seat is ready."""

    def __init__(self, phase_seconds: float) -> None:
        super().__init__()
        self._phase_seconds = phase_seconds

    def now(self) -> float:
        return time.monotonic()

    def deadline(self) -> float:
        return self.now() + self._phase_seconds

    def seat(self, player: Player) -> None:
        self.drivers[player.seat.power] = Threaded(player, on_ready=lambda: self.outputs.put(None))

    def run(self, handle: Handler, deadline: float | None) -> None:
        assert deadline is not None
        # Only this thread gives seats more to do, so once all are ready, no more output can come.
        while not (all(d.is_ready for d in self.drivers.values()) and self.outputs.empty()):
            if (left := deadline - self.now()) <= 0:
                break
            with suppress(Empty):
                if output := self.outputs.get(timeout=left):
                    handle(output)
        for _ in range(self.outputs.qsize()):
            if output := self.outputs.get():
                handle(output)
