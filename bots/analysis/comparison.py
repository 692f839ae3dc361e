"""Negotiators compared over many games: the multi-trace properties of Bosse et al."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from statistics import fmean
from typing import Any

from bots.analysis.study import Study
from bots.arena.statistics import Estimate

BETTER = 0.6
"""The paper's better negotiator gains more than the other from over this part of their deals."""
LEAST_DEALS = 5


@dataclass
class _Tally:
    shares: list[float] = field(default_factory=list)
    """Its mean share a seat, in each game."""
    bids: int = 0
    signed_bids: int = 0
    gains: list[float] = field(default_factory=list)
    distances: list[float] = field(default_factory=list)
    kept: list[bool] = field(default_factory=list)
    cases: Counter[str] = field(default_factory=Counter)
    held: Counter[str] = field(default_factory=Counter)

    def document(self) -> dict[str, Any]:
        share, share_se = Estimate.of(self.shares)
        return {
            "games": len(self.shares),
            "share": share,
            "share_se": share_se,
            "bids": self.bids,
            "accepted": self.signed_bids / self.bids if self.bids else None,
            "agreements": len(self.gains),
            "gain": _mean(self.gains),
            "pareto_distance": _mean(self.distances),
            "kept": _mean(self.kept),
            "properties": {
                name: {"cases": count, "held": self.held[name]}
                for name, count in self.cases.items()
            },
        }


class Comparison:
    """Takes in one game at a time, and keeps only its figures."""

    def __init__(self, names_in: Callable[[Study], Mapping[str, str]]) -> None:
        """`names_in` gives the name under which each power of a game is counted, if it is."""
        self._names_in = names_in
        self._tallies: dict[str, _Tally] = defaultdict(_Tally)
        self._deals: Counter[frozenset[str]] = Counter()
        self._advantages: Counter[tuple[str, str]] = Counter()

    def add(self, study: Study) -> None:
        shares = study.result.shares
        names = {power: name for power, name in self._names_in(study).items() if power in shares}
        tallies = {power: self._tallies[name] for power, name in names.items()}
        for name in set(names.values()):
            self._tallies[name].shares.append(fmean(shares[p] for p in names if names[p] == name))
        for power, tally in tallies.items():
            tally.kept += study.result.commitments(power)
        for talks in study.negotiations:
            for power in tallies.keys() & talks.powers:
                tally, signings = tallies[power], map(talks.signing, talks.agreements)
                tally.bids += sum(bid.sender == power for bid in talks.bids)
                tally.signed_bids += sum(bid.sender == power for bid, _ in signings)
                tally.gains += [move.gains[power] for move in talks.agreements]
                tally.distances += [
                    talks.frontier.distance(talks.point(m)) for m in talks.agreements
                ]
            for move in talks.agreements if names.keys() >= set(talks.powers) else ():
                worse, better = sorted(talks.powers, key=move.gains.__getitem__)
                self._deals[frozenset((names[better], names[worse]))] += 1
                self._advantages[names[better], names[worse]] += (
                    move.gains[better] > move.gains[worse]
                )
        for check, cases in study.cases.items():
            for case in cases:
                for name in {names[move.sender] for move in case.moves if move.sender in names}:
                    self._tallies[name].cases[check] += 1
                    self._tallies[name].held[check] += case.holds

    def document(self) -> dict[str, Any]:
        names = sorted(self._tallies)
        return {
            "negotiators": {name: self._tallies[name].document() for name in names},
            "pairs": [self._pair(*p) for p in combinations(names, 2) if self._deals[frozenset(p)]],
        }

    def _pair(self, first: str, second: str) -> dict[str, Any]:
        deals = self._deals[frozenset((first, second))]
        ahead = {first: self._advantages[first, second], second: self._advantages[second, first]}
        leaders = [name for name, count in ahead.items() if count > BETTER * deals]
        return {
            "names": [first, second],
            "agreements": deals,
            "ahead": list(ahead.values()),
            "better": leaders[0] if leaders and deals >= LEAST_DEALS else None,
        }


def by_player(study: Study) -> Mapping[str, str]:
    return study.game.seats


def by_power(study: Study) -> Mapping[str, str]:
    return {power: power for power in study.game.board.powers}


def _mean(values: list[float] | list[bool]) -> float | None:
    return fmean(values) if values else None
