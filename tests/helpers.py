import gzip
import itertools
import json
import os
import sys
from pathlib import Path

import pytest
from diplomacy import Game

from bots.lineup import Lineup
from bots.local.referee import Entrant, GameSpec
from bots.players import factory_for
from planner import Action, Position
from planner.board import load_board

GBDI = [sys.executable, "-c", "from bots.cli import main; main()"]


def shared_data(name):
    folder = os.environ.get("GBDI_DATA")
    if not folder:
        pytest.skip("GBDI_DATA does not name the folder of human games and DATC cases")
    return Path(folder) / name


def human_games(name, count=None):
    with gzip.open(shared_data(name), "rt") as lines:
        yield from map(json.loads, itertools.islice(lines, count))


def game_with(units, centres=None, phase=None, map_name="standard"):
    """A game with only these units on the board, and these centres if any are given."""
    load_board(map_name)
    game = Game(map_name=map_name)
    game.clear_units()
    for power, own in units.items():
        game.set_units(power, list(own))
    if centres is not None:
        game.clear_centers()
        for power, own in centres.items():
            game.set_centers(power, list(own))
    if phase:
        game.set_current_phase(phase)
    game.clear_cache()
    return game


def engine_result(game, orders):
    """Each power's undislodged units once the engine has processed `orders`."""
    for power, own in orders.items():
        game.set_orders(power, list(own or ()))
    game.process()
    return {name: sorted(power.units) for name, power in game.powers.items()}


def crowded_game(map_name, rng):
    """Units of a few powers packed around one province, so that their orders interact."""
    board = load_board(map_name)
    region = [rng.choice(board.provinces)]
    for province in region:
        if len(region) < 18:
            region += sorted(board.borders[province] - set(region))
    powers = rng.sample(board.powers, min(len(board.powers), rng.randint(2, 4)))
    units = {power: [] for power in powers}
    for province in region:
        nodes = [node for node in board.nodes if node[2:5] == province]
        if nodes and rng.random() < 0.8:
            units[rng.choice(powers)].append(rng.choice(nodes))
    return game_with(units, map_name=map_name)


def tangled_orders(game, rng):
    """Legal orders in which most supports and convoys match a move, whoever makes it."""
    position = Position.of(game)
    options = {unit: [] for unit in position.unit_owners}
    for order in position.table.orders:
        options[order.unit].append(order)
    units = rng.sample(list(options), len(options))
    chosen = {}
    for unit in units[: round(len(units) * rng.uniform(0.3, 0.7))]:
        if unit in chosen:
            continue
        order = chosen[unit] = rng.choice([o for o in options[unit] if not o.target])
        for chain in position.routes.get((unit, order.enters), ()):
            if rng.random() < (0.7 if order.via else 0.2):
                for fleet in (position.occupants[sea] for sea in chain):
                    chosen.setdefault(fleet, type(order)(fleet, Action.CONVOY, unit, order.enters))
    goals = {(unit, "" if o.target else o.enters) for unit, o in chosen.items()}
    goals |= {(unit, "") for unit in units if unit not in chosen}
    for unit in units:
        matching = [o for o in options[unit] if (o.target, o.destination) in goals]
        pool = matching if matching and rng.random() < 0.9 else options[unit]
        chosen.setdefault(unit, rng.choice(pool))
    spell = lambda order: str(order._replace(via=order.via and rng.random() < 0.7))  # noqa: E731
    return {power: [spell(chosen[unit]) for unit in own] for power, own in position.units.items()}


def spec_for(seats, map_name="standard", hang_seconds=60, **options):
    seating = Lineup.parse(seats, load_board(map_name).powers).seating()
    entrants = {p: Entrant(name, factory_for(name, hang_seconds)) for p, name in seating.items()}
    return GameSpec(map_name, entrants, **options)
