"""A unit's posture: what is at stake where it stands and within its reach.

Provinces are bits, so each input is the size of an intersection: of a zone around the unit, and a
set of provinces that matters to its power.
"""

from typing import NamedTuple

import numpy as np

from planner.kernel import lanes
from planner.kernel.jit import inline
from planner.kernel.layout import Floats, Genes, Words

HERE, ADJACENT, TWO_AWAY, EMBARKATION, IN_RANGE = range(5)
"""The zones around a node. The last holds the provinces within three moves."""
ZONE_OF_INPUT = (HERE,) * 7 + (ADJACENT,) * 12 + (TWO_AWAY,) * 4 + (EMBARKATION,)
POSTURE_INPUTS = len(ZONE_OF_INPUT)

ONCE, TWICE, THRICE, HELD, OWNED, RANGE = range(6)
"""A power's own sets. The first three hold what so many of its units could move into."""


class Marks(NamedTuple):
    """Working memory. Sets are indexed by power, then by the word of 64 provinces."""

    own: Words
    stakes: Words
    """The set that each input counts."""
    postures: Floats

    @classmethod
    def new(cls, powers: int, words: int, units: int) -> Marks:
        return cls(
            np.zeros((powers + 1, words, RANGE + 1), np.uint64),
            np.zeros((powers, words, lanes.WIDTH), np.uint64),
            lanes.new_rows(units),
        )


@inline
def mark_units(zones: Words, marks: Marks, powers: Genes, nodes: Genes) -> None:
    """Start every power's sets afresh. The owners of centres are marked afterwards."""
    own = marks.own
    flat = own.reshape(-1)
    for index in range(len(flat)):
        flat[index] = 0
    for unit in range(len(nodes)):
        power, node = powers[unit], nodes[unit]
        for word in range(own.shape[1]):
            adjacent = zones[node, word, ADJACENT]
            own[power, word, THRICE] |= own[power, word, TWICE] & adjacent
            own[power, word, TWICE] |= own[power, word, ONCE] & adjacent
            own[power, word, ONCE] |= adjacent
            own[power, word, HELD] |= zones[node, word, HERE]
            own[power, word, RANGE] |= zones[node, word, IN_RANGE]


@inline
def _overlap(own: Words, word: int, kind: int) -> tuple[np.uint64, np.uint64]:
    """The provinces in any power's set of one kind, and those in several."""
    some = several = np.uint64(0)
    for power in range(len(own)):
        several |= some & own[power, word, kind]
        some |= own[power, word, kind]
    return some, several


@inline
def _rivals(overlap: tuple[np.uint64, np.uint64], own: np.uint64) -> np.uint64:
    return overlap[1] | (overlap[0] & ~own)


@inline
def _mark_stakes(marks: Marks, word: int) -> None:
    own = marks.own
    attacks = _overlap(own, word, ONCE), _overlap(own, word, TWICE), _overlap(own, word, THRICE)
    occupied, centres = _overlap(own, word, HELD)[0], _overlap(own, word, OWNED)[0]
    for power in range(len(marks.stakes)):
        once, twice, thrice = (
            own[power, word, ONCE],
            own[power, word, TWICE],
            own[power, word, THRICE],
        )
        threat, siege = _rivals(attacks[0], once), _rivals(attacks[1], twice)
        storm = _rivals(attacks[2], thrice)
        friend, owned = own[power, word, HELD], own[power, word, OWNED]
        foe, prize = occupied & ~friend, centres & ~owned
        at_risk = owned & (threat | foe)
        outnumbered = (
            ~(threat | foe) | twice & ~(siege | foe & threat) | thrice & ~(storm | foe & siege)
        )
        # fmt: off
        stakes = (
            once, twice, threat, siege, storm, owned, prize,
            at_risk, at_risk & ~friend & ~twice, owned & (siege | foe),
            prize, prize & ~foe, prize & outnumbered, prize & friend,
            foe, foe & twice, friend, friend & siege, threat & ~occupied,
            prize, at_risk, foe, friend,
            friend,
        )
        # fmt: on
        for index in range(POSTURE_INPUTS):
            marks.stakes[power, word, index] = stakes[index]


@inline
def describe_units(input_zones: Words, marks: Marks, powers: Genes, nodes: Genes) -> None:
    """Write each unit's posture. `input_zones` has the zone of each input, for each node."""
    words = marks.own.shape[1]
    for word in range(words):
        _mark_stakes(marks, word)
    for unit in range(len(nodes)):
        counts = lanes.zero()
        for word in range(words):
            zone, stake = nodes[unit] * words + word, powers[unit] * words + word
            counts = lanes.add_overlaps(counts, input_zones, zone, marks.stakes, stake)
        lanes.store(marks.postures, unit, counts)
