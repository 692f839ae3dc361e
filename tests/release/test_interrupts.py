"""Ctrl-C. Matches and seats on servers have their own tests of it."""

import os
import signal
import subprocess

from bots.saved import read_game
from tests.helpers import GBDI


def interrupted(arguments, cue, **environment):
    """The exit status and the last words of a command, interrupted once it has printed `cue`."""
    options = {"stderr": subprocess.PIPE, "text": True, "env": os.environ | environment}
    with subprocess.Popen([*GBDI, *arguments], **options) as process:
        next(line for line in process.stderr if cue in line)
        process.send_signal(signal.SIGINT)
        return process.wait(), process.stderr.read()


def test_a_game_leaves_a_record_that_opens(tmp_path):
    status, words = interrupted(["play", "--seats=silent", f"--out={tmp_path}"], "F1901M")
    assert (status, "Traceback" in words) == (130, False)
    assert [phase.name for phase in read_game(tmp_path).phases][:2] == ["S1901M", "F1901M"]


def test_compilation_ends_at_once(tmp_path):
    status, words = interrupted(["play"], "Compiling", NUMBA_CACHE_DIR=str(tmp_path))
    assert (status, words) == (-signal.SIGINT, "")
