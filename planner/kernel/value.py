"""The value of a position, for all powers at once.

From the forces around a centre, a network with one hidden layer scores each power's claim to it; a
softmax over the claims predicts its future owner. Expected centres are then squared into shares.

The hidden layer is a sum, so its parts are computed only as often as they change: once a phase for
the inputs that no move affects, once for each power, once for each centre, and the rest per pair.
"""

from typing import NamedTuple

import numpy as np

from planner.kernel import lanes
from planner.kernel.forces import (
    CHANNELS,
    POWER_INPUTS,
    Forces,
    Geography,
    UnitNetwork,
    describe_powers,
    is_in_reach,
    muster,
    share_out_builds,
    take_centres,
    weighted,
)
from planner.kernel.jit import entry, inline
from planner.kernel.layout import Flags, Floats, Genes
from planner.kernel.posture import describe_units, mark_units

# Rows of the claim network's weights. Those of the standing inputs follow.
OUTPUT_ROW, OWNS_ROW, NEUTRAL_ROW, OWN_ROWS = range(4)
TOTAL_ROWS = OWN_ROWS + CHANNELS
OWNER_ROWS = TOTAL_ROWS + CHANNELS
POWER_ROWS = OWNER_ROWS + CHANNELS
OWNER_POWER_ROWS = POWER_ROWS + POWER_INPUTS
STANDING_ROWS = OWNER_POWER_ROWS + POWER_INPUTS

NO_CLAIM, MAX_CLAIM = -40.0, 40.0
SQUARINGS = 8
"""exp(x) is taken as (1 + x / 256) ** 256, which vectorises; training uses the same curve."""
SOLO_ONSET = 0.7
"""The part of the centres needed to win at which a solo starts to weigh."""
_CLAIMS_PER_VECTOR = 8


class Terrain(NamedTuple):
    """A map, its owners and the network, in one phase."""

    geography: Geography
    units: UnitNetwork
    weights: Floats
    standing: Floats
    """For each centre and power, the hidden layer's part that no move affects."""
    owners: Genes
    homes: Flags
    harvest: bool
    """Centres change hands now, and adjustments follow."""
    victory: int
    solo_weight: float
    held_weight: float


class Tally(NamedTuple):
    """Working memory of the evaluator, and its result."""

    forces: Forces
    as_claimant: Floats
    as_owner: Floats
    claims: Floats
    totals: Floats
    shares: Floats

    @classmethod
    def for_terrain(cls, terrain: Terrain) -> Tally:
        powers, centres = len(terrain.homes) - 1, len(terrain.geography.centres)
        width = centres + -centres % _CLAIMS_PER_VECTOR
        return cls(
            Forces.new(terrain.geography, powers),
            lanes.new_rows(powers),
            lanes.new_rows(powers + 1),
            np.full((powers, width), NO_CLAIM, np.float32),
            np.zeros(width, np.float32),
            np.zeros(powers, np.float32),
        )


@inline
def _describe_roles(terrain: Terrain, tally: Tally) -> None:
    """Each power's part of the hidden layer: as a claimant, and as the owner."""
    weights, neutral = terrain.weights, len(tally.shares)
    for power in range(neutral):
        inputs = tally.forces.power_inputs[power]
        claimant = weighted(lanes.zero(), weights, POWER_ROWS, inputs, POWER_INPUTS)
        owner = weighted(lanes.zero(), weights, OWNER_POWER_ROWS, inputs, POWER_INPUTS)
        lanes.store(tally.as_claimant, power, claimant)
        lanes.store(tally.as_owner, power, owner)
    lanes.store(tally.as_owner, neutral, lanes.load(weights, NEUTRAL_ROW))


@inline
def _score_claims(terrain: Terrain, tally: Tally) -> None:
    weights, forces, powers = terrain.weights, tally.forces, len(tally.shares)
    for centre in range(len(forces.builds)):
        owner, channels = forces.owners[centre], forces.channels
        shared = lanes.load(tally.as_owner, owner)
        shared = weighted(shared, weights, TOTAL_ROWS, channels[powers + 1, centre], CHANNELS)
        shared = weighted(shared, weights, OWNER_ROWS, channels[owner, centre], CHANNELS)
        for power in range(powers):
            if not is_in_reach(terrain.geography, forces, power, centre):
                tally.claims[power, centre] = NO_CLAIM
                continue
            standing = lanes.load(terrain.standing, centre * powers + power)
            hidden = lanes.add_scaled(lanes.load(tally.as_claimant, power), standing, 1.0)
            hidden = lanes.add_scaled(hidden, lanes.load(weights, OWNS_ROW), 1.0 * (owner == power))
            hidden = weighted(hidden, weights, OWN_ROWS, channels[power, centre], CHANNELS)
            hidden = lanes.add_scaled(hidden, shared, 1.0)
            output = lanes.load(weights, OUTPUT_ROW)
            tally.claims[power, centre] = lanes.rectified_dot(hidden, output)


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
        held = tally.forces.holdings[power].centres
        centres = shares[power] + terrain.held_weight * (held - shares[power])
        nearness = max(0.0, centres / terrain.victory - SOLO_ONSET) / (1 - SOLO_ONSET)
        score = centres**2 * (1 + terrain.solo_weight * nearness**2)
        has_won = terrain.harvest and held >= terrain.victory
        shares[power] = 1e9 if has_won else score
        total += shares[power]
    for power in range(len(shares)):
        shares[power] /= total


@entry
def value_units(terrain: Terrain, tally: Tally, powers: Genes, nodes: Genes) -> None:
    """Write each power's share, if the phase ends with these units on the board."""
    geography, forces = terrain.geography, tally.forces
    mark_units(geography.zones, forces.marks, powers, nodes)
    take_centres(geography, forces, terrain.owners, terrain.harvest, powers, nodes)
    if terrain.harvest:
        share_out_builds(forces, terrain.homes)
    describe_powers(forces, terrain.victory)
    describe_units(geography.input_zones, forces.marks, powers, nodes)
    muster(geography, terrain.units, forces, powers, nodes)
    _describe_roles(terrain, tally)
    _score_claims(terrain, tally)
    _expect_centres(tally)
    _square(terrain, tally)
