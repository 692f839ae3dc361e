"""Claims as DAIDE's arrangements, and the remarks that state, ask about and challenge them."""

from dataclasses import replace

from negotiation.daide.expressions import Expression, Token
from negotiation.daide.spelling import spelling_of
from negotiation.dialect import DialectError, Letter
from negotiation.messages import Act, Claim, Message, Topic
from planner.board import Board
from planner.position import Position

LEVELS = {"FCT": 60, "THK": 60, "QRY": 60, "INS": 60, "IDK": 60, "XOY": 110, "WHY": 130}
"""Where each keyword of argument enters the language. `FCT` is at 10 only in later editions."""


def read_remark(press: Expression, letter: Letter, position: Position) -> Message:
    """Raises a `DialectError` on press that is no remark, or is not about a claim."""
    match press:
        case ("FCT" | "THK" | "YES", ("QRY", arrangement)):
            act, holds, is_asked = Act.INFORM, True, True
        case ("FCT" | "THK", ("NOT", ("QRY", arrangement))) | ("REJ", ("QRY", arrangement)):
            act, holds, is_asked = Act.INFORM, False, True
        case ("FCT" | "THK", arrangement):
            act, holds, is_asked = Act.INFORM, True, False
        case ("QRY", arrangement):
            act, holds, is_asked = Act.QUESTION, True, False
        case ("WHY", ("FCT" | "THK", arrangement)):
            act, holds, is_asked = Act.CHALLENGE, True, True
        case _:
            raise DialectError("it is not a remark")
    claim = _read_claim(arrangement, position.board)
    # A peace names no attacker. It is taken to be the first, unless that would tell the reader of
    # its own plans, or ask it about the writer's.
    unlikely = letter.sender if act is Act.QUESTION else letter.recipients[0]
    if claim.topic is Topic.ATTACKS and claim.subject == unlikely and not is_asked:
        claim = replace(claim, subject=claim.object, object=claim.subject)
    point = claim if holds else claim.denial
    return Message(act, letter.sender, letter.recipients, position.phase, point=point)


def write_remark(message: Message, position: Position) -> Expression | None:
    """Nothing for a remark that DAIDE has no form for, or that would be read as another."""
    claim = message.point
    if not isinstance(claim, Claim) or not (arrangement := _write_claim(claim, position.board)):
        return None
    # Not FCT, whose number in the engine's table of tokens is FWD's in Parlance's.
    forms: dict[Act, Expression] = {
        Act.INFORM: ("THK", arrangement),
        Act.QUESTION: ("QRY", arrangement),
        Act.CHALLENGE: ("WHY", ("THK", arrangement)),
    }
    press, letter = forms.get(message.act), Letter(message.sender, message.recipients, "")
    return press if press and read_remark(press, letter, position) == message else None


def debt(debtor: str, creditor: str, board: Board) -> Expression:
    powers = spelling_of(board).write_powers
    return "XOY", powers(debtor), powers(creditor)


def _read_claim(arrangement: Token | Expression, board: Board) -> Claim:
    spelling = spelling_of(board)
    power = spelling.read_power
    match arrangement:
        case ("NOT", part):
            return _read_claim(part, board).denial
        case ("PCE", (first, second)):
            return Claim(Topic.ATTACKS, power(first), power(second), holds=False)
        case ("XOY", (debtor,), (creditor,)):
            return Claim(Topic.OWES, power(debtor), power(creditor))
        case ("SCD", (owner, place)) | ("OCC", (owner, _, place)):
            return Claim(Topic.WANTS, power(owner), spelling.read_place(place)[:3])
        case ("SLO", (leader,)):
            return Claim(Topic.LEADS, power(leader))
    raise DialectError("it is not about a claim")


def _write_claim(claim: Claim, board: Board) -> Expression | None:
    spelling = spelling_of(board)
    subject, holds = spelling.write_powers(claim.subject), claim.holds
    arrangement: Expression
    match claim.topic:
        case Topic.ATTACKS:
            arrangement, holds = (
                ("PCE", (*subject, *spelling.write_powers(claim.object))),
                not holds,
            )
        case Topic.OWES:
            arrangement = debt(claim.subject, claim.object, board)
        case Topic.WANTS if claim.object in board.centres:
            arrangement = "SCD", (*subject, spelling.write_place(claim.object))
        case Topic.WANTS:
            arrangement = "OCC", (*subject, "UNT", spelling.write_place(claim.object))
        case Topic.LEADS:
            arrangement = "SLO", subject
        case Topic.BETRAYED:
            return None
    return arrangement if holds else ("NOT", arrangement)
