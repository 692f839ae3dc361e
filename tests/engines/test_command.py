"""Mistakes, secrets, several games, and games in progress."""

import json
import stat

import pytest
from diplomacy import Game
from typer.testing import CliRunner

from bots.cli import app
from bots.engines.engine import LONGEST_PAUSE, pauses
from tests.engines.harness import SECRETS, Scripted, free_port, wait_for

WRONG = dict.fromkeys(SECRETS, "wrong-secret")


def run(*arguments, secrets=SECRETS):
    return CliRunner().invoke(app, ["join", "--seats=hold", *map(str, arguments)], env=secrets)


def assert_refused(result, words):
    assert (result.exit_code, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    assert line.startswith("Error: ") and words in line
    assert not any(secret in line for secret in (*SECRETS.values(), *WRONG.values(), "hunter2"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["127.0.0.1:1"], "starts with ws://"),
        (["ftp://127.0.0.1"], "starts with ws://"),
        (["daide://"], "needs a host"),
        (["daide://127.0.0.1:99999"], "a port from 1 to 65535"),
        (["ws://me:hunter2@127.0.0.1"], "no user or password"),
        (["ws://127.0.0.1", "--nego=127.0.0.1:1"], "--nego goes with"),
        (["daide://127.0.0.1", "--nego=127.0.0.1"], "HOST:PORT"),
        (["daide://127.0.0.1", "--game=1"], "one game"),
        (["http://127.0.0.1", "--game=1&route=x"], "is a number"),
        (["daide://127.0.0.1", "--seats=nobody"], "no player 'nobody'"),
        (["daide://127.0.0.1", "--seats=FRA=hold, FRA=random"], "only one player"),
        (["daide://127.0.0.1", "--seats=999 hold"], "from 1 to 64"),
    ],
)
def test_a_mistake_on_the_command_line_gets_one_line(stand, arguments, words):
    assert_refused(run(*arguments), words)


@pytest.mark.parametrize("scheme", ["ws", "daide", "http"])
def test_a_server_that_is_not_there_gets_one_line(stand, scheme):
    assert_refused(run(f"{scheme}://127.0.0.1:{free_port()}"), "cannot reach")


def test_a_missing_nego_server_is_noticed_before_the_seat_is_taken(stand):
    table = stand.table("daide")
    assert_refused(run(table.address(), f"--nego=127.0.0.1:{free_port()}"), "cannot reach")
    assert table.game.count_controlled_powers() == 0


@pytest.mark.parametrize(("scheme", "name"), [("ws", "GBDI_PASSWORD"), ("http", "GBDI_API_KEY")])
def test_a_missing_secret_is_named(stand, scheme, name):
    assert_refused(run(f"{scheme}://127.0.0.1:{free_port()}", secrets={name: None}), name)


@pytest.mark.parametrize("kind", ["webdiplomacy", "older webdiplomacy"])
def test_webdiplomacys_refusals_get_one_line(stand, kind):
    table = stand.table(kind)
    assert_refused(run(table.address(), secrets=WRONG), "does not know this API key")
    assert_refused(run(table.address(), secrets={"GBDI_API_KEY": "a\nb: c"}), "only letters")
    assert_refused(run(table.address(), "--game=8"), "Invalid game ID")
    table.variant = 2
    assert_refused(run(table.address()), "variant 2 is unknown")
    table.failure = 200, "<html>Down for maintenance</html>"
    assert_refused(run(table.address()), "does not answer as webDiplomacy does")
    table.failure = 403, f"{SECRETS['GBDI_API_KEY']}\nis banned"
    assert_refused(run(table.address()), "is banned")


def test_the_websocket_servers_refusals_get_one_line(stand):
    table = stand.table("websocket", registration_password="open-sesame")
    assert_refused(run(table.address(), "--user=me", "--game=other"), "has no game other")
    assert_refused(run(table.address(), "--user=me", secrets=WRONG), "refuses the password of me")
    assert_refused(run(table.address(), "--seats=ATLANTIS=hold"), "no single power 'ATLANTIS'")
    assert_refused(run(table.address(), "--seats=ITA=hold"), "password")
    table.call(lambda: table.add_game(game_id="second"))
    assert_refused(run(table.address()), "one of 'second', 'trial'")
    table.game.map_name = "atlantis"
    table.game.map.name, name = "atlantis", table.game.map.name
    try:
        assert_refused(run(table.address(), "--game=trial"), "'atlantis', which is unknown")
    finally:
        table.game.map.name = name


@pytest.mark.parametrize("kind", ["websocket", "daide", "webdiplomacy"])
def test_no_secret_reaches_the_output_or_the_record(stand, kind, tmp_path):
    table = stand.table(kind)
    out = tmp_path / "out"
    result = run(table.address(), "--until=1901", "--poll-seconds=0.05", "--out", out)
    assert result.exit_code == 0 and result.stdout.startswith("No solo: F1901M.")
    written = result.output + "".join(path.read_text() for path in out.iterdir())
    assert not any(word in written for word in (*SECRETS.values(), "passcode", "token"))


def test_an_order_that_webdiplomacy_drops_is_reported(stand):
    table = stand.table("webdiplomacy")
    table.drops = {"F LON - NTH"}
    report = stand.join(table, Scripted({"S1901M": ["F LON - NTH"]}), until=1901).report()
    assert report["incidents"][0]["detail"] == "the site dropped LON - NTH"


def test_a_site_that_is_down_for_a_while_is_waited_for(stand):
    table = stand.table("older webdiplomacy")
    table.waits_in = {"S1901M"}
    join = stand.join(table, "hold", until=1901)
    wait_for(lambda: table.is_ready("ENGLAND"))
    table.failure, table.waits_in = (503, "Back soon"), set()
    wait_for(lambda: "reconnecting" in join.notes[-1])
    table.failure = None
    assert join.report()["incidents"] == []


def test_the_pauses_between_attempts_grow_to_a_limit():
    waits = [pause for pause, _ in zip(pauses(), range(12), strict=False)]
    assert waits[0] <= 0.1 and waits[:8] == sorted(waits[:8])
    assert LONGEST_PAUSE / 2 <= waits[-1] <= LONGEST_PAUSE


def test_a_deadline_that_passes_without_orders_is_reported(stand):
    table = stand.table("webdiplomacy")
    player = Scripted()
    player.observe = player.turns.append
    join = stand.join(table, player)
    wait_for(lambda: player.turns)
    table.pass_deadline()
    wait_for(lambda: any("missed deadline in S1901M" in note for note in join.notes))


def test_one_process_holds_several_seats_in_several_games(stand, tmp_path):
    table = stand.table("websocket", seats=2)
    duel = {"map_name": "standard_france_austria", "deadline": 0, "rules": ["POWER_CHOICE"]}
    table.call(lambda: table.add_game(game_id="duel", **duel))
    options = "--game=trial", "--game=duel", "--seats=2 random", "--until=1901", "--json"
    result = run(table.address(), *options, "--out", tmp_path / "out")
    seats = json.loads(result.stdout)["seats"]
    assert result.exit_code == 0, result.stderr
    assert [len(seat["centres"]) for seat in seats] == [7, 7, 2, 2]
    assert len({(seat["server"], seat["power"]) for seat in seats}) == 4
    assert len(list(tmp_path.glob("out/seat-*/game.json"))) == 4


@pytest.mark.parametrize("kind", ["websocket", "webdiplomacy"])
def test_a_game_in_progress_is_joined_where_it_stands(stand, kind):
    table = stand.table(kind)
    table.game.set_orders("ENGLAND", ["F LON - NTH"])
    Game.process(table.game)
    join = stand.join(table, Scripted({"F1901M": ["F NTH - NWY"]}), until=1901)
    assert join.report()["centres"]["ENGLAND"] == 4
    assert join.record()["phases"][0]["name"] == "F1901M"


def test_a_folder_is_never_shared_or_overwritten(stand, tmp_path):
    table, out = stand.table("webdiplomacy"), tmp_path / "out"
    table.waits_in = {"S1901M"}
    join = stand.join(table, "hold", out=out)
    wait_for((state := out / "seat.json").exists)
    assert stat.S_IMODE(state.stat().st_mode) == 0o600
    assert_refused(run(table.address(), "--out", out), "another process is playing")
    join.stop()
    assert_refused(run(table.address(), "--game=8", "--out", out), "holds another game")
    saved, record = state.read_text(), (out / "game.json").read_text()
    for damaged in saved[:50], saved.replace('"format":1', '"format":2'):
        state.write_text(damaged)
        assert_refused(run(table.address(), "--out", out), "cannot resume from")
        assert state.read_text() == damaged
    state.unlink()
    assert_refused(run(table.address(), "--out", out), "holds another game")
    assert (out / "game.json").read_text() == record
