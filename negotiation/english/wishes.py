"""What a clause asks for or promises, before it is checked against the board."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from negotiation.english.clauses import is_power, pattern, vocabulary
from negotiation.messages import Formula
from negotiation.predicates import Names
from planner.orders import Action
from planner.position import Position

HEDGES = vocabulary(
    "maybe perhaps might may probably possibly potentially likely hopefully try trying"
    " think thinking"
    " guess suppose assume hope hoping prefer plan planning intend consider hear seems"
)
REPORTS = vocabulary(
    "said say says saying told tell tells telling asked ask asks asking thought did had was were"
    " agreed promised offered proposed suggested wanted mentioned claims claimed why whether how"
    " never not no nor doubt he she they him her them his their thanks thank sorry expect"
    " expected expecting assuming guessing worried afraid pretend convince heard"
)
"""Before a phrase, these make it a report, a denial or somebody else's business."""

POLITE = pattern(
    r"(how|what) about|how (do|would) you feel( about)?|what (do|would) you (say|think)"
    r"|why (do )?not( you| we)?|(i )?was (thinking|wondering|hoping)|(may|can) i (suggest|ask)"
    r"|(i )?wanted to (ask|see|propose|suggest|offer|check)|i thought(?= (we|you|i) (could|might))"
    r"|^agreed (on|to)|no (problem|worries)|were (willing|interested|able|open|up)"
)
"""Ways to open an offer that hold some of those words."""


class Scene(NamedTuple):
    """Who is writing to whom, and what the letter has said so far."""

    position: Position
    sender: str
    reader: str
    parties: Names
    is_suggesting: bool = False
    """The letter has so far said "I propose" or the like, so its orders are on offer."""
    is_offering: bool = False
    """The clause before asks or offers, as in "can you do me a favour and ..."."""
    topic: str = ""
    """The place last named, which "there" would mean."""
    actor: str = ""
    """The subject of the clause before."""

    def power(self, word: str) -> str:
        """The power that a name or a pronoun stands for; else empty."""
        if word in ("i", "me", "my"):
            return self.sender
        return self.reader if word in ("you", "your") else word[1:] if is_power(word) else ""

    def partner_of(self, power: str) -> str:
        return self.reader if power == self.sender else self.sender

    def holder(self, province: str) -> str:
        """The power with a unit there; else empty."""
        return self.position.unit_owners.get(self.position.occupants.get(province, ""), "")

    def names_outsider(self, words: Iterable[str]) -> bool:
        return any(is_power(word) and word[1:] not in self.parties for word in words)


@dataclass(frozen=True)
class OrderWish:
    """An order, of which any part but the action may have gone unsaid."""

    action: Action
    power: str
    unit: str = ""
    """The province of the unit that is ordered."""
    owner: str = ""
    """The power whose unit is supported or convoyed."""
    origin: str = ""
    """The province of that unit."""
    either: str = ""
    """The province of one of the two: "from Sweden" does not say which."""
    kind: str = ""
    """`A` or `F`, for the unit that moves."""
    destination: str = ""
    via: bool = False
    holds: bool = True
    is_literal: bool = False
    """It is written as an order, and says nothing about the other unit's."""


class Bounce(NamedTuple):
    place: str
    origins: tuple[str, ...] = ()
    """The provinces of the units that were named for it."""


class Term(NamedTuple):
    """One part of a deal, and who is bound by it."""

    bound: Names
    formula: Formula


class Later(NamedTuple):
    """An order for a later turn, which no deal can hold."""


type Want = OrderWish | Bounce | Term | Later


class Wish(NamedTuple):
    want: Want
    is_plain: bool = True
    stands_alone: bool = True
    """It makes an offer by itself. "I will move to Burgundy" only does as a part of one."""
