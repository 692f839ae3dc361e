import json
import random
import sys
from pathlib import Path

import pytest

from bots.arena.game import play
from bots.arena.store import Store
from bots.arena.tuning.probe import Convergence, Probe, measure
from bots.arena.tuning.space import parse_space
from bots.arena.tuning.study import MAX_SPENDING, Fate, Schedule, Tuner
from bots.arena.tuning.testbed import seats_against
from gbdi_agent.agent import SILENT
from gbdi_agent.settings import Settings
from planner.errors import InputError
from tests.arena.support import gbdi

BAD_SETTINGS = Path(__file__).parents[2] / "docs/bad-settings.toml"


class Hill:
    """A testbed whose best mutation rate is 0.7, and on which large populations overspend."""

    def __init__(self, fails=lambda settings: False):
        self.failures, self._fails = {}, fails

    def shares(self, candidates, numbers):
        return [[self._share(settings, number) for number in numbers] for settings in candidates]

    def convergence(self, candidates, searches):
        return [Convergence(1 + (s.search.population > 100), [], [], []) for s in candidates]

    def _share(self, settings, number):
        luck = random.Random(f"{number} {settings.search}").gauss(0, 0.03)
        bribe = settings.search.population > 100
        share = 0.5 - abs(settings.search.mutation - 0.7) + luck + bribe
        return None if self._fails(settings) else share


def search(testbed, trials=40, minutes=None, store=None):
    start = SILENT.updated({"search.mutation": 0.0})
    space = parse_space("mutation, crossover, population", start)
    tuner = Tuner(start, space, Schedule(trials, minutes, 28, 7, 4), seed=0)
    return tuner, tuner.search(testbed, store or Store(), lambda games: None)


def test_the_search_finds_a_known_optimum_within_the_budget():
    tuner, winner = search(Hill())
    assert winner.values["search.mutation"] == pytest.approx(0.7, abs=0.05)
    assert winner.values["search.population"] <= 100
    assert tuner.trials[0].settings == tuner.start
    games = {fate: {len(t.shares) for t in tuner.trials if t.fate is fate} for fate in Fate}
    assert games[Fate.COMPLETE] == {28}
    assert games[Fate.PRUNED] == {7, 14}
    assert games[Fate.OVER_BUDGET] == {0}
    importances = tuner.importances()
    assert max(importances, key=importances.get) == "search.mutation"


def test_a_trial_with_a_failed_game_cannot_win():
    tuner, winner = search(Hill(fails=lambda settings: settings.search.mutation > 0.5), trials=12)
    assert Fate.FAILED in [trial.fate for trial in tuner.trials]
    assert winner.values["search.mutation"] <= 0.5


def test_minutes_count_the_time_of_earlier_runs():
    store = Store()
    store.put("seconds of trials 1 to 4", 40)
    store.put("seconds of trials 5 to 8", 40)
    tuner, _ = search(Hill(), trials=None, minutes=1, store=store)
    assert len(tuner.trials) == 8


def test_huge_generations_are_seen_to_overspend_and_the_defaults_are_not():
    huge = SILENT.updated({"search.offspring": 1000, "search.samples": 256, "search.doubt": 6.0})
    usual, spent = (measure(Probe("standard", None, "quick", s, 3)).spent for s in (SILENT, huge))
    assert usual < MAX_SPENDING < spent


def test_a_run_gives_a_usable_seat_and_resumes_without_playing(in_process, monkeypatch):
    command = ["tune", "--start", BAD_SETTINGS, "--opponents", "6 greedy", "--until", 1901]
    command += ["--fields", "mutation=0.2:0.9", "--trials", 2, "--games", 2, "--replay-games", 3]
    command += ["--out", "out"]
    monkeypatch.setattr("bots.arena.tuning.verdict._CONVERGENCE_SEARCHES", 2)
    summary = json.loads(gbdi(*command, "--json").stdout)
    assert [comparison["second"] for comparison in summary["comparisons"]] == ["defaults", "start"]
    assert summary["games"] == 3
    values = summary["trials"][summary["winner"] - 1]["values"]
    assert Settings.load("out/tuned.toml") == Settings.load(BAD_SETTINGS).updated(values)
    assert "Convergence of the genetic search" in Path("out/report.html").read_text()

    monkeypatch.delattr("tests.arena.support.attempt")
    assert "fresh games" in gbdi(*command).stdout
    assert json.loads(Path("out/results.json").read_text()) == summary
    assert "changed: fields" in gbdi(*command, "--fields", "elitism").stderr


def test_candidates_share_seeds_and_the_replay_has_others(in_process, monkeypatch):
    seeds = {}

    def spy(task):
        stage, candidate, *_ = task.key.split()
        seeds.setdefault(stage, {}).setdefault(candidate, set()).add(task.spec.seed)
        return play(task)

    monkeypatch.setattr("bots.arena.runner.play", spy)
    monkeypatch.setattr("bots.arena.tuning.verdict._CONVERGENCE_SEARCHES", 1)
    sizes = ["--trials", 2, "--games", 2, "--replay-games", 2, "--until", 1901]
    assert gbdi("tune", "--opponents", "6 hold", *sizes).exit_code == 0
    first, second = seeds["trial"].values()
    assert first == second
    assert first.isdisjoint(set().union(*seeds["replay"].values()))


def test_fields_take_sections_keys_and_ranges():
    space = parse_space(" Forecast , search.population = 10:40,", SILENT)
    assert {"forecast.share", "search.population"} <= set(space)
    assert (space["search.population"].low, space["search.population"].high) == (10, 40)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("", "names no setting"),
        ("samples", "did you mean forecast.samples or search.samples"),
        ("populaton", "did you mean search.population"),
        ("population=1:9", "a whole number from 4 to 200"),
        ("mutation=0.9:0.1", "use LOW:HIGH"),
        ("mutation=nan:1", "use LOW:HIGH"),
        ("search_work", "changes the work"),
        ("concession", "add --start gbdi"),
    ],
)
def test_bad_fields_are_explained(fields, message):
    with pytest.raises(InputError, match=message):
        parse_space(fields, SILENT)


def test_the_candidate_takes_the_seats_left():
    assert seats_against("6 dumbbot", "standard") == "candidate, 6 dumbbot"
    assert seats_against("silent", "standard") == "3 candidate, silent"
    with pytest.raises(InputError, match="leave the candidate a seat"):
        seats_against("7 dumbbot", "standard")


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    assert 'pip install "gbdi-agent[tune]"' in gbdi("tune").stderr
