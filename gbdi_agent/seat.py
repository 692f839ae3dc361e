"""The seat interface: all that passes between a player and whatever hosts the game.

A host hands a player `Turn`s and press through a driver, and receives the seat's `Output`.
"""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from gbdi_agent.trace import Grounds, Thought
from negotiation import l1
from negotiation.dialect import Term
from negotiation.meaning import Verdict
from negotiation.messages import Message
from negotiation.protocol import Talks
from planner.orders import Order, Phase
from planner.position import Position


@dataclass(frozen=True)
class Turn:
    """A new phase."""

    position: Position
    start: float = 0.0
    deadline: float | None = None
    """Both are on the seat's clock."""
    last_orders: Mapping[str, Sequence[Order]] = field(default_factory=dict)
    """What every power ordered in the phase before."""
    last_results: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The engine's remarks on each of those units, such as `bounce`, where the host has them."""
    unseen: frozenset[str] = frozenset()
    """The powers whose last orders the server does not show."""
    talks: Talks | None = None
    verdicts: Sequence[Verdict] | None = None
    """The deals in force, and who kept the last ones, from a host that knows better than the seat
    could: after a restart, or when a message may have been lost."""
    press_deadline: float | None = None
    """When press ends, if that is before the deadline."""

    def time_spent(self, now: float) -> float:
        """The part of the phase's time that has passed; none if there is no deadline."""
        if self.deadline is None:
            return 0.0
        return (now - self.start) / max(1e-9, self.deadline - self.start)


class Echo(NamedTuple):
    """The seat's own message, returned in its place in the host's order of messages."""

    message: Message
    delivered: bool


class Fluency(NamedTuple):
    """What can be proposed to a power, given the game's rules and what it has said of itself."""

    power: str
    terms: frozenset[Term]


type Input = Turn | Message | Echo | Fluency


class Trouble(StrEnum):
    CRASH = "crash"
    HANG = "hang"
    ILLEGAL_ORDER = "illegal order"
    VIOLATION = "protocol violation"
    MISSED_DEADLINE = "missed deadline"


class Said(NamedTuple):
    power: str
    message: Message


class Submitted(NamedTuple):
    power: str
    phase: Phase
    orders: tuple[str, ...]


class Fault(NamedTuple):
    power: str
    trouble: Trouble
    detail: str


class Noted(NamedTuple):
    """Something for the record's trace. No other seat sees it."""

    power: str
    phase: Phase
    note: Thought | Grounds
    about: Message | None = None
    """The message, yet to be said, that the grounds are for."""


type Output = Said | Submitted | Fault | Noted


@dataclass
class Seat:
    """A player's end of the game. Its methods may be called from any thread."""

    power: str
    seed: int
    effort: str
    now: Callable[[], float]
    """Seconds. In lockstep they are simulated, and pass only while every player waits."""
    emit: Callable[[Output], None]
    is_traced: bool = False
    """Whether the host has a use for notes."""
    turn: Turn = field(init=False)
    """The latest turn; the driver sets it."""

    @cached_property
    def rng(self) -> random.Random:
        """For a player that needs only one stream of random numbers."""
        return random.Random(self.seed)

    def submit(self, orders: Iterable[str | Order], phase: Phase | None = None) -> None:
        """Replace the seat's orders. Naming their phase has them dropped if it has ended."""
        texts = (orders,) if isinstance(orders, str) else tuple(map(str, orders))
        self.emit(Submitted(self.power, phase or self.turn.position.phase, texts))

    def say(self, message: Message | str) -> None:
        """Send a message, given as a tree or as L1 text."""
        try:
            tree = l1.parse(message, self.turn.position) if isinstance(message, str) else message
        except l1.L1Error as error:
            self.emit(Fault(self.power, Trouble.VIOLATION, str(error)))
        else:
            self.emit(Said(self.power, tree))


type Activity = Callable[[], float | None]
"""One short step of work. It returns the seconds until it wants to run again: 0 if it did
something, `None` if it has nothing left to do. Any input, and any work done by another of the
player's activities, wakes it sooner. A seat whose activities all return `None` is ready."""


class Player:
    """Subclass this, and override what you need. Inputs arrive one at a time, in order."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat

    def observe(self, turn: Turn) -> None:
        """A phase has begun."""

    def listen(self, message: Message) -> None:
        """Another power has spoken to this one."""

    def echo(self, echo: Echo) -> None:
        """The host has dealt with one of this player's messages. It answers every one."""

    def learn(self, fluency: Fluency) -> None:
        """Until a host says otherwise, every power understands the whole language."""

    def wants_draw(self) -> bool:
        """Asked from the host's thread, where the game has draw votes."""
        return False

    def memory(self) -> dict[str, Any]:
        """What should outlive the process, as JSON values. Asked from the host's thread."""
        return {}

    def recall(self, memory: Mapping[str, Any]) -> None:
        """Take up an earlier process's memory, before the first turn."""

    def activities(self) -> Sequence[Activity]:
        """Work that goes on between inputs. Under the threaded driver, each has a thread."""
        return ()

    def close(self) -> None:
        """The game is over."""
