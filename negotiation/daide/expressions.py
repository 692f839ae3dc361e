"""DAIDE's bracketed expressions, as nested tuples and as text."""

import re
from collections.abc import Iterable, Iterator

from negotiation.dialect import DialectError
from negotiation.l1 import MAX_DEPTH, MAX_LENGTH

type Token = str | int
"""A keyword or name such as `PRP`, a number, or a string in its quotes."""
type Expression = tuple[Token | Expression, ...]

_TOKEN = re.compile(r"'(?:[^']|'')*'|(?P<number>-?\d{1,4}\b)|[^\s()]+|[()]", re.ASCII)


def quote(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def unquote(token: str) -> str:
    return token[1:-1].replace("''", "'")


def fold(tokens: Iterable[Token], max_depth: int = MAX_DEPTH) -> Expression:
    levels: list[list[Token | Expression]] = [[]]
    for token in tokens:
        if token == "(":
            if len(levels) > max_depth:
                raise DialectError(f"nesting passes the limit of {max_depth}")
            levels.append([])
        elif token != ")":
            levels[-1].append(token)
        elif len(levels) > 1:
            closed = tuple(levels.pop())
            levels[-1].append(closed)
        else:
            raise DialectError("a bracket closes nothing")
    if len(levels) > 1:
        raise DialectError("a bracket is left open")
    return tuple(levels[0])


def flatten(expression: Expression) -> Iterator[Token]:
    for item in expression:
        if isinstance(item, tuple):
            yield from ("(", *flatten(item), ")")
        else:
            yield item


def parse(text: str) -> Expression:
    """Read text in any letter case and spacing."""
    if len(text) > MAX_LENGTH:
        raise DialectError(f"text passes the limit of {MAX_LENGTH} characters")
    return fold(
        int(match[0]) if match["number"] else match[0] if match[0][0] == "'" else match[0].upper()
        for match in _TOKEN.finditer(text)
    )


def render(expression: Expression) -> str:
    """With every token spaced: the only text that the `diplomacy` server passes to DAIDE bots."""
    return " ".join(map(str, flatten(expression)))
