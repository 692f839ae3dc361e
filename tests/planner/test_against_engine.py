"""The kernel must give the engine's result. `GBDI_EXHAUSTIVE=1` checks everything, slowly."""

import json
import os
import random
import re

import pytest
from diplomacy import Game, Map

from planner import Position, resolve
from planner.board import _convoy_paths, load_board, map_names
from tests.helpers import (
    crowded_game,
    engine_result,
    game_with,
    human_games,
    shared_data,
    tangled_orders,
)

EXHAUSTIVE = bool(os.environ.get("GBDI_EXHAUSTIVE"))


def assert_same_result(game, orders):
    kernel = {power: sorted(units) for power, units in resolve(game, orders).items()}
    assert kernel == engine_result(game, orders), orders


@pytest.mark.parametrize("name", ["droidippy.jsonl.gz", "peskov.jsonl.gz"])
def test_human_games(name):
    checked = 0
    for record in human_games(name, None if EXHAUSTIVE else 25):
        for phase in record["phases"][:-1]:
            if phase["name"].endswith("M"):
                game = Game()
                game.set_state(phase["state"])
                assert_same_result(game, phase["orders"])
                checked += 1
    print(f"{checked} movement phases")
    assert checked > 100


@pytest.mark.parametrize("map_name", ["standard", "ancmed", "modern", "pure"])
def test_generated_orders(map_name):
    for seed in range(8000 if EXHAUSTIVE else 300):
        rng = random.Random(seed)
        game = crowded_game(map_name, rng)
        assert_same_result(game, tangled_orders(game, rng))


@pytest.mark.parametrize("map_name", map_names())
def test_every_engine_map(map_name):
    for seed in range(5):
        rng = random.Random(seed)
        game = crowded_game(map_name, rng)
        assert_same_result(game, tangled_orders(game, rng))


@pytest.mark.parametrize("map_name", ["standard", "modern", "pure", "standard_germany_italy"])
def test_legal_orders_are_the_engines(map_name):
    for seed in range(20):
        game = crowded_game(map_name, random.Random(seed))
        offered = {order for own in game.get_all_possible_orders().values() for order in own}
        # The engine also lists each support of a move to a coast with that coast named.
        expected = {order for order in offered if not re.search(r" S .* - .../..$", order)}
        assert set(map(str, Position.of(game).table.orders)) == expected


def test_the_engine_accepts_every_legal_order_around_a_port():
    for seed in range(20):
        game = crowded_game("ancmed", random.Random(seed))
        for power, orders in Position.of(game).legal_orders.items():
            for order in orders:
                game.set_orders(power, [str(order)])
        assert game.error == []


@pytest.mark.parametrize("map_name", ["standard", "ancmed", "modern"])
def test_sea_routes_are_the_engines(map_name):
    def flatten(paths):
        every = [path for bucket in paths.values() for path in bucket if path[0] not in path[1]]
        return {(start, frozenset(seas), end) for start, seas, ends in every for end in ends}

    assert flatten(_convoy_paths(load_board(map_name))) == flatten(Map(map_name).convoy_paths)


def datc_position(case):
    powers = {power[:3]: power for power in load_board("standard").powers}
    units, orders = {}, {}
    for line in [*case.get("starting_state", ()), *case["orders"]]:
        power, text = line.split(": ")
        text = (
            re.sub(r"\((..)\)", r"/\1", text)
            .upper()
            .replace("->", "-")
            .replace("VIA CONVOY", "VIA")
        )
        if text[2:5] not in [unit[2:5] for own in units.values() for unit in own]:
            units.setdefault(powers[power], []).append(" ".join(text.split()[:2]))
        if line in case["orders"]:
            orders.setdefault(powers[power], []).append(text.replace("CONVOYS", "C A"))
    return game_with(units), orders


def datc_cases():
    cases = json.loads(shared_data("datc_v3.json").read_text())["cases"]
    movement = [
        case.get("preceding_main_phase", case) | {"name": case["name"], "ignore": "ignore" in case}
        for case in cases
        if case["phase"] != "Build"
    ]
    assert len(movement) > 140
    return movement


def test_datc_movement_cases():
    for case in datc_cases():
        assert_same_result(*datc_position(case))


def test_the_documented_differences_from_datc_are_all_there_are():
    differing = set()
    for case in datc_cases():
        game, orders = datc_position(case)
        engine_result(game, orders)
        results = game.result_history.last_value()
        given = [order for own in game.order_history.last_value().values() for order in own]
        for line, expected in case["orders"].items():
            unit = line.split(": ")[1].upper()[:5]
            if expected and not case["ignore"] and re.fullmatch(r"\w+: \w \S+ -> .*", line):
                ordered = any(order.startswith(unit) and " - " in order for order in given)
                moved = ordered and not any(r for u, r in results.items() if u.startswith(unit))
                if moved != (expected == "Succeeds"):
                    differing.add(case["name"][2:5].upper())
    assert differing == {"B02", "B09", "B10", "B12", "G02", "G07", "G08", "G11", "G19"}
