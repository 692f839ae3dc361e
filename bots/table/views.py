"""All that a seat's page is told. Nothing else sends it anything about the game."""

import time
from collections.abc import Sequence
from typing import Any

from bots.table.game import Game
from bots.table.records import result_of
from bots.table.table import Table
from bots.table.terms import key_of, terms_of
from negotiation.english import describe_deal
from negotiation.meaning import Agreement, Demand, constraints
from negotiation.messages import Deal
from negotiation.protocol import Proposal

View = dict[str, Any]


class Feed:
    """One page's stream. It says only what has changed for this person, so that not even the
    timing of an update shows what others have said."""

    def __init__(self, table: Table, person: str) -> None:
        self._table, self._game, self._person = table, table.game, person
        self._sent: View = {}
        self._counts = {"history": 0, "entries": 0}

    def news(self) -> View:
        """Parts that replace the last of their name, and lists to add to those sent before."""
        game = self._game
        parts = {"setup": self._setup(), "standing": self._standing(), "own": self._own()}
        news: View = {name: part for name, part in parts.items() if part != self._sent.get(name)}
        if (stage := (game.progress.phase, game.progress.ending)) != self._sent.get("stage"):
            news["board"] = self._board()
        self._sent = parts | {"stage": stage}
        for name, items in ("history", game.history), ("entries", game.entries[self._person]):
            if added := items[self._counts[name] :]:
                news[name], self._counts[name] = added, len(items)
        return news and news | {"now": time.time()}

    def _setup(self) -> View:
        setup = self._game.setup
        return setup.model_dump() | {"power": self._person, "victory": setup.board.victory}

    def _board(self) -> View:
        game, position = self._game, self._game.round.position
        if ending := game.progress.ending:
            end = {"cause": ending.cause, **result_of(game).summary()}
            return {"phase": game.progress.phase, "state": ending.state, "legal": {}, "ending": end}
        legal = {power: list(map(str, own)) for power, own in position.legal_orders.items()}
        return {"phase": game.progress.phase, "state": game.round.state, "legal": legal}

    def _standing(self) -> View:
        game = self._game
        # Whether a bot is thinking would show when someone has spoken to it.
        ready = [p for p in game.bots if game.chairs[p].orders is not None]
        ready += [p for p in game.chairs if game.is_ready(p)]
        return {
            "deadline": game.progress.deadline,
            "has_started": game.progress.has_started,
            "ready": sorted(set(ready)),
            "absent": [p for p in game.people if not game.chairs[p].has_arrived],
            "draw_votes": [power for power, chair in game.chairs.items() if chair.votes_draw],
        }

    def _own(self) -> View:
        game, person, press = self._game, self._person, self._table.press
        if game.progress.ending:
            return {"orders": [], "proposals": [], "deals": [], "guesses": {}}
        breaches = {verdict.agreement: verdict.breaches for verdict in game.breaches(person)}
        offers = [each for each in game.round.talks.open if person in each.message.parties]
        return {
            "orders": game.chairs[person].orders or [],
            "proposals": list(map(self._proposal, offers)),
            "deals": [self._signed(each, breaches.get(each, ())) for each in game.deals_of(person)],
            "guesses": {
                bot: [draft(game, person, each.deal) for each in press.guesses(person, bot)]
                for bot in game.bots
            },
        }

    def _proposal(self, proposal: Proposal) -> View:
        game, person = self._game, self._person
        needs = constraints(
            [*game.deals_of(person), proposal.agreement], game.round.position, person
        )
        return self._deal(proposal.agreement) | {
            "sender": proposal.message.sender,
            "is_owed": person in proposal.undecided,
            "clashes": not needs.permit(needs.required),
        }

    def _signed(self, agreement: Agreement, breaches: Sequence[Demand]) -> View:
        return self._deal(agreement) | {
            "can_end": agreement.is_open_ended,
            "notice": agreement.notice and str(agreement.notice),
            "breaches": [(str(demand.order), demand.wanted) for demand in breaches],
        }

    def _deal(self, agreement: Agreement) -> View:
        return {
            "key": key_of(agreement.deal, agreement.parties),
            "phase": str(agreement.signed),
            "partners": [power for power in agreement.parties if power != self._person],
        } | draft(self._game, self._person, agreement.deal)


def draft(game: Game, reader: str, deal: Deal) -> View:
    """A deal in words, and as terms to draw or edit."""
    text = describe_deal(deal, game.round.position, reader)
    return {"text": text, "terms": [term.model_dump() for term in terms_of(deal)]}
