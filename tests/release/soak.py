"""Long runs in search of faults: `python -m tests.release.soak maps|threads|century`."""

import argparse
import json
import random
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from bots.local.referee import play_game
from bots.players import AGENTS, BUILT_IN
from gbdi_agent.warmup import warm_up
from planner.board import load_board, map_names
from planner.position import Position
from tests.helpers import spec_for

BASELINES = "dumbbot", "greedy", "random", "hold"
THINKERS = [name for name in BUILT_IN if name not in BASELINES]


def spec_of(board, names, seed, years, seconds=None):
    until = board.first_year + years - 1
    return spec_for(", ".join(names), board.name, seed=seed, until=until, phase_seconds=seconds)


def mixed(seed):
    """Each map in turn, with an agent, any other player that plans, and baselines."""
    rng, board = random.Random(seed), load_board(map_names()[seed % len(map_names())])
    names = [rng.choice(list(AGENTS)), rng.choice(THINKERS)]
    names += rng.choices(BASELINES, k=len(board.powers) - len(names))
    return spec_of(board, rng.sample(names, len(names)), seed, years=4)


def threaded(seed):
    """Three agents and four silent seats, rotated, against the default clock."""
    names = random.Random(seed // 7).sample(["gbdi"] * 3 + ["silent"] * 4, 7)
    return spec_of(load_board("standard"), np.roll(names, seed).tolist(), seed, 10, seconds=10)


def play_all(specs):
    """Prints each game as a line of JSON, and fails if any had a fault."""
    faults = Counter()
    for spec in specs:
        result = play_game(spec)
        players = {power: seat.name for power, seat in spec.seats.items()}
        about = {"map": spec.map, "seed": spec.seed, "players": players, "shares": result.shares}
        print(json.dumps(about | {"incidents": result.incidents}), flush=True)
        faults.update(incident.trouble for incident in result.incidents)
    if faults:
        raise SystemExit(dict(faults))


def map_without_an_end():
    """The standard map, on which each power also has an island that nobody can reach."""
    lines = ["MAP standard", "VICTORY 41"]
    for power in load_board("standard").powers:
        town, field = f"X{power[:2]}", f"Y{power[:2]}"
        lines += [f"Town{town} = {town}", f"Field{field} = {field}"]
        lines += [f"LAND {town} ABUTS {field}", f"LAND {field} ABUTS {town}"]
        lines += [f"{power} {town}", f"A {town}"]
    return "\n".join(lines)


def century(seed):
    """Time and memory by decade, among seven agents, with a record kept."""
    marks = []

    def watch(news):
        if isinstance(news, Position) and news.phase.is_movement:
            marks.append((time.process_time(), psutil.Process().memory_info().rss / 1e6))

    with TemporaryDirectory() as folder:
        (endless := Path(folder) / "endless.map").write_text(map_without_an_end())
        board = load_board(str(endless))
        spec = spec_of(board, ["gbdi"] * len(board.powers), seed, years=100)
        result = play_game(spec, Path(folder) / "game.json", watch)
    for start in range(0, len(marks) - 1, 20):
        seconds, megabytes = np.array(marks[start : start + 21]).T
        year = board.first_year + start // 2
        print(f"{year}: {np.diff(seconds).mean():.2f} s a phase, {megabytes[-1]:.0f} MB")
    print(result.last_phase, result.centres, result.incidents)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["maps", "threads", "century"])
    parser.add_argument("--seed", type=int, default=0, help="of the first game")
    parser.add_argument("--games", type=int, default=210)
    options = parser.parse_args()
    warm_up()
    if options.kind == "century":
        return century(options.seed)
    seeds = range(options.seed, options.seed + options.games)
    return play_all(map(mixed if options.kind == "maps" else threaded, seeds))


if __name__ == "__main__":
    main()
