"""The trace that properties are written over: what two powers bid in one phase, with utilities."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from bots.analysis.frontier import Frontier, Point
from bots.analysis.valuation import Pair, Valuation
from bots.replay import Episode
from gbdi_agent.trace import Grounds
from negotiation.meaning import Agreement
from negotiation.messages import Act, Deal, Message
from negotiation.protocol import Effect
from planner.orders import Phase


@dataclass(frozen=True)
class Move:
    """One message of a negotiation."""

    number: int
    """Its place in all the press of its phase, from 1."""
    message: Message
    effect: Effect
    gains: Mapping[str, float]
    """What its deal is worth to each power, in centres; empty if that deal was not bid here."""
    grounds: Grounds | None = None
    """What the sender told the trace, if it is an agent."""

    @property
    def act(self) -> Act:
        return self.message.act

    @property
    def sender(self) -> str:
        return self.message.sender

    @property
    def recipient(self) -> str:
        return self.message.recipients[0]

    @property
    def deal(self) -> Deal:
        return self.message.deal


@dataclass(frozen=True)
class Negotiation:
    phase: Phase
    powers: Pair
    moves: tuple[Move, ...]
    frontier: Frontier
    broken: frozenset[Deal] = frozenset()
    """The deals signed here that were broken, in this phase or a later one."""

    @property
    def bids(self) -> list[Move]:
        return [move for move in self.moves if move.act is Act.PROPOSE]

    @property
    def agreements(self) -> list[Move]:
        """The acceptances that signed a deal."""
        return [move for move in self.moves if move.effect is Effect.SIGNED]

    @property
    def steps(self) -> list[tuple[Move, Move]]:
        """Each bid with the next one, whoever made it."""
        return list(pairwise(self.bids))

    @property
    def own_steps(self) -> list[tuple[Move, Move]]:
        """Each bid with its sender's next one."""
        own = ([bid for bid in self.bids if bid.sender == power] for power in self.powers)
        return [*pairwise(bids) for bids in own]

    def after(self, move: Move) -> tuple[Move, ...]:
        return self.moves[self.moves.index(move) + 1 :]

    def answer(self, bid: Move) -> Move | None:
        """The acceptance, rejection or withdrawal that closed a bid."""
        for move in self.after(bid):
            is_reply = move.act in (Act.ACCEPT, Act.REJECT) and move.sender == bid.recipient
            is_withdrawal = move.act is Act.WITHDRAW and move.sender == bid.sender
            if is_withdrawal or (is_reply and move.deal == bid.deal):
                return move
        return None

    def signing(self, agreement: Move) -> tuple[Move, Move]:
        """The bid that was accepted, and the acceptance."""
        bids = (bid for bid in reversed(self.bids) if bid.number < agreement.number)
        return next(bid for bid in bids if bid.deal == agreement.deal), agreement

    def point(self, move: Move) -> Point:
        return Point(*(move.gains[power] for power in self.powers))


def negotiations(episode: Episode, broken: Container[Agreement]) -> Iterator[Negotiation]:
    """One for each pair between whom a proposal passed. Talks among three or more are left out."""
    threads: dict[Pair, list[Move]] = defaultdict(list)
    for number, press in enumerate(episode.press, 1):
        if press.message and press.effect and len(parties := press.message.parties) == 2:
            move = Move(number, press.message, press.effect, {}, press.grounds)
            threads[parties[0], parties[1]].append(move)
    phase, valuation = episode.position.phase, None
    for pair, moves in sorted(threads.items()):
        deals = dict.fromkeys(move.deal for move in moves if move.act is Act.PROPOSE)
        if not deals:
            continue
        valuation = valuation or Valuation(episode.opening)
        bids = [Agreement(deal, pair, phase) for deal in deals]
        gains = {bid.deal: dict(zip(pair, valuation.worth(pair, bid), strict=True)) for bid in bids}
        yield Negotiation(
            phase,
            pair,
            tuple(replace(move, gains=gains.get(move.deal, {})) for move in moves),
            valuation.frontier(pair, bids),
            frozenset(bid.deal for bid in bids if bid in broken),
        )
