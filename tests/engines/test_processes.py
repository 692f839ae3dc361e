"""`gbdi join` in processes of its own: dealing with another, being killed, and idling."""

import json
import signal
import time

import psutil
import pytest

from gbdi_agent.trust import KEPT, Kind
from tests.engines.harness import BRISK, reports_of, wait_for
from tests.engines.test_press import DIALECTS, PEACE, WORDS


@pytest.mark.parametrize("kind", ["websocket", "daide", "dipgame"])
def test_two_processes_agree_on_a_support_and_carry_it_out(stand, kind):
    units = {"ENGLAND": ["A RUH"], "FRANCE": ["A PIC"], "GERMANY": ["A BEL"]}
    table = stand.table(kind, units, seats=2)
    seats = "ENGLAND=asker", "FRANCE=obliging"
    for process in [stand.process(table, f"--seats={seat}", "--until=1901") for seat in seats]:
        (report,) = reports_of(process)
        assert (report["deals"], report["kept"], report["incidents"]) == (1, 1, [])
    assert table.played("FRANCE")["S1901M"] == ["A PIC S A RUH - BEL"]
    assert "BEL" in table.game.get_centers("ENGLAND")


@pytest.mark.parametrize("kind", ["websocket", "daide", "older webdiplomacy"])
def test_after_kill_9_the_seat_resumes_with_its_commitments_and_trust(stand, kind, tmp_path):
    """France's fleets threaten all of England, which makes its peace worth having."""
    units = {"ENGLAND": ["F ENG", "A HOL"], "FRANCE": ["F NTH", "F IRI"], "GERMANY": ["F SKA"]}
    centres = {"ENGLAND": ["LON", "EDI"], "FRANCE": ["BRE", "PAR"], "GERMANY": ["DEN"]}
    table = stand.table(kind, units, centres)
    table.waits_in = {"S1901M", "F1901M", "S1902M"}
    (brisk := tmp_path / "brisk.toml").write_text(
        "[negotiation]\npatience = 0.05\n[desires]\nnotice_loss = 10\n"
    )
    command = f"--seats=ENGLAND={brisk}", "--until=1902", "--seed=1"
    first = stand.process(table, *command)
    wait_for(lambda: table.is_ready("ENGLAND"))
    proposal, acceptance = WORDS[DIALECTS.get(kind, "L1")]
    table.say("FRANCE", "ENGLAND", proposal)
    wait_for(lambda: acceptance in table.press_to("FRANCE"))
    table.waits_in.remove("S1901M")
    wait_for(lambda: table.phase == "F1901M" and table.is_ready("ENGLAND"))
    (state,) = (tmp_path / "state").glob("gbdi/*/1/seat.json")
    saved = wait_for(lambda: (s := json.loads(state.read_text()))["talks"]["phase"][1] and s)
    first.send_signal(signal.SIGKILL)
    first.wait()

    table.waits_in.remove("F1901M")
    wait_for(lambda: table.phase != "F1901M" or kind.endswith("webdiplomacy"))
    second = stand.process(table, *command)
    wait_for(lambda: table.phase == "S1902M" and table.is_ready("ENGLAND"))
    resumed = wait_for(
        lambda: (s := json.loads(state.read_text()))["talks"]["phase"][0] > 1901 and s
    )
    assert [each["signed"] for each in resumed["talks"]["agreements"]] == [[1901, 0, 0]]
    france = [each["memory"]["beliefs"]["FRANCE"] for each in (saved, resumed)]
    before, after = (each["honour"]["executions"][Kind.PEACE][KEPT] for each in france)
    # The DAIDE port shows a seat only its own orders, so there France earns no trust.
    assert (before, after) == pytest.approx((0.9, 0.9)) if kind == "daide" else 0.9 < before < after
    table.waits_in = set()
    (report,) = reports_of(second)
    assert (report["kept"], report["incidents"]) == (1, [])
    record = json.loads(state.with_name("game.json").read_text())
    assert [each["name"] for each in record["phases"]][:2] == ["S1901M", "F1901M"]
    assert acceptance == WORDS["DAIDE"][1] or acceptance in json.dumps(record)


def test_an_idle_seat_does_no_work_and_wakes_for_press(stand):
    table = stand.table("websocket", {"ENGLAND": ["F LON"], "FRANCE": ["A MAR"]})
    table.waits_in = {"S1901M"}
    process = psutil.Process(stand.process(table, f"--seats=ENGLAND={BRISK}").pid)
    wait_for(lambda: table.is_ready("ENGLAND"))
    time.sleep(0.3)
    before = sum(process.cpu_times()[:2])
    time.sleep(3)
    assert sum(process.cpu_times()[:2]) - before < 0.031
    table.say("FRANCE", "ENGLAND", WORDS["L1"][0])
    answers = "accept", "reject"
    said = wait_for(lambda: [t for t in table.press_to("FRANCE") if t.startswith(answers)])
    assert PEACE in said[0]
