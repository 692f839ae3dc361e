"""The plane of two negotiators' gains: its Pareto frontier, Nash point and distances."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Point(NamedTuple):
    """What each of two powers gains over having no deal, in its own supply centres."""

    first: float
    second: float


def undominated(points: ArrayLike) -> NDArray[np.intp]:
    """The rows that no other matches in both gains, from the first power's best to its worst."""
    first, second = np.asarray(points).T
    order = np.lexsort((-second, -first))
    best_before = np.maximum.accumulate(np.append(-np.inf, second[order]))[:-1]
    rows: NDArray[np.intp] = order[second[order] > best_before]
    return rows


class Frontier(NamedTuple):
    points: Sequence[Point]

    @classmethod
    def of(cls, points: Iterable[Point]) -> Frontier:
        """Having no deal is always among the choices."""
        every = [Point(0.0, 0.0), *points]
        return cls([every[index] for index in undominated(every)])

    @property
    def nash(self) -> Point | None:
        """The greatest product of gains; `None` if no deal gains both powers anything."""
        mutual = (point for point in self.points if min(point) > 0)
        return max(mutual, key=math.prod, default=None)

    def nearest(self, point: Point) -> Point:
        """On the line through the frontier's deals."""
        feet = (_foot(point, *ends) for ends in pairwise([self.points[0], *self.points]))
        return min(feet, key=lambda foot: math.dist(point, foot))

    def distance(self, point: Point) -> float:
        return math.dist(point, self.nearest(point))

    def nash_distance(self, point: Point) -> float | None:
        return math.dist(point, self.nash) if self.nash else None


def _foot(point: Point, start: Point, end: Point) -> Point:
    offset, way = complex(*point) - complex(*start), complex(*end) - complex(*start)
    along = min(1.0, max(0.0, (offset / way).real)) if way else 0.0
    return Point(start.first + along * way.real, start.second + along * way.imag)
