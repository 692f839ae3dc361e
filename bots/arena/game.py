"""One game of an experiment, as a worker plays it."""

import os
import re
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from bots.arena.bundle import Bundle
from bots.arena.executor import Failure
from bots.local.referee import Entrant, GameResult, GameSpec, News, play_game
from bots.players import Factory
from bots.record import Incident
from gbdi_agent.seat import Activity, Echo, Player, Seat, Trouble, Turn
from negotiation.messages import Message
from planner.position import Position


class SeatResult(NamedTuple):
    power: str
    player: str
    share: float
    centres: int
    solo: bool
    deals: int
    commitments: int
    kept: int
    faults: int
    """Illegal orders, protocol violations and phases without orders."""


Scores = tuple[SeatResult, ...]


@dataclass(frozen=True)
class GameTask:
    key: str
    """Names the game in the store."""
    spec: GameSpec
    map_file: Bundle | None
    stall_seconds: float
    """A phase that lasts longer ends the worker's process: nothing else stops a built-in seat."""
    record: str | None = None
    """Where in the experiment's folder the game's record goes."""


class Played(NamedTuple):
    scores: Scores
    player_seconds: float
    peak_megabytes: float
    record: str | None


class _SeatFailedError(Exception):
    pass


def play(task: GameTask) -> Played | Failure:
    stopwatch, watchdog = _Stopwatch(), _Watchdog(task)
    seats = {
        power: Entrant(name, partial(_Timed, factory=factory, stopwatch=stopwatch))
        for power, (name, factory) in task.spec.seats.items()
    }
    map_name = str(task.map_file.locate()) if task.map_file else task.spec.map
    spec = replace(task.spec, map=map_name, seats=seats)

    def watch(news: News) -> None:
        if isinstance(news, Position):
            watchdog.restart()
        elif isinstance(news, Incident) and news.trouble in (Trouble.CRASH, Trouble.HANG):
            who = f"{seats[news.power].name} as {news.power}"
            raise _SeatFailedError(f"{news.trouble} of {who} in {news.phase}: {news.detail}")

    try:
        with TemporaryDirectory() if task.record else nullcontext() as folder:
            path = Path(folder) / "game.json" if folder else None
            scores = _scores(spec, play_game(spec, path, watch))
            record = path.read_text(encoding="utf-8") if path else None
        return Played(scores, stopwatch.seconds, peak_megabytes(), record)
    except _SeatFailedError as error:
        return Failure(str(error))
    finally:
        watchdog.stop()


def peak_megabytes() -> float:
    """The most memory that this process has held, on Linux; elsewhere 0."""
    # `getrusage` would give a worker its parent's peak.
    status = Path("/proc/self/status")
    found = re.search(rb"VmHWM:\s*(\d+)", status.read_bytes()) if status.exists() else None
    return int(found[1]) * 1024 / 1e6 if found else 0.0


def _scores(spec: GameSpec, result: GameResult) -> Scores:
    shares = result.shares
    return tuple(
        SeatResult(
            power,
            entrant.name,
            shares[power],
            result.centres[power],
            solo=power == result.winner,
            deals=sum(power in deal.parties for deal in result.deals),
            commitments=len(result.commitments(power)),
            kept=sum(result.commitments(power)),
            faults=sum(incident.power == power for incident in result.incidents),
        )
        for power, entrant in spec.seats.items()
    )


class _Watchdog:
    def __init__(self, task: GameTask) -> None:
        self._task = task
        self._timer: threading.Timer | None = None

    def restart(self) -> None:
        self.stop()
        self._timer = threading.Timer(self._task.stall_seconds, self._end_process)
        self._timer.daemon = True
        self._timer.start()

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _end_process(self) -> None:
        print(f"A seat hung in {self._task.key}; ending its worker.", file=sys.stderr, flush=True)
        os._exit(1)


class _Stopwatch:
    seconds = 0.0

    def time[Result](self, function: Callable[..., Result], *arguments: Any) -> Result:
        started = time.perf_counter()
        try:
            return function(*arguments)
        finally:
            self.seconds += time.perf_counter() - started


class _Timed(Player):
    """Another player, with the time that it takes added up."""

    def __init__(self, seat: Seat, factory: Factory, stopwatch: _Stopwatch) -> None:
        super().__init__(seat)
        self._time = stopwatch.time
        self._player = self._time(factory, seat)

    def observe(self, turn: Turn) -> None:
        self._time(self._player.observe, turn)

    def listen(self, message: Message) -> None:
        self._time(self._player.listen, message)

    def echo(self, echo: Echo) -> None:
        self._time(self._player.echo, echo)

    def activities(self) -> Sequence[Activity]:
        return [partial(self._time, activity) for activity in self._player.activities()]

    def close(self) -> None:
        self._time(self._player.close)
