"""What the host needs from a server, and what it hears from one."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from negotiation.dialect import Dialect, Letter
from negotiation.predicates import Names
from planner.board import Board
from planner.errors import InputError
from planner.orders import Order, Phase
from planner.position import Position

REPLY_SECONDS = 30.0
"""A server that takes longer over a request counts as lost."""
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 15.0

type Orders = Mapping[Phase, Mapping[str, Sequence[str]]]
"""What was ordered in past phases. A power is left out where the server does not show it."""


def pauses() -> Iterator[float]:
    """The waits between attempts to reconnect: ever longer, and out of step with other seats."""
    pause = FIRST_PAUSE
    while True:
        yield pause * random.uniform(0.5, 1)
        pause = min(2 * pause, LONGEST_PAUSE)


def printable(text: str) -> str:
    """One short line. Servers' and players' words are quoted, and must not steer the terminal."""
    return "".join(c if c.isprintable() else " " for c in text[:400])


class LostError(ConnectionError):
    """The server cannot be reached for now."""


class RefusedError(InputError):
    """The server will not have this seat, and asking again would not help."""


class StaleSeatError(RefusedError):
    """A saved seat does not belong to the game that is now at its address."""


class Stage(NamedTuple):
    """The phase in play. It may be told more than once."""

    position: Position
    seconds: float | None
    """Until the deadline."""
    orders: Orders
    press_seconds: float | None = None
    """Until press ends, if that is sooner."""


class Press(NamedTuple):
    letter: Letter
    phase: Phase | None = None
    key: str = ""
    """Tells a letter from its repeats, on servers that give a phase's press again."""
    has_crossed: bool = False
    """The seat has written to its sender since, so it cannot be an answer to that."""


class Ended(NamedTuple):
    centres: Mapping[str, int]
    winner: str | None
    orders: Orders

    @classmethod
    def with_centres(cls, centres: Mapping[str, int], board: Board, orders: Orders) -> Ended:
        """For a server that does not name the winner."""
        solo = (power for power, count in centres.items() if count >= board.victory)
        return cls(centres, next(solo, None), orders)


type News = Stage | Press | Ended | Exception | str
"""An exception is what broke the connection, and a string is for the user."""


class Slate(NamedTuple):
    """All that the seat wants the server to hold for one phase."""

    position: Position
    orders: tuple[Order, ...]
    is_ready: bool
    expected: Collection[Order] = ()
    """Other powers' promised orders, for servers that want a convoy's route named."""


class Engine(ABC):
    """One seat on one server. The host makes one call at a time; any may raise `LostError`."""

    power: str
    """Known from the first `Stage` on."""
    dialects: Sequence[Dialect] = ()
    """Those of this game's press, the one to open in first; none if it has no press."""
    pace = 0.5
    """The least seconds between drafts of the orders."""

    def __init__(self, wanted_power: str | None) -> None:
        self.wanted_power = wanted_power
        self.ticket: dict[str, Any] = {}
        """JSON values with which a later process takes the same seat. They stay out of records."""
        self.tell: Callable[[News], None] = lambda news: None

    @abstractmethod
    async def connect(self, since: Phase | None) -> None:
        """Take the seat, or take it again, and tell the phase in play with the orders from `since`
        on. From then on, tell what happens."""

    @abstractmethod
    async def submit(self, slate: Slate) -> list[str] | None:
        """Replace the orders. Returns the server's complaints, or `None` if the phase is over."""

    @abstractmethod
    async def send(self, phase: Phase, recipients: Names, text: str) -> bool:
        """Whether the server took the press."""

    @abstractmethod
    async def vote(self, phase: Phase, draw: bool) -> None: ...

    @abstractmethod
    async def close(self) -> None:
        """Drop the connection, without giving up the seat."""

    async def leave(self) -> None:
        """Let go of everything, for good."""
        await self.close()

    def dialect_of(self, power: str) -> Dialect:
        """In which to address a power that has not yet spoken."""
        return self.dialects[0]
