from dataclasses import replace

import pytest
from diplomacy import Game

from negotiation import l1
from negotiation.protocol import MAX_MESSAGES, MAX_OPEN, Effect, ProtocolError, State, Talks
from planner import Phase, Position
from tests.helpers import game_with

START = Position.of(Game())
PEACE = "Agree([FRANCE, ITALY], peace([FRANCE, ITALY]))"
TRIPLE = "Agree([FRANCE, ITALY, GERMANY], dmz([FRANCE, ITALY, GERMANY], [TYR]))"
PROPOSE = f"propose(FRANCE, ITALY, {PEACE})"
ACCEPT, REJECT = (f"{act}(ITALY, FRANCE, {PEACE})" for act in ("accept", "reject"))
WITHDRAW = "withdraw(FRANCE, ITALY)"


def say(*texts, talks=None):
    talks, effect = talks or Talks(START), None
    for text in texts:
        talks, effect = talks.after(l1.parse(text, talks.position))
    return talks, effect


def later(talks, phase):
    return talks.advance(Position.of(game_with({}, phase=phase)), [])


def test_states_follow_a_proposal_and_its_answer():
    talks, _ = say(PROPOSE)
    assert talks.state("FRANCE", "ITALY") is State.AWAITING
    assert talks.state("ITALY", "FRANCE") is State.OWING
    assert talks.state("FRANCE", "ENGLAND") is State.IDLE
    talks, effect = say(ACCEPT, talks=talks)
    assert (effect, len(talks.agreements)) == (Effect.SIGNED, 1)
    assert talks.state("FRANCE", "ITALY") is State.IDLE


def test_the_order_of_messages_decides_a_crossing():
    talks, effect = say(PROPOSE, WITHDRAW, ACCEPT)
    assert (effect, talks.agreements) == (Effect.VOID, ())
    talks, effect = say(PROPOSE, ACCEPT, WITHDRAW)
    assert (effect, len(talks.agreements)) == (Effect.VOID, 1)


def test_a_proposal_to_several_binds_only_once_all_accept():
    talks, effect = say(
        f"propose(FRANCE, [ITALY, GERMANY], {TRIPLE})",
        f"accept(ITALY, [FRANCE, GERMANY], {TRIPLE})",
    )
    assert (effect, talks.agreements) == (Effect.ACCEPTED, ())
    assert say(f"accept(GERMANY, [FRANCE, ITALY], {TRIPLE})", talks=talks)[1] is Effect.SIGNED
    assert say(f"reject(GERMANY, [FRANCE, ITALY], {TRIPLE})", talks=talks)[0].open == ()


def test_notice_takes_effect_from_the_next_movement_phase():
    talks, effect = say(REJECT, talks=later(say(PROPOSE, ACCEPT)[0], "F1901M"))
    assert effect is Effect.NOTICE
    assert later(talks, "F1901R").agreements
    assert not later(talks, "S1902M").agreements


def test_a_renewed_deal_stands_once():
    talks, _ = say(PROPOSE, ACCEPT, talks=later(say(PROPOSE, ACCEPT)[0], "F1901M"))
    assert [str(each.signed) for each in later(talks, "S1902M").agreements] == ["F1901M"]


def test_an_open_proposal_expires_with_its_phase():
    with pytest.raises(ProtocolError, match="answer to nothing"):
        say(ACCEPT, talks=later(say(PROPOSE)[0], "F1901M"))


def offer(formula):
    return f"propose(FRANCE, ITALY, Commit(FRANCE, ITALY, {formula}))"


@pytest.mark.parametrize(
    ("texts", "problem"),
    [
        ([ACCEPT], "answer to nothing"),
        ([PROPOSE, f"accept(FRANCE, ITALY, {PEACE})"], "answer to nothing"),
        ([WITHDRAW], "withdrawal of nothing"),
        ([PROPOSE, PROPOSE], "already open"),
        ([offer("Do(GERMANY, A MUN - BUR)")], "another power's unit"),
        ([offer("Do(FRANCE, A MUN - BUR)")], "another power's unit"),
        ([offer("Do(FRANCE, A PAR - MUN)")], "impossible order"),
        ([offer("Do(FRANCE, A PAR H) and Do(FRANCE, A PAR - BUR)")], "contradicts"),
        ([offer("peace([FRANCE, GERMANY])")], "third power"),
        ([offer("dmz([FRANCE], [XYZ])")], "not a province"),
        ([offer("peace([FRANCE, ITALY], until F1900M)")], "has passed"),
        ([offer("alliance([FRANCE, ITALY], [ITALY])")], "cannot be against"),
        ([f"propose(FRANCE, NARNIA, {PEACE})"], "not a power"),
        ([f"propose(FRANCE, GERMANY, {PEACE})"], "not a party"),
        ([offer(f"dmz(FRANCE, {p})") for p in START.board.provinces[: MAX_OPEN + 1]], "limit"),
        ([PROPOSE, WITHDRAW] * (MAX_MESSAGES // 2) + [PROPOSE], "limit"),
    ],
)
def test_the_governor_stops_illegal_moves(texts, problem):
    talks, _ = say(*texts[:-1])
    with pytest.raises(ProtocolError, match=problem):
        say(texts[-1], talks=talks)


def test_the_governor_stops_a_stale_message():
    with pytest.raises(ProtocolError, match="stale"):
        Talks(START).after(replace(l1.parse(PROPOSE, START), phase=Phase.parse("F1900M")))
