import pytest
from diplomacy import Game
from hypothesis import given
from hypothesis import strategies as st

from negotiation import l1
from negotiation.messages import (
    Act,
    Agree,
    And,
    Claim,
    Commit,
    Do,
    Message,
    Not,
    Pressure,
    Reason,
    Topic,
)
from negotiation.predicates import Alliance, Dmz, Peace
from planner import Phase, Position
from tests.helpers import game_with

POSITION = Position.of(
    game_with({"ENGLAND": ["A LON", "F NTH", "F ENG"], "FRANCE": ["F MAO", "F GAS", "A PIC"]})
)

powers = st.sampled_from(POSITION.board.powers)
names = st.lists(powers, min_size=1, max_size=3).map(tuple)
provinces = st.lists(st.sampled_from(POSITION.board.provinces), min_size=1, max_size=3).map(tuple)
until = st.none() | st.builds(Phase, st.integers(1, 2100), st.integers(0, 1), st.just(0))
orders = st.sampled_from([Do(p, o) for p, own in POSITION.legal_orders.items() for o in own])
formulas = st.recursive(
    orders
    | st.builds(Peace, names, until=until)
    | st.builds(Alliance, names, names, until=until)
    | st.builds(Dmz, names, provinces, until=until),
    lambda part: (
        st.builds(Not, part) | st.builds(And, st.lists(part, min_size=2, max_size=3).map(tuple))
    ),
    max_leaves=6,
)
deals = st.tuples(st.builds(Agree, names, formulas)) | st.lists(
    st.builds(Commit, powers, names, formulas), min_size=1, max_size=2
).map(tuple)
phase = st.just(POSITION.phase)
claims = st.builds(Claim, st.sampled_from(Topic), powers, powers | st.just(""), st.booleans())
points = st.none() | claims | st.sampled_from([*Reason, *Pressure])
about_deals = st.sampled_from([Act.PROPOSE, Act.ACCEPT, Act.REJECT, Act.WHY])
about_claims = st.sampled_from([Act.INFORM, Act.QUESTION, Act.CHALLENGE, Act.RETRACT])
messages = (
    st.builds(Message, st.just(Act.WITHDRAW), powers, names, phase)
    | st.builds(Message, about_deals, powers, names, phase, deals, points)
    | st.builds(Message, about_claims, powers, names, phase, st.just(()), claims)
)


@given(messages)
def test_printing_round_trips_in_any_case_and_spacing(message):
    text = l1.render(message)
    assert l1.parse(text, POSITION) == message
    assert l1.parse(f"\r\n {text.lower().replace(',', ' ,  ')}\n", POSITION) == message


@given(messages, st.data())
def test_damaged_text_gives_a_message_or_a_located_error(message, data):
    text = l1.render(message)
    cut = data.draw(st.integers(0, len(text)))
    damaged = text[:cut] + data.draw(st.text(max_size=3)) + text[cut + 1 :]
    try:
        assert isinstance(l1.parse(damaged, POSITION), Message)
    except l1.L1Error as error:
        assert 0 <= error.offset <= len(damaged)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("ENGLAND, a lon-bel", "ENGLAND, A LON - BEL VIA"), ("FRANCE, F GAS - SPA", "F GAS - SPA/NC")],
)
def test_the_position_settles_what_is_not_in_doubt(typed, meant):
    text = f"propose(FRANCE, ENGLAND, Agree([FRANCE ENGLAND], Do({typed})))"
    assert meant in l1.render(l1.parse(text, POSITION))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "but found the end at character 1"),
        ("propose(FRANCE, ENGLAND)", "expected ',' but found ')' at character 24"),
        ("propose(FRANCE, ENGLAND, Agree(FRANCE, war(FRANCE)))", "at character 40"),
        ("accept(A, B, Agree(A, dmz(A)))", "dmz takes powers and provinces at character 23"),
        ("withdraw(FRANCE, ENGLAND) please", "at character 27"),
        ("x" * 5000, "limit of 4000"),
        (f"accept(A, B, Agree(A, {'not ' * 900}peace(A)))", "nesting"),
    ],
)
def test_errors_say_what_and_where(text, problem):
    with pytest.raises(l1.L1Error) as caught:
        l1.parse(text, Position.of(Game()))
    assert problem in str(caught.value)
