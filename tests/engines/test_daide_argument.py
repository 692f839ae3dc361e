"""The level of argument in DAIDE's forms, for partners whose `TRY` lists them."""

import pytest
from diplomacy import Game

from negotiation import l1
from negotiation.daide.press import Daide
from negotiation.dialect import Letter, Term
from negotiation.messages import Act
from negotiation.protocol import Talks
from planner import Position

OPENING = Talks(Position.of(Game()))
PEACE = "Agree([ENGLAND, FRANCE], peace([ENGLAND, FRANCE]))"
EVERY_TOKEN = "PRP PCE NOT AND SLO SCD OCC THK QRY INS XOY WHY"


def read(dialect, text, talks=OPENING, sender="ENGLAND", reader="FRANCE"):
    return dialect.read(Letter(sender, (reader,), text), talks)


def england(tokens=EVERY_TOKEN, level=130):
    """England's dialect, once France has said what it understands."""
    dialect = Daide(level)
    read(dialect, f"TRY ( {tokens} )", sender="FRANCE", reader="ENGLAND")
    return dialect


def meant(text):
    act, _, rest = text.partition(" ")
    content, _, point = rest.partition(" with ")
    backing = f" with {point}" if point else ""
    return l1.parse(f"{act}(ENGLAND, FRANCE, {content}){backing}", OPENING.position)


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("inform attacks(GERMANY, FRANCE)", "THK ( NOT ( PCE ( GER FRA ) ) )"),
        ("inform not attacks(ENGLAND, FRANCE)", "THK ( PCE ( ENG FRA ) )"),
        ("question attacks(FRANCE, ENGLAND)", "QRY ( NOT ( PCE ( FRA ENG ) ) )"),
        ("inform owes(ENGLAND, FRANCE)", "THK ( XOY ( ENG ) ( FRA ) )"),
        ("inform wants(ENGLAND, BEL)", "THK ( SCD ( ENG BEL ) )"),
        ("inform not wants(ENGLAND, ENG)", "THK ( NOT ( OCC ( ENG UNT ECH ) ) )"),
        ("challenge leads(RUSSIA)", "WHY ( THK ( SLO ( RUS ) ) )"),
        (f"why {PEACE}", "WHY ( PRP ( PCE ( ENG FRA ) ) )"),
        (f"propose {PEACE} with threat", "INS ( PCE ( ENG FRA ) )"),
        (
            f"propose {PEACE} with reward",
            "PRP ( AND ( PCE ( ENG FRA ) ) ( XOY ( ENG ) ( FRA ) ) )",
        ),
    ],
)
def test_each_form_is_written_and_read_back(said, written):
    assert england().write(meant(said), OPENING) == [written]
    assert read(Daide(130), written).message == meant(said)


@pytest.mark.parametrize("dialect", [Daide(130), england("PRP PCE NOT"), england(level=30)])
def test_nothing_beyond_the_level_or_the_partners_try_is_sent(dialect):
    assert dialect.write(meant("inform attacks(GERMANY, FRANCE)"), OPENING) == []
    threat = meant(f"propose {PEACE} with threat")
    assert dialect.write(threat, OPENING) == ["PRP ( PCE ( ENG FRA ) )"]


@pytest.mark.parametrize(
    ("tokens", "level", "argues"),
    [(EVERY_TOKEN, 60, True), (EVERY_TOKEN, 50, False), ("PRP PCE THK", 130, False)],
)
def test_a_try_tells_whether_a_partner_can_be_argued_with(tokens, level, argues):
    assert (Term.ARGUMENT in read(Daide(level), f"TRY ( {tokens} )").knows) == argues


@pytest.mark.parametrize("said", ["inform betrayed(ITALY, FRANCE)", "retract leads(ITALY)"])
def test_what_has_no_form_goes_unsaid(said):
    assert england().write(meant(said), OPENING) == []


def test_an_appeal_is_a_statement_before_the_proposal():
    appeal = l1.parse(f"propose(ENGLAND, FRANCE, {PEACE}) because leads(ITALY)", OPENING.position)
    assert england().write(appeal, OPENING) == ["THK ( SLO ( ITA ) )", "PRP ( PCE ( ENG FRA ) )"]


@pytest.mark.parametrize("point", ["threat", "reward"])
def test_a_pressed_proposal_is_answered_and_cancelled_in_its_own_words(point):
    dialect, proposal = england(), meant(f"propose {PEACE} with {point}")
    (text,), (talks, _) = dialect.write(proposal, OPENING), OPENING.after(proposal)
    answer = read(dialect, f"YES ( {text} )", talks, "FRANCE", "ENGLAND").message
    assert answer == proposal.answer(Act.ACCEPT, "FRANCE")
    withdrawal = l1.parse("withdraw(ENGLAND, FRANCE)", OPENING.position)
    assert dialect.write(withdrawal, talks) == [f"CCL ( {text} )"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("FCT ( NOT ( PCE ( FRA GER ) ) )", "inform attacks(GERMANY, FRANCE)"),
        ("REJ ( QRY ( NOT ( PCE ( ENG FRA ) ) ) )", "inform not attacks(ENGLAND, FRANCE)"),
        ("FCT ( NOT ( QRY ( SLO ( ITA ) ) ) )", "inform not leads(ITALY)"),
    ],
)
def test_other_programs_ways_to_say_the_same(text, said):
    assert read(Daide(130), text).message == meant(said)


def test_a_favour_asked_of_the_reader_and_other_statements_are_not_understood():
    for text in ("PRP ( AND ( PCE ( ENG FRA ) ) ( XOY ( FRA ) ( ENG ) ) )", "FCT ( DRW )"):
        reading = read(Daide(130), text)
        assert (reading.message, reading.replies[0][:3]) == (None, "HUH")
