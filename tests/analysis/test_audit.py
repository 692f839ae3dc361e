import json
from itertools import islice

import pytest
from diplomacy import Game

from bots.analysis.study import Study
from bots.saved import checked, read_documents
from tests.analysis.support import PEACE, SIGNING, gbdi, saved_as, scripted
from tests.helpers import shared_data


def study(document):
    return Study.of(checked(document, "game"), "game", {})


def findings(document):
    return [(each.phase, each.kind, each.detail) for each in study(document).audit.findings]


def test_an_honest_record_passes(document):
    audit = study(document).audit
    assert audit.findings == []
    assert audit.phases == len(document["phases"]) - 1
    assert audit.messages > 0


@pytest.fixture
def record():
    """France signs a peace, and breaks it in the autumn. The record says so."""
    spring, autumn = {"FRANCE": ["A PAR - BUR"]}, {"FRANCE": ["A BUR - MUN"]}
    saved = scripted((spring, SIGNING), (autumn, []))
    verdicts = [{"phase": "F1901M", "power": "FRANCE", "kept": False}]
    verdicts += [{"phase": "F1901M", "power": "GERMANY", "kept": True}]
    deal = {"phase": "S1901M", "parties": ["FRANCE", "GERMANY"], "deal": PEACE}
    result = {"winner": None, "centres": {"FRANCE": 3}}
    return saved | {
        "gbdi": {"format": 1, "deals": [deal | {"verdicts": verdicts}], "result": result}
    }


def test_a_broken_deal_is_no_fault_of_the_record(record):
    assert findings(record) == []
    assert [
        each["broken"] for each in study(record).document()["negotiations"][0]["agreements"]
    ] == [True]


@pytest.mark.parametrize(
    ("path", "value", "kind", "detail"),
    [
        (
            "phases 0 orders FRANCE",
            ["A PAR - PIC"],
            "position",
            "engine leaves FRANCE the unit A PIC",
        ),
        ("phases 0 orders ITALY", ["A VEN - MOS"], "order", "ITALY: "),
        ("phases 1 results", {"A BUR": []}, "result", "has success, and the engine bounce"),
        ("phases 2 state centers ITALY", ["TUN"], "position", "record leaves ITALY the centre TUN"),
        ("phases 2 name", "F1902M", "position", "F1902M follows, and the engine has S1902M"),
        ("phases 0 messages 0 message", "Hello", "press", "GERMANY: an answer to nothing"),
        ("phases 0 messages 1 sender", "ITALY", "press", "ITALY: it cannot speak as GERMANY"),
        ("phases 0 messages", [], "deal", "lists a deal that was not signed"),
        ("gbdi deals", [], "deal", "omits a deal that was signed"),
        (
            "gbdi deals 0 verdicts 0 kept",
            True,
            "deal",
            "kept by FRANCE, and the orders show broken",
        ),
        ("gbdi result centres FRANCE", 9, "score", "gives FRANCE 9 centres, and the board 3"),
        ("gbdi result winner", "FRANCE", "score", "FRANCE win without a solo"),
    ],
)
def test_each_kind_of_tampering_is_found(record, path, value, kind, detail):
    *way, last = [int(step) if step.isdigit() else step for step in path.split()]
    part = record
    for step in way:
        part = part[step]
    part[last] = value
    assert any(found == kind and detail in text for _, found, text in findings(record))


def test_a_failed_audit_exits_non_zero_and_names_the_message(tmp_path):
    path = saved_as(tmp_path / "game.json", scripted(({}, [("ITALY", "FRANCE", "Hi"), SIGNING[1]])))
    result = gbdi("analyse", path, "--json")
    assert result.exit_code == 1
    assert "S1901M, message 2: GERMANY: an answer to nothing" in result.stderr
    assert json.loads(result.stdout)["games"][0]["audit"]["findings"][0]["message"] == 2


def test_a_message_to_two_powers_counts_once():
    peace = "Agree([ENGLAND, FRANCE, GERMANY], peace([ENGLAND, FRANCE, GERMANY]))"
    press = [f"propose(FRANCE, [ENGLAND, GERMANY], {peace})"]
    press += [f"accept(ENGLAND, [FRANCE, GERMANY], {peace})"]
    press += [f"accept(GERMANY, [ENGLAND, FRANCE], {peace})"]
    found = study(scripted(({}, press)))
    assert (found.audit.findings, found.audit.messages, len(found.result.deals)) == ([], 3, 1)


def test_a_drawn_game_passes():
    game = Game()
    game.draw()
    assert findings(scripted(game=game)) == []


def test_orders_that_a_server_hid_are_not_held_against_the_record():
    saved = scripted(({"FRANCE": ["A PAR - BUR"], "ITALY": ["A ROM - APU"]}, []), ({}, []))
    saved["phases"][0] |= {"orders": {"FRANCE": ["A PAR - BUR"]}, "results": {}}
    assert findings(saved)
    saved["gbdi"] = {"format": 1, "seats": {"FRANCE": "gbdi"}, "server": "somewhere"}
    audit = study(saved).audit
    assert (audit.findings, audit.unchecked, audit.phases) == ([], ["S1901M"], 1)


@pytest.mark.parametrize("name", ["peskov.jsonl.gz", "droidippy.jsonl.gz"])
def test_human_games_pass(name):
    for document in islice(read_documents(shared_data(name)), 3):
        found = study(document)
        assert (found.audit.findings, found.negotiations) == ([], [])
        assert found.result.centres == document["meta"]["final_centers"]
