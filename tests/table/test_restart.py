"""Games outlive the server's process, and the bots' too."""

import sqlite3
from contextlib import closing
from pathlib import Path

import psutil

from tests.table.harness import GOOD_OFFER, PATIENCE, PLAYERS, Client, Server, finish_phase


def test_after_kill_9_games_resume_with_all_that_was_acknowledged(tmp_path):
    with Server(tmp_path, f"--player={PLAYERS}:Suitor") as server:
        england, france = server.seats(
            ENGLAND="person", FRANCE="person", GERMANY="players.py:suitor", phase_seconds=100
        )
        (italy,) = server.seats(ITALY="person", AUSTRIA="gbdi")
        italy.act("text", to="AUSTRIA", text=GOOD_OFFER)
        italy.until(lambda: italy.own["deals"])
        italy.act("orders", text="ven - tyr")
        finish_phase(italy)

        key = france.until(lambda: france.own["proposals"])[0]["key"]
        france.act("answer", key=key, act="accept")
        france.act(
            "offer", to="ENGLAND", terms=[{"kind": "peace", "powers": ["ENGLAND", "FRANCE"]}]
        )
        france.act("text", to="ENGLAND", text="Last words")
        france.act("draw", on=True)
        england.act("ready", on=True)
        children = psutil.Process(server.process.pid).children(recursive=True)
        france.act("orders", text="bre - mao")
        deadline = france.view["standing"]["deadline"]
        server.kill()
        assert children and not psutil.wait_procs(children, PATIENCE)[1]

        server.start()
        for client in england, france, italy:
            client.connect()
        assert france.own["orders"] == ["A PAR - BUR", "F BRE - MAO"]
        assert [deal["key"] for deal in france.own["deals"]] == [key]
        assert england.entries[-1]["text"] == "Last words"
        standing = england.view["standing"]
        assert "ENGLAND" in standing["ready"] and standing["draw_votes"] == ["FRANCE"]
        assert standing["deadline"] > deadline
        england.act("answer", key=england.own["proposals"][0]["key"], act="accept")
        finish_phase(france)
        assert {entry["sender"] for entry in france.said("kept")} >= {"FRANCE", "GERMANY"}

        # The agent remembers the betrayal, and does so again when its own process is lost.
        for worker in psutil.Process(server.process.pid).children():
            worker.kill()
        assert italy.phase == "F1901M" and italy.said("broken", "ITALY")
        refusals = len(italy.said("reject", "AUSTRIA"))
        italy.act("text", to="AUSTRIA", text="I will stay out of Trieste and Vienna")
        italy.until(lambda: len(italy.said("reject", "AUSTRIA")) > refusals)
        assert "trust" in italy.said("reject", "AUSTRIA")[-1]["text"]
        finish_phase(italy)
        assert len(italy.history[1]["orders"]["AUSTRIA"]) == 3


def test_a_game_stored_in_format_1_resumes(tmp_path):
    with closing(sqlite3.connect(tmp_path / "table.db")) as database:
        database.executescript(Path(__file__).with_name("format-1.sql").read_text())
    with Server(tmp_path) as server:
        austria, france = Client(server, "austria"), Client(server, "france")
        assert france.own["orders"] == ["A PAR - BER"] and france.said("kept", "AUSTRIA")
        (offer,) = (each for each in austria.own["proposals"] if each["sender"] == "FRANCE")
        austria.act("answer", key=offer["key"], act="accept")
        finish_phase(austria, france)
        assert france.history[1]["orders"]["AUSTRIA"] == ["A VIE S A PAR - BER"]
        assert "crash" not in server.log
