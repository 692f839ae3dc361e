"""The negotiating player: perception here, with the reasoner and the negotiator as activities."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from gbdi_agent import desires
from gbdi_agent.beliefs import Belief
from gbdi_agent.draws import Tallies, is_draw_best
from gbdi_agent.history import History, Utterance
from gbdi_agent.interpreter import Outcome, State, interpret
from gbdi_agent.memory import dump_belief, load_belief
from gbdi_agent.mind import Blackboard, Mind
from gbdi_agent.negotiator import Negotiator
from gbdi_agent.reasoner import Reasoner
from gbdi_agent.seat import (
    Activity,
    Echo,
    Fault,
    Fluency,
    Output,
    Player,
    Seat,
    Submitted,
    Trouble,
    Turn,
)
from gbdi_agent.settings import Settings
from negotiation.messages import Message
from negotiation.protocol import ProtocolError, Talks
from planner.errors import InputError
from planner.orders import Action, Order
from planner.position import Position

SILENT = Settings().updated({"negotiation.enabled": False})


class Agent(Player):
    def __init__(self, seat: Seat, settings: Settings | None = None) -> None:
        super().__init__(seat)
        self.settings = settings or Settings()
        self.history = History()
        self.blackboard = Blackboard()
        # A stream for each thread, so that planning draws the same numbers whatever is said.
        self.reasoner = Reasoner(seat, self.blackboard, random.Random(f"{seat.seed} plan"))
        self.negotiator = Negotiator(seat, self.blackboard, random.Random(f"{seat.seed} talk"))
        self._recalled: Mapping[str, Belief] = {}
        self._tallies: Tallies = {}

    def activities(self) -> Sequence[Activity]:
        talks = self.settings.negotiation.enabled
        return (self.reasoner.step, self.negotiator.step) if talks else (self.reasoner.step,)

    def observe(self, turn: Turn) -> None:
        position, power = turn.position, self.seat.power
        self.seat.submit(safe_orders(position, power), position.phase)
        self.history.begin(position)
        tally = {name: len(own) for name, own in position.centres.items()}
        if not position.phase.is_adjustment:
            self._tallies = {**self._tallies, position.phase.year: tally}
        if self.history.previous_position is None:
            others = [other for other in position.board.powers if other != power]
            beliefs, talks = dict.fromkeys(others, Belief(self.settings.beliefs)), Talks(position)
            beliefs |= self._recalled
        else:
            mind = self.blackboard.mind
            verdicts = turn.verdicts
            if verdicts is None:
                verdicts = mind.talks.verdicts(turn.last_orders)
            beliefs = self._interpret(Outcome(turn.last_orders, verdicts, mind.weights))
            beliefs |= {other: mind.beliefs[other].faded() for other in turn.unseen - {power}}
            talks = mind.talks.advance(position, verdicts)
        self._believe(turn, turn.talks or talks, beliefs, echoes=0)

    def listen(self, message: Message) -> None:
        if self.settings.negotiation.enabled and self.seat.power in message.recipients:
            self._hear(message, is_own=False)

    def echo(self, echo: Echo) -> None:
        mind = self.blackboard.mind
        if echo.message.phase != mind.turn.position.phase:
            return
        if echo.delivered:
            self._hear(echo.message, is_own=True)
        else:
            talks = mind.talks.unsent(echo.message)
            self.blackboard.mind = replace(mind, talks=talks, echoes=mind.echoes + 1)

    def learn(self, fluency: Fluency) -> None:
        self.negotiator.fluency = {**self.negotiator.fluency, fluency.power: fluency.terms}
        mind = self.blackboard.mind
        self._believe(mind.turn, mind.talks, mind.beliefs, mind.echoes)

    def wants_draw(self) -> bool:
        return is_draw_best(self._tallies, self.seat.power, self.settings.desires.stalled_years)

    def memory(self) -> dict[str, Any]:
        beliefs = self.blackboard.mind.beliefs
        return {
            "beliefs": {other: dump_belief(belief) for other, belief in beliefs.items()},
            "tallies": list(self._tallies.items()),
        }

    def recall(self, memory: Mapping[str, Any]) -> None:
        stranger, beliefs = Belief(self.settings.beliefs), memory.get("beliefs", {})
        self._recalled = {other: load_belief(each, stranger) for other, each in beliefs.items()}
        self._tallies = dict(memory.get("tallies", ()))

    def _hear(self, message: Message, is_own: bool) -> None:
        mind = self.blackboard.mind
        try:
            talks, effect = mind.talks.after(message)
        except ProtocolError as error:
            self.seat.emit(Fault(message.sender, Trouble.VIOLATION, str(error)))
            self.blackboard.mind = replace(mind, echoes=mind.echoes + is_own)
            return
        said = Utterance(self.seat.now(), message, effect)
        self.history.add(said)
        self._believe(mind.turn, talks, self._interpret(said), mind.echoes + is_own)

    def _interpret(self, event: Utterance | Outcome) -> dict[str, Belief]:
        state = State(self.seat.power, self.history, self.blackboard.bidding.offers)
        return interpret(state, event, self.blackboard.mind.beliefs)

    def _believe(
        self, turn: Turn, talks: Talks, beliefs: Mapping[str, Belief], echoes: int
    ) -> None:
        power = self.seat.power
        deaf = [other for other, terms in self.negotiator.fluency.items() if not terms]
        beliefs = {**beliefs, **{other: replace(beliefs[other], answers=0.0) for other in deaf}}
        regard = desires.regard(talks, power, beliefs, self.settings.desires)
        self.blackboard.mind = Mind(power, self.settings, turn, talks, beliefs, regard, echoes)


def safe_orders(position: Position, power: str) -> list[Order]:
    """A legal, complete set of orders that needs no thought and breaks no lasting deal."""
    if position.phase.is_movement:
        return [Order(unit, Action.HOLD) for unit in position.units[power]]
    disbands = [order for order in position.legal_orders[power] if order.action is Action.DISBAND]
    return disbands if position.phase.is_retreat else disbands[: -position.surplus(power)]


def choose_orders(
    game: Any,
    power: str,
    *,
    effort: str = "standard",
    seed: int | None = None,
    settings: Settings = SILENT,
) -> list[str]:
    """The agent's orders for the current phase of a `diplomacy.Game`, which is left unchanged."""
    position, name = Position.of(game), power.strip().upper()
    if name not in position.board.powers:
        raise InputError(f"no power {power!r}: use one of {', '.join(position.board.powers)}")
    outputs: list[Output] = []
    seed = random.SystemRandom().getrandbits(63) if seed is None else seed
    agent = Agent(Seat(name, seed, effort, lambda: 0.0, outputs.append), settings)
    agent.observe(Turn(position))
    while agent.reasoner.step() is not None:
        pass
    return [list(output.orders) for output in outputs if isinstance(output, Submitted)][-1]
