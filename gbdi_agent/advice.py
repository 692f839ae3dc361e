"""Advice on one position: an agent sits down at it, and what it thinks and says is taken down."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gbdi_agent.agent import Agent
from gbdi_agent.drivers import Lockstep
from gbdi_agent.seat import Echo, Fault, Noted, Output, Said, Seat, Submitted, Turn
from gbdi_agent.settings import Settings, work_of
from gbdi_agent.stakes import Gauge, Stakes
from gbdi_agent.trace import Grounds, Thought
from negotiation.meaning import Agreement
from negotiation.messages import Act, Message

_TALK_WORK = 0.2
"""The part of its usual work that the agent gives to deals above quick effort."""
_STAKES_WORK = 0.03
"""The part of the planning work given to each search that an offer's stakes take."""
_PAUSE_SECONDS = 600.0
"""On the agent's clock before an offer, so that it has work to spare for weighing it."""


class Word(NamedTuple):
    """Something that the agent would say, and why."""

    message: Message
    grounds: Grounds | None


@dataclass(frozen=True)
class Advice:
    orders: tuple[str, ...]
    thought: Thought
    words: list[Word]
    """The proposals that the agent would open with, and any notice that it would give."""
    answer: Word | None = None
    stakes: Stakes | None = None


def advise(
    power: str,
    turns: Sequence[Turn],
    settings: Settings,
    effort: str,
    seed: int,
    offer: Message | None = None,
) -> Advice:
    """For the last of `turns`; the earlier ones shape its beliefs. `offer` is a proposal."""
    sitting = _Sitting(power, settings if effort == "quick" else _brisk(settings), effort, seed)
    for turn in turns:
        sitting.driver.deliver(turn)
    words = sitting.run()
    thought, plans = sitting.thought, sitting.agent.blackboard.plans
    advice = Advice(thought.plans[0].orders if thought.plans else sitting.orders, thought, words)
    if not (offer and plans):
        return advice
    sitting.time += _PAUSE_SECONDS
    sitting.driver.deliver(offer)
    answer = next((word for word in sitting.run(offer) if _answers(word.message, offer)), None)
    agreement = Agreement(offer.deal, offer.parties, offer.phase)
    gauge = Gauge(settings.search, round(_STAKES_WORK * work_of(effort)), seed)
    stakes = gauge.stakes(agreement, plans.agreements, plans.outlook, plans.solo)
    return replace(advice, answer=answer, stakes=stakes)


def _brisk(settings: Settings) -> Settings:
    usual = settings.negotiation
    work = {name: _TALK_WORK * getattr(usual, name) for name in ("search_work", "appraisal_work")}
    return settings.model_copy(update={"negotiation": usual.model_copy(update=work)})


class _Sitting:
    """An agent whose press reaches nobody."""

    def __init__(self, power: str, settings: Settings, effort: str, seed: int) -> None:
        self._outputs: list[Output] = []
        self.time = 0.0
        seat = Seat(power, seed, effort, lambda: self.time, self._outputs.append, is_traced=True)
        self.agent = Agent(seat, settings)
        self.driver = Lockstep(self.agent)
        self.thought = Thought()
        self.orders: tuple[str, ...] = ()

    def run(self, offer: Message | None = None) -> list[Word]:
        """Until the agent answers `offer` or, with none, has made a round of proposals."""
        words: list[Word] = []
        while self.driver.next_step <= 0 and not any(
            _answers(message, offer) if offer else message.act is Act.PROPOSE
            for message, _ in words
        ):
            self.driver.step()
            words += self._take_down()
        return words

    def _take_down(self) -> list[Word]:
        outputs, self._outputs[:] = self._outputs[:], []
        words, grounds = [], {}
        for output in outputs:
            match output:
                case Fault(detail=detail):
                    raise RuntimeError(detail)
                case Submitted(orders=orders):
                    self.orders = orders
                case Noted(note=Thought() as thought):
                    self.thought = self.thought.then(thought)
                case Noted(note=Grounds() as why, about=Message() as about):
                    grounds[about.act, about.recipients, about.deal] = why
                case Said(message=message):
                    key = message.act, message.recipients, message.deal
                    words.append(Word(message, grounds.get(key)))
                    self.driver.deliver(Echo(message, delivered=False))
        return words


def _answers(message: Message, offer: Message) -> bool:
    return message.act in (Act.ACCEPT, Act.REJECT) and message.deal == offer.deal
