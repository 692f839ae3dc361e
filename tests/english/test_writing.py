import pytest
from diplomacy import Game

from negotiation import l1
from negotiation.english import describe_deal, sentence
from negotiation.protocol import Talks
from planner import Position
from planner.board import load_board

OPENING = Position.of(Game())
SUPPORT = (
    "Commit(GERMANY, FRANCE, Do(GERMANY, A MUN S A PAR - BUR))"
    " Commit(FRANCE, GERMANY, not Do(FRANCE, F BRE - ENG))"
)
PEACE = "Agree([FRANCE, GERMANY], peace([FRANCE, GERMANY]))"


def said(text, reader="FRANCE", talks=None):
    talks = talks or Talks(OPENING)
    return sentence(l1.parse(text, talks.position), talks, reader)


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (
            f"propose(GERMANY, FRANCE, {SUPPORT}) with threat",
            "I propose that my army in Munich supports your move from Paris to Burgundy, and your"
            " fleet in Brest does not move to the English Channel. If you refuse, I will treat you"
            " as an enemy.",
        ),
        (
            "accept(GERMANY, FRANCE, Agree([FRANCE, GERMANY],"
            " dmz([FRANCE, GERMANY], [BUR, RUH], until F1903M)))",
            "Agreed: we both stay out of Burgundy and Ruhr until the end of 1903.",
        ),
        (
            f"reject(GERMANY, FRANCE, {PEACE}) because betrayed(FRANCE, GERMANY)",
            "No, I do not agree that we both keep the peace. After all, you have broken a deal"
            " with me.",
        ),
        (
            "propose(GERMANY, [FRANCE, ITALY], Commit(ITALY, [FRANCE], peace([FRANCE, ITALY])))",
            "To you and Italy: I propose that Italy does not attack you.",
        ),
        ("inform(GERMANY, FRANCE, attacks(ITALY, FRANCE))", "Italy is going to attack you."),
        ("inform(GERMANY, FRANCE, not wants(GERMANY, BEL))", "I do not want Belgium."),
        ("question(GERMANY, FRANCE, owes(ITALY, GERMANY))", "Does Italy owe me a favour?"),
        ("question(GERMANY, FRANCE, attacks(FRANCE, GERMANY))", "Are you going to attack me?"),
    ],
)
def test_messages_in_a_players_words(message, words):
    assert said(message) == words


def test_rejecting_a_standing_deal_is_worded_as_notice():
    talks = Talks(OPENING)
    for text in (f"propose(GERMANY, FRANCE, {PEACE})", f"accept(FRANCE, GERMANY, {PEACE})"):
        talks, _ = talks.after(l1.parse(text, OPENING))
    assert said(f"reject(GERMANY, FRANCE, {PEACE})", talks=talks).startswith("I give notice")


def test_a_deal_is_described_to_its_reader():
    deal = l1.parse(f"propose(GERMANY, FRANCE, {SUPPORT})", OPENING).deal
    assert describe_deal(deal, OPENING, "GERMANY") == (
        "Your army in Munich supports France's move from Paris to Burgundy, and France's fleet in"
        " Brest does not move to the English Channel."
    )


def test_another_map_has_its_own_names():
    load_board("ancmed")
    talks = Talks(Position.of(Game(map_name="ancmed")))
    text = "propose(ROME, EGYPT, Commit(ROME, EGYPT, Do(ROME, F NEA - AUS)))"
    assert said(text, "EGYPT", talks) == (
        "I propose that my fleet in Neapolis moves to the Ausonian Sea."
    )
