"""What one seat writes, another reads as the same message, and has nothing to say about."""

from functools import cache

import pytest
from diplomacy import Game
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from negotiation import meaning
from negotiation.dialect import Letter, Reading
from negotiation.english import English
from negotiation.messages import (
    Act,
    Agree,
    Claim,
    Commit,
    Do,
    Message,
    Not,
    Pressure,
    Reason,
    Topic,
    all_of,
)
from negotiation.predicates import Alliance, Dmz, Peace
from negotiation.protocol import ProtocolError, Talks
from planner import Phase, Position
from planner.board import load_board
from tests.english.talking import WEST, Chat


@cache
def position_on(name):
    load_board(name)
    return WEST if name == "standard" else Position.of(Game(map_name=name))


@st.composite
def claims(draw, board):
    topic = draw(st.sampled_from(Topic))
    subject, other = draw(st.permutations(board.powers))[:2]
    about = {Topic.LEADS: "", Topic.WANTS: draw(st.sampled_from(board.provinces))}
    return Claim(topic, subject, about.get(topic, other), draw(st.booleans()))


@st.composite
def proposals(draw, position):
    board, now = position.board, position.phase
    armed = [power for power in board.powers if position.units[power]]
    sender, reader, *others = draw(st.permutations(armed))
    pair = sender, reader
    until = st.none() | st.builds(Phase, st.just(now.year + 1), st.integers(0, 1), st.just(0))
    places = st.lists(st.sampled_from(board.provinces), min_size=1, max_size=3).map(tuple)
    foes = st.lists(st.sampled_from(others), min_size=1, max_size=2).map(tuple)

    def formulas(bound):
        legal = [Do(p, o) for p in bound for o in position.legal_orders[p]]
        orders = st.integers(0, len(legal) - 1).map(lambda index: legal[index])
        atoms = orders | st.builds(Dmz, st.just(bound), places, until=until)
        atoms |= st.builds(Peace, st.just(pair), until=until)
        atoms |= st.builds(Alliance, st.just(pair), foes, until=until)
        parts = st.lists(atoms | st.builds(Not, atoms), min_size=1, max_size=3, unique=True)
        return parts.map(lambda each: all_of(*each))

    if draw(st.booleans()):
        deal = (Agree(pair, draw(formulas(pair))),)
    else:
        sides = draw(st.sampled_from([[pair], [pair[::-1]], [pair, pair[::-1]]]))
        deal = tuple(Commit(debtor, (to,), draw(formulas((debtor,)))) for debtor, to in sides)
    point = draw(st.none() | st.sampled_from(Pressure) | claims(board))
    message = Message(Act.PROPOSE, sender, (reader,), now, deal, point)
    try:
        Talks(position).after(message)
    except ProtocolError:
        assume(False)
    return message


def passed_on(message, talks):
    (text,) = English().write(message, talks)
    reading = English().read(Letter(message.sender, message.recipients, text), talks)
    assert reading.message, f"{text} {reading.replies}"
    return reading


def obligations(message, position):
    agreement = meaning.Agreement(message.deal, message.parties, message.phase)
    return set(meaning.duties([agreement], position)[0])


@pytest.mark.parametrize("name", ["standard", "ancmed", "modern"])
@given(data=st.data())
def test_a_proposal_and_its_answers(name, data):
    position = position_on(name)
    proposal, talks = data.draw(proposals(position)), Talks(position)
    heard, said = passed_on(proposal, talks)[:2]
    # English does not tell an `Agree` from the `Commit`s that mean the same.
    assert (heard.act, heard.point, said) == (Act.PROPOSE, proposal.point, ())
    assert obligations(heard, position) == obligations(proposal, position)

    act = data.draw(st.sampled_from([Act.ACCEPT, Act.REJECT, Act.WHY]))
    points = st.none() | st.sampled_from(Reason) | claims(position.board)
    point = data.draw(points) if act is Act.REJECT else None
    (reader,) = proposal.recipients
    (text,) = English().write(heard.answer(act, reader, point), talks.after(heard)[0])
    answer = English().read(Letter(reader, (proposal.sender,), text), talks.after(proposal)[0])
    assert answer == Reading(proposal.answer(act, reader, point))


@given(claims(WEST.board), st.sampled_from([act for act in Act if not act.bargains][1:]))
def test_a_remark(claim, act):
    speaker = ("GERMANY", "FRANCE")[:: 1 if act is Act.RETRACT else -1]
    said = Message(Act.INFORM, speaker[0], speaker[1:], WEST.phase, point=claim)
    message = Message(act, "GERMANY", ("FRANCE",), WEST.phase, point=claim)
    assert passed_on(message, Talks(WEST).after(said)[0]) == Reading(message)


def test_a_deal_among_three_and_its_withdrawal():
    three = "FRANCE", "GERMANY", "ITALY"
    deal = (Agree(three, Alliance(three, ("ENGLAND",))),)
    proposal = Message(Act.PROPOSE, "FRANCE", three[1:], WEST.phase, deal)
    talks = Talks(WEST)
    for message in (proposal, Message(Act.WITHDRAW, "FRANCE", three[1:], WEST.phase)):
        (text,) = English().write(message, talks)
        assert English().read(Letter("FRANCE", ("ITALY",), text), talks).message == message
        talks, _ = talks.after(message)


WORDS = (
    "I you we will can not support convoy move hold bounce DMZ peace ally against attack me my your"
    " into in from with until 1903 99999 if and or but yes no why draw there it army Belgium Pic"
    " Burgundy Ruhr Spain/nc Paris/sc Italy France stay out owe one 2 , . ? - ( ) : @ # @BEL é"
)


@settings(max_examples=300)
@given(st.lists(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join), max_size=3))
def test_no_reply_to_any_words_draws_a_reply(letters):
    chat, other = Chat(), Chat("GERMANY", "FRANCE")
    for text in letters:
        reading = chat.hear(text)
        assert len(reading.replies) <= 1
        assert all(other.hear(reply) == Reading() for reply in reading.replies)


def test_answers_about_a_draw_draw_no_reply():
    for act in (Act.ACCEPT, Act.REJECT):
        assert Chat().hear(*English().write_draw(act)) == Reading()
