import pytest

from tests.arena.support import InProcess


@pytest.fixture
def in_process(monkeypatch, tmp_path):
    """Commands play their games in this process, and write under `tmp_path`."""
    monkeypatch.setattr("bots.arena.executor.LocalExecutor", lambda workers: InProcess())
    monkeypatch.chdir(tmp_path)
