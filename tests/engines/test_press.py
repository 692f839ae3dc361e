"""Press through real seats: dialects, fluency, limits, deals between processes, and resuming."""

import pytest

from gbdi_agent import Agent
from negotiation import l1
from negotiation.dialect import L1_TERMS, Term
from negotiation.messages import Act
from negotiation.protocol import MAX_MESSAGES
from tests.engines.harness import BRISK, Agreeable, Scripted, wait_for

PEACE = "Agree([ENGLAND, FRANCE], peace([ENGLAND, FRANCE]))"
WORDS = {
    "L1": (f"propose(FRANCE, [ENGLAND], {PEACE})", f"accept(ENGLAND, [FRANCE], {PEACE})"),
    "DAIDE": ("PRP ( PCE ( FRA ENG ) )", "YES ( PRP ( PCE ( FRA ENG ) ) )"),
    "DipGame": (
        "propose(agree(peace([fra eng ]),[fra eng ]),fra,[eng ])",
        "accept(agree(peace([eng fra ]),[eng fra ]),eng,[fra ])",
    ),
}
AGREED = "Agreed: we both keep the peace."
DIALECTS = {"daide": "DAIDE", "dipgame": "DipGame"}


def seated(stand, kind, player, *arrangement, until=1901, **options):
    """England's seat, in a first phase that waits."""
    table = stand.table(kind, *arrangement, **options)
    table.waits_in = {"S1901M"}
    join = stand.join(table, player, until=until)
    wait_for(lambda: table.has_orders("ENGLAND") and "ENG" in getattr(table, "clients", "ENG"))
    return table, join


def finish(table, join):
    table.waits_in = set()
    return join.report()


def test_a_deal_is_signed_in_the_engines_dialect_and_recorded_in_l1(stand, kind):
    table, join = seated(stand, kind, Agreeable(), {"ENGLAND": ["F ENG"], "FRANCE": ["A PAR"]})
    proposal, acceptance = WORDS[DIALECTS.get(kind, "L1")]
    table.say("FRANCE", "ENGLAND", proposal)
    assert wait_for(lambda: table.press_to("FRANCE")) == [acceptance]
    assert finish(table, join)["kept"] == 1
    record = join.record()
    assert [each["message"] for each in record["phases"][0]["messages"]] == list(WORDS["L1"])
    assert record["gbdi"]["deals"][0]["deal"] == PEACE


def test_each_partner_is_answered_in_the_dialect_it_uses(stand):
    table, _ = seated(stand, "websocket", Agreeable())
    table.say("FRANCE", "ENGLAND", WORDS["L1"][0])
    table.say("GERMANY", "ENGLAND", "prp(pce(ger eng))")
    table.say("ITALY", "ENGLAND", "Shall we keep the peace? (I mean it.)")
    wait_for(lambda: AGREED in table.press_to("ITALY"))
    assert table.press_to("GERMANY") == ["YES ( PRP ( PCE ( GER ENG ) ) )"]
    assert table.press_to("FRANCE") == [WORDS["L1"][1]]


def test_a_player_on_the_daide_port_is_addressed_in_daide(stand):
    table = stand.table("websocket", seats=2)
    table.waits_in = {"S1901M"}
    proposer = Scripted(press={"S1901M": [WORDS["L1"][0]]})
    stand.join(table, proposer, "FRANCE")
    wait_for(lambda: table.game.is_controlled("FRANCE"))
    table.address = lambda _: f"daide://127.0.0.1:{table.daide_port}"
    stand.join(table, Agreeable())
    assert l1.render(wait_for(lambda: proposer.heard)[0]) == WORDS["L1"][1]


def test_html_escaping_and_line_breaks_are_undone(stand):
    table, _ = seated(stand, "older webdiplomacy", player := Scripted())
    table.say("FRANCE", "ENGLAND", WORDS["L1"][0].replace(", ", ",\n"))
    table.say("FRANCE", "ENGLAND", "withdraw(FRANCE, ENGLAND)")
    wait_for(lambda: len(player.heard) == 2)
    assert [message.act for message in player.heard] == [Act.PROPOSE, Act.WITHDRAW]


@pytest.mark.parametrize("kind", ["websocket", "daide", "webdiplomacy"])
def test_nothing_is_said_in_a_game_without_press(stand, kind):
    player = Scripted(press={"S1901M": [f"propose(ENGLAND, FRANCE, {PEACE})"]})
    table, _ = seated(stand, kind, player, rules=["NO_PRESS", "POWER_CHOICE"])
    assert not wait_for(lambda: player.echoes)[0].delivered
    assert set(player.fluency.values()) == {frozenset()}
    assert table.press_to("FRANCE") == []


def test_huh_and_try_teach_what_a_partner_understands(stand):
    player = Scripted(press={"S1901M": [f"propose(ENGLAND, FRANCE, {PEACE})"]})
    table, _ = seated(stand, "daide", player)
    assert wait_for(lambda: table.press_to("FRANCE")) == ["PRP ( PCE ( ENG FRA ) )"]
    table.say("FRANCE", "ENGLAND", "HUH ( PRP ( ERR PCE ( ENG FRA ) ) )")
    table.say("GERMANY", "ENGLAND", "TRY ( PRP YES PCE ALY VSS )")
    table.say("ITALY", "ENGLAND", "TRY ( )")
    wait_for(lambda: not player.fluency["ITALY"])
    assert player.fluency["FRANCE"] == L1_TERMS - {Term.PEACE, Term.OTHER}
    assert player.fluency["GERMANY"] == {Term.PEACE, Term.ALLIANCE, Term.UNTIL}
    assert [message.act for message in player.heard] == [Act.REJECT]
    assert table.press_to("GERMANY") == table.press_to("ITALY") == []


def test_a_dmz_is_cancelled_when_its_year_ends(stand):
    table, join = seated(stand, "daide", Agreeable(), until=1902)
    table.say("FRANCE", "ENGLAND", zone := "PRP ( DMZ ( ENG FRA ) ( ECH ) )")
    wait_for(lambda: table.press_to("FRANCE"))
    table.waits_in = {"S1902M"}
    wait_for(lambda: table.press_to("FRANCE") == [f"YES ( {zone} )", f"CCL ( {zone} )"])
    assert table.phase == "S1902M"
    assert finish(table, join)["kept"] == 1


def test_an_impossible_proposal_is_refused_without_troubling_the_player(stand):
    table, _ = seated(stand, "websocket", player := Agreeable())
    deal = "Commit(ENGLAND, [FRANCE], Do(ENGLAND, F LON - MOS))"
    table.say("FRANCE", "ENGLAND", f"propose(FRANCE, ENGLAND, {deal})")
    assert wait_for(lambda: table.press_to("FRANCE")) == [f"reject(ENGLAND, [FRANCE], {deal})"]
    assert player.heard == []


@pytest.mark.parametrize("kind", ["websocket", "daide", "dipgame", "webdiplomacy"])
def test_garbled_and_flooding_press_never_costs_a_turn(stand, kind):
    player = Scripted({"F1901M": ["F LON - NTH"]})
    table, join = seated(stand, kind, player)
    opening = "PRP" if kind == "daide" else "propose"
    for text in f"{opening} ( PAR", f"{opening} {'( ' * 40}{') ' * 40}", opening + " ( PAR )" * 900:
        table.say("GERMANY", "ENGLAND", text.strip())
    table.say("GERMANY", "ENGLAND", WORDS["L1"][0] if "web" in kind else "( )")
    for _ in range(MAX_MESSAGES + 20):
        table.say("ITALY", "ENGLAND", "FCT ( DRW )")
    table.say("FRANCE", "ENGLAND", WORDS[DIALECTS.get(kind, "L1")][0])
    assert [message.sender for message in wait_for(lambda: player.heard)] == ["FRANCE"]
    incidents = finish(table, join)["incidents"]
    assert {each["power"] for each in incidents} == {"GERMANY", "ITALY"}
    assert sum("limit of 4000 characters" in each["detail"] for each in incidents) == 1
    assert sum("limit of 300 messages" in each["detail"] for each in incidents) == 1
    assert len(table.press_to("ITALY")) <= 20
    assert table.played("ENGLAND")["F1901M"] == ["F LON - NTH"]


def test_a_draw_is_voted_for_and_agreed_to_only_when_the_player_wants_one(stand, kind):
    table, _ = seated(stand, kind, player := Scripted())
    if kind == "daide":
        table.say("FRANCE", "ENGLAND", "PRP ( DRW )")
        assert wait_for(lambda: table.press_to("FRANCE")) == ["REJ ( PRP ( DRW ) )"]
    assert not table.votes_draw("ENGLAND")
    player.draws, table.waits_in = True, {"F1901M"}
    wait_for(lambda: table.phase == "F1901M" and table.votes_draw("ENGLAND"))
    if kind == "daide":
        table.say("FRANCE", "ENGLAND", "PRP ( DRW )")
        wait_for(lambda: {"PRP ( DRW )", "YES ( PRP ( DRW ) )"} <= set(table.press_to("FRANCE")))


class Unthinking(Agent):
    def activities(self):
        return ()


@pytest.mark.parametrize("kind", ["websocket", "daide"])
def test_agents_end_a_stalled_game_in_a_draw(stand, kind):
    units = {"ENGLAND": ["A LON"], "TURKEY": ["A SMY"]}
    table = stand.table(kind, units, {"ENGLAND": ["LON"], "TURKEY": ["SMY"]}, seats=2)
    reports = stand.join_many(table, [("ENGLAND", Unthinking), ("TURKEY", Unthinking)]).reports()
    assert [(each["last_phase"], each["winner"]) for each in reports] == [("S1905M", None)] * 2
    assert table.game.outcome == ["S1905M", "ENGLAND", "TURKEY"]


@pytest.mark.parametrize("kind", ["websocket", "daide", "dipgame"])
def test_agents_sign_deals_and_keep_them(stand, kind):
    units = {"ENGLAND": ["A RUH", "F BAL"], "FRANCE": ["A PIC", "F SKA"]}
    units["GERMANY"] = ["A BEL", "A DEN"]
    table = stand.table(kind, units, seats=3)
    seats = [(power, BRISK) for power in units]
    reports = stand.join_many(table, seats, until=1901).reports()
    assert [each["incidents"] for each in reports] == [[], [], []]
    assert {each["kept"] for each in reports} - {None} == {1}
