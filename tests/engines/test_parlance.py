"""Against the real Parlance server and Parang's bots."""

import random

from bots.engines.daide.framing import Lexicon
from negotiation import l1
from negotiation.daide.press import Daide
from negotiation.dialect import Term
from tests.engines.harness import BRISK, Scripted, wait_for
from tests.engines.servers import random_orders

PEACE = "propose(AUSTRIA, ENGLAND, Agree([AUSTRIA, ENGLAND], peace([AUSTRIA, ENGLAND])))"


def first_seat(stand, server, player, **options):
    """Austria's, which goes to the first to come."""
    proxy = stand.proxy(server)
    join = stand.join(server, player, None, proxy.port, **options)
    wait_for(lambda: Lexicon().encode(("YES", "(", "MAP")) in proxy.carried)
    return join, proxy


class Waiter(Scripted):
    """Is not ready until somebody has spoken to it."""

    def activities(self):
        return (lambda: None if self.heard else 0.01,)


class Wanderer(Waiter):
    def observe(self, turn):
        self.orders[str(turn.position.phase)] = random_orders(turn.position, self.seat.power)
        super().observe(turn)


def test_peace_with_peacebot_is_agreed_and_kept(stand):
    server = stand.parlance(level=10, years=2)
    join, _ = first_seat(stand, server, BRISK)
    server.add_bots("peacebot", 6)
    report = join.report()
    deals = join.record()["gbdi"]["deals"]
    assert deals and all("peace" in deal["deal"] for deal in deals)
    assert (report["kept"], report["incidents"]) == (1, [])


def test_a_game_beside_blabberbot_is_played_to_its_end(stand):
    server = stand.parlance(years=4)
    player = Wanderer(press={"S1901M": [PEACE]})
    join, _ = first_seat(stand, server, player)
    server.add_bots("blabberbot", 6)
    report = join.report()
    assert report["last_phase"] in ("F1904M", "F1904R")
    assert [each for each in report["incidents"] if each["power"] == "AUSTRIA"] == []
    assert any(message.sender == "ENGLAND" for message in player.heard)


def test_a_bot_without_press_is_found_out_and_the_level_is_respected(stand):
    server = stand.parlance(level=10, years=1)
    offer = "propose(AUSTRIA, ITALY, Agree([AUSTRIA, ITALY], {}))"
    press = [offer.format("Do(AUSTRIA, F TRI H)"), offer.format("peace([AUSTRIA, ITALY])")]
    player = Waiter(press={"S1901M": press})
    join, _ = first_seat(stand, server, player)
    server.add_bots("dumbbot", 6)
    join.report()
    assert [echo.delivered for echo in player.echoes] == [False, True]
    assert player.fluency["ITALY"] == set()
    assert player.fluency["RUSSIA"] == {Term.PEACE, Term.ALLIANCE, Term.NOT, Term.UNTIL}


def test_a_withdrawal_gets_through_a_server_without_ccl(stand):
    server = stand.parlance(years=1)
    first_seat(stand, server, Scripted(press={"S1901M": [PEACE, "withdraw(AUSTRIA, ENGLAND)"]}))
    first_seat(stand, server, listener := Stayer())
    server.add_bots("parlance-holdbot", 5)
    wait_for(lambda: [message.act for message in listener.heard] == ["propose", "withdraw"])


def test_seats_argue_at_level_130_once_one_has_sent_its_try(stand, monkeypatch):
    # Offering a solo, which the other seat does not understand, draws its TRY.
    monkeypatch.setattr(Daide, "write_draw", lambda *_: ["PRP ( SLO ( AUS ) )"])
    server, speaker, listener = stand.parlance(level=130, years=1), Stayer(), Stayer()
    speaker.draws = True
    first_seat(stand, server, speaker)
    first_seat(stand, server, listener)
    server.add_bots("parlance-holdbot", 5)
    wait_for(lambda: Term.ARGUMENT in speaker.fluency.get("ENGLAND", ()))
    said = [
        "inform(AUSTRIA, [ENGLAND], attacks(ITALY, ENGLAND))",
        "question(AUSTRIA, [ENGLAND], attacks(ENGLAND, AUSTRIA))",
        "propose(AUSTRIA, [ENGLAND], Agree([AUSTRIA, ENGLAND], peace([AUSTRIA, ENGLAND])))"
        " with threat",
    ]
    for text in said:
        speaker.seat.say(text)
    wait_for(lambda: list(map(l1.render, listener.heard)) == said)


class Stayer(Scripted):
    def activities(self):
        return (lambda: 1.0,)


class Cutter(Scripted):
    """Has its own connection cut in twenty phases, at a random moment of its work."""

    def __init__(self, orders):
        super().__init__(orders)
        self.cuts, self._rng, self._cut_at = 0, random.Random(1), None

    def observe(self, turn):
        super().observe(turn)
        self._cut_at = self.seat.now() + self._rng.uniform(0, 0.03)

    def activities(self):
        return (self._cut,)

    def _cut(self):
        if self._cut_at and self.cuts < 20:
            if self.seat.now() < self._cut_at or not self.proxy.cut():
                return 0.002
            self.cuts, self._cut_at = self.cuts + 1, None
        return None


def test_no_turn_is_missed_with_the_connection_cut_twenty_times(stand):
    server = stand.parlance(years=11)
    moves = {"S": ["A VIE - BOH"], "F": ["A BOH - VIE"]}
    rest = ["A BUD H", "F TRI H"]
    orders = {f"{s}{year}M": [*rest, *moves[s]] for year in range(1901, 1912) for s in "SF"}
    player = Cutter(orders)
    join, player.proxy = first_seat(stand, server, player)
    server.add_bots("parlance-holdbot", 6)
    assert join.report()["incidents"] == []
    played = {each["name"]: each["orders"].get("AUSTRIA") for each in join.record()["phases"]}
    assert {phase: sorted(own) for phase, own in played.items() if own} == {
        phase: sorted(own) for phase, own in orders.items()
    }
    assert player.cuts == 20


def test_every_kind_of_order_is_carried_out(stand):
    server = stand.parlance(years=3)
    austria = {"S1901M": ["A VIE - TYR", "F TRI - ADR", "A BUD - TRI"]}
    austria["F1901M"] = ["A TYR - VEN", "F ADR S A TYR - VEN", "A TRI H"]
    england = {"S1901M": ["F EDI - NTH", "F LON - ENG", "A LVP - YOR"], "W1901A": ["F EDI B"]}
    england["F1901M"] = ["A YOR - BEL VIA", "F NTH C A YOR - BEL", "F ENG - MAO"]
    england["S1902M"] = ["F MAO - SPA/NC", "A BEL H", "F NTH H", "F EDI H"]
    italy = {"F1901R": ["A VEN R TUS"], "W1901A": ["F NAP D"]}
    players = map(Scripted, [austria, england, {}, {}, italy, {}, {}])
    joins = [first_seat(stand, server, player)[0] for player in players]
    assert [join.report()["incidents"] for join in joins] == [[]] * 7
    units = joins[0].record()["phases"][-1]["state"]["units"]
    assert sorted(units["ENGLAND"]) == ["A BEL", "F EDI", "F NTH", "F SPA/NC"]
    assert sorted(units["ITALY"]) == ["A ROM", "A TUS"]


def test_a_started_game_has_no_free_seat(stand):
    server = stand.parlance()
    first_seat(stand, server, player := Stayer())
    server.add_bots("parlance-holdbot", 6)
    wait_for(lambda: player.turns)
    assert "has no free seat" in stand.join(server, "hold", None).report()["error"]


def test_a_seat_saved_from_another_game_is_set_aside(stand, tmp_path):
    first, second = stand.parlance(), stand.parlance(years=1)
    first.add_bots("parlance-holdbot", 6)
    proxy = stand.proxy(first)
    join = stand.join(first, Stayer(), None, proxy.port, out=False)
    (state,) = wait_for(lambda: list(tmp_path.glob("state/gbdi/*/1/seat.json")))
    join.stop()
    proxy.target = second.port
    second.add_bots("parlance-holdbot", 6)
    report = stand.join(second, "hold", None, proxy.port, out=False).report()
    assert report.get("error") is None
    assert report["record"].endswith("2/game.json")
    assert {"game.json", "seat.stale.json"} <= {path.name for path in state.parent.iterdir()}
