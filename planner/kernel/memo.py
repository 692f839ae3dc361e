"""Rows of numbers that have been worked out before, found again by a hash of their inputs.

Threads share a memo without locks. A row's first word seals its key and its contents together, so
a row that two threads wrote at once reads as absent.
"""

import numpy as np
from numpy.typing import NDArray

from planner.kernel.jit import inline

type Memo = NDArray[np.uint32]
type Bits = NDArray[np.uint32]
"""A view of some 32-bit floats."""

_FACTOR = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def new_memo(rows: int, width: int) -> Memo:
    return np.zeros((rows, width + 1), np.uint32)


@inline
def mixed(key: np.uint64, number: int) -> np.uint64:
    """The hash of a sequence, from that of all but its last number."""
    return (key + np.uint64(number)) * _FACTOR


@inline
def _place(memo: Memo, key: np.uint64) -> np.uint64:
    return (key >> _HALF) * np.uint64(len(memo)) >> _HALF


@inline
def _seal(key: np.uint64, row: Bits) -> np.uint32:
    total = np.uint64(0)
    for index in range(len(row)):
        total += np.uint64(row[index])
    return np.uint32(((key ^ key >> _HALF) + total) * _FACTOR >> _HALF)


@inline
def recall(memo: Memo, key: np.uint64, row: Bits) -> bool:
    """Overwrite `row`. True if it is now what was stored under the key."""
    place = _place(memo, key)
    for index in range(len(row)):
        row[index] = memo[place, index + 1]
    return bool(memo[place, 0] == _seal(key, row))


@inline
def remember(memo: Memo, key: np.uint64, row: Bits) -> None:
    place = _place(memo, key)
    memo[place, 0] = _seal(key, row)
    for index in range(len(row)):
        memo[place, index + 1] = row[index]
