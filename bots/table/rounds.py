"""One phase of a game: how it opened, what was said in it, and how it came out."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from bots.engines.saving import StoredTalks
from bots.local.engine import game_in, results_of, winner_of
from negotiation import l1
from negotiation.meaning import Verdict
from negotiation.messages import Message
from negotiation.protocol import Talks
from planner.board import Board
from planner.errors import InputError
from planner.orders import Order
from planner.position import Position
from planner.reading import read_orders

State = dict[str, Any]
"""A position as the engine saves it."""
Played = dict[str, Any]
"""A phase as the engine saves it, with `state`, `orders` and `results`. All of it is public."""


class Outcome(NamedTuple):
    played: Played
    state: State
    position: Position | None
    """Unless the rules have ended the game."""
    winner: str | None


@dataclass
class Round:
    state: State
    opening: Talks
    talks: Talks = field(init=False)
    messages: list[Message] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        self.talks = self.opening

    @classmethod
    def first(cls, board: Board) -> Round:
        game = game_in(board)
        return cls(game.get_state(), Talks(Position.of(game)))

    @classmethod
    def load(cls, opening: Mapping[str, Any], texts: Iterable[str]) -> Round:
        loaded = cls(opening["state"], StoredTalks.model_validate(opening["talks"]).restore(None))
        for text in texts:
            # A later release may refuse what this one allowed, and must still open the game.
            with suppress(InputError):
                loaded.add(l1.parse(text, loaded.position))
        return loaded

    def dump_opening(self) -> dict[str, Any]:
        return {"state": self.state, "talks": StoredTalks.of(self.opening).model_dump(mode="json")}

    @property
    def position(self) -> Position:
        return self.opening.position

    def add(self, message: Message) -> None:
        self.talks, _ = self.talks.after(message)
        self.messages.append(message)

    def seen_by(self, power: str) -> Round:
        """The round with only the deals and the messages that `power` is a party to."""
        own = tuple(each for each in self.opening.agreements if power in each.parties)
        seen = Round(self.state, replace(self.opening, agreements=own))
        for message in self.messages:
            if power in message.parties:
                # It can rest on a message that the power did not hear, as a withdrawal can.
                with suppress(InputError):
                    seen.add(message)
        return seen

    def play(self, orders: Mapping[str, Sequence[str]]) -> Outcome:
        game = game_in(self.position.board, self.state)
        for power, own in self.read(orders).items():
            game.set_orders(power, list(map(str, own)), expand=False)
        phase = game.process()
        played = phase.to_dict() | {"results": results_of(phase)}
        following = None if game.is_game_done else Position.of(game)
        return Outcome(played, game.get_state(), following, winner_of(game))

    def read(self, orders: Mapping[str, Sequence[str] | None]) -> dict[str, list[Order]]:
        return {p: read_orders(self.position, p, own or ())[0] for p, own in orders.items()}

    def verdicts(self, played: Played) -> list[Verdict]:
        return self.talks.verdicts(self.read(played["orders"]))
