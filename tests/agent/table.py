"""One agent in lockstep, with the test speaking for every other power."""

import math

from gbdi_agent import Agent, Seat, Settings, Turn
from gbdi_agent.drivers import Lockstep
from gbdi_agent.seat import Echo, Fault, Said
from negotiation import l1
from negotiation.messages import Act
from planner import Position
from planner.reading import read_orders


class Table:
    def __init__(self, game, power, settings=None, seed=0):
        self.game, self.power = game, power
        self.time, self.outputs, self.said, self.orders = 0.0, [], [], []
        seat = Seat(power, seed, "quick", lambda: self.time, self.outputs.append)
        self.agent = Agent(seat, Settings().updated(settings or {}))
        self.driver = Lockstep(self.agent)
        self.driver.deliver(Turn(Position.of(game)))

    @property
    def mind(self):
        return self.agent.blackboard.mind

    def run(self, wait=True):
        """Until the agent is ready or, without `wait`, until it waits for an answer."""
        while self.driver.next_step < (math.inf if wait else self.time + 1e-9):
            self.time = max(self.time, self.driver.next_step)
            self.driver.step()
            while self.outputs:
                output = self.outputs.pop(0)
                assert not isinstance(output, Fault), output
                if isinstance(output, Said):
                    self.said.append(output.message)
                    self.driver.deliver(Echo(output.message, delivered=True))
                else:
                    self.orders = list(output.orders)
        return self

    def propose(self, sender, *formulas):
        """The agent's answer to each proposal."""
        start = len(self.said)
        texts = [
            f"propose({sender}, {self.power}, Agree([{sender}, {self.power}], {f}))"
            for f in formulas
        ]
        messages = [l1.parse(text, self.mind.turn.position) for text in texts]
        for message in messages:
            self.driver.deliver(message)
        replies = [m for m in self.run().said[start:] if m.act in (Act.ACCEPT, Act.REJECT)]
        answers = {said.deal: said.act for said in replies}
        return [answers[message.deal] for message in messages]

    def hear(self, *texts):
        """What the agent says on hearing these messages, up to where it waits for an answer."""
        start = len(self.said)
        for text in texts:
            self.driver.deliver(l1.parse(text, self.mind.turn.position))
        return self.run(wait=False).said[start:]

    def answer_to(self, sender, formula, backing=""):
        deal = f"Agree([{sender}, {self.power}], {formula})"
        said = self.hear(f"propose({sender}, {self.power}, {deal}) {backing}")
        return next(each for each in said if each.act in (Act.ACCEPT, Act.REJECT))

    def sign(self, partner, formula):
        """Put a deal in force, whether or not the agent would have chosen it."""
        text = f"propose({partner}, {self.power}, Agree([{partner}, {self.power}], {formula}))"
        proposal = l1.parse(text, self.mind.turn.position)
        self.driver.deliver(proposal)
        self.driver.deliver(Echo(proposal.answer(Act.ACCEPT, self.power), delivered=True))
        return self

    def put(self, text):
        """Have the agent believe that it has made this proposal."""
        proposal, blackboard = l1.parse(text, self.mind.turn.position), self.agent.blackboard
        blackboard.bidding = blackboard.bidding._replace(offers={proposal.deal: 0.0})
        self.driver.deliver(Echo(proposal, delivered=True))
        return proposal

    def of(self, act, recipient=None):
        return [m for m in self.said if m.act is act and recipient in (None, *m.recipients)]

    def advance(self, orders):
        position, orders = self.mind.turn.position, {self.power: self.orders, **orders}
        for power, own in orders.items():
            self.game.set_orders(power, own)
        self.game.process()
        given = {power: read_orders(position, power, own)[0] for power, own in orders.items()}
        self.driver.deliver(Turn(Position.of(self.game), self.time, last_orders=given))
        return self
