"""What the table keeps private, and what it refuses."""

import json
import re
import sqlite3

import pytest
from typer.testing import CliRunner
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from bots.cli import app
from bots.table import limits
from bots.table.gate import origin_of
from bots.table.store import Store
from tests.table.harness import PLAYERS, Client, Server, finish_phase

SOLO = {"seats": {"france": {"player": " Person"}}}


def test_a_seat_learns_nothing_of_others_press_or_orders_on_any_route(server):
    seats = {"ENGLAND": "person", "FRANCE": "person", "GERMANY": "players.py:suitor"}
    game = server.create(**seats, until=1901)
    england, france = (Client(server, game["tokens"][power]) for power in ("ENGLAND", "FRANCE"))
    key = france.until(lambda: france.own["proposals"])[0]["key"]
    assert "no longer open" in england.refusal("answer", key=key, act="accept")
    france.act("text", to="GERMANY", text="Perfidious Albion")
    france.act("answer", key=key, act="accept")
    france.act("orders", text="bre - eng")
    forged = "withdraw(FRANCE, GERMANY)"
    assert "cannot speak as FRANCE" in england.refusal("text", to="GERMANY", text=forged)
    england.act("orders", text="lon h")
    england.until(lambda: england.own["orders"])
    assert england.own["orders"] == ["F LON H"] and not england.entries
    updates = [json.loads(text) for text in england.received[1:]]
    assert all(set(update) <= {"standing", "now"} for update in updates[:-1])

    finish_phase(england, france)
    finish_phase(england, france)
    private = re.compile(f"Perfidious|Commit|{key}")
    assert not private.search("".join(england.received) + england.record().text)
    whole = server.http.get(f"/api/games/{game['number']}/record", headers=server.as_host)
    for record in france.record(), whole:
        assert set(private.findall(record.text)) == {"Perfidious", "Commit", key}
        assert [verdict["kept"] for verdict in record.json()["gbdi"]["deals"][0]["verdicts"]] == [
            True
        ] * 2


def test_a_seats_token_opens_none_of_the_hosts_routes(server):
    game = server.create(FRANCE="person")
    own = f"/api/games/{game['number']}"
    for headers in {}, {"Authorization": f"Bearer {game['tokens']['FRANCE']}"}:
        for method, path in ("GET", "/api/games"), ("GET", f"{own}/record"), ("DELETE", own):
            assert server.http.request(method, path, headers=headers).status_code == 401


def test_a_link_that_was_cut_short_opens_nothing(server):
    token = server.create(FRANCE="person")["tokens"]["FRANCE"][:-1]
    response = server.http.get("/api/seat/record", headers={"Authorization": f"Bearer {token}"})
    assert response.status_code == 404
    with pytest.raises(ConnectionClosed, match="leads to no seat"):
        Client(server, token)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "elsewhere.example"},
        {"X-Forwarded-For": "192.0.2.1"},
    ],
)
def test_requests_from_elsewhere_are_refused(server, headers):
    assert server.http.post("/api/games", json=SOLO, headers=headers).status_code == 403
    assert server.http.post("/api/games", json=SOLO, headers={"Origin": server.url}).is_success


def test_another_sites_page_cannot_open_a_stream(server):
    address = f"ws://127.0.0.1:{server.port}/api/seat/stream"
    with pytest.raises(InvalidStatus, match="403"):
        server.sockets.enter_context(
            connect(address, origin="https://elsewhere.example", proxy=None)
        )


def test_hosting_for_friends_takes_the_secret(tmp_path):
    with Server(tmp_path, "--url", "Dip.Example.org/") as server:
        proxied = {"Host": "dip.example.org", "Origin": "https://dip.example.org"}
        for headers in {}, proxied:
            refusal = server.http.post("/api/games", json=SOLO, headers=headers)
            assert refusal.status_code == 401 and "secret" in refusal.json()["error"]
        assert server.http.post(
            "/api/games", json=SOLO, headers=proxied | server.as_host
        ).is_success


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ({"seats": {"FRANCE": {"player": f"{PLAYERS}:Pest"}}}, "no player"),
        ({"seats": {"FRANCE": {"player": "settings.toml"}}}, "no player"),
        ({"seats": {"FRANCE": {"effort": "heroic"}}}, "no effort"),
        ({"seats": {"ATLANTIS": {}}}, "no single power"),
        ({"seats": {}}, "at least one person"),
        (SOLO | {"map": "my.map"}, "no map"),
        (SOLO | {"until": 1900}, "from 1901 to 1999"),
        (SOLO | {"phase_seconds": "soon"}, "phase_seconds"),
        ([], "the request"),
    ],
)
def test_a_bad_setup_is_refused_with_its_cause(server, setup, cause):
    assert cause in server.http.post("/api/games", json=setup).json()["error"]


def test_bad_press_is_refused_with_its_cause(server):
    england, france = server.seats(ENGLAND="person", FRANCE="person")
    for body, cause in [
        ({"to": "ENGLAND", "text": "x" * (limits.MAX_TEXT + 1)}, "limited to 1,000 characters"),
        ({"to": "ENGLAND", "text": " \n"}, "empty"),
        ({"to": "FRANCE", "text": "hello"}, "not another power"),
        ({"to": "ENGLAND", "text": "propose(FRANCE"}, "expected"),
    ]:
        assert cause in france.refusal("text", **body)
    for term, cause in [
        ({"kind": "order", "powers": ["ITALY"], "order": "ven h"}, "third power"),
        ({"kind": "order", "powers": ["ENGLAND"], "order": "lon - mos"}, "cannot order"),
        ({"kind": "zone", "powers": ["ENGLAND"], "names": ["OZ"]}, "not a province"),
        ({"kind": "peace", "powers": ["ENGLAND"], "until": "F1066M"}, "has passed"),
    ]:
        assert cause in france.refusal("offer", to="ENGLAND", terms=[term])
    # Half an emoji, as a cut-off paste leaves it, could not be sent on as UTF-8.
    body = json.dumps({"phase": "S1901M", "to": "ENGLAND", "text": "\ud83d"})
    headers = france.headers | {"Content-Type": "application/json"}
    assert server.http.post("/api/seat/text", content=body, headers=headers).status_code == 400
    france.act("text", to="ENGLAND", text="Ça va? 🙂")
    assert [entry["text"] for entry in england.until(lambda: england.entries)] == ["Ça va? 🙂"]


def test_requests_messages_pages_and_games_are_limited(server):
    huge = SOLO | {"map": "x" * limits.MAX_REQUEST_BYTES}
    assert server.http.post("/api/games", json=huge).status_code == 413
    tokens = server.create("person")["tokens"]
    pages = [Client(server, tokens["FRANCE"]) for _ in range(limits.MAX_STREAMS)]
    with pytest.raises(ConnectionClosed, match="8 pages at most"):
        Client(server, tokens["FRANCE"])
    for _ in range(limits.MESSAGES_A_MINUTE):
        pages[0].act("text", to="ITALY", text="hello")
    assert "30 messages a minute" in pages[0].refusal("text", to="ITALY", text="hello")
    pages[0].act("orders", text="par h")
    for _ in range(limits.MAX_GAMES_IN_PLAY - 1):
        server.create("person")
    assert "30 games in play" in server.http.post("/api/games", json=SOLO).json()["error"]


def test_an_origin_is_spelled_as_browsers_spell_it():
    assert origin_of(" HTTPS://Dip.example.org:443/ ") == "https://dip.example.org"
    assert origin_of("http://[::1]:8000") == "http://[::1]:8000"


def test_the_command_names_what_stops_it(tmp_path, server):
    def error(*options, out=tmp_path):
        result = CliRunner().invoke(app, ["serve", "--out", str(out), *options])
        assert result.exit_code == 2
        return result.output

    assert "--url" in error("--host", "example.invalid")
    assert "with no path" in error("--url", "https://example.org/diplomacy")
    assert "no plug-in file" in error("--player", "missing.py:orders")
    assert "choose another --port" in error("--port", str(server.port))
    assert "another server is using" in error(out=server.folder)
    Store(tmp_path).close()
    database = sqlite3.connect(tmp_path / "table.db")
    database.execute("PRAGMA user_version = 99")
    database.close()
    assert "it has format 99" in error()
    (tmp_path / "table.db").write_text("These are my notes, and no database at all.")
    assert "not a database" in error()
