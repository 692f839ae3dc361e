"""The course of a game, through the routes that the page uses."""

import random

import pytest
from diplomacy import Game

from bots.table.press import MAX_UNASKED
from bots.table.rounds import Round
from bots.table.terms import deal_of, terms_of
from negotiation import l1
from planner import Position
from planner.board import load_board
from tests.helpers import tangled_orders
from tests.table.harness import Client, finish_phase

PEACE = [{"kind": "peace", "powers": ["ENGLAND", "FRANCE"]}]


def test_typed_orders_replace_their_units_and_name_each_mistake(server):
    (france,) = server.seats(FRANCE="person")
    answer = france.act(
        "orders", text="a par-bur\r\n Army Marseilles holds ;A MUN - RUH, banana\n\n"
    )
    assert list(answer["refused"]) == ["A MUN - RUH", "banana"]
    assert "FRANCE cannot order" in answer["refused"]["A MUN - RUH"]
    france.act("orders", text="Paris -> Picardy", cancel=["MAR"])
    france.until(lambda: france.own["orders"] == ["A PAR - PIC"])


def test_an_action_for_a_past_phase_is_refused(server):
    (france,) = server.seats(FRANCE="person")
    finish_phase(france)
    assert "it is now F1901M" in france.refusal("ready", on=True, phase="S1901M")


def test_a_build_too_many_is_refused(server):
    (france,) = server.seats(FRANCE="person")
    france.act("orders", text="mar - spa; par - bur")
    finish_phase(france)
    finish_phase(france)
    assert "only 1" in france.act("orders", text="A PAR B; F MAR B")["refused"]["F MAR B"]


def test_the_clock_waits_for_everyone_and_then_ends_the_phase(server):
    tokens = server.create(ENGLAND="person", FRANCE="person", phase_seconds=1)["tokens"]
    france = Client(server, tokens["FRANCE"])
    france.act("orders", text="par - bur")
    standing = france.view["standing"]
    assert (standing["deadline"], standing["absent"]) == (None, ["ENGLAND"])
    Client(server, tokens["ENGLAND"])
    france.until(lambda: france.history)
    assert france.history[0]["orders"]["FRANCE"] == ["A PAR - BUR"]


def test_a_draw_needs_every_vote(server):
    duel = {"map": "standard_france_austria", "powers": ["AUSTRIA", "FRANCE"]}
    austria, france = server.seats("person", **duel)
    austria.act("draw", on=True)
    france.until(lambda: france.view["standing"]["draw_votes"] == ["AUSTRIA"])
    assert "once the game is over" in france.record().json()["error"]
    france.act("draw", on=True)
    assert austria.until(lambda: austria.view["board"].get("ending"))["cause"] == "draw"
    assert france.refusal("orders", text="par h") == "the game is over"
    assert france.record().json()["gbdi"]["result"]["shares"] == {"AUSTRIA": 0.5, "FRANCE": 0.5}


def test_a_game_goes_on_to_a_solo_without_the_person_who_is_out(server):
    austria, england, france = server.seats(
        map="pure", AUSTRIA="person", ENGLAND="person", FRANCE="person"
    )
    austria.act("orders", text="vie s par - lon")
    france.act("orders", text="par - lon")
    finish_phase(austria, england, france)
    france.until(lambda: france.phase == "F1901M")
    while not france.view["board"].get("ending"):
        mover, *helpers = sorted(
            france.view["board"]["state"]["units"]["FRANCE"], key=lambda unit: unit != "A PAR"
        )
        goal = "BER" if "1902" in france.phase else "ROM"
        moves = [f"{mover} - {goal}", *(f"{unit} S {mover} - {goal}" for unit in helpers)]
        france.act(
            "orders", text=";".join(moves) if helpers and france.phase[0] == "S" else "A PAR B"
        )
        austria.act("ready", on=True, phase=france.phase)
        finish_phase(france)
    assert france.view["board"]["ending"]["winner"] == "FRANCE"
    assert england.record().json()["gbdi"]["result"]["centres"]["ENGLAND"] == 0


def test_a_bot_proposes_a_few_deals_and_does_not_hold_up_the_phase(server):
    (france,) = server.seats(FRANCE="person", ITALY="players.py:pest")
    france.until(lambda: len(france.own["proposals"]) == MAX_UNASKED)
    finish_phase(france)
    spring = [entry["kind"] for entry in france.entries if entry["phase"] == "S1901M"]
    assert spring == ["propose"] * MAX_UNASKED + ["lapsed"] * MAX_UNASKED


def test_a_person_is_told_when_a_bot_does_not_negotiate(server):
    (france,) = server.seats(FRANCE="person")
    france.act("offer", to="ENGLAND", terms=PEACE)
    assert "may not negotiate" in france.until(lambda: france.said("lapsed"))[0]["text"]


def test_a_guess_binds_nobody_until_it_is_confirmed(server):
    (france,) = server.seats(FRANCE="person", GERMANY="players.py:suitor")
    france.until(lambda: france.own["proposals"])
    france.act("answer", key=france.own["proposals"][0]["key"], act="reject")
    france.act("text", to="GERMANY", text="can you support me into Burgundy?")
    guesses = france.until(lambda: france.own["guesses"]["GERMANY"])
    assert len(guesses) == 2 and not france.own["proposals"] and not france.own["deals"]
    france.act("text", to="GERMANY", text="2")
    assert france.until(lambda: france.own["deals"])[0]["terms"] == guesses[1]["terms"]


def test_withdrawal_and_notice_between_people(server):
    england, france = server.seats(ENGLAND="person", FRANCE="person")
    france.act("offer", to="ENGLAND", terms=PEACE)
    key = england.until(lambda: england.own["proposals"])[0]["key"]
    assert "an answer to nothing" in france.refusal("answer", key=key, act="accept")
    france.act("answer", key=key, act="withdraw")
    assert "no longer open" in england.refusal("answer", key=key, act="accept")

    france.act("offer", to="ENGLAND", terms=PEACE)
    england.act("answer", key=key, act="accept")
    england.act("answer", key=key, act="reject")
    france.until(lambda: france.said("notice", "ENGLAND"))
    assert len(france.own["deals"]) == 1
    finish_phase(england, france)
    assert france.own["deals"] == []


def test_an_offer_that_clashes_with_a_signed_deal_says_so(server):
    england, france, italy = server.seats(ENGLAND="person", FRANCE="person", ITALY="person")
    for client, order in (england, "mar - spa"), (italy, "mar - pie"):
        term = {"kind": "order", "powers": ["FRANCE"], "order": order}
        client.act("offer", to="FRANCE", terms=[term])
    france.until(lambda: len(france.own["proposals"]) == 2)
    assert not any(proposal["clashes"] for proposal in france.own["proposals"])
    france.act("answer", key=france.own["proposals"][0]["key"], act="accept")
    france.until(lambda: france.own["deals"])
    assert france.own["proposals"][0]["clashes"]


def test_a_late_signature_takes_back_ready_if_the_orders_would_break_it(server):
    england, france = server.seats(ENGLAND="person", FRANCE="person")
    zone = {"kind": "zone", "powers": ["ENGLAND", "FRANCE"], "names": ["ENG"]}
    france.act("orders", text="bre - eng")
    france.act("offer", to="ENGLAND", terms=[zone])
    france.act("ready", on=True)
    key = england.until(lambda: england.own["proposals"])[0]["key"]
    england.act("answer", key=key, act="accept")
    assert france.until(lambda: france.own["deals"])[0]["breaches"] == [["F BRE - ENG", False]]
    assert "FRANCE" not in france.view["standing"]["ready"]


@pytest.mark.parametrize(
    "deal",
    [
        "Agree([FRANCE, ITALY], peace([FRANCE, ITALY], until F1902M) and dmz([FRANCE,ITALY], PIE))",
        "Commit(FRANCE, ITALY, not Do(FRANCE, A MAR - PIE) and alliance([FRANCE, ITALY], AUSTRIA)) "
        "Commit(ITALY, [FRANCE], alliance([FRANCE, ITALY], [AUSTRIA]) and dmz([ITALY], [TYS]))",
    ],
)
def test_a_deal_survives_being_taken_into_the_builder(deal):
    position = Position.of(Game())
    message = l1.parse(f"propose(FRANCE, ITALY, {deal})", position)
    assert deal_of(terms_of(message.deal), message.parties, position) == message.deal


@pytest.mark.parametrize("name", ["standard", "modern"])
def test_rounds_from_stored_states_come_out_as_one_unbroken_game_does(name):
    game, current, rng = Game(map_name=name), Round.first(load_board(name)), random.Random(3)
    for _ in range(25):
        legal = current.position.legal_orders
        orders = {p: list(map(str, rng.sample(own, min(2, len(own))))) for p, own in legal.items()}
        orders = tangled_orders(game, rng) if current.position.phase.is_movement else orders
        for power, own in current.read(orders).items():
            game.set_orders(power, list(map(str, own)))
        game.process()
        outcome = current.play(orders)
        for part in "name", "units", "centers", "builds":
            assert outcome.state[part] == game.get_state()[part]
        following = Round(outcome.state, current.talks.advance(outcome.position, []))
        current = Round.load(following.dump_opening(), [])
    assert {phase[-1] for phase in map(str, game.state_history.keys())} == {"M", "R", "A"}


def test_only_the_hosts_record_has_the_bots_thoughts(server):
    game = server.create(ITALY="person", AUSTRIA="gbdi", until=1901)
    italy = Client(server, game["tokens"]["ITALY"])
    italy.until(lambda: italy.own["proposals"])
    while not italy.view["board"].get("ending"):
        finish_phase(italy)
    whole = server.http.get(f"/api/games/{game['number']}/record", headers=server.as_host)
    spring = whole.json()["gbdi"]["trace"]["S1901M"]
    assert spring["thoughts"]["AUSTRIA"]["plans"] and spring["grounds"]
    assert italy.record().json()["gbdi"]["trace"] == {}
