import pytest

from negotiation.dialect import DialectError
from negotiation.messages import Act, Commit, Pressure
from tests.english.talking import OPENING, WEST, Chat, terms

BOTH = "[FRANCE, GERMANY]"
INTO_BELGIUM = {"A RUH S A PIC - BEL", "A PIC - BEL"}


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("can you support me into Belgium?", INTO_BELGIUM),
        ("Hi Germany! Could you please support Pic-Bel with Ruhr?", INTO_BELGIUM),
        ("I need your support into bel", INTO_BELGIUM),
        ("support me from Holland into Belgium", {"A HOL S A PIC - BEL", "A PIC - BEL"}),
        ("how about Ruh S Pic -> Bel?", {"A RUH S A PIC - BEL"}),
        ("I'll support Holland to Belgium", {"A PIC S A HOL - BEL", "A HOL - BEL"}),
        ("Would you move Munich to Tyrolia?", {"A MUN - TYR"}),
        ("please hold in Munich", {"A MUN H"}),
        ("don't move Munich to Burgundy", {"not A MUN - BUR"}),
        (
            "If you support me into Belgium I'll move Marseilles to Spain",
            INTO_BELGIUM | {"A MAR - SPA"},
        ),
        ("bounce in Bur from Mar with Ruhr?", {"A MAR - BUR", "A RUH - BUR"}),
        ("DMZ in Burgundy?", {f"dmz({BOTH}, [BUR])"}),
        ("let's keep Bur and Bel empty this year", {f"dmz({BOTH}, [BEL, BUR], until F1902M)"}),
        ("Stay out of Burgundy!", {"dmz([GERMANY], [BUR])"}),
        (
            "I'll stay out of Belgium if you do the same",
            {f"dmz([{p}], [BEL])" for p in ("FRANCE", "GERMANY")},
        ),
        ("peace?", {f"peace({BOTH})"}),
        ("How about a truce until 1903?", {f"peace({BOTH}, until F1903M)"}),
        ("non-aggression pact for two years?", {f"peace({BOTH}, until F1903M)"}),
        ("let's not attack each other, until spring 04", {f"peace({BOTH}, until S1904M)"}),
        ("want to team up against England and Italy?", {f"alliance({BOTH}, [ENGLAND, ITALY])"}),
    ],
)
def test_a_plain_offer_is_proposed_and_repeated(text, meant):
    reading = Chat().hear(text)
    assert (reading.message.act, terms(reading.message)) == (Act.PROPOSE, meant)
    assert reading.replies[0].startswith("Understood: you propose that ")


def test_a_bounce_is_a_move_by_each():
    reading = Chat("TURKEY", "RUSSIA", OPENING).hear("let's bounce in Black Sea")
    assert terms(reading.message) == {"F ANK - BLA", "F SEV - BLA"}
    assert reading.replies == (
        "Understood: you propose that your fleet in Ankara moves to the Black Sea, and my fleet in"
        " Sevastopol moves to the Black Sea.",
    )


def test_a_convoy_takes_the_armys_move_with_it():
    reading = Chat("FRANCE", "ENGLAND", WEST).hear("could you convoy Brest to Wales?")
    assert terms(reading.message) == {"F ENG C A BRE - WAL", "A BRE - WAL VIA"}


def test_a_request_binds_only_the_reader():
    (clause,) = Chat().hear("please don't attack me").message.deal
    assert isinstance(clause, Commit)
    assert clause.debtor == "GERMANY"


@pytest.mark.parametrize(
    ("text", "pressure"),
    [
        ("stay out or I attack", Pressure.THREAT),
        ("Keep out of Burgundy, or else!", Pressure.THREAT),
        ("Support me into Belgium and I'll owe you one", Pressure.REWARD),
    ],
)
def test_threats_and_rewards_back_a_proposal(text, pressure):
    message = Chat().hear(text).message
    assert (message.act, message.point) == (Act.PROPOSE, pressure)


@pytest.mark.parametrize(
    "text",
    [
        "I could maybe support Holland into Belgium",
        "I'll support Holland into Belgium if you give me Munich",
        "I'll support Holland into Belgium. Only joking!",
        "I'll support Holland into Belguim",
        "Burgundy worries me. Could we DMZ it?",
        "Want an alliance?",
        "Let's be friends",
        "let's attack England together",
        "I promise not to attack you",
        "I won't move to Burgundy if you don't",
        "DMZ in Burgundy until Italy is gone?",
        "let's bounce in Burgundy",
        "A Pic S Hol - Bel",
        "would you feel safe supporting me into Belgium?",
        "I'm moving Picardy to Belgium. Could you support that?",
        "Can you cut support in Belgium?",
    ],
)
def test_a_guess_waits_for_the_persons_word(text):
    chat = Chat()
    reading = chat.hear(text)
    assert reading.message is None
    assert reading.replies[0].startswith(("Just to be sure", "Which do you mean"))
    first = chat.awaiting[0]
    assert chat.hear("1").message == first


@pytest.mark.parametrize(
    "text",
    [
        "England asked me to support Holland into Belgium",
        "Italy asked if I would DMZ Piedmont",
        "I can't support you into Belgium",
        "I never said I would support you into Belgium",
        "Why did you move to Ruhr?",
        "Are you supporting me into Belgium?",
        "I'm moving to Burgundy",
        "We agreed on a DMZ in Burgundy and you broke it",
        "A bounce in Burgundy would be silly",
        "Can you ask England to support me into Belgium?",
        "I love our alliance",
        "If I support you into Belgium, England will be furious",
        "I propose that not all of this happens (my army in Picardy holds; my army in Brest holds)",
    ],
)
def test_talk_about_deals_is_no_offer(text):
    chat = Chat()
    assert chat.hear(text).message is None
    assert not chat.awaiting


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("can you support me into Spain?", "no unit of mine can support you to Spain"),
        ("I'll support you into Belgium next turn", "orders only for this turn"),
        ("Next turn, I can support you into Belgium", "orders only for this turn"),
        ("bounce in Denmark?", "we cannot both move to Denmark"),
        ("peace until 1901?", "F1901M has passed"),
        ("our alliance is over", "no deal that lasts until notice"),
    ],
)
def test_what_cannot_be_a_deal_is_explained(text, problem):
    reading = Chat().hear(text)
    assert reading.message is None
    assert problem in reading.replies[0]


def test_long_text_is_refused_and_the_longest_is_read():
    with pytest.raises(DialectError, match="limit of 4000"):
        Chat().hear("peace " * 700)
    for filler in ("bounce in Bur, ", "Bur-", "into Belgiumm ", "(", "you and ", "if ", "lend x "):
        assert Chat().hear(filler * (4000 // len(filler))).message is None
