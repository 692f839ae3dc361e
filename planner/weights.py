"""The learned parameters of the value network and the order prior, and their file."""

import zipfile
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from planner.errors import InputError
from planner.geography import NODE_INPUTS, REACH_INPUTS
from planner.kernel.forces import CHANNELS, NODE_ROWS
from planner.kernel.lanes import WIDTH
from planner.kernel.layout import Floats
from planner.kernel.value import STANDING_ROWS

FORMAT = 1
SHIPPED = Path(__file__).with_name("weights.npz")
MAX_BYTES = 5_000_000

STANDING_INPUTS = 11
ORDER_INPUTS = 64
HUMAN, SEARCHING = range(2)
"""The prior's two outputs: how people play, and how the search does."""
SHAPES = {
    "units": (2, NODE_ROWS + NODE_INPUTS, WIDTH),
    "reach": (2, REACH_INPUTS, CHANNELS),
    "claims": (2, STANDING_ROWS + STANDING_INPUTS, WIDTH),
    "prior_first": (ORDER_INPUTS + 1, 64),
    "prior_second": (64 + 1, 32),
    "prior_output": (32 + 1, 2),
}


@dataclass(frozen=True, eq=False)
class Weights:
    units: Floats
    reach: Floats
    claims: Floats
    """The value network's parts, each for spring and then for the rest of the year. The kernel
    names their rows."""
    prior_first: Floats
    prior_second: Floats
    prior_output: Floats
    """The prior's layers, each with its bias as the last row."""

    def save(self, path: Path) -> None:
        draft = path.with_suffix(".tmp.npz")
        np.savez(draft, format=FORMAT, **vars(self))
        draft.replace(path)


def load_weights(file: str | Path = "") -> Weights:
    """The weights in a file; by default, those that ship with the package."""
    path = Path(file or SHIPPED)
    try:
        return _read(path, path.stat().st_mtime_ns)
    except OSError as error:
        raise InputError(f"cannot read the weights {path}: {error.strerror}") from None


@lru_cache(maxsize=8)
def _read(path: Path, version: int) -> Weights:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > MAX_BYTES:
            raise ValueError(f"it is over the limit of {MAX_BYTES:,} bytes")
        with np.load(path, allow_pickle=False) as stored:
            if (found := int(stored["format"])) != FORMAT:
                raise ValueError(f"it has format {found}, and this version reads format {FORMAT}")
            arrays = {name: stored[name].astype(np.float32) for name in SHAPES}
        for name, array in arrays.items():
            if array.shape != SHAPES[name] or not np.isfinite(array).all():
                raise ValueError(f"{name} is not {SHAPES[name]} finite numbers")
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError, MemoryError) as error:
        raise InputError(f"{path} is not a usable weights file: {error}") from None
    return Weights(**arrays)
