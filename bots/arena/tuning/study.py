"""Optuna's search over settings.

The study is never saved. Its sampler is seeded and every game is stored, so a run resumes by
going through the same trials again, at no cost until it comes to a game not yet played.
"""

import math
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from statistics import fmean
from typing import Any

import optuna
from optuna.exceptions import ExperimentalWarning
from optuna.importance import PedAnovaImportanceEvaluator, get_param_importances
from optuna.trial import TrialState, create_trial

from bots.arena.store import Store
from bots.arena.tuning.space import Space, contains, values_of
from bots.arena.tuning.testbed import Testbed
from gbdi_agent.settings import Settings
from planner.errors import InputError

MAX_SPENDING = 1.15
"""A search stops only between generations, so one with huge generations overruns its budget."""
_SPENDING_SEARCHES = 5
_RANDOM_TRIALS = 8
_LEAST_TRIALS_FOR_IMPORTANCE = 8


class Fate(StrEnum):
    COMPLETE = "complete"
    PRUNED = "pruned"
    OVER_BUDGET = "over budget"
    FAILED = "failed"


@dataclass
class Trial:
    number: int
    values: dict[str, Any]
    settings: Settings
    spent: float | None = None
    shares: list[float] = field(default_factory=list)
    fate: Fate | None = None

    @property
    def share(self) -> float:
        return fmean(self.shares)


@dataclass(frozen=True)
class Schedule:
    trials: int | None
    minutes: float | None
    """The search ends at whichever limit comes first."""
    games: int
    """Played by a trial that is not pruned."""
    rotation: int
    batch: int
    """Trials that are proposed together and played side by side."""

    def stages(self) -> list[int]:
        """The games played by each point at which the worse half of the trials is dropped."""
        doublings = math.ceil(math.log2(self.games / self.rotation))
        return [*(self.rotation * 2**count for count in range(doublings)), self.games]


class Tuner:
    def __init__(self, start: Settings, space: Space, schedule: Schedule, seed: int) -> None:
        self.start, self.space, self.schedule = start, space, schedule
        self.trials: list[Trial] = []
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self._study = optuna.create_study(
            direction="maximize",
            sampler=optuna.samplers.TPESampler(n_startup_trials=_RANDOM_TRIALS, seed=seed % 2**32),
            pruner=optuna.pruners.SuccessiveHalvingPruner(schedule.rotation, reduction_factor=2),
        )
        if contains(space, values := values_of(start, space)):
            self._study.enqueue_trial(values)

    def search(self, testbed: Testbed, store: Store, expect: Callable[[int], None]) -> Trial:
        """Return the winner. Before each batch, `expect` is told about how many games remain."""
        schedule, seconds = self.schedule, 0.0
        most_trials, most_seconds = schedule.trials or math.inf, 60 * (schedule.minutes or math.inf)
        while len(self.trials) < most_trials and seconds < most_seconds:
            done = len(self.trials)
            expect(self._games_left(most_trials, most_seconds / seconds if seconds else None))
            started = time.monotonic()
            self._run_batch(testbed, int(min(schedule.batch, most_trials - done)))
            # The first timing stands, so that a resumed search ends where it would have.
            key = f"seconds of trials {done + 1} to {len(self.trials)}"
            if store.get(key) is None and any(trial.shares for trial in self.trials):
                store.put(key, time.monotonic() - started)
            seconds += store.get(key) or time.monotonic() - started
        complete = [trial for trial in self.trials if trial.fate is Fate.COMPLETE]
        if not complete:
            cause = next(iter(testbed.failures.values()), "all overran the budget; narrow --fields")
            raise InputError(f"no trial was completed: {cause}")
        return max(complete, key=lambda trial: trial.share)

    def importances(self) -> dict[str, float]:
        """By PED-ANOVA, from the first stage's games: the only ones that all trials play."""
        games = self.schedule.stages()[0]
        study = optuna.create_study(direction="maximize")
        study.add_trials(
            create_trial(params=t.values, distributions=self.space, value=fmean(t.shares[:games]))
            for t in self.trials
            if t.shares
        )
        if len(study.trials) < _LEAST_TRIALS_FOR_IMPORTANCE:
            return {}
        with warnings.catch_warnings(action="ignore", category=ExperimentalWarning):
            evaluator = PedAnovaImportanceEvaluator(target_quantile=0.3)
            found = get_param_importances(study, evaluator=evaluator)
        return {key: float(importance) for key, importance in found.items()}

    def _games_left(self, most_trials: float, time_ratio: float | None) -> int:
        """`time_ratio` is the time allowed, as a multiple of that used."""
        done = len(self.trials)
        if time_ratio is None:
            trials = most_trials if math.isfinite(most_trials) else self.schedule.batch
            return int(trials * self.schedule.games / 2)
        trials = max(self.schedule.batch, done * (time_ratio - 1))
        return round(min(trials, most_trials - done) * fmean(len(t.shares) for t in self.trials))

    def _run_batch(self, testbed: Testbed, count: int) -> None:
        asked = [self._study.ask(self.space) for _ in range(count)]
        trials = [Trial(a.number + 1, a.params, self.start.updated(a.params)) for a in asked]
        self.trials += trials
        probes = testbed.convergence([trial.settings for trial in trials], _SPENDING_SEARCHES)
        for trial, probe in zip(trials, probes, strict=True):
            trial.spent = probe.spent if probe else None
            if trial.spent is None:
                trial.fate = Fate.FAILED
            elif trial.spent > MAX_SPENDING:
                trial.fate = Fate.OVER_BUDGET

        played = 0
        for games in self.schedule.stages():
            alive = [(t, a) for t, a in zip(trials, asked, strict=True) if not t.fate]
            results = testbed.shares([t.settings for t, _ in alive], range(played + 1, games + 1))
            for (trial, handle), shares in zip(alive, results, strict=True):
                self._judge(trial, handle, shares)
            played = games

        for trial, handle in zip(trials, asked, strict=True):
            if trial.fate is Fate.COMPLETE:
                self._study.tell(handle, trial.share)
            else:
                state = TrialState.FAIL if trial.fate is Fate.FAILED else TrialState.PRUNED
                self._study.tell(handle, state=state)

    def _judge(self, trial: Trial, handle: optuna.Trial, shares: list[float | None]) -> None:
        scored = [share for share in shares if share is not None]
        if len(scored) < len(shares):  # It would no longer be judged on the same games.
            trial.fate = Fate.FAILED
            return
        trial.shares += scored
        handle.report(trial.share, len(trial.shares))
        if len(trial.shares) == self.schedule.games:
            trial.fate = Fate.COMPLETE
        elif handle.should_prune():
            trial.fate = Fate.PRUNED
