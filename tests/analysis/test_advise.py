import json

import pytest

from bots.analysis.counsel import history
from bots.analysis.typed import read_position
from bots.replay import replay_to
from bots.saved import read_game
from planner.board import load_board
from planner.errors import InputError
from planner.reading import read_orders
from tests.analysis.support import SIGNING, gbdi, saved_as, scripted

BOARD = load_board("standard")
TYPED = """F1903M
FRANCE: A BUR, F SPA/SC; centres: PAR, SPA
ENGLAND: F NTH
"""
SIEGE = """Fall 1901
France: A Burgundy; centres Paris
Germany: A Munich, A Berlin; centres Munich, Berlin
Italy: A Tyrolia, A Bohemia; centres Venice, Rome
"""


def advised(position, *options):
    result = gbdi("advise", position, "--power", "fra", "--effort", "quick", "--json", *options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize(
    "text",
    [
        TYPED.lower().replace("\n", "\r\n\r\n"),
        "Phase: Autumn 1903 # after the retreats\n\nFrance\n  Units: army Burgundy, fleet Spain"
        " (south coast)\n  Centers: Paris and Spain\nEngland\n- North Sea",
        "f1903m; FRA: bur, F spa/sc; owns par spa; ENG: F North Sea",
    ],
)
def test_a_position_reads_alike_however_it_is_typed(text):
    [phase] = read_position(text, BOARD).phases
    assert phase.name == "F1903M"
    assert phase.state.units == {"FRANCE": ["A BUR", "F SPA/SC"], "ENGLAND": ["F NTH"]}
    assert phase.state.centers == {"FRANCE": ["PAR", "SPA"], "ENGLAND": ["EDI", "LON", "LVP"]}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("France: A Paris\nGermany: A Muinch", "line 2: 'muinch' is no power or province"),
        ("A Paris", "line 1: name the power first"),
        ("France: Brest", "could be A BRE or F BRE"),
        ("France: F Spain", "could be F SPA/NC or F SPA/SC"),
        ("France: F Paris", "no fleet can stand in Paris"),
        ("France: A Paris; centres Burgundy", "Burgundy is not a supply centre"),
        ("France: A Paris\nItaly: A Paris", "PAR holds two units"),
        ("F1901R\nFrance: A Paris", "a retreat phase cannot be typed"),
        ("# nothing", "there are no units"),
        ("France: A Paris" + " " * 20_000, "limited to 20,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistyped_position_is_explained(text, problem):
    with pytest.raises(InputError, match=problem):
        read_position(text, BOARD)


def test_advice_gives_legal_orders_worse_alternatives_and_the_threat(tmp_path):
    text = "F1901M\nFrance: A Picardy, A Gascony; centres Paris\nGermany: A Burgundy, A Ruhr"
    (path := tmp_path / "position.txt").write_text(text, encoding="utf-8-sig")
    advice, game = advised(path), read_position(text, BOARD)
    assert advice == advised(text)
    for orders in (advice["orders"], *(each["orders"] for each in advice["alternatives"])):
        legal, errors = read_orders(game.position(game.phases[0]), "FRANCE", orders)
        assert (len(legal), errors) == (2, [])
    assert advice["alternatives"]
    assert all(each["cost"] >= 0 and each["changes"] for each in advice["alternatives"])
    assert {threat["power"] for threat in advice["threats"]} == {"GERMANY"}


def test_the_deals_to_propose_are_between_the_power_and_its_partner(played):
    every = [(p, advised(played, "--phase", "S1902M", "--power", p)) for p in BOARD.powers]
    proposals = [(power, each) for power, advice in every for each in advice["proposals"]]
    assert proposals
    for power, proposal in proposals:
        assert all(party in proposal["deal"] for party in (power, *proposal["partners"]))


def test_an_offer_is_worth_more_kept_than_broken():
    supports = "Do(ITALY, A TYR S A BUR - MUN) and Do(ITALY, A BOH S A BUR - MUN)"
    deal = f"Commit(ITALY, FRANCE, {supports}) Commit(FRANCE, ITALY, Do(FRANCE, A BUR - MUN))"
    offer = advised(SIEGE, "--deal", deal)["offer"]
    assert offer["orders"] == ["A BUR - MUN"]
    assert offer["if_kept"] > offer["if_broken"] + 0.2
    assert sum("S A BUR - MUN" in each["order"] for each in offer["betrayal"]) < 2
    assert offer["answer"] in ("accept", "reject")
    assert advised(SIEGE, "--deal", f"propose(FRANCE, ITALY, {deal})")["offer"] == offer


def test_an_offer_in_english_is_broken_by_a_real_breach():
    words = "I will stay out of Piedmont"
    offer = advised(SIEGE, "--deal", words, "--with", "ita")["offer"]
    assert offer["partners"] == ["ITALY"]
    assert "A TYR - PIE" in [each["order"] for each in offer["betrayal"]]


def test_advice_on_a_saved_game_keeps_its_deals_and_sees_no_others(tmp_path):
    path = saved_as(tmp_path / "game.json", scripted(({"FRANCE": ["A PAR - BUR"]}, SIGNING)))
    advice = advised(path)
    assert len(advice["standing"]) == 1
    plans = [advice["orders"], *(each["orders"] for each in advice["alternatives"])]
    assert not any("MUN" in order for plan in plans for order in plan if "S A MUN" not in order)
    assert advised(path, "--power", "italy")["standing"] == []


def test_a_deal_of_the_phase_itself_binds_only_while_that_is_unplayed(tmp_path):
    game = scripted(({}, SIGNING))
    assert advised(saved_as(tmp_path / "played.json", game), "--phase", "S1901M")["standing"] == []
    del game["phases"][1]
    assert len(advised(saved_as(tmp_path / "unplayed.json", game))["standing"]) == 1


def test_skipping_a_records_idle_talk_changes_no_deal_or_verdict(played):
    game = read_game(played)
    for power in BOARD.powers:
        brief, full = history(game, None, power), replay_to(game, None, power)
        assert list(map(_deals, brief)) == list(map(_deals, full))
    assert any(episode.verdicts for episode in replay_to(game, None))


def _deals(episode):
    return episode.closing.agreements, episode.verdicts


def test_builds_are_advised_and_printed(tmp_path):
    position = "Winter 1901\nFrance: A Spain; centres Paris, Spain"
    result = gbdi("advise", position, "--power", "France", "--out", tmp_path)
    assert "Best orders\n  A PAR B" in result.stdout
    assert (tmp_path / "advice.html").exists()


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["missing.txt"], "no file missing.txt"),
        ([SIEGE, "--power", "turkey"], "TURKEY has no units or centres"),
        ([SIEGE, "--deal", "peace?"], "name the power whose words they are with --with"),
        ([SIEGE, "--deal", "nice weather", "--with", "italy"], "cannot read that as one offer"),
        ([SIEGE, "--deal", "Commit(ITALY, FRANCE, Do(ITALY, A TYR - MOS))"], "impossible order"),
        ([SIEGE, "--deal", "Commit(ITALY FRANCE)"], "at character 14"),
        ([SIEGE, "--deal", "Commit(ITALY, GERMANY, Do(ITALY, A TYR H))"], "between FRANCE and"),
        ([SIEGE, "--player", "dumbbot"], "no adviser 'dumbbot'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_request_is_explained(arguments, problem):
    result = gbdi("advise", "--power", "france", "--json", *arguments)
    assert (result.exit_code, problem in result.stderr) == (2, True), result.stderr
