"""Players, tasks and processes for the arena's tests. Workers import this module too."""

import os
import subprocess
import time
from pathlib import Path

import psutil
from typer.testing import CliRunner

from bots.arena.executor import Executor, attempt
from bots.baselines.simple import HoldPlayer
from bots.cli import app
from planner.errors import InputError


def gbdi(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def start(command, folder, **options):
    root = str(Path(__file__).parents[2])
    environment = os.environ | {"PYTHONPATH": root, "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(list(map(str, command)), cwd=folder, env=environment, **options)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class InProcess(Executor):
    """Runs tasks here, the latest first, which saves starting processes."""

    slots = 3

    def close(self):
        pass

    def _submit(self, function, task):
        return lambda: attempt(function, task)

    def _wait(self, futures):
        return futures[::-1]

    def _collect(self, future):
        return future()

    def _abandon(self, futures):
        pass


def obey(order):
    if order == "raise":
        raise KeyError("no such thing")
    if order == "die":
        os._exit(3)
    if order == "mistake":
        raise InputError("a user's mistake")
    if order == "sleep":
        time.sleep(3600)
    return order * 2


class CrashesAsFrance(HoldPlayer):
    def observe(self, turn):
        if self.seat.power == "FRANCE":
            raise RuntimeError("no <b>orders</b> today")
        super().observe(turn)


class HangsAsFrance(HoldPlayer):
    def observe(self, turn):
        if self.seat.power == "FRANCE":
            time.sleep(3600)
        super().observe(turn)
