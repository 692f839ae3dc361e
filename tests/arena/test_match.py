import csv
import json
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pytest
from diplomacy import settings as engine_settings
from diplomacy.utils.export import from_saved_game_format
from scipy import stats

from bots.arena.executor import WORKER_DIED, LocalExecutor
from bots.arena.match import Match
from bots.arena.match_page import match_page
from bots.arena.runner import Runner, play_match
from bots.arena.store import Store
from bots.arena.summary import csv_text, player_rows, summarise
from planner.errors import InputError
from tests.arena.support import CrashesAsFrance, HangsAsFrance, InProcess, gbdi

pytestmark = pytest.mark.usefixtures("in_process")

SHORT = ["--until", 1901, "--out", "out"]
PLUGIN = """
from bots.baselines.simple import HoldPlayer
class Bot(HoldPlayer):
    pass
"""


def figures(*arguments):
    result = gbdi("match", *arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def refusal(*arguments):
    result = gbdi("match", *arguments)
    assert result.exit_code == 2
    return result.stderr


def test_every_rotation_gives_each_player_each_power_equally_often():
    match = Match.of("FRANCE=hold, 2 greedy, 1 random, 3 dumbbot")
    seatings = [match.seating(number) for number in range(1, 61)]
    for first in range(0, 60, 6):
        for power in set(match.lineup.powers) - {"FRANCE"}:
            held = Counter(seating[power] for seating in seatings[first : first + 6])
            assert held == {"greedy": 2, "random": 1, "dumbbot": 3}
    assert {seating["FRANCE"] for seating in seatings} == {"hold"}
    assert len({tuple(seating.values()) for seating in seatings}) > 6


def test_figures_agree_with_the_games_and_their_records():
    options = ["--games", 7, "--until", 1902, "--out", "out", "--records"]
    summary = figures("--seats", "3 greedy, 4 random", *options)
    rows = list(csv.DictReader(Path("out/games.csv").read_text().splitlines()))
    own = [row for row in rows if row["player"] == "greedy"]
    by_game = [fmean(float(row["share"]) for row in own[i : i + 3]) for i in range(0, 21, 3)]
    greedy = summary["players"]["greedy"]
    assert greedy["share"] == pytest.approx(fmean(by_game))
    assert greedy["share_se"] == pytest.approx(stats.sem(by_game))
    assert greedy["centres"] == pytest.approx(fmean(int(row["centres"]) for row in own))
    assert {power["seats"] for power in greedy["by_power"].values()} == {3}
    game = from_saved_game_format(json.loads(Path("out/records/game-00001.json").read_text()))
    assert [len(game.get_centers(row["power"])) for row in rows[:7]] == [
        int(row["centres"]) for row in rows[:7]
    ]
    assert Path("out/report.html").read_text().count('src="data:image/svg+xml') == 1


def test_deals_and_commitments_are_counted():
    players = figures("--seats", "6 gbdi, 1 hold", "--games", 1, *SHORT)["players"]
    assert players["gbdi"]["deals"] > 0
    assert players["gbdi"]["kept"] == 1
    assert (players["hold"]["deals"], players["hold"]["kept"]) == (0, None)


def test_a_sequential_match_stops_after_a_whole_rotation():
    summary = figures("--seats", "3 greedy, 4 hold", "--sequential", "--games", 700, *SHORT)
    assert summary["games"] < 700
    assert summary["games"] % 7 == 0
    assert summary["comparison"]["significant"]


def test_equal_players_are_plainly_not_different():
    shown = gbdi("match", "--seats", "3 hold, 4 HOLD", "--games", 8, *SHORT)
    assert "No significant difference between hold and HOLD" in shown.stdout
    assert "multiple of 7 games" in shown.stderr


def test_more_games_extend_a_match_even_without_a_folder():
    gbdi("match", "--seats", "random", "--games", 2, "--until", 1901)
    assert "Played 1 " in gbdi("match", "--seats", "random", "--games", 3, "--until", 1901).stderr


def test_a_crashed_seat_fails_its_game_and_names_stay_text():
    name = "@<i>$\\x$</i>"
    match = Match.of(f"1 {name}, 6 hold", {name: CrashesAsFrance}, until=1901)
    result = play_match(match, 7, Runner(InProcess()))
    summary = summarise(result)
    assert summary["games"] == 6
    assert "FRANCE" not in summary["players"][name]["by_power"]
    assert f"crash of {name} as FRANCE in S1901M: RuntimeError" in summary["failed"][0]["reason"]
    page = match_page(result, summary)
    assert "no &lt;b&gt;orders" in page
    assert "<i>" not in page
    assert f"\n'{name},ALL" in csv_text(player_rows(summary))


def test_a_match_in_which_every_game_fails_gives_up():
    match = Match.of("FRANCE=broken, hold", {"broken": CrashesAsFrance})
    with pytest.raises(InputError, match="the first 20 games failed: crash of broken"):
        play_match(match, 1000, Runner(InProcess()))


def test_a_hung_built_in_seat_fails_its_game():
    match = Match.of("FRANCE=stuck, hold", {"stuck": HangsAsFrance}, until=1901)
    with LocalExecutor(1) as executor:
        result = play_match(replace(match, stall_seconds=0.2), 1, Runner(executor))
    assert not result.scored
    assert result.failed[1].reason == WORKER_DIED


def test_a_hung_plug_in_fails_its_game():
    Path("bot.py").write_text("import time\ndef orders(game, power): time.sleep(3600)")
    seats = ["--seats", "1 bot.py:orders, 6 hold", "--games", 1]
    result = gbdi("match", *seats, "--phase-seconds", 0.2, *SHORT, "--json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["players"] == {}
    assert "hang of bot.py:orders" in result.stderr
    # Nothing was scored, so there is nothing to protect from the corrected command.
    assert figures("--seats", "hold", "--games", 1, *SHORT)["games"] == 1


def test_another_experiment_is_refused_and_nothing_is_lost(monkeypatch):
    same = ["--seats", "1 greedy, 6 random", "--games", 2, *SHORT]
    first = figures(*same)
    assert "different experiment (changed: seed)" in refusal(*same, "--seed", 1)
    with monkeypatch.context() as patch:
        patch.setattr("bots.arena.match.program_digest", lambda: "other weights")
        assert "changed: version of gbdi-agent" in refusal(*same)
    assert json.loads(Path("out/results.json").read_text()) == first == figures(*same)


@pytest.mark.parametrize(
    ("file", "addition", "is_same"),
    [
        ("mine.toml", "\n# A comment\n", True),
        ("mine.toml", "elitism = 0.9\n", False),
        ("bot.py", "SPEED = 2\n", False),
        ("helper.py", "SPEED = 2\n", False),
        ("unrelated.py", "SPEED = 2\n", True),
        ("own.map", "\nVICTORY 5\n", False),
    ],
)
def test_changed_files_make_a_different_experiment(file, addition, is_same):
    Path("mine.toml").write_text("[search]\npopulation = 9\n")
    Path("bot.py").write_text(f"import helper\n{PLUGIN}")
    Path("helper.py").touch()
    map_file = Path("own.map").resolve()
    shutil.copy(Path(engine_settings.PACKAGE_DIR) / "maps/pure.map", map_file)
    before = Match.of("3 mine.toml, 4 bot.py:Bot", map_name=str(map_file)).identity()
    with Path(file).open("a") as text:
        text.write(addition)
    after = Match.of("3 mine.toml, 4 bot.py:Bot", map_name=str(map_file)).identity()
    assert (after == before) is is_same


def test_folders_in_use_or_with_other_files_are_refused():
    with Store(Path("out")):
        assert "another run is using out" in refusal("--seats", "hold", *SHORT)
    Path("out/experiment.sqlite").write_text("not a database, but long enough to be read as one")
    assert "cannot use experiment.sqlite" in refusal("--seats", "hold", *SHORT)
    Path("out/experiment.sqlite").rename("out/report.html")
    assert "holds a report.html of something else" in refusal("--seats", "hold", *SHORT)


def test_a_scenario_file_equals_its_options_and_yields_to_them():
    Path("study").mkdir()
    Path("study/bot.py").write_text(PLUGIN)
    text = '\ufeffSeats = ["1 bot.py:Bot", "6 random"]\r\n\r\ngames = 2\r\nseed = 5\r\nuntil = 1901'
    Path("study/scenario.toml").write_bytes(text.encode())
    from_file = figures("study/scenario.toml", "--seed", 0)
    typed = figures("--seats", "1 study/bot.py:Bot, 6 random", "--games", 2, *SHORT)
    assert from_file["seed"] == 0
    assert from_file["players"]["random"] == typed["players"]["random"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "say who plays"),
        ('seats = "hold"\ngame = 7', "unknown key 'game'; did you mean games?"),
        ('seats = "hold"\ngames = "many"', "games cannot be 'many'"),
        ('seats = "hold"\ngames = 2_000_000', "less than or equal to 1000000"),
        ('seats = "hold"\nuntil = 1800', "this map starts in 1901"),
        ('seats = "hold"\nsequential = true', "a comparison needs two players"),
        ('seats = "ITALY=hold, random"\ncompare = "hold, random"', "not pinned"),
        ('seats = "3 hold, 3 random"', "seats 6"),
        ("seats = hold", "not valid TOML"),
    ],
)
def test_bad_scenarios_are_explained(text, message):
    Path("scenario.toml").write_text(text)
    assert message in refusal("scenario.toml")
    assert not Path("gbdi-runs").exists()
