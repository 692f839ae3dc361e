"""Positions with known answers, played through `choose_orders`."""

import pytest
from diplomacy import Game

from gbdi_agent import choose_orders
from planner import resolve
from planner.board import load_board
from planner.errors import InputError
from planner.styles import Way
from tests.agent.table import Table
from tests.helpers import game_with

SEEDS = range(6)


def plays(units, centres, power="FRANCE", phase="F1905M", seeds=SEEDS):
    game = game_with(units, centres, phase)
    return game, [choose_orders(game, power, effort="quick", seed=seed) for seed in seeds]


def provinces_after(game, orders, power="FRANCE"):
    return {unit[2:5] for unit in resolve(game, orders)[power]}


def test_cuts_the_support_that_would_hold_a_centre():
    game, plans = plays(
        {"FRANCE": ["F ION", "F TYS", "F MAO"], "GERMANY": ["A TUN", "A NAF"]},
        {"FRANCE": ["BRE", "SPA", "POR", "NAP", "ROM", "GRE"], "GERMANY": ["TUN", "BER"]},
    )
    for plan in plans:
        assert "TUN" in provinces_after(game, {"FRANCE": plan, "GERMANY": ["A NAF S A TUN"]})


def test_self_bounce_guards_three_centres_with_two_units():
    _, plans = plays(
        {"AUSTRIA": ["A VIE", "A RUM"], "RUSSIA": ["A GAL"]},
        {"AUSTRIA": ["VIE", "BUD", "RUM", "SEV", "BUL", "SER", "TRI"], "RUSSIA": ["WAR", "MOS"]},
        "AUSTRIA",
        seeds=range(12),
    )
    # Russia would not walk into a certain bounce, so now and then Austria does better to move on.
    bounces = [plan for plan in plans if sorted(plan) == ["A RUM - BUD", "A VIE - BUD"]]
    assert len(bounces) > len(plans) / 2


def test_beleaguered_garrison_denies_the_leader_its_last_centre():
    # France attacks England's Spain with support. An equal attack leaves the garrison standing.
    centres = [c for c in load_board("standard").centres if c not in ("POR", "SPA", "TUN")]
    game, plans = plays(
        {"ITALY": ["A POR", "F WES"], "FRANCE": ["A GAS", "A MAR"], "ENGLAND": ["A SPA"]},
        {"ITALY": ["POR", "TUN"], "FRANCE": centres[:17], "ENGLAND": ["SPA", *centres[17:]]},
        "ITALY",
    )
    attack = ["A GAS - SPA", "A MAR S A GAS - SPA"]
    for plan in plans:
        assert "SPA" not in provinces_after(game, {"ITALY": plan, "FRANCE": attack})


def test_lands_an_army_by_supported_convoy():
    _, plans = plays(
        {"ENGLAND": ["A WAL", "F ENG", "F MAO"], "FRANCE": ["F BRE"]},
        {"ENGLAND": ["LON", "EDI", "LVP", "BEL", "SPA", "POR"], "FRANCE": ["BRE", "PAR"]},
        "ENGLAND",
    )
    attack = ["A WAL - BRE VIA", "F ENG C A WAL - BRE", "F MAO S A WAL - BRE"]
    assert [sorted(plan) for plan in plans] == [attack] * len(SEEDS)


def test_a_guessing_game_gets_a_mixed_answer():
    _, plans = plays(
        {"RUSSIA": ["A FIN"], "ENGLAND": ["F BAR"]},
        {"RUSSIA": ["NWY", "STP", "SWE"], "ENGLAND": ["LON", "EDI"]},
        "RUSSIA",
        seeds=range(24),
    )
    assert {"A FIN - NWY", "A FIN - STP"} == {order for (order,) in plans}


def test_takes_the_eighteenth_centre():
    centres = [c for c in load_board("standard").centres if c not in ("MUN", "BER", "KIE")]
    game, plans = plays(
        {"FRANCE": ["A BUR", "A RUH"], "GERMANY": ["A MUN"]},
        {"FRANCE": centres[:17], "GERMANY": ["MUN", "BER", "KIE"], "TURKEY": centres[17:]},
    )
    assert all("MUN" in provinces_after(game, {"FRANCE": plan}) for plan in plans)


def test_stops_a_solo_rather_than_take_a_centre():
    centres = [c for c in load_board("standard").centres if c not in ("MUN", "VIE", "BER")]
    _, plans = plays(
        {"FRANCE": ["A BUR"], "GERMANY": ["A BOH"], "AUSTRIA": ["F ADR"]},
        {"FRANCE": centres[:17], "GERMANY": ["BER", *centres[17:]], "AUSTRIA": ["MUN", "VIE"]},
        "GERMANY",
    )
    assert plans == [["A BOH - MUN"]] * len(SEEDS)


def test_moves_an_idle_unit_towards_the_front():
    _, plans = plays(
        {"FRANCE": ["A POR", "A BUR"], "GERMANY": ["A MUN", "A RUH"]},
        {"FRANCE": ["POR", "SPA", "PAR", "BRE", "MAR"], "GERMANY": ["MUN", "KIE"]},
        phase="S1905M",
    )
    assert all("A POR - SPA" in plan for plan in plans)


def test_openings_vary():
    openings = {tuple(choose_orders(Game(), "FRANCE", effort="quick", seed=n)) for n in range(12)}
    assert len(openings) > 2


def test_retreats_into_an_open_centre():
    game = game_with({"FRANCE": ["A BUR"], "GERMANY": ["A MUN", "A RUH"]}, phase="F1901M")
    game.set_orders("GERMANY", ["A MUN - BUR", "A RUH S A MUN - BUR"])
    game.process()
    assert choose_orders(game, "france") == ["A BUR R BEL"]


def test_builds_every_unit_due_and_disbands_the_least_useful():
    game = game_with(
        {"FRANCE": ["A BUR"], "GERMANY": ["A MUN", "A KIE", "A BER", "F BAR"]}, phase="W1901A"
    )
    assert [order[-1] for order in choose_orders(game, "FRANCE")] == ["B", "B"]
    game.set_units("GERMANY", ["A MUN", "A KIE", "A BER", "A SYR"], reset=True)
    game.set_centers("RUSSIA", ["ANK", "CON", "SMY"])
    game.set_units("RUSSIA", ["A SMY", "A ARM", "A ANK"])
    assert choose_orders(game, "GERMANY") == ["A SYR D"]


def test_learns_that_a_power_is_absent_and_whom_another_attacks():
    table = Table(Game(), "FRANCE").run()
    table.advance({"ITALY": ["A VEN - TRI", "A ROM - VEN", "F NAP - ION"]}).run()
    italy, england = (table.mind.beliefs[power].style(0.4) for power in ("ITALY", "ENGLAND"))
    assert italy.ways[Way.IDLE] == 0 < 0.3 < england.ways[Way.IDLE]
    assert max(italy.hostility) == italy.hostility[0] > 0


def test_learns_that_a_power_repeats_itself():
    table, bounce = Table(Game(), "FRANCE", {"negotiation.enabled": False}), "A MUN - BER"
    stranger = table.mind.beliefs["GERMANY"].style(0.4)
    for _ in range(4):
        table.run().orders = []
        table.advance({"GERMANY": [bounce, "A BER H", "F KIE - BER"]})
    assert table.mind.beliefs["GERMANY"].style(0.4).ways[Way.HABIT] > 3 * stranger.ways[Way.HABIT]
    forecast = table.run().agent.blackboard.plans.outlook.forecast
    expected = [bounce in map(str, forecast.table.decode(world)) for world in forecast.checks]
    assert sum(expected) > 0


@pytest.mark.parametrize("arguments", [{"power": "NARNIA"}, {"power": "FRANCE", "effort": "max"}])
def test_bad_arguments_are_explained(arguments):
    with pytest.raises(InputError, match="use"):
        choose_orders(Game(), **arguments)
