"""The value of a position, for all powers at once.

Units pull on the centres near them. Each centre is divided among the powers by their pull, with
a part reserved for its owner. The expected centres are then squared into shares of the game.
"""

from typing import NamedTuple

import numpy as np

from planner.kernel.jit import entry, inline
from planner.kernel.layout import Flags, Floats, Genes, Records, record

NODE = record(province=np.uint16, centre=np.uint16, exit_count=np.uint16)
HOLDING = record(units=np.uint16, centres=np.uint16, sites=np.uint16)


class Terrain(NamedTuple):
    """A map and its owners in one season.

    One extra centre stands for any other province, and one extra power for the neutrals.
    """

    nodes: Records
    exits: Genes
    """The nodes next to each node, the best placed first."""
    pull: Floats
    """Of each node on each centre."""
    build_pull: Floats
    """Of a unit built in each centre on each centre."""
    owners: Genes
    homes: Flags
    harvest: bool
    """Centres change hands now, and adjustments follow."""
    victory: int
    security: np.float32
    tenure: np.float32
    linearity: np.float32


class Tally(NamedTuple):
    """Working memory of the evaluator, and its result."""

    claims: Floats
    totals: Floats
    owners: Genes
    occupied: Flags
    holdings: Records
    shares: Floats

    @classmethod
    def for_terrain(cls, terrain: Terrain) -> "Tally":
        powers, width = len(terrain.homes), terrain.pull.shape[1]
        return cls(
            np.zeros((powers, width), np.float32),
            np.zeros(width, np.float32),
            terrain.owners.copy(),
            np.zeros(len(terrain.owners), np.bool_),
            np.zeros(powers, HOLDING),
            np.zeros(powers - 1, np.float32),
        )


@inline
def clear(terrain: Terrain, tally: Tally) -> None:
    for power in range(len(tally.claims)):
        holding = tally.holdings[power]
        holding.units = holding.centres = holding.sites = 0
    claims = tally.claims.reshape(-1)
    for index in range(len(claims)):
        claims[index] = 0
    for centre in range(len(tally.owners)):
        tally.owners[centre] = terrain.owners[centre]
        tally.occupied[centre] = False


@inline
def place(terrain: Terrain, tally: Tally, power: int, node: int) -> None:
    for centre in range(len(tally.totals)):
        tally.claims[power, centre] += terrain.pull[node, centre]
    if terrain.harvest:
        centre = terrain.nodes[node].centre
        tally.owners[centre], tally.occupied[centre] = power, True
        tally.holdings[power].units += 1


@inline
def _is_site(terrain: Terrain, tally: Tally, centre: int) -> bool:
    site: bool = terrain.homes[tally.owners[centre], centre] & (not tally.occupied[centre])
    return site


@inline
def _adjust(terrain: Terrain, tally: Tally) -> None:
    """Spread coming builds over the free home centres, and coming disbands over all units."""
    for centre in range(len(terrain.build_pull)):
        holding = tally.holdings[tally.owners[centre]]
        holding.centres += 1
        holding.sites += _is_site(terrain, tally, centre)
    for power in range(len(tally.shares)):
        holding = tally.holdings[power]
        if holding.centres < holding.units:
            kept = np.float32(holding.centres / holding.units)
            for centre in range(len(tally.totals)):
                tally.claims[power, centre] *= kept
    for site in range(len(terrain.build_pull)):
        power = tally.owners[site]
        holding = tally.holdings[power]
        if _is_site(terrain, tally, site) & (holding.centres > holding.units):
            built = np.float32(min(1.0, (holding.centres - holding.units) / holding.sites))
            for centre in range(len(tally.totals)):
                tally.claims[power, centre] += built * terrain.build_pull[site, centre]


@inline
def _expect_centres(terrain: Terrain, tally: Tally) -> None:
    claims, totals, shares = tally.claims, tally.totals, tally.shares
    for power in range(len(shares)):
        shares[power] = 0
    for centre in range(len(terrain.build_pull)):
        owner = tally.owners[centre]
        claims[owner, centre] += terrain.tenure
        if owner < len(shares):
            shares[owner] += terrain.security
    for centre in range(len(totals)):
        totals[centre] = 1e-9
    for power in range(len(claims)):
        for centre in range(len(totals)):
            claims[power, centre] *= claims[power, centre] + terrain.linearity
            totals[centre] += claims[power, centre]
    for centre in range(len(totals)):
        totals[centre] = (np.float32(1) - terrain.security) / totals[centre]
    for power in range(len(shares)):
        expected = shares[power]
        for centre in range(len(totals)):
            expected += claims[power, centre] * totals[centre]
        shares[power] = expected


@inline
def divide(terrain: Terrain, tally: Tally) -> None:
    """Write each power's share, from the units placed since `clear`."""
    if terrain.harvest:
        _adjust(terrain, tally)
    _expect_centres(terrain, tally)
    shares, total = tally.shares, np.float32(1e-9)
    for power in range(len(shares)):
        solo = tally.holdings[power].centres >= terrain.victory
        shares[power] = 1e9 if solo else shares[power] * shares[power]
        total += shares[power]
    for power in range(len(shares)):
        shares[power] /= total


@entry
def value_units(terrain: Terrain, tally: Tally, powers: Genes, nodes: Genes) -> None:
    """Value a position given as a list of units."""
    clear(terrain, tally)
    for unit in range(len(nodes)):
        place(terrain, tally, powers[unit], nodes[unit])
    divide(terrain, tally)
