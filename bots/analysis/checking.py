"""Checking properties, the built-in ones and a user's, against negotiations."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bots.analysis.bargaining import Move, Negotiation
from bots.analysis.properties import PROPERTIES
from bots.plugins.host import load_module
from gbdi_agent.drivers import describe
from planner.errors import InputError

Property = Callable[[Negotiation], Any]


class Case(NamedTuple):
    holds: bool
    talks: Negotiation
    moves: Sequence[Move]


def load_properties(paths: Iterable[Path]) -> dict[str, Property]:
    """The built-in properties, and each public function that one of the files defines."""
    properties: dict[str, Property] = {each.__name__: each for each in PROPERTIES}
    for path in paths:
        if not path.is_file() or path.suffix != ".py":
            raise InputError(
                f"no file {path}" if path.suffix == ".py" else f"{path} must end in .py"
            )
        try:
            module = load_module(path)
        except SyntaxError as error:
            raise InputError(f"cannot load {path}: {error}") from None
        except Exception as error:
            raise InputError(f"cannot load {path}: {describe(error)}") from None
        own = {
            name: value
            for name, value in vars(module).items()
            if inspect.isfunction(value) and value.__module__ == module.__name__ and name[0] != "_"
        }
        if not own:
            raise InputError(f"{path} defines no property: write `def name(talks): ...`")
        properties |= own
    return properties


def summary_of(check: Property) -> str:
    return " ".join((inspect.getdoc(check) or "").split("\n\n")[0].split())


class PropertyError(InputError):
    """A user's property that does not work."""


def cases(check: Property, talks: Negotiation) -> Iterator[Case]:
    """A property may also return one truth value, which is then about all the moves."""
    name = check.__name__
    try:
        found = check(talks)
        listed = [(found, *talks.moves)] if _is_truth(found) else list(found or ())
    except Exception as error:
        place = f"{talks.phase}, {' and '.join(talks.powers)}"
        raise PropertyError(f"the property {name} failed on {place}: {describe(error)}") from None
    for case in listed:
        holds, *moves = case if isinstance(case, tuple) and case else (case,)
        if not _is_truth(holds) or not all(isinstance(move, Move) for move in moves):
            raise PropertyError(f"the property {name} must yield True or False, and then moves")
        yield Case(bool(holds), talks, moves or talks.moves)


def _is_truth(value: object) -> bool:
    return isinstance(value, bool | np.bool_)
