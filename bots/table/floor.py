"""Who thinks first, among the bots of one process: those that a person is waiting for."""

import threading
import time
from collections.abc import Callable

from gbdi_agent.drivers import Threaded
from gbdi_agent.seat import Player

HOLD_SECONDS = 3.0
"""The longest that one question keeps the other bots from their own work."""


class Floor:
    def __init__(self) -> None:
        self._held_until: dict[object, float] = {}
        self._changed = threading.Condition()

    def give(self, bot: object) -> None:
        with self._changed:
            self._held_until[bot] = time.monotonic() + HOLD_SECONDS
            self._changed.notify_all()

    def release(self, bot: object) -> None:
        with self._changed:
            if self._held_until.pop(bot, None):
                self._changed.notify_all()

    def wait(self, bot: object) -> None:
        """Until the bot has the floor, or nobody has, or it has waited long enough."""
        patience = time.monotonic() + HOLD_SECONDS
        with self._changed:
            while self._held_until.get(bot, 0) < (now := time.monotonic()):
                if (until := min(patience, max(self._held_until.values(), default=0))) <= now:
                    return
                self._changed.wait(until - now)


class Courteous(Threaded):
    """Before each step, it gives way to any bot that has the floor."""

    def __init__(self, player: Player, on_ready: Callable[[], None], floor: Floor) -> None:
        self._floor = floor
        super().__init__(player, on_ready)

    def _run(self, index: int) -> float | None:
        self._floor.wait(self)
        return super()._run(index)
