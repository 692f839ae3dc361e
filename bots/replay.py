"""A saved game gone through again: each phase's position, and its press put to the governor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from bots.record import PhaseTrace
from bots.saved import COMPLETED, Letter, SavedGame, SavedPhase
from gbdi_agent.seat import Turn
from gbdi_agent.trace import Grounds
from negotiation import l1
from negotiation.dialect import L1
from negotiation.meaning import Agreement, Verdict
from negotiation.messages import Do, Message, atoms
from negotiation.protocol import Effect, ProtocolError, Talks
from planner.errors import InputError
from planner.orders import Order, Phase
from planner.position import Position
from planner.reading import read_orders


class Press(NamedTuple):
    """One message. Free text has no `message`; one that the governor stops has a `fault`."""

    sender: str
    recipients: tuple[str, ...]
    text: str
    talks: Talks
    """As they stood before it."""
    message: Message | None = None
    effect: Effect | None = None
    fault: str = ""
    grounds: Grounds | None = None


@dataclass
class Episode:
    """One phase."""

    saved: SavedPhase
    trace: PhaseTrace
    opening: Talks
    closing: Talks
    is_played: bool
    press: list[Press] = field(default_factory=list)
    signed: list[Agreement] = field(default_factory=list)

    @property
    def position(self) -> Position:
        return self.opening.position

    @cached_property
    def orders(self) -> dict[str, list[Order]]:
        given, position = self.saved.orders, self.position
        return {p: read_orders(position, p, given.get(p) or ())[0] for p in position.board.powers}

    @cached_property
    def unseen(self) -> frozenset[str]:
        """The powers whose orders a server kept from the seat that made the record."""
        if not self.closing.witness or self.saved.results:
            return frozenset()
        owing = (power for power, own in self.position.legal_orders.items() if own)
        return frozenset(power for power in owing if self.saved.orders.get(power) is None)

    @cached_property
    def verdicts(self) -> list[Verdict]:
        if not (self.is_played and self.closing.agreements):
            return []
        return [v for v in self.closing.verdicts(self.orders) if v.power not in self.unseen]

    def hear(self, letter: Letter) -> None:
        message, talks, last = _l1(letter, self.position), self.closing, self.press[-1:]
        press = Press(letter.sender, (letter.recipient,), letter.message, talks, message)
        if not message:
            self.press.append(press)
        elif last and _is_copy(press, last[0]):
            self.press[-1] = last[0]._replace(recipients=last[0].recipients + press.recipients)
        else:
            press = press._replace(grounds=self.trace.grounds.get(letter.time_sent or 0))
            try:
                if message.sender != letter.sender:
                    raise ProtocolError(f"it cannot speak as {message.sender}")
                self.closing, effect = talks.after(message)
            except ProtocolError as error:
                self.press.append(press._replace(fault=str(error)))
            else:
                self.press.append(press._replace(effect=effect))
                self.signed += self.closing.agreements[len(talks.agreements) :]


def replay(game: SavedGame, viewer: str | None = None) -> Iterator[Episode]:
    """Every phase that was begun. With a `viewer`, only the press that it sent or received."""
    traces, last = game.gbdi.trace if game.gbdi else {}, None
    for saved in game.phases:
        if saved.name == COMPLETED:
            return
        position = game.position(saved)
        if last:
            talks = last.closing.advance(position, last.verdicts)
        else:
            talks = Talks(position, _inherited(game, position), witness=game.witness)
        trace = traces.get(saved.name, PhaseTrace())
        last = Episode(saved, trace, talks, talks, is_played=saved is not game.phases[-1])
        for letter in saved.messages:
            if viewer in (None, letter.sender, letter.recipient):
                last.hear(letter)
        yield last


def replay_to(game: SavedGame, phase: str | None, viewer: str | None = None) -> list[Episode]:
    """The phases up to and including `phase`, or the last."""
    names = [each.name for each in game.phases if each.name != COMPLETED]
    name = str(Phase.parse(phase)) if phase else names[-1]
    if name not in names:
        raise InputError(f"the game has no phase {name}: it runs from {names[0]} to {names[-1]}")
    return list(islice(replay(game, viewer), names.index(name) + 1))


def turns_of(episodes: Sequence[Episode], power: str) -> list[Turn]:
    """The start of each phase as one seat saw it: with its own deals, and how they were kept."""
    turns = [Turn(episodes[0].position, talks=_own(episodes[0].opening, power))]
    for before, episode in pairwise(episodes):
        turn = Turn(
            episode.position,
            last_orders=before.orders,
            last_results=before.saved.results,
            unseen=before.unseen,
            talks=_own(episode.opening, power),
            verdicts=[each for each in before.verdicts if power in each.agreement.parties],
        )
        turns.append(turn)
    return turns


def _own(talks: Talks, power: str) -> Talks:
    return Talks(talks.position, tuple(each for each in talks.agreements if power in each.parties))


def _l1(letter: Letter, position: Position) -> Message | None:
    if not L1().recognises(letter.message):
        return None
    try:
        # Settling orders against the position takes most of the time, and is seldom needed.
        message = l1.parse(letter.message, _bare(position))
        is_settled = position.phase.is_movement and all(
            atom.order in position.table.index
            for clause in message.deal
            for atom in atoms(clause.formula)
            if isinstance(atom, Do)
        )
        return message if is_settled else l1.parse(letter.message, position)
    except InputError:
        return None


def _bare(position: Position) -> Position:
    """With no units to settle them against, orders are read as they are written."""
    return replace(position, units={})


def _is_copy(press: Press, last: Press) -> bool:
    """The engine's layout holds a message once for each of its recipients."""
    is_same = (press.sender, press.message) == (last.sender, last.message)
    return is_same and press.recipients[0] not in last.recipients


def _inherited(game: SavedGame, first: Position) -> tuple[Agreement, ...]:
    """The deals that a re-enactment took over, which were signed before its first phase."""
    agreements = []
    for deal in game.gbdi.deals if game.gbdi else ():
        if (signed := Phase.parse(deal.phase)) < first.phase:
            terms = l1.parse(f"propose(ANYONE, ANYONE, {deal.deal})", _bare(first)).deal
            notice = Phase.parse(deal.notice) if deal.notice else None
            agreements.append(Agreement(terms, deal.parties, signed, notice))
    return tuple(agreements)
