"""The kernel's data. Indices are unsigned, which spares numba's check for negative ones."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

type Genes = NDArray[np.uint16]
"""One row of the order table per unit, or any other list of small indices."""
type Floats = NDArray[np.float32]
type Flags = NDArray[np.bool_]
type Words = NDArray[np.uint64]
"""Sets of provinces, as bits."""
type Records = Any
"""An array of one of the record types below; numba reads their fields as attributes."""

HOLD, MOVE, SUPPORT, CONVOY = range(4)
FREE = 0xFFFF
"""The gene of a unit about which a plan says nothing."""


def record(**fields: type) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


ROW = record(
    kind=np.uint8,
    via=np.bool_,  # the order says VIA
    by_land=np.bool_,  # the move is possible without a convoy
    unit=np.uint16,
    target=np.uint16,  # the unit supported or convoyed; else the unit itself
    focus=np.uint16,  # the province that the order acts on
    aim=np.uint16,  # the province where the unit means to end up
    node=np.uint16,  # the unit once it is there
    first_backer=np.uint16,
    end_backer=np.uint16,
    first_route=np.uint32,
    end_route=np.uint32,
)
UNIT = record(
    power=np.uint16,
    province=np.uint16,
    node=np.uint16,
    first_order=np.uint16,  # its hold; its moves follow
    move_count=np.uint16,
    end_order=np.uint16,
)
FATE = record(
    aim=np.uint16,
    strength=np.uint8,
    force=np.uint8,  # strength without the supports that may not help to dislodge
    moving=np.bool_,  # still under way: not stranded, nor beaten head to head
    supporting=np.bool_,  # its support matches and has not been cut
    arrives=np.bool_,
    via=np.bool_,  # said VIA, and had a convoy to say it of
    afloat=np.bool_,  # has a convoy route left
    in_doubt=np.bool_,  # its convoy fails unless another army's attack saves it
    has_cut=np.bool_,
)
CONTEST = record(leader=np.uint16, best=np.uint8, second=np.uint8)


class Scene(NamedTuple):
    """A movement phase. One extra unit, of no power, stands in every empty province."""

    rows: Records
    units: Records
    occupants: Genes
    backers: Genes
    """Support orders, grouped by the move or stand that they back."""
    routes: Genes
    """The convoy orders of each route, with the last repeated to fill the row."""


class Battle(NamedTuple):
    """Working memory of the adjudicator, and its result."""

    fates: Records
    contests: Records
    movers: Genes
    supporters: Genes
    open_routes: Flags

    @classmethod
    def for_scene(cls, scene: Scene) -> Battle:
        return cls(
            np.zeros(len(scene.units), FATE),
            np.zeros(len(scene.occupants), CONTEST),
            np.zeros(len(scene.units), np.uint16),
            np.zeros(len(scene.units), np.uint16),
            np.zeros(len(scene.routes), np.bool_),
        )
