"""A person's side of a conversation with a seat that reads English."""

from diplomacy import Game

from negotiation import l1
from negotiation.dialect import Letter, conjuncts
from negotiation.english import English
from negotiation.messages import Agree, Do, Not
from negotiation.protocol import Talks
from planner import Position
from tests.helpers import game_with

OPENING = Position.of(Game())
WEST = Position.of(
    game_with(
        {
            "FRANCE": ["A PIC", "F MAO", "A MAR", "A BRE"],
            "ENGLAND": ["F NTH", "F ENG", "A LON"],
            "GERMANY": ["A RUH", "A MUN", "F DEN", "A HOL"],
            "ITALY": ["A PIE"],
        },
        phase="S1902M",
    )
)


class Chat:
    def __init__(self, person="FRANCE", bot="GERMANY", position=WEST):
        self.person, self.bot, self.english = person, bot, English()
        self.talks = Talks(position, witness=bot)

    def hear(self, text):
        """The bot's reading of the person's `text`."""
        reading = self.english.read(Letter(self.person, (self.bot,), text), self.talks)
        if reading.message:
            self.talks, _ = self.talks.after(reading.message)
        return reading

    def say(self, text):
        """The bot sends the message that is `text` in L1."""
        message = l1.parse(text, self.talks.position)
        self.english.write(message, self.talks)
        self.talks, _ = self.talks.after(message)
        return message

    @property
    def awaiting(self):
        return self.english.awaiting(self.bot, self.person, self.talks)


def terms(message):
    """The parts of its deal: an order as the engine spells it, and any other term in L1."""

    def spelled(part):
        if isinstance(part, Not):
            return f"not {spelled(part.part)}"
        text = l1.render_deal((Agree((), part),)).removeprefix("Agree([], ")[:-1]
        return str(part.order) if isinstance(part, Do) else text

    return {spelled(part) for clause in message.deal for part in conjuncts(clause.formula)}
