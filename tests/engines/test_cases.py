"""Cases that have broken other bots, on every engine."""

import random
import threading
import time

import pytest
from diplomacy.utils.export import from_saved_game_format

from negotiation import l1
from tests.engines.harness import BRISK, Scripted, wait_for
from tests.engines.servers import random_orders

HOME = ["EDI", "LON", "LVP"]
GERMANY = ["BER", "KIE", "MUN"]
SEVENTEEN = [*HOME, "NWY", "SWE", "DEN", "STP", "MOS", "WAR", "SEV", "BRE", "PAR", "MAR", "SPA"]
SEVENTEEN += "POR", "TUN", "HOL"
EVERY_KIND_OF_ORDER = {
    "S1901M": [
        "A BEL H",
        "A EDI - NWY VIA",
        "F MAO - SPA/NC",
        "F NTH S A EDI - NWY",
        "F NWG C A EDI - NWY",
        "F STP/NC H",
    ],
    "S1901R": ["A BEL R PIC"],
    "F1901M": ["A NWY - FIN", "A PIC H", "F NTH S F NWG", "F NWG H", "F SPA/NC H", "F STP/NC H"],
    "W1901A": ["F STP/NC D"],
    "S1902M": ["A FIN - SWE", "A PIC H", "F NTH - DEN", "F NWG H", "F SPA/NC - MAO"],
    "F1902M": ["A PIC H", "A SWE S F DEN", "F DEN H", "F MAO H", "F NWG H"],
    "W1902A": ["F LON B"],
}


def without_waivers(played):
    return {phase: [o for o in own if o != "WAIVE"] for phase, own in played.items() if own}


def test_every_kind_of_order_reaches_the_server_and_the_record(stand, kind):
    english = ["A EDI", "F NWG", "F NTH", "F STP/NC", "F MAO", "A BEL"]
    orders = EVERY_KIND_OF_ORDER
    if kind == "dipgame":
        english[0] = "A NWY"
        orders = orders | {"S1901M": [order for order in orders["S1901M"] if "NWY" not in order]}
    units = {"ENGLAND": english, "GERMANY": ["A HOL", "A RUH"]}
    table = stand.table(kind, units, {"ENGLAND": HOME, "GERMANY": GERMANY})
    table.others = {"S1901M": {"GERMANY": ["A HOL - BEL", "A RUH S A HOL - BEL"]}}
    join = stand.join(table, player := Scripted(orders), until=1902)
    report = join.report()

    assert report["incidents"] == []
    assert without_waivers(table.played("ENGLAND")) == orders
    assert sorted(table.game.get_units("ENGLAND")) == [
        *("A PIC", "A SWE", "F DEN", "F LON", "F MAO", "F NWG")
    ]
    assert player.turns[1].position.retreats["ENGLAND"] == {"A BEL": ("BUR", "PIC")}
    assert (report["power"], report["centres"]["ENGLAND"]) == ("ENGLAND", 7)
    record = join.record()
    recorded = {
        each["name"]: sorted(each["orders"].get("ENGLAND") or ()) for each in record["phases"]
    }
    assert without_waivers(recorded) == orders
    assert from_saved_game_format(record).get_current_phase() == "S1903M"
    assert record["gbdi"]["result"]["centres"] == report["centres"]
    if "webdiplomacy" in kind:
        paths = {order["type"]: order.get("convoyPath") for order in table.posts[0]["orders"]}
        edinburgh, norwegian_sea = 2, 52
        assert paths["Support move"] == paths["Convoy"] == [edinburgh, norwegian_sea]


def test_a_game_of_random_orders_has_none_rejected(stand, kind):
    table = stand.table(kind)
    table.others = random_orders
    report = stand.join(table, "random", until=1905).report()
    assert report["incidents"] == []
    assert report["centres"] == {p: len(own) for p, own in table.game.get_centers().items()}
    assert all(own for phase, own in table.played("ENGLAND").items() if phase.endswith("M"))


class Dawdler(Scripted):
    """Is still thinking about the first phase when the second begins."""

    def __init__(self):
        super().__init__({"S1901M": ["F LON H"], "F1901M": ["F LON - ENG"]})
        self._has_moved_on = threading.Event()

    def observe(self, turn):
        super().observe(turn)
        if len(self.turns) == 2:
            self._has_moved_on.set()

    def activities(self):
        return (self._think,)

    def _think(self):
        if not self.echoes and self._has_moved_on.wait(100):
            first = self.turns[0].position
            self.seat.submit(["F LON - NTH"], first.phase)
            text = "propose(ENGLAND, FRANCE, Agree([ENGLAND, FRANCE], peace([ENGLAND, FRANCE])))"
            self.seat.say(l1.parse(text, first))
            wait_for(lambda: self.echoes)


def test_old_orders_and_press_are_dropped_when_the_phase_advances_during_the_search(stand, kind):
    table = stand.table(kind)
    join = stand.join(table, player := Dawdler(), until=1901)
    wait_for(lambda: player.turns and table.has_orders("ENGLAND"))
    assert not table.is_ready("ENGLAND")
    table.pass_deadline()
    join.report()
    assert table.played("ENGLAND")["F1901M"] == ["F LON - ENG"]
    assert table.press_to("FRANCE") == []
    assert not player.echoes[0].delivered


def test_the_game_goes_on_when_a_retreat_takes_back_the_eighteenth_centre(stand, kind):
    units = {"ENGLAND": ["A BUR", "A PIC"], "GERMANY": ["A BEL", "A BER"]}
    table = stand.table(kind, units, {"ENGLAND": SEVENTEEN, "GERMANY": [*GERMANY, "BEL"]})
    table.others = {"F1901R": {"GERMANY": ["A BEL R HOL"]}}
    player = Scripted({"F1901M": ["A BUR - BEL", "A PIC S A BUR - BEL"]})
    report = stand.join(table, player, until=1902).report()
    assert (report["winner"], report["centres"]["ENGLAND"]) == (None, 17)
    assert table.game.get_units("GERMANY") == ["A BER", "A HOL"]
    assert table.played("ENGLAND")["F1902M"] == ["A BEL H", "A PIC H"]


def test_a_solo_ends_the_game(stand, kind):
    units = {"ENGLAND": ["A BEL"], "GERMANY": ["A BER"]}
    table = stand.table(kind, units, {"ENGLAND": SEVENTEEN, "GERMANY": GERMANY})
    join = stand.join(table, "hold")
    report = join.report()
    assert (report["winner"], report["centres"]["ENGLAND"]) == ("ENGLAND", 18)
    assert join.record()["gbdi"]["result"]["shares"]["ENGLAND"] == 1
    assert not (join.out / "seat.json").exists()


def test_the_agent_sets_ready_when_nothing_is_left_to_negotiate(stand, kind):
    table = stand.table(kind, {"ENGLAND": ["F LON"], "TURKEY": ["A SMY"]})
    table.waits_in = {"S1901M"}
    stand.join(table, BRISK)
    wait_for(lambda: table.is_ready("ENGLAND"))
    assert table.game.get_orders("ENGLAND")[0].startswith("F LON - ")


def test_an_eliminated_power_gives_no_orders_and_sees_the_game_out(stand, kind):
    table = stand.table(kind, {"ENGLAND": ["A YOR"], "GERMANY": ["A BER"]}, {"GERMANY": ["BER"]})
    table.last_year = 1903
    report = stand.join(table, "hold", until=1903).report()
    assert (report["centres"]["ENGLAND"], report["incidents"]) == (0, [])
    assert all("1901" in phase for phase in without_waivers(table.played("ENGLAND")))
    assert all(post["turn"] < 2 for post in getattr(table, "posts", ()))


def test_a_convoy_without_a_chain_of_fleets_is_neither_ordered_nor_offered(stand, kind):
    table = stand.table(kind, {"ENGLAND": ["A LON", "F NTH", "F ION"], "FRANCE": ["A PAR"]})
    impossible = "F ION C A LON - BEL"
    offer = f"propose(ENGLAND, FRANCE, Commit(ENGLAND, FRANCE, Do(ENGLAND, {impossible})))"
    player = Scripted({"S1901M": [impossible, "A LON - YOR"]}, {"S1901M": [offer]})
    report = stand.join(table, player, until=1901).report()
    assert table.played("ENGLAND")["S1901M"] == ["A LON - YOR"]
    assert table.press_to("FRANCE") == []
    assert {each["trouble"] for each in report["incidents"]} == {
        "illegal order",
        "protocol violation",
    }


def test_no_convoy_is_ever_ordered_in_dipgame(stand):
    table = stand.table("dipgame", {"ENGLAND": ["A LON", "F NTH"], "FRANCE": ["A PAR"]})
    player = Scripted({"S1901M": ["A LON - BEL VIA", "F NTH C A LON - BEL"]})
    report = stand.join(table, player, until=1901).report()
    assert not any(order.via for order in player.turns[0].position.table.orders)
    assert (table.played("ENGLAND")["S1901M"], len(report["incidents"])) == ([], 2)


def test_a_taken_power_is_refused_on_the_websocket_server(stand):
    table = stand.table("websocket", seats=2)
    stand.join(table, "hold", user="first")
    wait_for(lambda: table.game.is_controlled("ENGLAND"))
    report = stand.join(table, "hold", user="second").report()
    assert "cannot play ENGLAND" in report["error"] and "already controlled" in report["error"]


@pytest.mark.parametrize("kind", ["daide", "webdiplomacy"])
def test_where_the_server_assigns_another_power_the_seat_says_so(stand, kind):
    table = stand.table(kind, **({"seats": 2} if kind == "daide" else {}))
    if kind == "daide":
        stand.join(table, "hold", "TURKEY")
        wait_for(lambda: table.game.is_controlled("TURKEY"))
    join = stand.join(table, "hold", "TURKEY", until=1901)
    assert (power := join.report()["power"]) != "TURKEY"
    assert f"Playing {power}, as the server did not give TURKEY" in join.notes[0]


def test_no_turn_is_missed_with_the_connection_cut_twenty_times(stand, kind):
    table = stand.table(kind, deadline=100)
    movements = [f"{season}{year}M" for year in range(1901, 1912) for season in "SF"]
    table.waits_in = set(movements[1:21])
    moves = ["F LON - NTH", "F NTH - LON"]
    player = Scripted({phase: [moves[n % 2]] for n, phase in enumerate(movements)})
    proxy, rng = stand.proxy(table), random.Random(kind)
    join = stand.join(table, player, port=proxy.port, until=1911)
    for phase in movements[1:21]:
        wait_for(lambda: table.phase == phase)  # noqa: B023
        time.sleep(rng.uniform(0, 0.06))
        wait_for(proxy.cut)
        table.waits_in.remove(phase)
    assert join.report()["incidents"] == []
    assert without_waivers(table.played("ENGLAND")) == player.orders
    assert [each["name"] for each in join.record()["phases"]] == [*movements, "S1912M"]
