"""Playing an experiment's games: those already stored are read, and the others are stored."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from bots.arena.executor import Executor, Failure
from bots.arena.game import GameTask, Played, Scores, SeatResult, peak_megabytes, play
from bots.arena.match import Match
from bots.arena.statistics import Comparison, Contest, SequentialTest, compare
from bots.arena.store import Store
from planner.errors import InputError

HOPELESS_FAILURES = 20
"""A run gives up once so many games have failed and none has been scored."""

Listener = Callable[[GameTask, Scores | Failure, bool], None]
"""Told of each game, its outcome, and whether it was played now rather than read."""


class Runner:
    def __init__(
        self, executor: Executor, store: Store | None = None, tell: Listener = lambda *_: None
    ) -> None:
        self.executor, self.store, self._tell = executor, store or Store(), tell
        self.games_played = 0
        self._player_seconds = self._worker_megabytes = 0.0
        self._failures, self._has_scored = 0, False
        self._started = time.monotonic()

    def costs(self) -> dict[str, float]:
        """Of the games played so far, leaving out those read from the store."""
        seconds, workers = time.monotonic() - self._started, self.executor.slots
        return {
            "games": self.games_played,
            "seconds": seconds,
            "workers": workers,
            "outside_players": max(0.0, 1 - self._player_seconds / (seconds * workers)),
            "main_megabytes": peak_megabytes(),
            "worker_megabytes": self._worker_megabytes,
        }

    def outcomes(self, tasks: Iterable[GameTask]) -> Generator[Scores | Failure]:
        """Each game's outcome, in the order of `tasks` whatever the order in which they end.

        Failures are not stored, so a later run tries those games again.
        """
        ready: dict[int, Scores | Failure] = {}
        places: dict[str, int] = {}
        due = 0
        numbered = enumerate(tasks)

        # A stored game is yielded before any is started, since the caller may want no more.
        for due, task in numbered:
            if not (scores := self._stored(task)):
                places[task.key] = due
                break
            yield scores
        else:
            return

        def unplayed(first: GameTask) -> Iterator[GameTask]:
            yield first
            for place, task in numbered:
                if scores := self._stored(task):
                    ready[place] = scores
                else:
                    places[task.key] = place
                    yield task

        with closing(self.executor.run(play, unplayed(task))) as finished:
            for task, result in finished:
                ready[places.pop(task.key)] = self._accept(task, result)
                while due in ready:
                    yield ready.pop(due)
                    due += 1
        yield from (ready[place] for place in sorted(ready))

    def _stored(self, task: GameTask) -> Scores | None:
        rows, folder = self.store.get(task.key), self.store.folder
        if not rows or (task.record and folder and not (folder / task.record).exists()):
            return None
        scores = tuple(SeatResult(**row) for row in rows)
        self._has_scored = True
        self._tell(task, scores, False)
        return scores

    def _accept(self, task: GameTask, result: Played | Failure) -> Scores | Failure:
        if isinstance(result, Failure):
            self._tell(task, result, True)
            self._failures += 1
            if self._failures >= HOPELESS_FAILURES and not self._has_scored:
                raise InputError(f"the first {HOPELESS_FAILURES} games failed: {result.reason}")
            return result
        if task.record and result.record:
            self.store.write(task.record, result.record)
        self.store.put(task.key, [seat._asdict() for seat in result.scores])
        self._has_scored = True
        self.games_played += 1
        self._player_seconds += result.player_seconds
        self._worker_megabytes = max(self._worker_megabytes, result.peak_megabytes)
        self._tell(task, result.scores, True)
        return result.scores


@dataclass
class MatchResult:
    match: Match
    scored: dict[int, Scores] = field(default_factory=dict)
    failed: dict[int, Failure] = field(default_factory=dict)
    """Both are by the game's number."""
    comparison: Comparison | None = None

    def shares(self, player: str) -> list[list[float]]:
        """For each scored game, the shares of the player's seats."""
        return [shares_of(scores, player) for scores in self.scored.values()]


def play_match(
    match: Match, games: int, runner: Runner, contest: Contest | None = None, records: bool = False
) -> MatchResult:
    """Play `games` games, or fewer if a sequential `contest` is decided sooner."""
    result, test = MatchResult(match), None
    if contest and contest.sequential:
        test = SequentialTest(*map(match.lineup.rotating.count, contest.players))
    tasks = (match.task(number, record=records) for number in range(1, games + 1))
    with closing(runner.outcomes(tasks)) as outcomes:
        for number, outcome in enumerate(outcomes, 1):
            if isinstance(outcome, Failure):
                result.failed[number] = outcome
            else:
                result.scored[number] = outcome
                if contest and test:
                    test.add(*(shares_of(outcome, player) for player in contest.players))
            if contest and test and number % match.rotation == 0 and test.look() <= contest.level:
                break
    if contest and len(result.scored) > 1:
        first, second = map(result.shares, contest.players)
        result.comparison = compare(contest, first, second, test)
    return result


def shares_of(scores: Scores, player: str) -> list[float]:
    return [seat.share for seat in scores if seat.player == player]
