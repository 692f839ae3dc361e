"""What a server asks of the agent and its governor, with no server."""

import json
from dataclasses import fields, replace

import pytest
from diplomacy import Game

from bots.engines.saving import StoredTalks
from gbdi_agent import Agent, Seat, Settings, Turn
from gbdi_agent.beliefs import Belief
from gbdi_agent.draws import is_draw_best
from gbdi_agent.drivers import Lockstep
from gbdi_agent.memory import dump_belief, load_belief
from gbdi_agent.seat import Echo, Fluency, Said
from gbdi_agent.trust import Kind
from negotiation import l1
from negotiation.dialect import L1_TERMS, Term, terms_of
from negotiation.messages import Act
from negotiation.protocol import Effect, Talks
from planner import Position
from planner.reading import read_orders
from planner.styles import Way
from tests.helpers import game_with

OPENING = Position.of(Game())
KEEP_OUT = (
    "Commit(ENGLAND, FRANCE, Do(ENGLAND, F LON H)) Commit(FRANCE, ENGLAND, Do(FRANCE, F BRE H))"
)
PROPOSE, ACCEPT = f"propose(ENGLAND, FRANCE, {KEEP_OUT})", f"accept(FRANCE, ENGLAND, {KEEP_OUT})"
WITHDRAW = "withdraw(ENGLAND, FRANCE)"
BOTH_BREAK = {
    "ENGLAND": read_orders(OPENING, "ENGLAND", ["F LON - ENG"])[0],
    "FRANCE": read_orders(OPENING, "FRANCE", ["F BRE - ENG"])[0],
}


def heard(witness, *texts):
    talks = Talks(OPENING, witness=witness)
    for text in texts:
        talks, effect = talks.after(l1.parse(text, OPENING))
    return talks, effect


def charged(talks):
    return [verdict.power for verdict in talks.verdicts(BOTH_BREAK) if verdict.breaches]


@pytest.mark.parametrize(
    ("witness", "order", "breakers"),
    [
        ("ENGLAND", [PROPOSE, WITHDRAW, ACCEPT], ["ENGLAND"]),
        ("FRANCE", [PROPOSE, ACCEPT, WITHDRAW], ["FRANCE"]),
        ("ENGLAND", [PROPOSE, ACCEPT], ["ENGLAND", "FRANCE"]),
        (None, [PROPOSE, WITHDRAW, ACCEPT], []),
        (None, [PROPOSE, ACCEPT, WITHDRAW], ["ENGLAND", "FRANCE"]),
    ],
)
def test_when_messages_cross_the_seat_is_bound_and_the_partner_is_not_charged(
    witness, order, breakers
):
    assert charged(heard(witness, *order)[0]) == breakers


def test_a_late_acceptance_is_void_once_the_unit_is_pledged_elsewhere():
    other = "propose(ENGLAND, GERMANY, Commit(ENGLAND, GERMANY, Do(ENGLAND, F LON - NTH)))"
    talks, effect = heard("ENGLAND", PROPOSE, WITHDRAW, other, ACCEPT)
    assert (effect, talks.agreements) == (Effect.VOID, ())


def test_talks_come_back_from_storage():
    peace = "Agree([ENGLAND, ITALY], peace([ENGLAND, ITALY]) and Do(ITALY, A ROM - APU))"
    texts = [f"propose(ITALY, ENGLAND, {peace})", f"accept(ENGLAND, ITALY, {peace})"]
    texts += PROPOSE, WITHDRAW, ACCEPT, f"reject(ITALY, ENGLAND, {peace})"
    texts += ("propose(GERMANY, ENGLAND, Commit(GERMANY, ENGLAND, Do(GERMANY, A MUN H)))",)
    texts += ("propose(ENGLAND, RUSSIA, Commit(RUSSIA, ENGLAND, Do(RUSSIA, A MOS H)))",)
    talks, _ = heard("ENGLAND", *texts)
    stored = StoredTalks.model_validate_json(StoredTalks.of(talks).model_dump_json())
    restored = stored.restore("ENGLAND")
    assert (restored.agreements, restored.doubtful) == (talks.agreements, talks.doubtful)
    assert (restored.open, restored.withdrawn) == (talks.open[:1], talks.open[1:])
    assert restored.position.units == OPENING.units


def test_every_field_of_a_belief_is_stored():
    stranger = Belief.of_stranger(Settings().beliefs)
    numbers = {name: 0.5 for name, value in vars(stranger).items() if isinstance(value, float)}
    habits = OPENING.legal_orders["ENGLAND"][:3]
    honour = stranger.honour.broken(Kind.PEACE, 0.5, stranger.settings)
    belief = replace(stranger, **numbers, honour=honour, habits=habits, argues=True)
    stored = json.loads(json.dumps(dump_belief(belief)))
    assert set(stored) == {field.name for field in fields(Belief)} - {"settings"}
    assert load_belief(stored | {"retired": 1}, stranger) == belief
    assert load_belief({}, stranger) == stranger


@pytest.mark.parametrize(
    ("own", "rival", "is_best"),
    [
        ([17, 17, 17, 17], [17, 17, 17, 17], True),
        ([17, 17, 17], [17, 17, 17], False),
        ([15, 16, 15, 16, 15, 16, 15], [16, 15, 16, 15, 16, 15, 16], True),
        ([10, 10, 10, 10, 11], [12, 12, 12, 12, 11], False),
        ([10, 10, 10, 9, 9], [12, 12, 12, 13, 13], False),
        ([12, 10, 10, 10, 11], [10, 12, 12, 12, 11], False),
    ],
    ids=["stalled", "too soon", "see-saw", "growing", "rival growing", "recovering"],
)
def test_a_draw_is_best_only_in_a_stalled_game(own, rival, is_best):
    tallies = {1905 + n: {"A": a, "B": b} for n, (a, b) in enumerate(zip(own, rival, strict=True))}
    assert is_draw_best(tallies, "A", years=3) is is_best


class Host:
    """Austria's agent, whose messages are all delivered and never answered."""

    def __init__(self):
        self.time, self.outputs, self.said = 0.0, [], []
        self.agent = Agent(Seat("AUSTRIA", 1, "quick", lambda: self.time, self.outputs.append))
        self.driver = Lockstep(self.agent)

    def play(self, turn, *fluencies):
        for item in turn, *fluencies:
            self.driver.deliver(item)
        start = len(self.said)
        while (due := self.driver.next_step) < float("inf"):
            self.time = max(self.time, due)
            self.driver.step()
            while self.outputs:
                if isinstance(output := self.outputs.pop(0), Said):
                    self.said.append(output.message)
                    self.driver.deliver(Echo(output.message, True))
        return [message for message in self.said[start:] if message.act is Act.PROPOSE]


def standoff():
    """Austria can take Rumania, but only with Russia's help."""
    units = {"AUSTRIA": ["A BUD"], "RUSSIA": ["A UKR", "F SEV"], "TURKEY": ["A RUM", "A ARM"]}
    return Position.of(game_with(units, phase="F1901M"))


def test_the_agent_proposes_only_what_a_partner_understands():
    assert Host().play(Turn(standoff()))
    for terms in set(), {Term.PEACE}, L1_TERMS - {Term.AND}:
        fluencies = [Fluency(power, frozenset(terms)) for power in OPENING.board.powers[1:]]
        assert all(
            terms_of(each.deal) <= terms for each in Host().play(Turn(standoff()), *fluencies)
        )


def test_the_agent_stops_talking_to_those_who_never_answer():
    host = Host()
    counts = [len(host.play(Turn(standoff(), host.time))) for _ in range(4)]
    assert counts[0] > 0 and sum(counts[2:]) < counts[0]


def test_the_agent_proposes_nothing_after_press_has_closed():
    assert Host().play(Turn(standoff(), 0.0, 100.0, press_deadline=0.0)) == []


def test_a_power_whose_orders_are_hidden_is_not_taken_to_be_idle():
    host = Host()
    host.agent.observe(Turn(standoff()))
    host.agent.observe(Turn(standoff(), unseen=frozenset({"RUSSIA"})))
    beliefs = host.agent.blackboard.mind.beliefs
    assert beliefs["RUSSIA"].ways[Way.IDLE] == 0 < beliefs["TURKEY"].ways[Way.IDLE]
