"""What the seat has heard and said in this phase, in order: the interpreter's raw material.

What is older lives on in the beliefs.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from negotiation.messages import Act, Message
from negotiation.protocol import Effect


class Utterance(NamedTuple):
    time: float
    message: Message
    effect: Effect


@dataclass
class History:
    press: list[Utterance] = field(default_factory=list)

    def has_spoken(self, power: str) -> bool:
        return any(said.message.sender == power for said in self.press)

    def proposal_for(self, answer: Message) -> Utterance | None:
        """The latest proposal of the deal that `answer` is about."""
        for said in reversed(self.press):
            if said.message.act is Act.PROPOSE and said.message.deal == answer.deal:
                return said
        return None
