"""The value of a position, for all powers at once.

A network with one hidden layer scores each power's claim to each centre; a softmax over the claims
predicts the centre's future owner. The expected centres are then squared into shares of the game.

The hidden layer is a sum, so its parts are computed only as often as they change: once a phase for
the inputs that no move affects, once for each power, once for each centre, and the rest per pair.
"""

from typing import NamedTuple

import numpy as np

from planner.kernel import lanes
from planner.kernel.forces import (
    CENTRE_INPUTS,
    COUNTS,
    POWER_INPUTS,
    Forces,
    Geography,
    count_builds,
    count_units,
    describe,
    is_in_reach,
    take_centres,
)
from planner.kernel.jit import entry, inline
from planner.kernel.layout import Flags, Floats, Genes

# Rows of the network's weights. Those of the standing inputs follow.
OUTPUT_ROW, OWNER_ROW, COUNT_ROWS = range(3)
CENTRE_ROWS = COUNT_ROWS + COUNTS
POWER_ROWS = CENTRE_ROWS + CENTRE_INPUTS
STANDING_ROWS = POWER_ROWS + POWER_INPUTS

NO_CLAIM, MAX_CLAIM = -40.0, 40.0
SQUARINGS = 8
"""exp(x) is taken as (1 + x / 256) ** 256, which vectorises; training uses the same curve."""
SOLO_ONSET = 0.7
"""The part of the centres needed to win at which a solo starts to weigh."""


class Terrain(NamedTuple):
    """A map, its owners and the network, in one phase."""

    geography: Geography
    weights: Floats
    standing: Floats
    """For each centre and power, the hidden layer's part that no move affects."""
    owners: Genes
    homes: Flags
    harvest: bool
    """Centres change hands now, and adjustments follow."""
    victory: int
    solo_weight: float


class Tally(NamedTuple):
    """Working memory of the evaluator, and its result."""

    forces: Forces
    hidden: Floats
    claims: Floats
    totals: Floats
    shares: Floats

    @classmethod
    def for_terrain(cls, terrain: Terrain) -> "Tally":
        powers, width = len(terrain.homes) - 1, terrain.geography.reach.shape[2]
        return cls(
            Forces.new(terrain.geography, powers),
            lanes.new_rows(powers),
            np.full((powers, width), NO_CLAIM, np.float32),
            np.zeros(width, np.float32),
            np.zeros(powers, np.float32),
        )


@inline
def _score_claims(terrain: Terrain, tally: Tally) -> None:
    weights, forces, powers = terrain.weights, tally.forces, len(tally.shares)
    for power in range(powers):
        hidden = lanes.zero()
        for index in range(POWER_INPUTS):
            row = lanes.load(weights, POWER_ROWS + index)
            hidden = lanes.add_scaled(hidden, row, forces.power_inputs[power, index])
        lanes.store(tally.hidden, power, hidden)
    for centre in range(len(forces.centre_inputs)):
        shared = lanes.zero()
        for index in range(CENTRE_INPUTS):
            row = lanes.load(weights, CENTRE_ROWS + index)
            shared = lanes.add_scaled(shared, row, forces.centre_inputs[centre, index])
        for power in range(powers):
            if not is_in_reach(forces, power, centre):
                tally.claims[power, centre] = NO_CLAIM
                continue
            hidden = lanes.add_scaled(shared, lanes.load(tally.hidden, power), 1.0)
            hidden = lanes.add_scaled(
                hidden, lanes.load(terrain.standing, centre * powers + power), 1.0
            )
            owns = np.float32(forces.owners[centre] == power)
            hidden = lanes.add_scaled(hidden, lanes.load(weights, OWNER_ROW), float(owns))
            for count in range(COUNTS):
                row = lanes.load(weights, COUNT_ROWS + count)
                hidden = lanes.add_scaled(hidden, row, forces.counts[power, centre, count])
            tally.claims[power, centre] = lanes.rectified_dot(
                hidden, lanes.load(weights, OUTPUT_ROW)
            )


@inline
def _expect_centres(tally: Tally) -> None:
    claims, totals, owners = tally.claims, tally.totals, tally.forces.owners
    powers, centres = len(claims), len(owners) - 1
    flat = claims.reshape(-1)
    for index in range(len(flat)):
        claim = max(np.float32(NO_CLAIM), min(np.float32(MAX_CLAIM), flat[index]))
        odds = np.float32(1) + claim * np.float32(2.0**-SQUARINGS)
        for _ in range(SQUARINGS):
            odds *= odds
        flat[index] = odds
    for centre in range(len(totals)):
        # A neutral centre may stay so, at odds of one.
        totals[centre] = centre < centres and owners[centre] == powers
    for power in range(powers):
        for centre in range(len(totals)):
            totals[centre] += claims[power, centre]
    for centre in range(len(totals)):
        totals[centre] = np.float32(centre < centres) / totals[centre]
    for power in range(powers):
        expected = np.float32(0)
        for centre in range(len(totals)):
            expected += claims[power, centre] * totals[centre]
        tally.shares[power] = expected


@inline
def _square(terrain: Terrain, tally: Tally) -> None:
    shares, total = tally.shares, 1e-9
    for power in range(len(shares)):
        nearness = max(0.0, shares[power] / terrain.victory - SOLO_ONSET) / (1 - SOLO_ONSET)
        score = shares[power] ** 2 * (1 + terrain.solo_weight * nearness**2)
        has_won = terrain.harvest and tally.forces.holdings[power].centres >= terrain.victory
        shares[power] = 1e9 if has_won else score
        total += shares[power]
    for power in range(len(shares)):
        shares[power] /= total


@entry
def value_units(terrain: Terrain, tally: Tally, powers: Genes, nodes: Genes) -> None:
    """Write each power's share, if the phase ends with these units on the board."""
    geography, forces = terrain.geography, tally.forces
    take_centres(geography, forces, terrain.owners, terrain.harvest, powers, nodes)
    count_units(geography, forces, powers, nodes)
    if terrain.harvest:
        count_builds(geography, forces, terrain.homes)
    describe(forces, terrain.victory)
    _score_claims(terrain, tally)
    _expect_centres(tally)
    _square(terrain, tally)
