"""What each way of searching gains in one phase: `python -m tests.release.searches`.

Games need thousands of phases to tell two searches apart. Here each plays the same positions, and
its orders are valued against a forecast that none of them has seen.
"""

import argparse
import math

import numpy as np

from bots.local.referee import play_game
from bots.players import BUILT_IN
from gbdi_agent import Seat, Turn
from gbdi_agent.agent import SILENT
from gbdi_agent.drivers import Lockstep
from planner import Position
from planner.forecast import QUICK_WORK, Forecaster
from planner.outlook import Outlook
from planner.reading import read_orders
from planner.weights import load_weights
from tests.helpers import spec_for

PLAYERS = "silent", "climber", "prior"
WORLDS = 500


def orders_of(name, position, power, seed):
    submitted = []
    driver = Lockstep(BUILT_IN[name](Seat(power, seed, "quick", lambda: 0.0, submitted.append)))
    driver.deliver(Turn(position))
    while driver.next_step < math.inf:
        driver.step()
    return read_orders(position, power, submitted[-1].orders)[0]


def utilities(position, seed):
    """For each power that has units, a row with each player's utility, in centres."""
    judge = Forecaster(position, load_weights(), SILENT, 10 * QUICK_WORK, seed).finish()
    forecast, worlds = judge.forecast(), judge.draw(WORLDS)
    for power in filter(position.units.get, position.units):
        plans = [position.table.encode(orders_of(name, position, power, seed)) for name in PLAYERS]
        outlook = Outlook(forecast, power)
        yield outlook.shares(forecast.simulator(), np.stack(plans), worlds) @ outlook.weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--games", type=int, default=3)
    options, news = parser.parse_args(), []
    for seed in range(options.seed, options.seed + options.games):
        play_game(spec_for("silent", until=1908, seed=seed), tell=news.append)
    positions = [each for each in news if isinstance(each, Position) and each.phase.is_movement]
    rows = np.array([row for n, each in enumerate(positions) for row in utilities(each, n)])
    for name, leads in zip(PLAYERS[1:], (rows[:, :1] - rows[:, 1:]).T, strict=True):
        error = leads.std(ddof=1) / len(leads) ** 0.5
        print(f"silent less {name}: {leads.mean():+.3f} ± {error:.3f} in {len(leads)} decisions")


if __name__ == "__main__":
    main()
