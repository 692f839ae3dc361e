"""The server's end of the processes in which bots think."""

import asyncio
import logging
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Protocol

from bots.plugins.wire import pump, send, stop
from bots.table.worker import Leave, Report, Request

_LOG = logging.getLogger(__name__)
_RESTART_SECONDS = 1.0


class Tenant(Protocol):
    def take(self, report: Report) -> None: ...

    def reseat(self) -> None:
        """The process has been replaced by one that knows nothing of the game."""


class Worker:
    """Its pipes are worked by threads, so that the event loop never waits for a busy process."""

    def __init__(self) -> None:
        self.tenants: dict[int, Tenant] = {}
        self._loop = asyncio.get_running_loop()
        self._writer = ThreadPoolExecutor(1)
        self._is_closed = False
        self._start()

    def ask(self, game: int, request: Request) -> None:
        # A write to a process that has died fails unseen: its games are seated again.
        assert self._process.stdin
        self._writer.submit(send, self._process.stdin, (game, request))

    def release(self, game: int) -> None:
        if self.tenants.pop(game, None):
            self.ask(game, Leave())

    def close(self) -> None:
        self._is_closed = True
        self.tenants.clear()
        stop(self._process)
        self._writer.shutdown(cancel_futures=True)

    def _start(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-Pm", "bots.table.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=0,  # Ctrl-C is for the server, which then stops its workers.
        )
        arguments = self._process.stdout, self._post
        threading.Thread(target=pump, args=arguments, daemon=True).start()

    def _post(self, item: tuple[int, Report] | None) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._receive, item)

    def _receive(self, item: tuple[int, Report] | None) -> None:
        if item is None:
            self._loop.call_later(_RESTART_SECONDS, self._restart)
        elif tenant := self.tenants.get(item[0]):
            tenant.take(item[1])

    def _restart(self) -> None:
        if not self._is_closed:
            _LOG.warning("A process in which bots think has ended; starting another")
            stop(self._process)
            self._start()
            for tenant in list(self.tenants.values()):
                tenant.reseat()
