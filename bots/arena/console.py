"""What an experiment shows in the terminal."""

import time
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Self

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from rich.table import Table

from bots.arena.executor import Failure
from bots.arena.game import GameTask, Scores

_LINE_SECONDS = 15
"""Between lines of progress, where there is no terminal to draw a bar on."""
_UNLIMITED_WIDTH = 1000


def _console(stderr: bool) -> Console:
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _UNLIMITED_WIDTH
    return console


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    _console(stderr=False).print(table)


class GameProgress:
    """Games done and time remaining, on standard error."""

    def __init__(self) -> None:
        self._console = console = _console(stderr=True)
        columns = BarColumn(), TextColumn("{task.description}", markup=False)
        self._bar = Progress(*columns, console=console, disable=not console.is_terminal)
        self._row = self._bar.add_task("")
        self._done = self._played = self._total = 0
        self._stage = ""
        self._started, self._shown = time.monotonic(), -float("inf")

    def expect(self, games: int, stage: str = "") -> None:
        """Set the number of games still to come."""
        self._total, self._stage = self._done + games, stage

    def tell(self, task: GameTask, outcome: Scores | Failure, is_new: bool) -> None:
        if isinstance(outcome, Failure):
            self._console.print(f"Failed, and not scored: {task.key}: {outcome.reason}")
        self._done += 1
        self._played += is_new
        self._total = max(self._total, self._done)
        if not self._played:
            return
        now, stored = time.monotonic(), self._done - self._played
        left = (self._total - self._done) * (now - self._started) / self._played
        text = f"{self._stage}{self._done}/{self._total} games"
        text += f" ({stored} from an earlier run)" * bool(stored)
        text += f", {timedelta(seconds=round(left))} left"
        self._bar.update(self._row, completed=self._done, total=self._total, description=text)
        if self._bar.disable and now - self._shown >= _LINE_SECONDS:
            self._shown = now
            self._console.print(text)

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()
