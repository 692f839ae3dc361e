"""A seat's folder: its record, and the state from which a later process resumes."""

import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, Literal, Self

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from negotiation import l1
from negotiation.dialect import Term
from negotiation.meaning import Agreement
from negotiation.messages import Act, Message
from negotiation.protocol import Proposal, Talks
from planner.board import load_board
from planner.errors import InputError
from planner.orders import Phase
from planner.position import Position

MAX_STATE_BYTES = 10_000_000


class _StoredAgreement(BaseModel):
    proposal: str
    """As L1 text, from one party to the others."""
    signed: Phase
    notice: Phase | None
    is_doubtful: bool


class StoredTalks(BaseModel):
    map: str
    phase: Phase
    units: dict[str, tuple[str, ...]]
    centres: dict[str, tuple[str, ...]]
    homes: dict[str, tuple[str, ...]]
    retreats: dict[str, dict[str, tuple[str, ...]]]
    agreements: list[_StoredAgreement]
    proposals: list[tuple[str, tuple[str, ...]]]

    @classmethod
    def of(cls, talks: Talks) -> Self:
        position = talks.position.__getstate__()
        agreements = [
            _StoredAgreement(
                proposal=l1.render(Message(Act.PROPOSE, parties[0], parties[1:], signed, deal)),
                signed=signed,
                notice=each.notice,
                is_doubtful=(deal, parties) in talks.doubtful,
            )
            for each in talks.agreements
            for deal, parties, signed in [(each.deal, each.parties, each.signed)]
        ]
        proposals = [(l1.render(p.message), p.undecided) for p in (*talks.open, *talks.withdrawn)]
        board = position.pop("board")
        return cls(map=board.name, agreements=agreements, proposals=proposals, **position)

    def restore(self, power: str | None) -> Talks:
        """A seat's talks, or with no `power` a referee's.

        The seat's own open proposals come back withdrawn, for nobody is left awaiting them.
        """
        board = load_board(self.map)
        position = Position(board, self.phase, self.units, self.centres, self.homes, self.retreats)
        # With no units to settle them against, orders of past phases are read as written.
        bare = replace(position, units={})
        agreements = {}
        for stored in self.agreements:
            message = l1.parse(stored.proposal, bare)
            agreement = Agreement(message.deal, message.parties, stored.signed, stored.notice)
            agreements[agreement] = stored.is_doubtful
        proposals = [Proposal(l1.parse(text, bare), waiting) for text, waiting in self.proposals]
        return Talks(
            position,
            tuple(agreements),
            open=tuple(each for each in proposals if each.message.sender != power),
            withdrawn=tuple(each for each in proposals if each.message.sender == power),
            witness=power,
        ).doubting([each for each, is_doubtful in agreements.items() if is_doubtful])


class SeatState(BaseModel):
    format: Literal[1] = 1
    address: str
    power: str
    seed: int
    ticket: dict[str, Any]
    talks: StoredTalks
    has_ordered: bool
    heard: set[str]
    spoken: dict[str, str]
    understood: dict[str, list[Term]]
    memory: dict[str, Any]


class Folder:
    """Held by one seat at a time. The lock dies with its process."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.record = path / "game.json"
        self.state = path / "seat.json"
        self._lock = FileLock(path / "seat.lock")

    def claim(self) -> bool:
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            return False
        return True

    def release(self) -> None:
        self._lock.release()

    def load(self) -> SeatState | None:
        if not self.state.exists():
            return None
        if self.state.stat().st_size > MAX_STATE_BYTES:
            raise InputError(f"{self.state} is over the limit of {MAX_STATE_BYTES:,} bytes")
        try:
            return SeatState.model_validate_json(self.state.read_bytes())
        except ValidationError as error:
            problem = error.errors()[0]
            place = ".".join(map(str, problem["loc"])) or "JSON"
            raise InputError(
                f"cannot resume from {self.state}: {place}: {problem['msg']}"
            ) from None

    def save(self, state: SeatState) -> None:
        """Whole or not at all, and for the owner's eyes: the ticket can take over the seat."""
        draft = self.path / "seat.tmp"
        draft.touch(mode=0o600)
        draft.write_text(state.model_dump_json(), encoding="utf-8")
        draft.replace(self.state)

    def set_aside(self) -> None:
        self.state.replace(self.path / "seat.stale.json")


def state_home() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "gbdi"


def default_folders(address: str, power: str | None) -> Iterator[Folder]:
    """Claimed folders in the user's state directory: any with a seat to resume, then new ones."""
    digest = hashlib.sha256(f"{address} {power}".encode()).hexdigest()[:8]
    parent = state_home() / f"{re.sub(r'[^A-Za-z0-9.]+', '-', address)[:60]}-{digest}"
    for state in sorted(parent.glob("*/seat.json"), key=lambda path: -path.stat().st_mtime):
        if (folder := Folder(state.parent)).claim():
            yield folder
    for number in count(1):
        folder = Folder(parent / str(number))
        if not folder.record.exists() and folder.claim():
            yield folder
