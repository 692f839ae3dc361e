"""The first half of the value network: each power's forces around each centre.

A unit cannot be everywhere at once. A small network reads its posture, and says how strongly it
counts in each of eight learned channels; the map says how far each channel carries.
"""

from typing import NamedTuple

import numpy as np

from planner.kernel import lanes
from planner.kernel.jit import inline
from planner.kernel.layout import Flags, Floats, Genes, Records, Words, record
from planner.kernel.posture import IN_RANGE, OWNED, POSTURE_INPUTS, RANGE, Marks

CHANNELS = 8
CENTRES_PER_ROW = lanes.WIDTH // CHANNELS

SIZE, SURPLUS, NEW_UNITS = range(3)
POWER_INPUTS = 3

# The unit network has a row of weights for each output, and then for each input: the posture's,
# the power's and the node's.
POSTURE_ROWS = CHANNELS
UNIT_POWER_ROWS = POSTURE_ROWS + POSTURE_INPUTS
NODE_ROWS = UNIT_POWER_ROWS + POWER_INPUTS

_SPREAD = np.tile(np.eye(CHANNELS, dtype=np.float32), CENTRES_PER_ROW)
"""Row k has a one wherever channel k lies in a row of forces."""

NODE = record(province=np.uint16, centre=np.uint16, exit_count=np.uint16)
CENTRE = record(node=np.uint16, word=np.uint16, bit=np.uint64)
HOLDING = record(units=np.int32, centres=np.int32, sites=np.int32)


class Geography(NamedTuple):
    """A map's tables. One extra centre stands for any other province."""

    nodes: Records
    centres: Records
    exits: Genes
    """The nodes next to each node, the best placed first."""
    zones: Words
    input_zones: Words


class UnitNetwork(NamedTuple):
    """The unit network, with the parts that depend only on the map worked out."""

    weights: Floats
    nodes: Floats
    """Each node's part of the hidden layer."""
    reach: Floats
    """How much of each channel gets to each centre: from each node, then from a build in each
    centre."""


class Forces(NamedTuple):
    """Working memory. One extra power stands for the neutrals, who have no forces."""

    marks: Marks
    channels: Floats
    owners: Genes
    occupied: Flags
    builds: Floats
    """The part of a new unit that is due in each centre."""
    holdings: Records
    power_inputs: Floats

    @classmethod
    def new(cls, geography: Geography, powers: int) -> Forces:
        centres, (nodes, words, _) = len(geography.centres), geography.zones.shape
        rows = lanes.new_rows((powers + 2) * -(-centres // CENTRES_PER_ROW))
        return cls(
            Marks.new(powers, words, nodes),
            rows.reshape(powers + 2, -1, CHANNELS),
            np.zeros(centres + 1, np.uint16),
            np.zeros(centres + 1, np.bool_),
            np.zeros(centres, np.float32),
            np.zeros(powers + 1, HOLDING),
            np.zeros((powers + 1, POWER_INPUTS), np.float32),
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
    for centre in range(len(geography.centres)):
        owner, place = forces.owners[centre], geography.centres[centre]
        forces.holdings[owner].centres += 1
        forces.marks.own[owner, place.word, OWNED] |= place.bit


@inline
def share_out_builds(forces: Forces, homes: Flags) -> None:
    """A power's coming builds are spread evenly over its free sites."""
    for site in range(len(forces.builds)):
        is_free = homes[forces.owners[site], site] & (not forces.occupied[site])
        forces.holdings[forces.owners[site]].sites += is_free
        forces.builds[site] = is_free
    for site in range(len(forces.builds)):
        holding = forces.holdings[forces.owners[site]]
        due = max(0, min(holding.centres - holding.units, holding.sites))
        forces.builds[site] *= np.float32(due) / np.float32(max(1, holding.sites))


@inline
def describe_powers(forces: Forces, victory: int) -> None:
    for power in range(len(forces.holdings) - 1):
        holding = forces.holdings[power]
        surplus = holding.centres - holding.units
        forces.power_inputs[power, SIZE] = holding.centres / victory
        forces.power_inputs[power, SURPLUS] = max(-3, min(3, surplus))
        forces.power_inputs[power, NEW_UNITS] = max(0, min(surplus, holding.sites))


@inline
def weighted(
    total: lanes.Lanes, weights: Floats, row: int, inputs: Floats, count: int
) -> lanes.Lanes:
    """`total`, plus `count` inputs times their rows of the weights, which start at `row`."""
    for index in range(count):
        total = lanes.add_scaled(total, lanes.load(weights, row + index), inputs[index])
    return total


@inline
def _gains(network: UnitNetwork, forces: Forces, unit: int, power: int, node: int) -> lanes.Lanes:
    weights, hidden = network.weights, lanes.load(network.nodes, node)
    hidden = weighted(hidden, weights, POSTURE_ROWS, forces.marks.postures[unit], POSTURE_INPUTS)
    hidden = weighted(hidden, weights, UNIT_POWER_ROWS, forces.power_inputs[power], POWER_INPUTS)
    gains = lanes.zero()
    for channel in range(CHANNELS):
        gain = np.float32(1) + lanes.rectified_dot(hidden, lanes.load(weights, channel))
        gains = lanes.add_scaled(gains, lanes.load(_SPREAD, channel), float(gain))
    return gains


@inline
def _add(forces: Forces, power: int, source: Floats, index: int, gains: lanes.Lanes) -> None:
    rows = forces.channels.shape[1] // CENTRES_PER_ROW
    for row in range(rows):
        before, more = (
            lanes.load(forces.channels, power * rows + row),
            lanes.load(source, index * rows + row),
        )
        lanes.store(forces.channels, power * rows + row, lanes.add_product(before, more, gains))


@inline
def _evenly(gain: float) -> lanes.Lanes:
    gains = lanes.zero()
    for channel in range(CHANNELS):
        gains = lanes.add_scaled(gains, lanes.load(_SPREAD, channel), gain)
    return gains


@inline
def muster(
    geography: Geography, network: UnitNetwork, forces: Forces, powers: Genes, nodes: Genes
) -> None:
    """Add up each power's channels, and in the last place those of all powers together."""
    flat, everyone = forces.channels.reshape(-1), len(forces.channels) - 1
    for index in range(len(flat)):
        flat[index] = 0
    for unit in range(len(nodes)):
        power, node = powers[unit], nodes[unit]
        _add(forces, power, network.reach, node, _gains(network, forces, unit, power, node))
    for site in range(len(forces.builds)):
        if forces.builds[site] > 0:
            power, node = forces.owners[site], geography.centres[site].node
            source = len(geography.nodes) + site
            _add(forces, power, network.reach, source, _evenly(forces.builds[site]))
            for word in range(geography.zones.shape[1]):
                forces.marks.own[power, word, RANGE] |= geography.zones[node, word, IN_RANGE]
    for power in range(everyone - 1):
        _add(forces, everyone, forces.channels, power, _evenly(1.0))


@inline
def is_in_reach(geography: Geography, forces: Forces, power: int, centre: int) -> bool:
    """The power owns the centre, or has a unit or a build within three moves of it."""
    place, own = geography.centres[centre], forces.marks.own
    near = own[power, place.word, RANGE] | own[power, place.word, OWNED]
    return bool(near & place.bit)
