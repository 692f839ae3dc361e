"""The time of each command and public function: `python -m tests.release.timing`.

It prints a table, for three maps, in the first phase of a game and in its tenth year.
"""

import statistics
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from bots.local.engine import game_at
from bots.saved import read_game
from gbdi_agent import choose_orders
from gbdi_agent.warmup import warm_up
from negotiation import l1
from negotiation.dialect import Letter
from negotiation.english import English, sentence
from negotiation.protocol import Talks
from planner import Position, resolve
from planner.board import load_board
from tests.helpers import GBDI

MAPS = "standard_france_austria", "standard", "modern"
LATE = 9
"""Years after the first."""


def gbdi(*arguments):
    command = [*GBDI, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True).stdout


def seconds(job, runs=1):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def time_functions(position, power):
    game, other = game_at(position), next(p for p in position.units if p != power)
    orders = {p: choose_orders(game, p, effort="quick", seed=0) for p in position.units}
    text = f"propose({power}, {other}, Commit({power}, {other}, Do({power}, {orders[power][0]})))"
    message = l1.parse(text, position)
    letter = Letter(power, (other,), sentence(message, Talks(position), other))
    return {
        "`Position.of`": seconds(lambda: Position.of(game), 9),
        "`resolve`": seconds(lambda: resolve(game, orders), 9),
        "`choose_orders`, quick": seconds(lambda: choose_orders(game, power, effort="quick"), 5),
        "`choose_orders`, standard": seconds(lambda: choose_orders(game, power), 3),
        "`l1.parse`": seconds(lambda: l1.parse(text, position), 9),
        "`English.read`": seconds(lambda: English().read(letter, Talks(position)), 9),
    }


def time_commands(record, position, power):
    """A year is played again from the record, and that year is then analysed."""
    phase, year = position.phase, record.with_name(f"{record.name} {position.phase}")
    start = "--from", record, "--phase", phase, "--until", phase.year
    advise = "advise", record, "--phase", phase, "--power", power, "--json"
    return {
        "`gbdi play`, one year": seconds(
            lambda: gbdi("play", *start, "--seats=gbdi", "--out", year)
        ),
        "`gbdi analyse`, that year": seconds(lambda: gbdi("analyse", year, "--out", year)),
        "`gbdi advise`": seconds(lambda: gbdi(*advise)),
    }


def time_map(name, folder):
    first, record = load_board(name).first_year, folder / name
    setup = "--map", name, "--until", first + LATE, "--seed", 1, "--out", record
    gbdi("play", "--seats=prior", "--lockstep", *setup)
    game = read_game(record)
    springs = [game.position(each) for each in game.phases if each.name[::5] == "SM"]
    for position in springs[0], springs[: LATE + 1][-1]:
        power = max(position.units, key=lambda each: len(position.units[each]))
        heading = f"{name}, {position.phase}, {len(position.unit_owners)} units"
        yield heading, time_functions(position, power) | time_commands(record, position, power)


def main():
    warm_up()
    with TemporaryDirectory() as folder:
        columns = dict(column for name in MAPS for column in time_map(name, Path(folder)))
    print("| |", " | ".join(columns), "|\n|" + "---|" * (len(columns) + 1))
    for row in next(iter(columns.values())):
        times = [column[row] for column in columns.values()]
        cells = [f"{t:.1f} s" if t >= 1 else f"{1000 * t:.{int(t < 0.01)}f} ms" for t in times]
        print(f"| {row} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
