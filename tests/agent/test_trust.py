import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import rel_entr

from gbdi_agent.information import closest, on_hearsay
from gbdi_agent.settings import BeliefSettings
from gbdi_agent.trust import Honour, Kind
from negotiation.messages import Act, Claim, Topic
from tests.agent.table import Table
from tests.agent.test_negotiating import FG, besieged

SETTINGS = BeliefSettings()
STRANGER = Honour.of_stranger(SETTINGS)
EVENT = np.array([True, True, False, False])
distributions = st.lists(st.floats(0.05, 1), min_size=4, max_size=4).map(lambda x: x / np.sum(x))


@given(distributions, distributions)
def test_no_distribution_that_meets_the_constraint_is_closer(belief, other):
    revised = closest(belief, EVENT, other[EVENT].sum())
    assert revised[EVENT].sum() == pytest.approx(other[EVENT].sum())
    assert rel_entr(revised, belief).sum() <= rel_entr(other, belief).sum() + 1e-9


def test_hearsay_counts_by_its_reliability_and_only_if_it_is_news():
    even, sure = np.full(4, 0.25), np.array([0.45, 0.45, 0.05, 0.05])
    assert on_hearsay(even, even, EVENT, 1.0, 0.5)[EVENT].sum() == pytest.approx(0.75)
    assert on_hearsay(sure, even, EVENT, 0.6, 0.9) is sure


def test_a_breach_carries_to_similar_kinds_and_weighs_by_its_harm():
    slight, grave = (STRANGER.broken(Kind.PEACE, harm, SETTINGS) for harm in (0.0, 1.0))
    kinds = Kind.PEACE, Kind.ZONE, Kind.ORDER, Kind.WORD
    assert [*map(slight.trust, kinds)] == sorted(map(slight.trust, kinds))
    assert grave.trust(Kind.PEACE) < slight.trust(Kind.PEACE) < SETTINGS.least_trust
    assert grave.nearness_to_ideal(Kind.PEACE) == 0 < STRANGER.nearness_to_ideal(Kind.PEACE)


def test_trust_is_rebuilt_more_slowly_after_each_breach():
    honour, waits = STRANGER, []
    for _ in range(2):
        honour = honour.broken(Kind.ORDER, 0.5, SETTINGS)
        waits.append(0)
        while honour.trust(Kind.ORDER) < SETTINGS.least_trust:
            honour, waits[-1] = honour.faded(SETTINGS), waits[-1] + 1
    assert 2 < waits[0] < waits[1] < 60


def betrayed(stab):
    game = besieged()
    game.set_current_phase("S1901M")
    table = Table(game, "FRANCE").sign("GERMANY", f"peace({FG})")
    table.hear("question(ITALY, FRANCE, leads(GERMANY))")
    table.orders = ["A GAS H", "A MAR H"]
    return table.advance({"GERMANY": stab}).run()


def test_a_betrayal_is_weighed_sanctioned_and_reported():
    futile, grave = betrayed(["A BUR - MAR"]), betrayed(["A BUR - PAR", "F ENG - BRE"])
    assert grave.mind.beliefs["GERMANY"].trust < futile.mind.beliefs["GERMANY"].trust
    assert grave.mind.regard["GERMANY"] < 0
    assert grave.of(Act.INFORM, "ITALY")[-1].point == Claim(Topic.BETRAYED, "GERMANY", "FRANCE")


@pytest.mark.parametrize(("orders", "direction"), [([], 1), (["A BUR - PAR"], -1)])
def test_an_assurance_is_checked_against_the_orders(orders, direction):
    table = Table(besieged(), "FRANCE")
    table.hear("inform(GERMANY, FRANCE, not attacks(GERMANY, FRANCE))")
    table.orders = []
    reliability = table.advance({"GERMANY": orders}).mind.beliefs["GERMANY"].reliability
    assert np.sign(reliability - SETTINGS.trust) == direction
