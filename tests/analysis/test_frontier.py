import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots.analysis.frontier import Frontier, Point, undominated
from bots.analysis.valuation import Valuation
from negotiation import l1
from negotiation.meaning import Agreement
from negotiation.protocol import Talks
from planner import Position
from tests.helpers import game_with

PAIR = "FRANCE", "GERMANY"


@given(st.lists(st.tuples(st.integers(-4, 4), st.integers(-4, 4)), min_size=1))
def test_the_undominated_points_are_those_of_the_definition(points):
    def is_dominated(point):
        return any(p != point and p[0] >= point[0] and p[1] >= point[1] for p in points)

    expected = sorted({point for point in points if not is_dominated(point)}, reverse=True)
    assert [points[row] for row in undominated(points)] == expected


def test_the_nash_point_and_the_distances():
    frontier = Frontier.of([Point(4, -1), Point(3, 1), Point(1, 1), Point(1, 4), Point(-9, 9)])
    assert frontier.nash == (1, 4)
    assert frontier.distance(Point(3, 1)) == 0
    assert frontier.distance(Point(1, 1)) == pytest.approx(6 / math.hypot(2, 3))
    assert frontier.nash_distance(Point(1, 1)) == 3
    assert Frontier.of([Point(1, -1), Point(-1, 1)]).nash is None


def agreement(position, formula):
    text = f"propose(FRANCE, GERMANY, Agree([FRANCE, GERMANY], {formula}))"
    return Agreement(l1.parse(text, position).deal, PAIR, position.phase)


@pytest.mark.parametrize(
    "units",
    [
        {"FRANCE": ["A BUR", "A PIC"], "GERMANY": ["A RUH"], "ENGLAND": ["A BEL"]},
        {"FRANCE": ["A PIE"], "GERMANY": ["A TYR"], "ITALY": ["A VEN", "A ROM"]},
        {"FRANCE": ["F ENG", "A PIC"], "GERMANY": ["F NTH"], "ENGLAND": ["F LON"]},
    ],
)
def test_the_frontier_is_close_to_that_of_exhaustive_search(units):
    position = Position.of(game_with(units, phase="F1901M"))
    table, valuation = position.table, Valuation(Talks(position))
    issues = [unit for power in PAIR for unit in units[power]]
    choices = [[None, *(order for order in table.orders if order.unit == u)] for u in issues]
    every = np.stack([table.encode(filter(None, orders)) for orders in product(*choices)])
    points = [Point(*gains) for gains in valuation.gains(PAIR, every).tolist()]
    exact, extent = Frontier.of(points), np.ptp(points, axis=0).max()

    holds = " and ".join(f"Do({position.unit_owners[unit]}, {unit} H)" for unit in issues)
    bid = agreement(position, holds)
    brief, thorough = valuation.frontier(PAIR, [bid]), valuation.frontier(PAIR, [bid], 60)

    def shortfall(frontier):
        """How far the exact frontier is ahead, for both powers at once, where it is most so."""
        return max(min(max(np.subtract(p, q)) for q in frontier.points) for p in exact.points)

    unsearched = Frontier.of([valuation.worth(PAIR, bid)])
    assert {*brief.points, *thorough.points} <= set(points)
    assert shortfall(brief) < shortfall(unsearched) / 2
    assert shortfall(thorough) < extent / 10


def test_a_deal_that_only_forbids_orders_has_a_worth():
    units = {"FRANCE": ["A BUR"], "GERMANY": ["A SIL"]}
    position = Position.of(game_with(units, {"FRANCE": ["PAR"], "GERMANY": ["BER"]}, "F1901M"))
    centres = "dmz([FRANCE], [BEL, MUN, MAR])"
    assert Valuation(Talks(position)).worth(PAIR, agreement(position, centres)).first < -0.1
