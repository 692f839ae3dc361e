"""One game's state, which is written through to the store as it changes."""

import logging
from collections.abc import Sequence
from typing import Any, Literal, TypedDict

from pydantic import BaseModel

from bots.engines.engine import printable
from bots.record import Incident, Incidents
from bots.table.notes import Note
from bots.table.rounds import Played, Round, State
from bots.table.setup import Setup
from bots.table.store import Store
from gbdi_agent.seat import Noted, Trouble
from negotiation import l1
from negotiation.meaning import Agreement, Verdict, judge
from negotiation.messages import Message
from planner.orders import Order

_LOG = logging.getLogger(__name__)


class Chair(BaseModel):
    """What one power has decided."""

    orders: list[str] | None = None
    """None until it has given any in this phase."""
    is_ready: bool = False
    votes_draw: bool = False
    has_arrived: bool = False
    memory: dict[str, Any] = {}
    memory_phase: str = ""
    """The last phase whose beginning the bot's memory has taken in."""


class Entry(TypedDict):
    """A line of a conversation, in words for the one person who may read it."""

    phase: str
    kind: str
    """An act of the protocol, or `text`, `understood`, `notice`, `lapsed`, `kept` or `broken`."""
    sender: str
    """Or the power that a verdict is on."""
    partners: list[str]
    text: str
    key: str
    """Of the deal that it is about, if any."""


class Ending(BaseModel):
    cause: Literal["solo", "draw", "last year"]
    winner: str | None
    state: State


class Progress(BaseModel):
    phase: str
    has_started: bool = False
    deadline: float | None = None
    """Seconds since 1970."""
    ending: Ending | None = None


class Game:
    def __init__(self, store: Store, number: int, setup: Setup) -> None:
        """Take up a stored game, or begin one that has only its setup stored."""
        self.store, self.number, self.setup = store, number, setup
        self.people, self.bots = setup.people, setup.bots
        if not store.get(number, "progress"):
            first = Round.first(setup.board)
            store.append(number, "opening", first.dump_opening())
            store.put(number, "progress", Progress(phase=str(first.position.phase)).model_dump())
        self.progress = stored_progress(store, number)
        self.history: list[Played] = store.get(number, "played")
        self.chairs = {
            power: Chair.model_validate(next(iter(store.get(number, "chair", power)), {}))
            for power in setup.seats
        }
        self.entries: dict[str, list[Entry]] = {
            power: store.get(number, "entry", power) for power in setup.people
        }
        self.incidents = Incidents(Incident(*each) for each in store.get(number, "incident"))
        rounds = self.stored_rounds()
        self.round = Round.load(*rounds.pop())
        self.previous = Round.load(*rounds.pop()) if rounds else None

    def stored_rounds(self) -> list[tuple[dict[str, Any], list[str]]]:
        """Each round's opening and messages, as `Round.load` takes them."""
        openings = enumerate(self.store.get(self.number, "opening"))
        return [(each, self.store.get(self.number, "message", index)) for index, each in openings]

    def orders_of(self, power: str) -> list[Order]:
        return self.round.read({power: self.chairs[power].orders})[power]

    def deals_of(self, power: str) -> list[Agreement]:
        return [each for each in self.round.talks.agreements if power in each.parties]

    def breaches(self, power: str) -> list[Verdict]:
        """The deals that the power's orders would break, judged by what it alone may know."""
        verdicts = judge(self.deals_of(power), self.round.position, {power: self.orders_of(power)})
        return [verdict for verdict in verdicts if verdict.power == power and verdict.breaches]

    def owes_orders(self, power: str) -> bool:
        return bool(self.round.position.legal_orders[power])

    def is_ready(self, person: str) -> bool:
        return self.chairs[person].is_ready or not self.owes_orders(person)

    @property
    def are_people_ready(self) -> bool:
        return all(map(self.is_ready, self.people))

    def update(self, power: str, **changes: Any) -> None:
        chair = self.chairs[power].model_copy(update=changes)
        if chair != self.chairs[power]:
            self.store.put(self.number, "chair", chair.model_dump(), power)
            self.chairs[power] = chair

    def update_progress(self, **changes: Any) -> None:
        self.progress = self.progress.model_copy(update=changes)
        self.store.put(self.number, "progress", self.progress.model_dump())

    def add_message(self, message: Message) -> None:
        self.round.add(message)
        self.store.append(self.number, "message", l1.render(message), len(self.history))

    def add_note(self, noted: Noted) -> None:
        if noted.phase == self.round.position.phase:
            note = Note.of(noted, len(self.round.messages)).model_dump(exclude_unset=True)
            self.store.append(self.number, "note", note, len(self.history))

    def stored_notes(self) -> list[list[Any]]:
        """Each round's."""
        return [self.store.get(self.number, "note", n) for n in range(len(self.history) + 1)]

    def add_entry(
        self, person: str, kind: str, sender: str, partners: Sequence[str], text: str, key: str = ""
    ) -> None:
        entry = Entry(
            phase=self.progress.phase,
            kind=kind,
            sender=sender,
            partners=list(partners),
            text=text,
            key=key,
        )
        self.store.append(self.number, "entry", entry, person)
        self.entries[person].append(entry)

    def add_played(self, played: Played) -> None:
        self.store.append(self.number, "played", played)
        self.history.append(played)

    def begin(self, following: Round) -> None:
        self.store.append(self.number, "opening", following.dump_opening())
        self.previous, self.round = self.round, following
        self.update_progress(phase=str(following.position.phase))
        for power in self.chairs:
            self.update(power, orders=None, is_ready=False)

    def report(self, power: str, trouble: Trouble, detail: str) -> None:
        incident = Incident(self.progress.phase, power, trouble, printable(detail))
        if self.incidents.admit(incident):
            _LOG.warning("Game %d, %s, %s: %s: %s", self.number, *incident)
            self.store.append(self.number, "incident", incident)


def stored_progress(store: Store, game: int) -> Progress:
    return Progress.model_validate(store.get(game, "progress")[0])
