"""The value network's inputs that depend on where the units stand.

A power's forces around a centre are eight small counts. They are packed into one 64-bit word, so
that adding a unit to every centre is one short loop.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.kernel.jit import inline
from planner.kernel.layout import Flags, Floats, Genes, Records, record

Words = NDArray[np.uint64]

HERE, ADJACENT, TWO_AWAY, THREE_AWAY, UNTHREATENED, FERRIES, BUILDS, FAR = range(8)
COUNTS = 8
THREATENED, SAFE = range(2)
"""The first index of `Geography.reach`; a fleet that could convoy an army of its own adds 2."""
BUILD_STEPS = 3
"""A coming build is shared among the free sites in this many parts."""

SIZE, SURPLUS, NEW_UNITS = range(3)
POWER_INPUTS = 3
STRONGEST, RUNNER_UP, STRONGEST_NEAR, GARRISON, GUARDS, RESERVES, OWNER_SURPLUS, NEUTRAL = range(
    COUNTS, 2 * COUNTS
)
CENTRE_INPUTS = 2 * COUNTS
"""All powers' counts together, and then the eight above."""

NODE = record(province=np.uint16, centre=np.uint16, exit_count=np.uint16)
HOLDING = record(units=np.int32, centres=np.int32, sites=np.int32)


class Geography(NamedTuple):
    """A map's tables. One extra centre stands for any other province."""

    nodes: Records
    exits: Genes
    """The nodes next to each node, the best placed first."""
    reach: Words
    """What a unit on each node adds to its power's counts at each centre."""
    build_reach: Words
    """The same for a part of a unit built in each centre."""
    zones: Words
    """For each node, two sets of provinces: those it attacks, and the seas it could embark on."""


class Forces(NamedTuple):
    """Working memory. One extra power stands for the neutrals, or for all powers together."""

    packed: Words
    packed_bytes: NDArray[np.uint8]
    """The same memory as `packed`."""
    counts: Floats
    zones: Words
    owners: Genes
    occupied: Flags
    holdings: Records
    power_inputs: Floats
    centre_inputs: Floats

    @classmethod
    def new(cls, geography: Geography, powers: int) -> "Forces":
        centres, width = geography.build_reach.shape
        packed = np.zeros((powers + 1, width), np.uint64)
        return cls(
            packed,
            packed.view(np.uint8).reshape(-1),
            np.zeros((powers + 1, width, COUNTS), np.float32),
            np.zeros((powers + 1, *geography.zones.shape[1:]), np.uint64),
            np.zeros(centres + 1, np.uint16),
            np.zeros(centres + 1, np.bool_),
            np.zeros(powers + 1, HOLDING),
            np.zeros((powers + 1, POWER_INPUTS), np.float32),
            np.zeros((centres, CENTRE_INPUTS), np.float32),
        )


@inline
def take_centres(
    geography: Geography, forces: Forces, owners: Genes, harvest: bool, powers: Genes, nodes: Genes
) -> None:
    for power in range(len(forces.holdings)):
        holding = forces.holdings[power]
        holding.units = holding.centres = holding.sites = 0
    for centre in range(len(owners)):
        forces.owners[centre], forces.occupied[centre] = owners[centre], False
    for unit in range(len(nodes)):
        forces.holdings[powers[unit]].units += 1
        if harvest:
            centre = geography.nodes[nodes[unit]].centre
            forces.owners[centre], forces.occupied[centre] = powers[unit], True
    for centre in range(len(owners) - 1):
        forces.holdings[forces.owners[centre]].centres += 1


@inline
def _mark_zones(geography: Geography, forces: Forces, powers: Genes, nodes: Genes) -> None:
    """Each power's zones; and, for the extra power, what any attacks and what several do."""
    zones, everyone = forces.zones, len(forces.zones) - 1
    for word in range(zones.shape[1]):
        for power in range(everyone):
            zones[power, word, 0] = zones[power, word, 1] = 0
        for unit in range(len(nodes)):
            zones[powers[unit], word, 0] |= geography.zones[nodes[unit], word, 0]
            zones[powers[unit], word, 1] |= geography.zones[nodes[unit], word, 1]
        attacked = contested = np.uint64(0)
        for power in range(everyone):
            contested |= attacked & zones[power, word, 0]
            attacked |= zones[power, word, 0]
        zones[everyone, word, 0], zones[everyone, word, 1] = attacked, contested


@inline
def count_units(geography: Geography, forces: Forces, powers: Genes, nodes: Genes) -> None:
    _mark_zones(geography, forces, powers, nodes)
    zones, everyone = forces.zones, len(forces.zones) - 1
    for index in range(len(forces.packed_bytes)):
        forces.packed_bytes[index] = 0
    for unit in range(len(nodes)):
        power, node = powers[unit], nodes[unit]
        province = geography.nodes[node].province
        word, bit = province >> 6, np.uint64(1) << np.uint64(province & 63)
        threats = zones[everyone, word, 1] | (zones[everyone, word, 0] & ~zones[power, word, 0])
        variant = int((threats & bit) == 0) + 2 * int((zones[power, word, 1] & bit) != 0)
        for centre in range(forces.packed.shape[1]):
            forces.packed[power, centre] += geography.reach[variant, node, centre]


@inline
def count_builds(geography: Geography, forces: Forces, homes: Flags) -> None:
    for site in range(len(geography.build_reach)):
        is_free = homes[forces.owners[site], site] & (not forces.occupied[site])
        forces.holdings[forces.owners[site]].sites += is_free
    for site in range(len(geography.build_reach)):
        power = forces.owners[site]
        holding = forces.holdings[power]
        if homes[power, site] & (not forces.occupied[site]) & (holding.centres > holding.units):
            builds = min(holding.centres - holding.units, holding.sites)
            parts = np.uint64(max(1, BUILD_STEPS * builds // holding.sites))
            for centre in range(forces.packed.shape[1]):
                forces.packed[power, centre] += parts * geography.build_reach[site, centre]


@inline
def _describe_powers(forces: Forces, victory: int) -> None:
    for power in range(len(forces.holdings) - 1):
        holding = forces.holdings[power]
        surplus = holding.centres - holding.units
        forces.power_inputs[power, SIZE] = holding.centres / victory
        forces.power_inputs[power, SURPLUS] = max(-3, min(3, surplus))
        forces.power_inputs[power, NEW_UNITS] = max(0, min(surplus, holding.sites))


@inline
def describe(forces: Forces, victory: int) -> None:
    """Unpack the counts, and derive the inputs that belong to a whole power or a whole centre."""
    _describe_powers(forces, victory)
    counts, inputs, everyone = forces.counts, forces.centre_inputs, len(forces.packed) - 1
    for power in range(everyone):
        for centre in range(forces.packed.shape[1]):
            forces.packed[everyone, centre] += forces.packed[power, centre]
    flat = counts.reshape(-1)
    for index in range(len(flat)):
        flat[index] = forces.packed_bytes[index]
    for centre in range(len(inputs)):
        strongest = runner_up = strongest_near = np.float32(0)
        for power in range(everyone):
            strength = counts[power, centre, HERE] + counts[power, centre, ADJACENT]
            runner_up = max(runner_up, min(strongest, strength))
            strongest = max(strongest, strength)
            strongest_near = max(strongest_near, strength + counts[power, centre, TWO_AWAY])
        for count in range(COUNTS):
            inputs[centre, count] = counts[everyone, centre, count]
        owner = forces.owners[centre]
        is_owned = np.float32(owner != everyone)
        inputs[centre, STRONGEST], inputs[centre, RUNNER_UP] = strongest, runner_up
        inputs[centre, STRONGEST_NEAR] = strongest_near
        inputs[centre, GARRISON] = is_owned * counts[owner, centre, HERE]
        inputs[centre, GUARDS] = is_owned * counts[owner, centre, ADJACENT]
        inputs[centre, RESERVES] = is_owned * counts[owner, centre, TWO_AWAY]
        inputs[centre, OWNER_SURPLUS] = forces.power_inputs[owner, SURPLUS]
        inputs[centre, NEUTRAL] = 1 - is_owned


@inline
def is_in_reach(forces: Forces, power: int, centre: int) -> bool:
    """The power owns the centre, or has a unit or a build within three moves of it."""
    near = forces.packed[power, centre] << np.uint64(8)
    in_reach: bool = (near != 0) | (forces.owners[centre] == power)
    return in_reach
