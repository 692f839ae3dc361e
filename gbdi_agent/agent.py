"""The negotiating player: perception here, with the reasoner and the negotiator as activities."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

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
    negotiator_type = Negotiator

    def __init__(self, seat: Seat, settings: Settings | None = None) -> None:
        super().__init__(seat)
        self.settings = settings or Settings()
        self.history = History()
        self.blackboard = Blackboard()
        # A stream for each thread, so that planning draws the same numbers whatever is said.
        self.reasoner = Reasoner(seat, self.blackboard, random.Random(f"{seat.seed} plan"))
        self.negotiator = self.negotiator_type(
            seat, self.blackboard, random.Random(f"{seat.seed} talk")
        )
        self._is_seated = False
        self._recalled: dict[str, Belief] = {}
        self._tallies: Tallies = {}

    def activities(self) -> Sequence[Activity]:
        talks = self.settings.negotiation.enabled
        return (self.reasoner.step, self.negotiator.step) if talks else (self.reasoner.step,)

    def observe(self, turn: Turn) -> None:
        position, power = turn.position, self.seat.power
        self.seat.submit(safe_orders(position, power), position.phase)
        tally = {name: len(own) for name, own in position.centres.items()}
        if not position.phase.is_adjustment:
            self._tallies = {**self._tallies, position.phase.year: tally}
        self.blackboard.mind = self._after(turn) if self._is_seated else self._at_first(turn)
        self.history, self._is_seated = History(), True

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
        mind = self.blackboard.mind
        self.blackboard.mind = replace(mind, fluency={**mind.fluency, fluency.power: fluency.terms})

    def wants_draw(self) -> bool:
        return is_draw_best(self._tallies, self.seat.power, self.settings.desires.stalled_years)

    def memory(self) -> dict[str, Any]:
        beliefs = self.blackboard.mind.beliefs
        return {
            "beliefs": {other: dump_belief(belief) for other, belief in beliefs.items()},
            "tallies": list(self._tallies.items()),
        }

    def recall(self, memory: Mapping[str, Any]) -> None:
        stranger, beliefs = Belief.of_stranger(self.settings.beliefs), memory.get("beliefs", {})
        self._recalled = {other: load_belief(each, stranger) for other, each in beliefs.items()}
        self._tallies = dict(memory.get("tallies", ()))

    def _at_first(self, turn: Turn) -> Mind:
        others = [other for other in turn.position.board.powers if other != self.seat.power]
        beliefs = dict.fromkeys(others, Belief.of_stranger(self.settings.beliefs)) | self._recalled
        talks = turn.talks or Talks(turn.position)
        return Mind(self.seat.power, self.settings, turn, talks, beliefs)

    def _after(self, turn: Turn) -> Mind:
        """Reports that stood to the end of the last phase become part of the experience."""
        mind = self.blackboard.mind
        verdicts = mind.talks.verdicts(turn.last_orders) if turn.verdicts is None else turn.verdicts
        beliefs = interpret(self._state(), Outcome(turn.last_orders, verdicts), mind.beliefs)
        beliefs |= {other: mind.beliefs[other].faded() for other in turn.unseen - {mind.power}}
        talks = turn.talks or mind.talks.advance(turn.position, verdicts)
        return Mind(mind.power, self.settings, turn, talks, beliefs, mind.fluency)

    def _hear(self, message: Message, is_own: bool) -> None:
        mind = replace(self.blackboard.mind, echoes=self.blackboard.mind.echoes + is_own)
        try:
            talks, effect = mind.talks.after(message)
        except ProtocolError as error:
            self.seat.emit(Fault(message.sender, Trouble.VIOLATION, str(error)))
            self.blackboard.mind = mind
            return
        said = Utterance(self.seat.now(), message, effect)
        self.history.press.append(said)
        experience = interpret(self._state(), said, mind.experience)
        heard = mind.heard if is_own else (*mind.heard, message)
        self.blackboard.mind = replace(mind, talks=talks, experience=experience, heard=heard)

    def _state(self) -> State:
        mind, plans = self.blackboard.mind, self.blackboard.plans
        forecast = plans.outlook.forecast if plans and plans.turn is mind.turn else None
        return State(mind, self.history, self.blackboard.bidding.offers, forecast)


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
