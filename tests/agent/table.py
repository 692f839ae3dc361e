"""One agent in lockstep, with the test speaking for every other power."""

import math

from gbdi_agent import Agent, Seat, Settings, Turn
from gbdi_agent.drivers import Lockstep
from gbdi_agent.seat import Echo, Fault, Said
from negotiation import l1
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
        answers = {said.deal: said.act for said in self.run().said[start:]}
        return [answers[message.deal] for message in messages]

    def advance(self, orders):
        position, orders = self.mind.turn.position, {self.power: self.orders, **orders}
        for power, own in orders.items():
            self.game.set_orders(power, own)
        self.game.process()
        given = {power: read_orders(position, power, own)[0] for power, own in orders.items()}
        self.driver.deliver(Turn(Position.of(self.game), self.time, last_orders=given))
        return self
