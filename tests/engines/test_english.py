"""People's press through real seats."""

import pytest

from bots.engines.press import MAX_COURTESIES
from negotiation.dialect import EVERY_TERM, L1_TERMS
from negotiation.messages import Act
from tests.engines.harness import Agreeable, Scripted, wait_for
from tests.engines.test_press import AGREED, PEACE, WORDS, finish, seated

OFFER = "I propose that we both keep the peace."
UNITS = {"ENGLAND": ["F NTH"], "FRANCE": ["A PIC", "A BUR"]}


def letters(table, count, power="FRANCE"):
    wait_for(lambda: len(table.press_to(power)) >= count)
    return table.press_to(power)


def proposer():
    return Scripted(press={"S1901M": [f"propose(ENGLAND, FRANCE, {PEACE})"]})


@pytest.mark.parametrize("kind", ["websocket", "webdiplomacy", "older webdiplomacy"])
def test_a_person_asks_for_a_support_and_gets_it(stand, kind):
    table, join = seated(stand, kind, player := Agreeable(), UNITS)
    table.say("FRANCE", "ENGLAND", "I'd like your support into Belgium")
    assert letters(table, 1)[0].startswith("Which do you mean?")
    assert (player.heard, player.fluency["FRANCE"]) == ([], EVERY_TERM)
    table.say("FRANCE", "ENGLAND", "from Picardy")
    assert letters(table, 3)[2] == (
        "Agreed: my fleet in the North Sea supports your move from Picardy to Belgium, and your"
        " army in Picardy moves to Belgium."
    )
    assert finish(table, join)["incidents"] == []
    assert table.played("ENGLAND")["S1901M"] == ["F NTH S A PIC - BEL"]


@pytest.mark.parametrize(
    ("kind", "english", "is_english"),
    [
        ("webdiplomacy", None, True),
        ("webdiplomacy", False, False),
        ("websocket", None, False),
        ("websocket", True, True),
    ],
)
def test_the_dialect_that_a_seat_opens_in(stand, kind, english, is_english):
    table = stand.table(kind)
    table.waits_in = {"S1901M"}
    stand.join(table, player := proposer(), english=english)
    assert letters(table, 1) == [OFFER if is_english else f"propose(ENGLAND, [FRANCE], {PEACE})"]
    table.say("FRANCE", "ENGLAND", "Sure!")
    assert wait_for(lambda: player.heard)[0].act is Act.ACCEPT


def test_a_yes_written_before_the_offer_does_not_accept_it(stand):
    table, _ = seated(stand, "webdiplomacy", player := proposer())
    letters(table, 1)
    table.say("FRANCE", "ENGLAND", "ok", time=0)
    assert letters(table, 2)[1].startswith("Just to be sure: do you agree")
    assert player.heard == []


def test_a_greeting_does_not_turn_an_l1_partner_to_english(stand):
    table, _ = seated(stand, "websocket", player := Scripted())
    table.say("FRANCE", "ENGLAND", WORDS["L1"][0])
    table.say("FRANCE", "ENGLAND", "Lovely weather we are having")
    letters(table, 1)
    assert player.fluency["FRANCE"] == L1_TERMS
    table.say("FRANCE", "ENGLAND", "inform(FRANCE, ENGLAND, attacks(GERMANY, ENGLAND))")
    wait_for(lambda: player.fluency["FRANCE"] == EVERY_TERM)
    player.seat.say(f"accept(ENGLAND, FRANCE, {PEACE})")
    assert letters(table, 2)[1] == WORDS["L1"][1]


def test_a_question_that_was_never_sent_cannot_be_confirmed(stand):
    table, _ = seated(stand, "websocket", player := Scripted())
    for _ in range(MAX_COURTESIES + 1):
        table.say("FRANCE", "ENGLAND", "Want an alliance?")
    table.say("FRANCE", "ENGLAND", "yes")
    table.say("FRANCE", "ENGLAND", "Germany is coming for you")
    assert wait_for(lambda: player.heard)[0].act is Act.INFORM


def test_two_seats_sign_a_deal_in_english_and_fall_silent(stand):
    table = stand.table("websocket", seats=2)
    seats = [("ENGLAND", player := proposer()), ("FRANCE", Agreeable())]
    table.waits_in = {"S1901M"}
    join = stand.join_many(table, seats, until=1901, english=True)
    wait_for(lambda: player.heard)
    table.waits_in = set()
    assert [report["deals"] for report in join.reports()] == [1, 1]
    assert (table.press_to("FRANCE"), table.press_to("ENGLAND")) == ([OFFER], [AGREED])
