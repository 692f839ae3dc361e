import json
import random
import re

import pytest
from diplomacy import Game

from bots.atlas import SCRIPT, chart_of, charted_maps
from planner.board import load_board
from planner.errors import MapError
from tests.helpers import tangled_orders


@pytest.mark.parametrize("name", charted_maps())
def test_a_chart_has_every_place_on_its_map(name):
    board = load_board(name)
    chart = chart_of(board)
    assert set(re.findall(r'data-province="(\w+)"', chart.svg)) == set(board.provinces)
    assert {node[2:] for node in board.nodes} <= set(chart.spots) & set(chart.names)
    assert set(board.centres) <= set(chart.centres)
    assert len(set(chart.colours.values())) == len(board.powers)


def test_a_map_without_a_picture_names_those_with_one():
    with pytest.raises(MapError, match="colonial has no picture; ancmed, "):
        chart_of(load_board("colonial"))


@pytest.mark.parametrize("name", ["standard", "ancmed", "modern", "pure"])
def test_the_inlined_script_draws_every_unit_and_order(name, page):
    chart, game = chart_of(load_board(name)), Game(map_name=name)
    orders = tangled_orders(game, random.Random(1))
    phase = {"state": game.get_state(), "orders": orders}
    call = f"new GameMap(document.body, {json.dumps(chart._asdict())}).show({json.dumps(phase)})"
    page.set_content(f"<body><script type=module>{SCRIPT.read_text()}\n{call}</script>")
    count = sum(map(len, orders.values()))
    assert page.locator("[data-unit]").count() == page.locator("[data-order]").count() == count
    assert "NaN" not in page.inner_html("svg")
