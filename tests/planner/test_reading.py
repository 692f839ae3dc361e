from pathlib import Path

import pytest
from diplomacy import Game

from bots.local.referee import play_game
from planner import Position, resolve
from planner.board import load_board
from planner.errors import InputError, OrderError
from planner.names import gazetteer
from planner.reading import read_order, read_orders
from tests.helpers import game_with, spec_for

POSITION = Position.of(game_with({"FRANCE": ["F MAO", "A BRE", "F SPA/SC", "A GAS"]}))
ISLANDS = (Path(__file__).parent / "islands.map").read_text()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("  a brest->paris ", "A BRE - PAR"),
        ("bre-gas", "A BRE - GAS"),
        ("A BRE - GAS via convoy", "A BRE - GAS VIA"),
        ("A BRE - POR", "A BRE - POR VIA"),
        ("F SPA holds", "F SPA/SC H"),
        ("Mid-Atlantic Ocean to Spain (north coast)", "F MAO - SPA/NC"),
        ("gas supports bre hold", "A GAS S A BRE"),
        ("F MAO convoys A BRE - NAF", "F MAO C A BRE - NAF"),
    ],
)
def test_orders_as_people_type_them(typed, meant):
    assert str(read_order(POSITION, "FRANCE", typed)) == meant


@pytest.mark.parametrize(
    ("power", "typed", "meant"),
    [
        ("FRANCE", "army paris to burgundy", "A PAR - BUR"),
        ("FRANCE", "France: Brest \u2192 the Channel.", "F BRE - ENG"),
        ("FRANCE", "brest-mid-atlantic", "F BRE - MAO"),
        ("RUSSIA", "F St Petersburg (south coast) - Gulf of Bothnia", "F STP/SC - BOT"),
        ("RUSSIA", "st. pete sc moves into GoB", "F STP/SC - BOT"),
        ("GERMANY", "Munich supports Paris to Burgundy", "A MUN S A PAR - BUR"),
        ("GERMANY", "MUNICH SUPPORTS THE FRENCH ARMY FROM PARIS TO BURG", "A MUN S A PAR - BUR"),
    ],
)
def test_orders_with_full_names_and_aliases(power, typed, meant):
    assert str(read_order(Position.of(Game()), power, typed)) == meant


@pytest.mark.parametrize("name", ["standard", "ancmed", "modern", "pure"])
def test_every_place_and_power_is_found_under_the_name_it_is_given(name):
    board = load_board(name)
    names = gazetteer(board)
    for location in {node[2:] for node in board.nodes}:
        assert names.words(names.place(location))[-1].place == location
        assert [word.place for word in names.words(location)] == [location]
    assert [names.words(names.power(power))[0].power for power in board.powers] == [*board.powers]


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ("F MAO - SPA", "could mean F MAO - SPA/NC or F MAO - SPA/SC"),
        ("A BRE - MUN", "cannot order"),
        ("F BRE - PAR", "cannot order"),
        ("charge!", "cannot read"),
        ("A" * 1000, "limited"),
    ],
)
def test_ambiguous_illegal_and_unreadable_orders_differ(typed, problem):
    with pytest.raises(OrderError, match=problem):
        read_order(POSITION, "FRANCE", typed)


def test_surplus_orders_are_left_out():
    winter = Position.of(game_with({"FRANCE": ["A BUR", "A PIC"]}, phase="W1901A"))
    orders, errors = read_orders(winter, "FRANCE", ["build F Brest", "A BRE B", "", "A PAR B"])
    assert list(map(str, orders)) == ["F BRE B"]
    assert len(errors) == 2


def test_resolve_leaves_the_game_alone_and_wants_a_movement_phase():
    game = Game()
    before = game.get_hash(), game.get_orders()
    assert resolve(game, {"france": ["A PAR - BUR", "nonsense"]})["FRANCE"][-1] == "A BUR"
    assert (game.get_hash(), game.get_orders()) == before
    with pytest.raises(InputError, match="not a movement phase"):
        resolve(game_with({}, phase="W1901A"), {})


def test_a_users_map_saved_on_windows_plays(tmp_path):
    path = tmp_path / "islands.map"
    path.write_bytes(b"\xef\xbb\xbf" + ISLANDS.replace("\n", "\r\n\r\n").encode())
    result = play_game(spec_for("silent, hold", str(path), until=1910))
    assert (result.winner, result.incidents) == ("EASTLAND", [])


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "not a valid map"),
        (ISLANDS.replace("ABUTS EAS", "ABUTS XXX"), "XXX"),
        ("#" * 10**6, "limit"),
    ],
    ids=["empty", "unknown province", "huge"],
)
def test_a_bad_map_is_explained(tmp_path, content, problem):
    (path := tmp_path / "bad.map").write_text(content)
    with pytest.raises(InputError, match=problem):
        load_board(str(path))
