"""One seed gives the same results however the games are spread out or interrupted."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress

import psutil
import pytest

from tests.arena.support import is_gone, start, wait_until
from tests.helpers import GBDI

GAMES = 10
SEATS = "1 silent, 1 bot.py:Bot, 3 dumbbot, 2 random"
MATCH = [*GBDI, "match", "--seats", SEATS, "--games", GAMES, "--until", 1901, "--seed", 7]
MATCH += ["--records", "--out", "out"]
UNREPEATABLE = ("timing", "experiment")
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def write_plugin(folder):
    (folder / "helper.py").write_text("from bots.baselines.greedy import GreedyPlayer")
    (folder / "bot.py").write_text("import helper\nclass Bot(helper.GreedyPlayer): pass")


def start_match(folder, *options):
    write_plugin(folder)
    return start([*MATCH, *options], folder, start_new_session=True, **PIPES)


def finish(process, folder):
    _, errors = process.communicate(timeout=600)
    assert process.returncode == 0, errors
    files = [path for path in (folder / "out").rglob("*.*") if path.stem not in UNREPEATABLE]
    return {path.name: path.read_text() for path in files}


def stored(folder):
    return len(list(folder.glob("out/records/*.json")))


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("one-worker")
    files = finish(start_match(folder, "--workers", 1), folder)
    assert json.loads(files["results.json"])["games"] == GAMES
    return files


def test_two_workers(expected, tmp_path):
    assert finish(start_match(tmp_path, "--workers", 2), tmp_path) == expected


def test_ctrl_c_and_then_kill(expected, tmp_path):
    process = start_match(tmp_path, "--workers", 1)
    wait_until(lambda: stored(tmp_path) >= 2)
    os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "the same command resumes" in errors
    assert "Traceback" not in errors

    process, before = start_match(tmp_path, "--workers", 1), stored(tmp_path)
    wait_until(lambda: stored(tmp_path) >= before + 2)
    children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.communicate(timeout=60)
    wait_until(lambda: all(map(is_gone, children)))

    left = GAMES - stored(tmp_path)
    assert left > 0
    assert finish(start_match(tmp_path, "--workers", 1), tmp_path) == expected
    # The kill may have come between a game's record and its scores.
    assert json.loads((tmp_path / "out/timing.json").read_text())["games"] in (left, left + 1)


def test_dask_with_a_worker_killed(expected, tmp_path):
    distributed = pytest.importorskip("distributed")
    (cluster := tmp_path / "cluster").mkdir()
    contact = cluster / "scheduler.json"
    with ExitStack() as stack:

        def keep(process):
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        def dask(*arguments):
            local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [
                sys.executable,
                "-m",
                "dask",
                *arguments,
                *local,
                "--scheduler-file",
                contact,
            ]
            return keep(start(command, cluster, stderr=subprocess.DEVNULL))

        def address():
            with suppress(OSError, ValueError):
                return json.loads(contact.read_text())["address"]

        dask("scheduler", "--port", 0)
        options = ["--nthreads", 1, "--no-nanny", "--local-directory", cluster]
        victim, _ = (dask("worker", "--name", name, *options) for name in ("victim", "survivor"))
        wait_until(address)
        client = stack.enter_context(distributed.Client(address(), set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        workers = {info["name"]: key for key, info in client.scheduler_info()["workers"].items()}

        process = keep(start_match(tmp_path, "--scheduler", address()))
        # The match has read the plug-in by now; workers must do without its files.
        wait_until((tmp_path / "out").exists)
        (tmp_path / "bot.py").unlink()
        (tmp_path / "helper.py").unlink()
        wait_until(lambda: stored(tmp_path) >= 2 or process.poll() is not None)
        assert process.poll() is None, process.communicate()[1]
        wait_until(lambda: client.processing()[workers["victim"]])
        victim.kill()
        assert stored(tmp_path) < GAMES
        assert finish(process, tmp_path) == expected
