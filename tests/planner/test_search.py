import itertools
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from diplomacy import Game
from hypothesis import given, settings
from hypothesis import strategies as st

from planner import Action, Position
from planner.crew import Crew
from planner.forecast import Forecaster
from planner.kernel import measures
from planner.kernel.layout import FREE
from planner.outlook import Appetite, Outlook
from planner.plans import Constraints, is_feasible, is_part_of, stack
from planner.reading import read_order
from planner.search import Search
from planner.settings import PlannerSettings, SearchSettings
from planner.styles import Style, Way
from planner.weights import load_weights
from tests.helpers import crowded_game, game_with

DEFAULTS = SearchSettings()


def always(way, **more):
    return Style(tuple(float(each is way) for each in Way), **more)


def outlook_for(game, power, styles=None, work=8000, **options):
    forecaster = Forecaster(
        Position.of(game), load_weights(), PlannerSettings(), work, 0, power, styles
    )
    return Outlook(forecaster.finish().forecast(), power, **options)


def searched(outlook, work=8000, seed=0, settings=DEFAULTS, **options):
    search = Search(outlook, settings, seed, **options)
    search.run(work)
    return search


def assert_coherent(orders):
    given = {order.unit: order for order in orders}
    for order in orders:
        if order.target in given:
            helped = given[order.target]
            assert order.destination == (helped.enters if helped.action is Action.MOVE else "")


@settings(max_examples=20)
@given(st.integers(0, 10**6))
def test_every_plan_is_feasible_complete_coherent_and_within_constraints(seed):
    rng = random.Random(seed)
    position = Position.of(game := crowded_game("standard", rng))
    power = max(position.units, key=lambda name: len(position.units[name]))
    moves = [o for o in position.legal_orders[power] if o.action is Action.MOVE and not o.via]
    required, *forbidden = rng.sample(moves, min(len(moves), 4))
    constraints = Constraints(frozenset([required]), frozenset(forbidden))
    partners = {name: Appetite(0, 0.1) for name in position.board.powers if name != power}
    search = Search(
        outlook_for(game, power, work=1000, constraints=constraints, partners=partners),
        DEFAULTS,
        seed,
    )
    for _ in range(5):
        search.step()
        for plan in search.population:
            assert is_feasible(plan.orders)
            assert {order.unit for order in plan.orders} >= set(position.units[power])
            assert required in plan.orders
            assert not set(forbidden) & set(plan.orders)
            assert_coherent(plan.orders)


def test_forecast_plans_are_coherent_and_varied():
    game = crowded_game("standard", random.Random(3))
    forecast, position = outlook_for(game, "FRANCE").forecast, Position.of(game)
    for world in forecast.checks:
        for power in position.units:
            assert_coherent(forecast.table.decode(world[forecast.table.units_of(power)]))
    assert len({world.tobytes() for world in forecast.checks}) > 10


def test_the_forecast_follows_beliefs_about_style():
    def rate(text, style):
        forecast = outlook_for(Game(), "FRANCE", {"GERMANY": style}, work=40_000).forecast
        return np.mean([text in map(str, forecast.table.decode(w)) for w in forecast.checks])

    assert rate("F KIE H", always(Way.IDLE)) == 1
    assert rate("F KIE H", Style()) < 0.2
    habit = read_order(Position.of(Game()), "GERMANY", "F KIE - HEL")
    assert rate(str(habit), always(Way.HABIT, habits=(habit,))) > 3 * rate(str(habit), Style())
    towards_italy = lambda tilt: always(Way.HUMAN, hostility=(0, 0, 0, 0, tilt, 0, 0))  # noqa: E731
    game = game_with({"FRANCE": ["A PAR"], "GERMANY": ["A TYR"]})
    forecasts = [
        outlook_for(game, "FRANCE", {"GERMANY": towards_italy(t)}).forecast for t in (-2, 2)
    ]
    calm, hostile = (
        sum("A TYR - VEN" in map(str, f.table.decode(world)) for world in f.checks)
        for f in forecasts
    )
    assert calm < hostile


def test_finds_the_optimum_of_a_small_position():
    game = game_with({"FRANCE": ["A BUR", "A PIC", "F ENG"], "GERMANY": ["A BEL", "A MUN"]})
    outlook = outlook_for(game, "FRANCE")
    table = outlook.forecast.table
    options = [[o for o in table.orders if o.unit == unit] for unit in table.units[:3]]
    plans = np.stack([table.encode(orders) for orders in itertools.product(*options)])
    best = (
        outlook.shares(outlook.forecast.simulator(), plans, outlook.worlds) @ outlook.weights
    ).max()
    assert searched(outlook, 20_000).best.utility == pytest.approx(best, abs=0.01)


def test_stops_once_a_lone_units_orders_are_exhausted():
    search = searched(outlook_for(game_with({"FRANCE": ["A POR"]}), "FRANCE"), work=10**6)
    assert len(search.logbook) < 20


def test_is_anytime_and_never_gets_worse():
    search = Search(outlook_for(Game(), "RUSSIA"), DEFAULTS, 0)
    assert len(search.draw_orders()) == 4
    search.run(5000)
    utilities = search.logbook.select("utility")
    assert utilities == sorted(utilities)


def test_keeps_its_population_when_a_commitment_arrives():
    search = searched(outlook_for(Game(), "RUSSIA"))
    before, position = search.best.orders, Position.of(Game())
    promise = read_order(position, "RUSSIA", "F STP/SC - LVN")
    search.reconsider(replace(search.outlook, constraints=Constraints(frozenset([promise]))))
    assert all(promise in plan.orders for plan in search.population)
    others = {order for order in before if order.unit != promise.unit}
    assert any(others <= set(plan.orders) for plan in search.population)


def test_asks_for_a_support_only_if_it_could_be_granted():
    game = game_with(
        {"FRANCE": ["A PIC"], "GERMANY": ["A RUH"], "ENGLAND": ["A BEL"]}, phase="F1901M"
    )

    def best_joint(demand, trust):
        options = {"partners": {"GERMANY": Appetite(demand, 0.05)}, "trust": {"GERMANY": trust}}
        search = searched(outlook_for(game, "FRANCE", {"ENGLAND": always(Way.IDLE)}, **options))
        plan = max(search.population, key=lambda plan: plan.value)
        return plan, plan.value - search.best.utility

    plan, gain = best_joint(demand=-5, trust=0.9)
    assert list(map(str, plan.orders)) == ["A PIC - BEL", "A RUH S A PIC - BEL"]
    assert is_part_of(plan.basic_plans[1:], plan.basic_plans)
    assert plan.confidence == pytest.approx(0.9, abs=0.01)
    assert best_joint(demand=-5, trust=0.5)[1] < gain
    assert best_joint(demand=5, trust=0.9)[1] < 0.001


def test_diversity_spreads_the_elite():
    def spread(diversity):
        settings = SearchSettings(diversity=diversity, elitism=1.0, population=6, slack=0.5)
        return measures.dispersion(stack(searched(outlook, settings=settings).population))

    outlook = outlook_for(Game(), "RUSSIA")
    assert spread(2.0) > spread(0.0)


def test_searches_share_no_randomness_with_each_other_or_the_process():
    outlook = outlook_for(Game(), "RUSSIA")
    course = lambda seed: searched(outlook, seed=seed).logbook.select("outcomes", "dispersion")  # noqa: E731
    state = random.getstate()
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(course, [1, 2, 1])) == [course(1), course(2), course(1)]
    assert course(1) != course(2)
    assert random.getstate() == state


def test_a_crew_gives_the_same_plans_on_threads_as_without():
    outlook = outlook_for(Game(), "RUSSIA")
    with ThreadPoolExecutor(3) as pool:
        first, second = (searched(outlook, crew=Crew(3, how)) for how in (map, pool.map))
    assert [plan.key for plan in first.population] == [plan.key for plan in second.population]


def test_measures_of_plan_sets():
    plans = np.array([[1, 2, FREE], [1, 3, 4], [1, 2, FREE]], np.uint16)
    assert measures.similarity(plans[0], plans[1]) == 1 / 4
    assert measures.dispersion(plans) == pytest.approx(1 - (1 / 4 + 1 + 1 / 4) / 3)
    assert measures.popularity(plans, 1, 2) == pytest.approx(2 / 3)


def test_a_refusal_costs_nothing_and_a_betrayal_does():
    assert measures.plan_value(1.0, 3.0, 0.0, 0.9) == 0
    assert measures.plan_value(1.0, 3.0, 0.5, 0.9) == pytest.approx(0.5 * (0.9 - 0.3))
    assert measures.plan_value(1.0, 3.0, 0.5, 0.5) == pytest.approx(-1)
    assert measures.execution_belief(0.2, 0.5, 0.9) == pytest.approx(0.55)
