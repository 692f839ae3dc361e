import pytest

from negotiation import l1, meaning
from negotiation.meaning import Agreement
from negotiation.satisfaction import aspiration, owa
from planner import Phase, Position
from planner.reading import read_order
from tests.helpers import game_with

UNITS = {
    "FRANCE": ["A BUR", "A PIC", "F ENG"],
    "GERMANY": ["A MUN", "A RUH"],
    "ENGLAND": ["F NTH", "A BEL"],
}
FG = "[FRANCE, GERMANY]"


def position(phase="S1901M"):
    return Position.of(game_with(UNITS, phase=phase))


def signed(formula, parties=FG, form="Agree({parties}, {formula})"):
    deal = form.format(parties=parties, formula=formula)
    message = l1.parse(f"propose(FRANCE, {parties.replace('FRANCE, ', '')}, {deal})", position())
    return Agreement(message.deal, message.parties, message.phase)


def breakers(agreements, orders, now=None):
    now = now or position()
    given = {p: [read_order(now, p, text) for text in own] for p, own in orders.items()}
    return {v.power for v in meaning.judge(agreements, now, given) if v.breaches}


BOTH = "not (Do(FRANCE, A BUR - MAR) and Do(FRANCE, A PIC - PAR))"


@pytest.mark.parametrize(
    ("formula", "orders", "is_kept"),
    [
        ("Do(FRANCE, A BUR - MAR)", ["A BUR - MAR"], True),
        ("Do(FRANCE, A BUR - MAR)", ["A BUR - PAR"], False),
        ("Do(FRANCE, A BUR H)", [], True),
        ("not Do(FRANCE, A BUR - MAR)", ["A BUR - PAR"], True),
        ("not Do(FRANCE, A BUR - MAR)", ["A BUR - MAR"], False),
        ("not not Do(FRANCE, A BUR - MAR)", [], False),
        (BOTH, ["A BUR - MAR"], True),
        (BOTH, ["A BUR - MAR", "A PIC - PAR"], False),
        (f"dmz({FG}, [BEL])", ["A PIC - BEL"], False),
        (f"dmz({FG}, [BEL])", ["A PIC S A RUH - BEL"], False),
        (f"dmz({FG}, [WAL])", ["F ENG C A BEL - WAL"], False),
        (f"dmz({FG}, [BUR])", ["A BUR H"], True),
        (f"peace({FG})", ["A BUR - RUH"], False),
        (f"peace({FG})", ["A BUR S A BEL - RUH"], False),
        (f"peace({FG})", ["A BUR S A RUH - MUN"], True),
        (f"peace({FG})", ["A BUR S A BEL"], True),
        (f"alliance({FG}, [ENGLAND])", ["A BUR S A BEL"], False),
        (f"alliance({FG}, [ENGLAND])", ["A BUR - MUN"], False),
        (f"alliance({FG}, [ENGLAND])", ["A BUR - BEL"], True),
        (f"peace({FG}) and Do(FRANCE, A BUR - RUH)", ["A BUR - RUH"], True),
    ],
)
def test_what_breaks_each_form(formula, orders, is_kept):
    agreements = [signed(formula)]
    assert breakers(agreements, {"FRANCE": orders}) == (set() if is_kept else {"FRANCE"})
    if not is_kept and orders:
        given = [read_order(position(), "FRANCE", text) for text in orders]
        assert not meaning.constraints(agreements, position(), "FRANCE").permit(given)


def test_a_commit_binds_only_its_debtor():
    promise = signed(f"peace({FG})", form="Commit(FRANCE, GERMANY, {formula})")
    assert breakers([promise], {"FRANCE": ["A BUR - MUN"], "GERMANY": ["A RUH - BUR"]}) == {
        "FRANCE"
    }


def test_only_the_same_parties_can_override_a_peace():
    peace, attack = signed(f"peace({FG})"), {"FRANCE": ["A BUR - RUH"]}
    assert not breakers([peace, signed("Do(FRANCE, A BUR - RUH)")], attack)
    assert not breakers([peace, signed(f"not peace({FG})")], attack)
    assert breakers([signed(f"not peace({FG})"), peace], attack)
    assert breakers([peace, signed("Do(FRANCE, A BUR - RUH)", "[FRANCE, ENGLAND]")], attack)


@pytest.mark.parametrize(
    ("formula", "last"),
    [
        ("Do(FRANCE, A BUR H)", "S1901M"),
        (f"dmz({FG}, [BEL])", "S1901R"),
        (f"dmz({FG}, [BEL], until F1901M)", "W1901A"),
        (f"peace({FG}, until S1902M)", "S1902R"),
        (f"peace({FG})", "F1902M"),
    ],
)
def test_how_long_each_form_lasts(formula, last):
    phases = ["S1901M", "S1901R", "F1901M", "F1901R", "W1901A", "S1902M", "S1902R", "F1902M"]
    lasting = [name for name in phases if signed(formula).lasts_into(Phase.parse(name))]
    assert lasting == phases[: phases.index(last) + 1]


def test_a_demilitarised_province_bars_retreats():
    game = game_with({"FRANCE": ["A BUR"], "GERMANY": ["A MUN", "A RUH"]})
    game.set_orders("GERMANY", ["A MUN - BUR", "A RUH S A MUN - BUR"])
    game.process()
    zone = [signed(f"dmz({FG}, [BEL])")]
    assert breakers(zone, {"FRANCE": ["A BUR R BEL"]}, Position.of(game)) == {"FRANCE"}
    assert not breakers(zone, {"FRANCE": ["A BUR R PAR"]}, Position.of(game))


def test_owa_runs_from_the_best_value_to_the_mean():
    assert owa([1, 3, 2], optimism=1) == 3
    assert owa([1, 3], optimism=0.5) == pytest.approx((3 + 0.5 * 1) / 1.5)
    assert owa([1, 3, 2], optimism=1e-9) == pytest.approx(2)


def test_aspiration_falls_from_the_best_deal_to_no_deal():
    assert [aspiration(1, 5, t, concession=2) for t in (0, 0.5, 1)] == [5, 2, 1]
