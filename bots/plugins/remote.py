"""A plug-in's stand-in at the table."""

import json
import math
import os
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from bots.plugins.wire import Done, Open, Step, pump, send, stop
from gbdi_agent.seat import (
    Activity,
    Echo,
    Fault,
    Fluency,
    Input,
    Output,
    Player,
    Seat,
    Trouble,
    Turn,
)
from negotiation.messages import Message
from planner.errors import InputError

HANG_SECONDS = 60.0
"""A plug-in that takes longer over one phase is stopped."""
LOAD_SECONDS = 120.0
MAX_RESTARTS = 2
_CLOSE_SECONDS = 1.0


class Plugin(NamedTuple):
    path: Path
    name: str


class _HostError(Exception):
    def __init__(self, trouble: Trouble, detail: str) -> None:
        super().__init__(detail)
        self.trouble = trouble


class _Host:
    def __init__(self, plugin: Plugin) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-Pum", "bots.plugins.host", str(plugin.path), plugin.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # A fixed hash seed, so that a plug-in that walks a set still repeats its games.
            env=os.environ | {"PYTHONHASHSEED": "0"},
            start_new_session=True,
        )
        self._replies: SimpleQueue[Any] = SimpleQueue()
        arguments = self._process.stdout, self._replies.put
        threading.Thread(target=pump, args=arguments, daemon=True).start()

    def ask(
        self, request: Open | Step | None, emit: Callable[[Output], None], limit: float
    ) -> Done:
        """Pass on the outputs of one request, up to its end."""
        assert self._process.stdin
        deadline = time.monotonic() + limit
        with suppress(OSError, ValueError):
            if request:
                send(self._process.stdin, request)
        with suppress(Empty):
            while (left := deadline - time.monotonic()) > 0:
                reply = self._replies.get(timeout=left)
                if isinstance(reply, Done):
                    return reply
                if reply is None or isinstance(reply, str):
                    self.stop()
                    raise _HostError(Trouble.CRASH, reply or "the plug-in's process ended")
                emit(reply)
        self.stop()
        raise _HostError(Trouble.HANG, "the plug-in did not finish in time, and was stopped")

    def stop(self) -> None:
        stop(self._process)


_idle_hosts: dict[tuple[Plugin, int], list[_Host]] = {}
"""Starting a host takes about a second, so those of finished games serve the next ones."""


class RemotePlayer(Player):
    """After a hang or a hard crash the seat holds, and its plug-in starts afresh next phase."""

    def __init__(self, seat: Seat, plugin: Plugin, hang_seconds: float) -> None:
        super().__init__(seat)
        self._plugin, self._hang_seconds = plugin, hang_seconds
        self._pool = _idle_hosts.setdefault((plugin, plugin.path.stat().st_mtime_ns), [])
        self._inputs: deque[Input] = deque()
        self._busy = threading.Lock()
        self._latest, self._recalled = Done(math.inf), ""
        self._time_left, self._restarts = hang_seconds, 0
        try:
            self._host: _Host | None = self._open()
        except _HostError as error:
            raise InputError(f"cannot load {plugin.path}: {error}") from None

    def observe(self, turn: Turn) -> None:
        self._inputs.append(turn)

    def listen(self, message: Message) -> None:
        self._inputs.append(message)

    def echo(self, echo: Echo) -> None:
        self._inputs.append(echo)

    def learn(self, fluency: Fluency) -> None:
        self._inputs.append(fluency)

    def wants_draw(self) -> bool:
        return self._latest.wants_draw

    def memory(self) -> dict[str, Any]:
        return dict(json.loads(self._recalled or self._latest.memory))

    def recall(self, memory: Mapping[str, Any]) -> None:
        self._recalled = json.dumps(dict(memory))

    def activities(self) -> Sequence[Activity]:
        return (self._step,)

    def close(self) -> None:
        host, self._host, self._restarts = self._host, None, MAX_RESTARTS
        if host and not self._busy.acquire(blocking=False):
            host.stop()
        elif host:
            with suppress(_HostError):
                host.ask(Step(-math.inf, [], is_last=True), self.seat.emit, _CLOSE_SECONDS)
                self._pool.append(host)

    def _open(self) -> _Host:
        seat = self.seat
        if self._pool:
            host = self._pool.pop()
        else:
            host = _Host(self._plugin)
            host.ask(None, seat.emit, LOAD_SECONDS)
        host.ask(Open(seat.power, seat.seed, seat.effort, seat.is_traced), seat.emit, LOAD_SECONDS)
        return host

    def _step(self) -> float | None:
        inputs = [self._inputs.popleft() for _ in range(len(self._inputs))]
        turns = [index for index, item in enumerate(inputs) if isinstance(item, Turn)]
        try:
            with self._busy:
                if turns and not self._host and self._restarts < MAX_RESTARTS:
                    self._restarts += 1
                    self._host, inputs = self._open(), inputs[turns[-1] :]
                if turns:
                    self._time_left = self._hang_seconds
                return self._forward(self._host, inputs) if self._host else None
        except _HostError as error:
            self._host = None
            last = "; it holds for the rest of the game" * (self._restarts == MAX_RESTARTS)
            self.seat.emit(Fault(self.seat.power, error.trouble, f"{error}{last}"))
            return None

    def _forward(self, host: _Host, inputs: list[Input]) -> float | None:
        started = time.monotonic()
        step = Step(self.seat.now(), inputs, recalled=self._recalled)
        self._latest, self._recalled = host.ask(step, self.seat.emit, self._time_left), ""
        next_step = self._latest.next_step
        self._time_left -= time.monotonic() - started
        return None if next_step == math.inf else max(0.0, next_step - self.seat.now())
