import json

import pytest

from bots.local.reenactment import Past
from bots.local.referee import Entrant, GameSpec, play_game
from gbdi_agent import Agent, Player
from planner.board import load_board
from tests.analysis.support import PEACE, SEED, SIGNING, gbdi, saved_as, scripted

POWERS = load_board("standard").powers


def play_from(record, out, *options):
    result = gbdi("play", "--from", record, "--lockstep", "--json", "--out", out, *options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout), json.loads((out / "game.json").read_text())


def test_the_first_phase_and_the_same_seed_give_the_same_game(played, document, tmp_path):
    _, again = play_from(played, tmp_path, "--phase", "s1901m", "--seed", SEED, "--until", 1901)
    assert again["gbdi"]["seats"] == document["gbdi"]["seats"]
    for part in "orders", "messages":
        assert [p[part] for p in again["phases"][:2]] == [p[part] for p in document["phases"][:2]]


def test_a_later_phase_goes_on_with_other_players(played, document, tmp_path):
    report, again = play_from(played.parent, tmp_path, "--phase", "F1902M", "--seats", "tur=hold")
    original = next(phase for phase in document["phases"] if phase["name"] == "F1902M")
    first = again["phases"][0]
    assert (first["name"], first["state"]["units"]) == ("F1902M", original["state"]["units"])
    assert all(order.endswith(" H") for order in first["orders"]["TURKEY"])
    assert report["powers"]["FRANCE"]["player"] == "cautious"
    assert "1902" in report["last_phase"]
    assert report["incidents"] == []


def test_standing_deals_and_past_betrayals_carry_over(tmp_path):
    promise = "Commit(ITALY, [FRANCE], Do(ITALY, A VEN H))"
    press = [
        *SIGNING,
        f"propose(ITALY, [FRANCE], {promise})",
        f"accept(FRANCE, [ITALY], {promise})",
    ]
    orders = {"ITALY": ["A VEN - PIE"], "FRANCE": ["A PAR - BUR"]}
    path = saved_as(tmp_path / "old.json", scripted((orders, press)))
    players = {}

    def seat(kind):
        return Entrant("any", lambda seat: players.setdefault(seat.power, kind(seat)))

    seats = {power: seat(Agent if power in ("FRANCE", "AUSTRIA") else Player) for power in POWERS}
    result = play_game(GameSpec("standard", seats, until=1901), past=Past.read(path, None, None))

    assert (result.deals[0].deal, result.deals[0].phase) == (PEACE, "S1901M")
    assert {"phase": "F1901M", "power": "FRANCE", "kept": True} in result.deals[0].verdicts
    victim, stranger = (players[p].blackboard.mind.beliefs for p in ("FRANCE", "AUSTRIA"))
    assert victim["ITALY"].trust < stranger["ITALY"].trust <= stranger["RUSSIA"].trust


def test_a_plug_in_that_a_record_names_is_not_run(document, tmp_path):
    (plugin := tmp_path / "bot.py").write_text("raise SystemExit")
    document["gbdi"]["seats"] = dict.fromkeys(POWERS, "hold") | {"ITALY": f"{plugin}:play"}
    record = saved_as(tmp_path / "old.json", document)
    result = gbdi("play", "--from", record, "--phase", "F1902M", "--lockstep", "--json")
    assert json.loads(result.stdout)["powers"]["ITALY"]["player"] == "gbdi"
    assert "gbdi plays ITALY in place of" in result.stderr


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--phase", "F1910M"], "no phase F1910M: it runs from S1901M to"),
        (["--phase", "autumn"], "is not a phase such as"),
        (["--phase", "S1902M", "--until", "1901"], "it starts in 1902"),
        (["--map", "pure"], "was played on standard"),
        (["--game", "2"], "holds no game number 2"),
    ],
)
def test_a_wrong_start_is_explained(played, options, problem):
    result = gbdi("play", "--from", played, *options)
    assert (result.exit_code, problem in result.stderr) == (2, True), result.stderr


def test_the_source_is_never_overwritten(played):
    before = played.read_bytes()
    assert gbdi("play", "--from", played, "--out", played.parent).exit_code == 2
    assert played.read_bytes() == before
