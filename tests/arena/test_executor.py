import itertools
import multiprocessing
import sys

import pytest

from bots.arena.executor import WORKER_DIED, Failure, LocalExecutor, open_executor
from planner.errors import InputError
from tests.arena.support import obey


def test_failures_stay_with_their_own_tasks():
    with LocalExecutor(2) as executor:
        results = dict(executor.run(obey, [1, "raise", "die", 2, 3]))
        assert [results[task] for task in (1, 2, 3)] == [2, 4, 6]
        assert results["die"] == Failure(WORKER_DIED)
        assert "KeyError: 'no such thing'" in results["raise"].reason
        with pytest.raises(InputError, match="a user's mistake"):
            list(executor.run(obey, ["mistake"]))


def test_tasks_are_drawn_lazily_and_abandoned_on_leaving():
    before, numbers = set(multiprocessing.active_children()), itertools.count(1)
    with LocalExecutor(2) as executor:
        results = executor.run(obey, itertools.chain(["sleep"], numbers))
        assert list(itertools.islice(results, 2)) == [(1, 2), (2, 4)]
        assert next(numbers) == 3
    assert set(multiprocessing.active_children()) == before


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r'pip install "gbdi-agent\[cluster\]"'):
        open_executor(scheduler="tcp://127.0.0.1:8786")
