"""The rules of argument, and the commitment stores that record what each side has asserted."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from negotiation.messages import Act, Claim, Message, Names, Pressure, Reason, Topic
from planner.board import Board
from planner.errors import InputError

_POINTS: dict[Act, tuple[type, ...]] = {
    Act.PROPOSE: (type(None), Claim, Pressure),
    Act.REJECT: (type(None), Claim, Reason),
    **dict.fromkeys((Act.ACCEPT, Act.WITHDRAW, Act.WHY), (type(None),)),
}
"""What each act may carry. The others are about a claim."""


class Assertion(NamedTuple):
    speaker: str
    hearers: Names
    claim: Claim


@dataclass(frozen=True)
class Stores:
    """What stands asserted in this phase, in the order in which it was said."""

    assertions: tuple[Assertion, ...] = ()

    def of(self, speaker: str, hearer: str) -> list[Claim]:
        return [a.claim for a in self.assertions if a.speaker == speaker and hearer in a.hearers]

    def after(self, message: Message, board: Board) -> Stores:
        """Raises an `InputError` on a move that the rules do not allow."""
        act, speaker, claim = message.act, message.sender, message.point
        if not isinstance(claim, _POINTS.get(act, Claim)):
            raise InputError(f"{act} cannot be said with {claim or 'no claim'}")
        if not isinstance(claim, Claim):
            return self
        _check_claim(claim, board)
        if act is Act.CHALLENGE and not any(
            claim in self.of(p, speaker) for p in message.recipients
        ):
            raise InputError("a challenge of what was not asserted")
        if act in (Act.QUESTION, Act.CHALLENGE):
            return self
        # To say the opposite takes back what was said before.
        outdated = [Assertion(speaker, message.recipients, c) for c in (claim, claim.denial)]
        rest = tuple(each for each in self.assertions if each not in outdated)
        if act is not Act.RETRACT:
            return Stores((*rest, outdated[0]))
        if outdated[0] not in self.assertions:
            raise InputError("a retraction of what was not asserted")
        return Stores(rest)


def _check_claim(claim: Claim, board: Board) -> None:
    if claim.subject not in board.powers:
        raise InputError(f"{claim.subject} is not a power")
    if claim.topic is Topic.LEADS:
        is_sound, wanted = not claim.object, "nothing"
    elif claim.topic is Topic.WANTS:
        is_sound, wanted = claim.object in board.provinces, "a province"
    else:
        is_sound, wanted = claim.object in set(board.powers) - {claim.subject}, "another power"
    if not is_sound:
        raise InputError(f"{claim.topic} takes a power and then {wanted}")
