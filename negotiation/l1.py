"""The L1 codec: text to the message tree and back."""

from contextlib import suppress
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, Tree, UnexpectedInput, UnexpectedToken, v_args
from lark.exceptions import VisitError

from negotiation.messages import (
    Act,
    Agree,
    And,
    Claim,
    Commit,
    Deal,
    Do,
    Formula,
    Message,
    Not,
    Point,
    Pressure,
    Reason,
    Topic,
)
from negotiation.predicates import PREDICATES, Names, Predicate
from planner.errors import InputError, OrderError
from planner.orders import Action, Order, Phase
from planner.position import Position
from planner.reading import read_order

MAX_LENGTH = 4000
MAX_DEPTH = 24


class L1Error(InputError):
    """Text that is not L1."""

    def __init__(self, problem: str, offset: int) -> None:
        super().__init__(f"{problem} at character {offset + 1}")
        self.offset = offset


def parse(text: str, position: Position) -> Message:
    """Read a message sent in `position`, which settles coasts and convoys that go unsaid."""
    if len(text) > MAX_LENGTH:
        raise L1Error(f"text passes the limit of {MAX_LENGTH} characters", MAX_LENGTH)
    try:
        tree = _parser(*PREDICATES).parse(text)
    except UnexpectedInput as error:
        raise _explain(error, text) from None
    levels = [[tree]]
    while levels[-1]:
        levels.append([c for node in levels[-1] for c in node.children if isinstance(c, Tree)])
        if len(levels) > MAX_DEPTH:
            depths = list(accumulate((c == "(") - (c == ")") for c in text))
            raise L1Error(f"nesting passes the limit of {MAX_DEPTH}", depths.index(max(depths)))
    try:
        message: Message = _Builder(position).transform(tree)
    except VisitError as error:
        raise error.orig_exc from None
    return message


def render(message: Message) -> str:
    head, point = f"{message.act}({message.sender}, {_names(message.recipients)}", message.point
    if not message.deal:
        return f"{head}, {_point(point)})" if point else f"{head})"
    link = "with" if isinstance(point, Pressure) else "because"
    return f"{head}, {render_deal(message.deal)})" + (f" {link} {_point(point)}" if point else "")


def render_deal(deal: Deal) -> str:
    return " ".join(
        f"Commit({clause.debtor}, {_names(clause.creditors)}, {render_formula(clause.formula)})"
        if isinstance(clause, Commit)
        else f"Agree({_names(clause.parties)}, {render_formula(clause.formula)})"
        for clause in deal
    )


def _point(point: Point) -> str:
    if not isinstance(point, Claim):
        return point.value
    about = ", ".join(filter(None, (point.subject, point.object)))
    return f"{'' if point.holds else 'not '}{point.topic}({about})"


def _names(names: Names) -> str:
    return f"[{', '.join(names)}]"


def render_formula(formula: Formula) -> str:
    match formula:
        case And(parts):
            return " and ".join(map(_term, parts))
        case Not(part):
            return f"not {_term(part)}"
        case Do(power, order):
            return f"Do({power}, {order})"
    arguments = [_names(getattr(formula, name)) for name in formula.parameters()]
    end = f", until {formula.until}" if formula.until else ""
    return f"{formula.word}({', '.join(arguments)}{end})"


def _term(formula: Formula) -> str:
    return f"({render_formula(formula)})" if isinstance(formula, And) else render_formula(formula)


@cache
def _parser(*predicates: str) -> Lark:
    grammar = Path(__file__).with_suffix(".lark").read_text("utf-8")
    words = " | ".join(f'"{word}"i' for word in predicates)
    return Lark(f"{grammar}\nPREDICATE: {words}", parser="lalr")


_DESCRIPTIONS = {
    "ACT": "propose, accept, reject, why",
    "REMARK": "inform, question, challenge, retract",
    "TOPIC": ", ".join(Topic),
    "REASON": ", ".join(Reason),
    "PRESSURE": ", ".join(Pressure),
    "PREDICATE": ", ".join(PREDICATES),
    "NAME": "a name",
    "PLACE": "a province",
    "PHASE": "a movement phase",
    "KIND": "A, F",
    "HELP": "S, C",
    "$END": "the end",
}


def _explain(error: UnexpectedInput, text: str) -> L1Error:
    at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    offset = len(text) if at_end else error.pos_in_stream or 0
    wanted = getattr(error, "accepts", None) or getattr(error, "allowed", ())
    terminal = _parser(*PREDICATES).get_terminal
    names = [_DESCRIPTIONS.get(name) or repr(terminal(name).pattern.value) for name in wanted]
    found = repr(text[offset : offset + 12]) if text[offset:] else "the end"
    return L1Error(f"expected {' or '.join(sorted(names))} but found {found}", offset)


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    """One method for each rule of the grammar."""

    def __init__(self, position: Position) -> None:
        super().__init__()
        self._position = position

    def __default_token__(self, token: Token) -> str:
        return token if token.type == "PREDICATE" else token.upper()

    def message(
        self, act: str, sender: str, recipients: Names, deal: Deal, point: Point | None
    ) -> Message:
        return Message(Act(act.lower()), sender, recipients, self._position.phase, deal, point)

    def remark(self, act: str, sender: str, recipients: Names, claim: Claim) -> Message:
        return self.message(act, sender, recipients, (), claim)

    def claim(self, topic: str, subject: str, about: str | None) -> Claim:
        return Claim(Topic(topic.lower()), subject, about or "")

    def denial(self, topic: str, subject: str, about: str | None) -> Claim:
        return self.claim(topic, subject, about).denial

    def reason(self, word: str) -> Reason:
        return Reason(word.lower())

    def pressure(self, word: str) -> Pressure:
        return Pressure(word.lower())

    def withdrawal(self, sender: str, recipients: Names) -> Message:
        return Message(Act.WITHDRAW, sender, recipients, self._position.phase)

    def names(self, *items: Any) -> tuple[Any, ...]:
        return items

    deal = names
    commit, agree, negation = Commit, Agree, Not

    def conjunction(self, *parts: Formula) -> And:
        return And(parts)

    def predicate(self, word: Token, *arguments: Any) -> Predicate:
        kind, (*lists, until) = PREDICATES[word.lower()], arguments
        if len(lists) != len(wanted := kind.parameters()):
            raise L1Error(f"{kind.word} takes {' and '.join(wanted)}", word.start_pos or 0)
        return kind(*lists, until=until and Phase.parse(until))

    def do(self, power: str, order: Order) -> Do:
        # An impossible order stays as written, for the governor to refuse.
        with suppress(OrderError):
            if power in self._position.units:
                order = read_order(self._position, power, str(order))
        return Do(power, order)

    def unit(self, kind: str, place: str) -> str:
        return f"{kind} {place}"

    def hold(self, unit: str) -> Order:
        return Order(unit, Action.HOLD)

    def move(self, unit: str, place: str, via: str | None) -> Order:
        return Order(unit, Action.MOVE, "", place, bool(via))

    def help(self, unit: str, action: str, target: str, place: str | None) -> Order:
        return Order(unit, Action(action), target, place or "")
