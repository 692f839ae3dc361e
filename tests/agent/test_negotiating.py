import re

import numpy as np
import pytest
from diplomacy import Game

from negotiation.messages import Act, Reason, orders_in, predicates
from negotiation.protocol import State
from tests.agent.table import Table
from tests.helpers import game_with

FG = "[FRANCE, GERMANY]"
HELP = "Do(GERMANY, A RUH S A PIC - BEL) and Do(FRANCE, A PIC - BEL)"


def belgium(phase="F1901M"):
    """France can take Belgium from England only with German support."""
    units = {"FRANCE": ["A PIC", "A MAR"], "GERMANY": ["A RUH", "A TYR"], "ENGLAND": ["A BEL"]}
    centres = {"FRANCE": ["BRE", "MAR"], "GERMANY": ["KIE", "MUN"], "ENGLAND": ["BEL"]}
    return game_with(units, centres | {"ITALY": ["NAP"]}, phase)


def besieged():
    """Germany is about to overrun France."""
    units = {"FRANCE": ["A GAS", "A MAR"], "GERMANY": ["A BUR", "A PIC", "F ENG"]}
    centres = {"FRANCE": ["PAR", "BRE", "MAR"], "GERMANY": ["KIE", "MUN", "BER"]}
    return game_with(units, centres | {"ITALY": ["NAP"]}, "F1901M")


def test_accepts_a_support_and_carries_out_its_side():
    table = Table(belgium(), "FRANCE").run()
    assert table.propose("GERMANY", HELP) == [Act.ACCEPT]
    assert "A PIC - BEL" in table.orders


@pytest.mark.parametrize(
    "formula",
    [
        f"peace({FG})",
        f"alliance({FG}, [ITALY])",
        "dmz([GERMANY], [PAR, BRE])",
        "Do(GERMANY, A BUR H) and Do(GERMANY, A PIC H) and Do(GERMANY, F ENG H)",
        "not Do(GERMANY, A BUR - PAR) and not Do(GERMANY, A PIC - PAR)"
        " and not Do(GERMANY, A PIC - BRE) and not Do(GERMANY, F ENG - BRE)",
    ],
)
def test_values_every_form_from_its_own_side(formula):
    assert Table(besieged(), "FRANCE").run().propose("GERMANY", formula) == [Act.ACCEPT]
    assert Table(besieged(), "GERMANY").run().propose("FRANCE", formula) == [Act.REJECT]


def test_refuses_a_term_too_long_to_judge():
    table = Table(besieged(), "FRANCE").run()
    assert table.propose("GERMANY", f"peace({FG}, until F1950M)") == [Act.REJECT]


def test_accepts_only_proposals_that_can_be_kept_together():
    rival = "Do(GERMANY, A RUH - BEL) and Do(FRANCE, A PIC H)"
    answers = Table(belgium(), "FRANCE").run().propose("GERMANY", rival, HELP)
    assert answers == [Act.REJECT, Act.ACCEPT]


def test_a_betrayer_gets_no_second_deal():
    table = Table(belgium("S1901M"), "FRANCE").run()
    assert table.propose("GERMANY", HELP) == [Act.ACCEPT]
    trust = table.mind.beliefs["GERMANY"].trust
    table.advance({"GERMANY": ["A RUH H"]}).run()
    assert table.mind.beliefs["GERMANY"].trust < trust / 2
    assert table.propose("GERMANY", HELP) == [Act.REJECT]


def test_a_kept_deal_raises_trust():
    table = Table(belgium("S1901M"), "FRANCE").run()
    table.propose("GERMANY", HELP)
    trust = table.mind.beliefs["GERMANY"].trust
    table.advance({"GERMANY": ["A RUH S A PIC - BEL"]})
    assert table.mind.beliefs["GERMANY"].trust > trust


def enters_france(orders):
    return any(re.fullmatch(r"\w \w+ - (PAR|BRE|MAR|GAS)", order) for order in orders)


def test_keeps_a_costly_peace_and_ends_it_by_notice():
    game = besieged()
    game.set_current_phase("S1901M")
    table = (
        Table(game, "GERMANY", {"desires.notice_loss": 0.1}).sign("FRANCE", f"peace({FG})").run()
    )
    assert not enters_france(table.orders)
    table.orders = []
    table.advance({}).run()
    assert not enters_france(table.orders)
    assert [str(agreement.notice) for agreement in table.mind.talks.agreements] == ["F1901M"]


def test_breaks_a_deal_only_if_set_to():
    table = Table(besieged(), "GERMANY", {"desires.breaks_deals": True})
    assert enters_france(table.sign("FRANCE", f"peace({FG})").run().orders)


def crowded_opening():
    game = Game()
    game.set_orders("AUSTRIA", ["A VIE - GAL", "A BUD - SER", "F TRI - ALB"])
    game.set_orders("TURKEY", ["A CON - BUL", "F ANK - BLA", "A SMY - CON"])
    game.set_orders("RUSSIA", ["A MOS - UKR"])
    game.process()
    return game


PLAIN = {"negotiation.lasting_deals": False, "negotiation.argument": False, "beliefs.demand": -0.2}


def test_proposes_bilateral_deals_and_withdraws_them_when_patience_ends():
    table = Table(crowded_opening(), "AUSTRIA", PLAIN).run(wait=False)
    assert table.said
    partners = [message.recipients for message in table.said]
    assert len(partners) == len(set(partners))
    for message in table.said:
        assert message.parties == tuple(sorted({p for c in message.deal for p in c.parties}))
        assert table.mind.talks.state("AUSTRIA", message.recipients[0]) is State.AWAITING
    assert table.run().said[-1].act is Act.WITHDRAW
    assert table.mind.talks.open == ()


def test_stops_talking_to_the_deaf():
    table = Table(crowded_opening(), "AUSTRIA").run()
    ignored = table.of(Act.PROPOSE)[0].recipients[0]
    for _ in range(3):
        table.orders = []
        table.advance({}).run()
    assert len(table.of(Act.PROPOSE, ignored)) == 1


@pytest.mark.parametrize(
    ("act", "reason", "direction"),
    [(Act.ACCEPT, None, -1), (Act.REJECT, Reason.COSTLY, 1), (Act.REJECT, Reason.COMMITTED, 0)],
)
def test_learns_a_partners_demand_from_its_answer_and_its_reason(act, reason, direction):
    table = Table(crowded_opening(), "AUSTRIA", PLAIN).run(wait=False)
    proposal = next(message for message in table.said if not predicates(message.deal))
    table.driver.deliver(proposal.answer(act, proposal.recipients[0], reason))
    assert np.sign(table.mind.beliefs[proposal.recipients[0]].extra_demand) == direction


def test_answers_a_poor_proposal_with_a_better_one():
    table = Table(belgium(), "FRANCE", PLAIN | {"beliefs.demand": -1.0}).run()
    assert (
        table.answer_to("GERMANY", "Do(FRANCE, A PIC H) and Do(FRANCE, A MAR H)").act is Act.REJECT
    )
    refusal, counter = table.said[-2:]
    assert (refusal.act, counter.act, counter.recipients) == (Act.REJECT, Act.PROPOSE, ("GERMANY",))


def test_reveals_its_orders_only_in_proportion_to_what_it_is_told():
    def revealed(candour):
        table = Table(crowded_opening(), "AUSTRIA", PLAIN | {"negotiation.candour": candour}).run()
        return [order for message in table.said for order in orders_in(message.deal, "AUSTRIA")]

    assert revealed(100.0)
    assert not revealed(0.0)
