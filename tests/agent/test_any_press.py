"""Whatever legal press arrives, the agent answers every proposal, and keeps what it signs."""

import random

import pytest
from diplomacy import Game

from negotiation import meaning
from negotiation.messages import (
    Act,
    Agree,
    Claim,
    Do,
    Message,
    Not,
    Pressure,
    Reason,
    Topic,
    all_of,
)
from negotiation.predicates import Alliance, Dmz, Peace
from negotiation.protocol import ProtocolError
from planner.reading import read_orders
from tests.agent.table import Table

POWER, TALKERS = "AUSTRIA", ["ITALY", "RUSSIA", "TURKEY"]


def any_message(rng, mind):
    position, talks = mind.turn.position, mind.talks
    sender, third = rng.sample(TALKERS, 2)
    parties = (sender, POWER, third)[: rng.choice([2, 2, 2, 3])]

    def term():
        power, until = rng.choice(parties), rng.choice([None, position.phase.next_movement])
        order = Do(power, rng.choice(position.legal_orders[power]))
        zone = Dmz(parties, (rng.choice(position.board.provinces),), until=until)
        alliance = Alliance(parties, (rng.choice(position.board.powers),), until=until)
        chosen = rng.choice([order, order, zone, alliance, Peace(parties, until=until)])
        return Not(chosen) if rng.random() < 0.2 else chosen

    topic, (subject, other) = rng.choice(list(Topic)), rng.sample([POWER, *TALKERS], 2)
    about = {Topic.WANTS: rng.choice(position.board.centres), Topic.LEADS: ""}.get(topic, other)
    asserted = [each.claim for each in talks.stores.assertions]
    claim = rng.choice([Claim(topic, subject, about, rng.random() < 0.7)] * 3 + asserted[-3:])
    known = [*talks.agreements, *(each.agreement for each in talks.open)]
    act = rng.choice([*Act, Act.PROPOSE, Act.ACCEPT, Act.INFORM])
    if act in (Act.ACCEPT, Act.REJECT, Act.WHY) and known:
        subject = rng.choice(known)
        sender, *rest = sorted(subject.parties, key=lambda p: (p == POWER, rng.random()))
        point = rng.choice([None, claim, *Reason]) if act is Act.REJECT else None
        return Message(act, sender, tuple(rest), position.phase, subject.deal, point)
    if act is Act.PROPOSE:
        deal = (Agree(parties, all_of(*(term() for _ in range(rng.randint(1, 2))))),)
        return Message(
            act, sender, parties[1:], position.phase, deal, rng.choice([None, claim, *Pressure])
        )
    return Message(act, sender, parties[1:], position.phase, point=None if act.bargains else claim)


@pytest.mark.parametrize("seed", range(4))
def test_random_press(seed):
    rng, table = random.Random(seed), Table(Game(), POWER, seed=seed)
    for _ in range(2):
        for _ in range(80):
            message = any_message(rng, table.run(wait=False).mind)
            try:
                table.mind.talks.after(message)
            except ProtocolError:
                continue
            table.driver.deliver(message)
        talks = table.run().mind.talks
        assert not [each for each in talks.open if POWER in each.undecided]
        orders, errors = read_orders(talks.position, POWER, table.orders)
        verdicts = meaning.judge(talks.agreements, talks.position, {POWER: orders})
        assert not errors
        assert not [each for each in verdicts if each.power == POWER and each.breaches]
        table.advance({})
    assert table.of(Act.ACCEPT)
