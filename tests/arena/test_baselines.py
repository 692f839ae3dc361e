from collections import Counter

import pytest

from bots.arena.match import Match
from bots.arena.runner import Runner, play_match
from bots.arena.statistics import Contest
from bots.baselines.dumbbot import DumbBot, Survey
from bots.baselines.greedy import GreedyPlayer
from gbdi_agent.seat import Seat, Turn
from planner import Position
from tests.arena.support import InProcess
from tests.helpers import game_with


def orders_of(player, game, power, seed=0):
    outputs = []
    seat = Seat(power, seed, "quick", lambda: 0.0, outputs.append)
    seat.turn = Turn(Position.of(game))
    player(seat).observe(seat.turn)
    return sorted(outputs[-1].orders)


@pytest.mark.parametrize("map_name", ["standard", "ancmed", "modern", "pure"])
def test_baselines_give_only_legal_orders(map_name):
    match = Match.of("2 greedy, dumbbot", map_name=map_name)
    result = play_match(match, 1, Runner(InProcess()))
    assert not result.failed
    assert sum(seat.faults for seat in result.scored[1]) == 0


@pytest.mark.parametrize("player", ["dumbbot", "greedy"])
def test_baselines_beat_random_play(player):
    match = Match.of(f"3 {player}, 4 random", until=1904)
    comparison = play_match(match, 7, Runner(InProcess()), Contest((player, "random"))).comparison
    assert comparison.significant
    assert comparison.difference > 0


def test_dumbbot_values_follow_the_published_formula():
    # On this map every centre borders every other, so the blur can be worked out directly.
    game = game_with({"FRANCE": ["A PAR"], "GERMANY": ["A BER"]}, map_name="pure")
    size = 1 + 4 + 16
    at_home, total = 300 * size, 300 * size + 6 * 700 * size
    expected = 100 * at_home
    for weight in (1000, 30, 10, 6, 5, 4, 3, 2, 1):
        expected += weight * (total // 5)
        total = 7 * (total // 5)
    assert Survey(Position.of(game), "FRANCE").values["A PAR"] == expected


def test_dumbbot_varies_its_moves_but_never_blocks_itself():
    game = game_with(
        {"FRANCE": ["A PAR", "A BUR", "A PIC", "A GAS"], "GERMANY": ["A MUN", "A BEL"]}
    )
    plans = {tuple(orders_of(DumbBot, game, "FRANCE", seed)) for seed in range(60)}
    assert len(plans) > 3
    assert any(" S " in order for plan in plans for order in plan)
    for plan in plans:
        ends = Counter(order.split()[3 if order.split()[2] == "-" else 1] for order in plan)
        assert list(ends.values()) == [1] * 4


def test_greedy_backs_up_an_attack_on_the_nearest_centre():
    units = {"FRANCE": ["A TYR", "A BOH"], "GERMANY": ["A MUN"]}
    game = game_with(units, centres={"FRANCE": ["VIE", "TRI", "VEN"]})
    assert orders_of(GreedyPlayer, game, "FRANCE") in (
        ["A BOH - MUN", "A TYR S A BOH - MUN"],
        ["A BOH S A TYR - MUN", "A TYR - MUN"],
    )
