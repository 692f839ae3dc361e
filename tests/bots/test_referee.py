import json
import os
import subprocess

import pytest
from diplomacy.utils.export import from_saved_game_format

from bots.lineup import Lineup
from bots.local.referee import play_game
from negotiation import l1
from planner import Position
from planner.board import load_board
from planner.errors import InputError
from tests.helpers import GBDI, spec_for

POWERS = load_board("standard").powers


@pytest.mark.parametrize("seconds", [None, 60], ids=["lockstep", "threaded"])
def test_seven_agents_sign_deals_and_keep_them(seconds, tmp_path):
    path = tmp_path / "game.json"
    result = play_game(spec_for("gbdi", until=1902, phase_seconds=seconds), path)
    assert result.incidents == []
    assert result.last_phase.startswith(("F1902", "W1902"))
    kept = [kept for power in POWERS for kept in result.commitments(power)]
    assert len(kept) > 3
    assert all(kept)

    record = json.loads(path.read_text())
    assert record["gbdi"]["format"] == 1
    assert len(record["gbdi"]["deals"]) == len(result.deals)
    game = from_saved_game_format(record)
    assert {power: len(own) for power, own in game.get_centers().items()} == result.centres
    letters = [m for phase in game.message_history.values() for m in phase.values()]
    press = [(m.phase, l1.parse(m.message, Position.of(game))) for m in letters]
    # Two powers may propose the same deal to each other at once, and both accept.
    accepted = {(phase, m.parties, m.deal) for phase, m in press if m.act == "accept"}
    assert len(accepted) == len(result.deals)


@pytest.mark.parametrize("map_name", ["ancmed", "modern", "pure", "standard_france_austria"])
def test_other_maps(map_name):
    until = load_board(map_name).first_year
    assert play_game(spec_for("gbdi", map_name, until=until)).incidents == []


def test_random_players_give_only_legal_orders():
    assert play_game(spec_for("random", until=1930)).incidents == []


def test_a_seed_repeats_a_lockstep_game_in_any_process(tmp_path):
    def record(seed, hash_seed):
        out = tmp_path / f"{seed}-{hash_seed}"
        command = [*GBDI, "play", "--lockstep"]
        command += ["--seed", str(seed), "--until", "1901", "--out", out, "--json"]
        environment = os.environ | {"PYTHONHASHSEED": str(hash_seed)}
        done = subprocess.run(command, env=environment, capture_output=True, check=True)
        assert json.loads(done.stdout)["seed"] == seed
        return json.loads((out / "game.json").read_text())["phases"]

    assert record(1, hash_seed=1) == record(1, hash_seed=2) != record(2, hash_seed=1)


def test_the_record_is_readable_during_the_game(tmp_path):
    path, lengths = tmp_path / "game.json", []

    def look(news):
        if path.exists():
            lengths.append(len(json.loads(path.read_text())["phases"]))

    play_game(spec_for("hold", until=1902), path, look)
    assert lengths == [2, 3, 4]


@pytest.mark.parametrize("player", ["prior", "climber"])
def test_ablated_agents_play_legally_and_grow(player):
    result = play_game(spec_for(f"FRANCE={player}, hold", until=1903))
    assert result.incidents == []
    assert result.centres["FRANCE"] > 3


def test_a_solo_ends_the_game():
    result = play_game(spec_for("silent, hold", "standard_france_austria", until=1930))
    assert result.winner == "AUSTRIA"
    assert result.shares == {"AUSTRIA": 1, "FRANCE": 0}


def test_seats_pin_fill_and_rotate():
    lineup = Lineup.parse(" fra = a.toml ,2 gbdi,  random,", POWERS)
    assert list(lineup.seating().values()) == ["gbdi", "gbdi", "a.toml"] + ["random"] * 4
    seatings = [lineup.seating(rotation) for rotation in range(6)]
    for power in set(POWERS) - {"FRANCE"}:
        assert [seating[power] for seating in seatings].count("gbdi") == 2


@pytest.mark.parametrize(
    ("seats", "problem"),
    [
        ("3 gbdi, 3 silent", "7 powers, but .* seats 6"),
        ("NARNIA=gbdi, hold", "no single power"),
        ("FRANCE=gbdi, FRANCE=hold, hold", "only one player"),
        ("gdbi", "no player 'gdbi'"),
        ("missing.py:play", "no plug-in file"),
        ("missing.toml", "cannot read"),
    ],
)
def test_bad_seats_are_explained(seats, problem):
    with pytest.raises(InputError, match=problem):
        spec_for(seats)
