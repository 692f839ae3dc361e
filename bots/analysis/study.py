"""Everything that is worked out about one game, and the JSON document that tells of it."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

from bots.analysis.audit import Audit, audit
from bots.analysis.bargaining import Move, Negotiation, negotiations
from bots.analysis.checking import Case, Property, cases
from bots.arena.executor import core_count
from bots.local.referee import GameResult
from bots.record import Record
from bots.replay import Episode, replay
from bots.saved import SavedDeal, SavedGame
from negotiation import l1

_THREADS = 4


@dataclass(frozen=True)
class Study:
    source: str
    game: SavedGame
    episodes: list[Episode]
    result: GameResult
    """As the replay has it, whatever the record claims."""
    audit: Audit
    negotiations: list[Negotiation]
    cases: dict[str, list[Case]]

    @classmethod
    def of(cls, game: SavedGame, source: str, properties: Mapping[str, Property]) -> Study:
        episodes = list(replay(game))
        result = _result(game, episodes)
        deals = [SavedDeal.model_validate(vars(deal)) for deal in result.deals]
        verdicts = (*episode.verdicts for episode in episodes)
        broken = {replace(v.agreement, notice=None) for v in verdicts if v.breaches}
        # Valuing deals is mostly work for the kernel, which releases the GIL.
        with ThreadPoolExecutor(min(_THREADS, core_count())) as pool:
            phases = pool.map(lambda episode: list(negotiations(episode, broken)), episodes)
            every = [*phase for phase in phases]
        checked = {
            name: [*cases(check, talks) for talks in every] for name, check in properties.items()
        }
        return cls(source, game, episodes, result, audit(game, episodes, deals), every, checked)

    def document(self) -> dict[str, Any]:
        game, checked = self.game, self.audit
        return {
            "source": self.source,
            "id": game.id,
            "map": game.map,
            "players": game.seats,
            "witness": game.witness,
            "first_phase": game.phases[0].name,
            **self.result.summary(),
            "audit": vars(checked) | {"findings": [each._asdict() for each in checked.findings]},
            "incidents": [each.model_dump() for each in game.gbdi.incidents] if game.gbdi else [],
            "deals": [vars(deal) for deal in self.result.deals],
            "negotiations": [_negotiation(talks) for talks in self.negotiations],
            "properties": {
                name: {"cases": len(own), "failures": [_place(c) for c in own if not c.holds]}
                for name, own in self.cases.items()
            },
        }


def rounded(values: Iterable[float]) -> list[float]:
    return [round(value, 3) + 0.0 for value in values]


def _result(game: SavedGame, episodes: list[Episode]) -> GameResult:
    ledger = Record({}, {}, None)
    for episode in episodes:
        for agreement in (*episode.opening.agreements, *episode.signed):
            ledger.add_deal(agreement)
        ledger.add_verdicts(episode.position.phase, episode.verdicts)
    last = next((each for each in reversed(episodes) if each.is_played), episodes[0])
    centres, winner = game.centres, game.solo
    # A server may announce how the game ended without showing the last position.
    if game.witness and game.gbdi and (told := game.gbdi.result):
        centres, winner = {power: told.centres.get(power, 0) for power in centres}, told.winner
    return GameResult(last.saved.name, centres, winner, ledger.deals, [])


def _negotiation(talks: Negotiation) -> dict[str, Any]:
    frontier = talks.frontier
    return {
        "phase": str(talks.phase),
        "powers": talks.powers,
        "frontier": [rounded(point) for point in frontier.points],
        "nash": frontier.nash and rounded(frontier.nash),
        "moves": [_move(talks, move) for move in talks.moves],
        "agreements": [
            {
                "message": move.number,
                "gains": rounded(point),
                "pareto_point": rounded(frontier.nearest(point)),
                "pareto_distance": round(frontier.distance(point), 3),
                "nash_distance": (far := frontier.nash_distance(point)) and round(far, 3),
                "broken": move.deal in talks.broken,
            }
            for move in talks.agreements
            for point in [talks.point(move)]
        ],
    }


def _move(talks: Negotiation, move: Move) -> dict[str, Any]:
    return {
        "message": move.number,
        "sender": move.sender,
        "act": move.act,
        "text": l1.render(move.message),
        "gains": rounded(talks.point(move)) if move.gains else None,
        "grounds": move.grounds and move.grounds.model_dump(),
    }


def _place(case: Case) -> dict[str, Any]:
    numbers = sorted({move.number for move in case.moves})
    return {"phase": str(case.talks.phase), "powers": case.talks.powers, "messages": numbers}
