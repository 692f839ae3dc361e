"""What the seat has seen and heard, in order: the interpreter's raw material."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from negotiation.messages import Act, Message
from negotiation.protocol import Effect
from planner.position import Position

_PHASES_KEPT = 2
"""The interpreter looks no further back; what is older lives on in the beliefs."""


class Utterance(NamedTuple):
    time: float
    message: Message
    effect: Effect


class Chapter(NamedTuple):
    position: Position
    press: list[Utterance]


class History:
    def __init__(self) -> None:
        self._chapters: deque[Chapter] = deque(maxlen=_PHASES_KEPT)

    def begin(self, position: Position) -> None:
        self._chapters.append(Chapter(position, []))

    def add(self, utterance: Utterance) -> None:
        self._chapters[-1].press.append(utterance)

    @property
    def previous_position(self) -> Position | None:
        return self._chapters[-2].position if len(self._chapters) > 1 else None

    def has_spoken(self, power: str) -> bool:
        """In this phase."""
        return any(said.message.sender == power for said in self._chapters[-1].press)

    def proposal_for(self, answer: Message) -> Utterance | None:
        """The latest proposal of the deal that `answer` is about."""
        for said in reversed(self._chapters[-1].press):
            if said.message.act is Act.PROPOSE and said.message.deal == answer.deal:
                return said
        return None
