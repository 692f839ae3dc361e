"""The rules of argument: what each side has asserted, and which of it stands against the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from negotiation.messages import Act, Claim, Message, Pressure, Reason, Topic
from negotiation.predicates import Names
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
    """What has been asserted in this phase, and the last act that touched each assertion."""

    assertions: Mapping[Assertion, Act] = field(default_factory=dict)

    def standing(self) -> list[Assertion]:
        """A challenged assertion counts again once it is repeated."""
        return [each for each, act in self.assertions.items() if act is Act.INFORM]

    def of(self, speaker: str, hearer: str) -> list[Claim]:
        """What `speaker` has told `hearer`, and not taken back."""
        return [
            each.claim
            for each, act in self.assertions.items()
            if each.speaker == speaker and hearer in each.hearers and act is not Act.RETRACT
        ]

    def after(self, message: Message, board: Board) -> Stores:
        """Raises an `InputError` on a move that the rules do not allow."""
        act, claim = message.act, message.point
        if not isinstance(claim, _POINTS.get(act, Claim)):
            raise InputError(f"{act} cannot be said with {claim or 'no claim'}")
        if not isinstance(claim, Claim):
            return self
        _check_claim(claim, board)
        return Stores({**self.assertions, **self._changes(message, claim)})

    def _changes(self, message: Message, claim: Claim) -> dict[Assertion, Act]:
        act, sender, others = message.act, (message.sender,), message.recipients
        if act is Act.QUESTION:
            return {}
        if act in (Act.CHALLENGE, Act.RETRACT):
            speakers, hearers = (others, sender) if act is Act.CHALLENGE else (sender, others)
            if not (touched := self._saying(claim, speakers, hearers)):
                raise InputError(f"{act} is of something that was not asserted")
            return {each: act for each in touched if self.assertions[each] is not Act.RETRACT}
        # To say the opposite takes back what was said before.
        outdated = dict.fromkeys(self._saying(claim.denial, sender, others), Act.RETRACT)
        return outdated | {Assertion(message.sender, others, claim): Act.INFORM}

    def _saying(self, claim: Claim, speakers: Names, hearers: Names) -> list[Assertion]:
        return [
            each
            for each in self.assertions
            if each.claim == claim and each.speaker in speakers and {*each.hearers} & {*hearers}
        ]


def accepted(arguments: Mapping[Assertion, float]) -> list[Assertion]:
    """Preference-based argumentation, with the reliability of each argument's source.

    An argument attacks those that deny it, and all that is said by a power that it calls a traitor.
    An attack fails against a more reliable source. The result is the grounded extension: what is
    undefeated, or defeated only by arguments that the accepted ones defeat.
    """

    def defeats(first: Assertion, second: Assertion) -> bool:
        claim = first.claim
        discredits = (
            claim.holds and claim.topic is Topic.BETRAYED and claim.subject == second.speaker
        )
        attacks = discredits or claim == second.claim.denial
        return attacks and first != second and arguments[first] >= arguments[second]

    result: list[Assertion] = []
    while True:
        alive = [each for each in arguments if not any(defeats(a, each) for a in result)]
        defended = [each for each in arguments if not any(defeats(a, each) for a in alive)]
        if defended == result:
            return result
        result = defended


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
