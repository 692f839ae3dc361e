"""A bot's notes on its thinking, as the table keeps them for the host's record."""

from pydantic import BaseModel

from gbdi_agent.seat import Noted
from gbdi_agent.trace import Grounds, Thought
from negotiation import l1
from planner.position import Position


class Note(BaseModel):
    power: str
    after: int
    """How many of the phase's messages came before it."""
    thought: Thought = Thought()
    grounds: Grounds | None = None
    about: str = ""

    @classmethod
    def of(cls, noted: Noted, after: int) -> Note:
        power, _, note, about = noted
        if isinstance(note, Thought):
            return cls(power=power, after=after, thought=note)
        return cls(power=power, after=after, grounds=note, about=l1.render(about) if about else "")

    def noted(self, position: Position) -> Noted:
        about = l1.parse(self.about, position) if self.about else None
        return Noted(self.power, position.phase, self.grounds or self.thought, about)
