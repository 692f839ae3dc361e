"""How alliances come and go in saved games: `python -m tests.release.politics RECORD...`."""

import argparse
from collections import Counter
from itertools import combinations, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bots.replay import replay
from bots.saved import read_game
from gbdi_agent.ties import ties_of


class Relations(NamedTuple):
    """Those of one movement phase, as sets of pairs of living powers."""

    year: int
    living: set
    allied: set
    at_peace: set


def relations_in(episode):
    position = episode.position
    powers = list(filter(position.is_alive, position.board.powers))
    ties = {power: ties_of(power, episode.closing.agreements, position.phase) for power in powers}
    pairs = set(combinations(powers, 2))
    allied = {(one, other) for one, other in pairs if other in ties[one].allies}
    at_peace = {pair for pair in pairs if pair in ties[pair[0]].truces}
    return Relations(position.phase.year, pairs, allied, at_peace)


def politics_of(game):
    """The alliances at the end of the first year, and the game's counts by name."""
    phases = [relations_in(e) for e in replay(game) if e.is_played and e.position.phase.is_movement]
    opening = [each for each in phases if each.year == phases[0].year][-1]
    changes = list(pairwise(phases[phases.index(opening) :]))
    eliminated = sum(not count for count in game.centres.values())
    return frozenset(opening.allied), {
        "alliances after one year": len(opening.allied),
        "formed later": sum(len(now.allied - then.allied) for then, now in changes),
        "ended with both alive": sum(len(a.allied & b.living - b.allied) for a, b in changes),
        "phases of universal peace": sum(each.at_peace == each.living for each in phases),
        "powers eliminated": eliminated,
        "two or more eliminated": eliminated >= 2,
        "solos": game.solo is not None,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path, nargs="+")
    games = [politics_of(read_game(path)) for path in parser.parse_args().records]
    for name in games[0][1]:
        values = np.array([counts[name] for _, counts in games], float)
        error = values.std(ddof=1) / len(values) ** 0.5
        print(f"{name}: {values.mean():.2f} ± {error:.2f}, in {np.count_nonzero(values)} games")
    openings = Counter(opening for opening, _ in games)
    pairs = Counter(pair for opening in openings.elements() for pair in opening)
    print(f"{len(openings)} openings in {len(games)} games; the commonest {max(openings.values())}")
    print(", ".join(f"{one}-{other} {count}" for (one, other), count in pairs.most_common()))


if __name__ == "__main__":
    main()
