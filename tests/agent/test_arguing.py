"""Each locution, in a position where it changes what the agent does."""

import pytest
from diplomacy import Game

from gbdi_agent.seat import Fluency
from negotiation import l1
from negotiation.dialect import EVERY_TERM
from negotiation.messages import Act, Claim, Pressure, Reason, Topic, orders_in
from tests.agent.table import Table
from tests.agent.test_negotiating import FG, HELP, belgium, besieged, enters_france
from tests.helpers import game_with

ACCUSATION = "(ITALY, FRANCE, betrayed(GERMANY, ITALY))"
SUPPORT = "Do(FRANCE, A PIC S A RUH - BEL) and Do(GERMANY, A RUH - BEL)"
BRIEF = {"negotiation.lasting_deals": False}


def fluent(table, *powers):
    for power in powers:
        table.driver.deliver(Fluency(power, EVERY_TERM))
    return table


def test_argues_only_with_those_who_have_shown_that_they_can():
    table = Table(belgium(), "FRANCE").run()
    assert [message.act for message in table.said if message.recipients == ("GERMANY",)].count(
        Act.QUESTION
    ) == 1
    assert table.answer_to("GERMANY", "Do(FRANCE, A MAR H)").point is None
    table.run().hear("question(GERMANY, FRANCE, leads(ENGLAND))")
    assert table.answer_to("GERMANY", "Do(FRANCE, A MAR - GAS)").point is Reason.COSTLY


@pytest.mark.parametrize(
    ("texts", "answer"),
    [
        ([], Act.ACCEPT),
        ([f"inform{ACCUSATION}"], Act.REJECT),
        ([f"inform{ACCUSATION}", f"retract{ACCUSATION}"], Act.ACCEPT),
    ],
)
def test_a_report_of_betrayal_stops_a_deal_until_it_is_retracted(texts, answer):
    table = Table(belgium(), "FRANCE", BRIEF).run()
    table.hear(*texts)
    assert table.answer_to("GERMANY", HELP).act is answer


def test_it_questions_the_accused_and_an_equal_denial_cancels_the_report():
    table = fluent(Table(belgium(), "FRANCE", BRIEF), "GERMANY").run()
    (question,) = (m for m in table.hear(f"inform{ACCUSATION}") if m.act is Act.QUESTION)
    assert l1.render(question) == "question(FRANCE, [GERMANY], betrayed(GERMANY, ITALY))"
    table.hear("inform(GERMANY, FRANCE, not betrayed(GERMANY, ITALY))")
    assert table.answer_to("GERMANY", HELP).act is Act.ACCEPT


def test_a_denial_does_not_cancel_a_report_of_an_attack_that_everyone_saw():
    table = Table(belgium("S1901M"), "FRANCE", BRIEF).run()
    table.orders = []
    table.advance({"GERMANY": ["A RUH - BEL"]}).hear(
        "inform(ENGLAND, FRANCE, betrayed(GERMANY, ENGLAND))",
        "inform(GERMANY, FRANCE, not betrayed(GERMANY, ENGLAND))",
    )
    assert table.answer_to("GERMANY", HELP).point is Reason.DISTRUST


@pytest.mark.parametrize(("stands_by_it", "answer"), [(False, Act.ACCEPT), (True, Act.REJECT)])
def test_a_weak_source_is_challenged_and_counts_only_if_it_insists(stands_by_it, answer):
    table = Table(belgium(), "FRANCE", BRIEF | {"beliefs.trust": 0.7}).run()
    assert Act.CHALLENGE in [message.act for message in table.hear(f"inform{ACCUSATION}")]
    table.hear(*[f"inform{ACCUSATION}"] * stands_by_it)
    assert table.answer_to("GERMANY", HELP).act is answer


def test_a_warning_makes_it_guard_and_an_assurance_frees_it():
    game = Game()
    game.set_units("ITALY", ["A PIE", "A VEN", "F ION"], reset=True)
    game.set_units("FRANCE", ["A MAR", "A PIC", "F MAO"], reset=True)
    game.set_current_phase("F1901M")

    def guards(text):
        table = Table(game, "FRANCE", BRIEF | {"beliefs.trust": 0.99})
        table.hear(text)
        return not {"A MAR - SPA", "A MAR - BUR", "A MAR - GAS"} & set(table.run().orders)

    assert not guards("inform(ITALY, FRANCE, not attacks(ITALY, FRANCE))")
    assert guards("inform(GERMANY, FRANCE, attacks(ITALY, FRANCE))")


def test_it_retracts_an_assurance_that_a_new_deal_makes_false():
    game = game_with({"FRANCE": ["A PIC", "A GAS"], "ENGLAND": ["A BEL"], "GERMANY": ["A RUH"]})
    table = Table(game, "FRANCE", BRIEF)
    table.sign("ITALY", "not Do(FRANCE, A PIC - BEL)")
    assurance = Claim(Topic.ATTACKS, "FRANCE", "ENGLAND", holds=False)
    table.hear("question(ENGLAND, FRANCE, attacks(FRANCE, ENGLAND))")
    assert table.of(Act.INFORM, "ENGLAND")[-1].point == assurance
    table.run().sign("GERMANY", "Do(FRANCE, A PIC S A RUH - BEL)").run()
    assert [message.point for message in table.of(Act.RETRACT, "ENGLAND")] == [assurance]


def test_it_does_not_tell_a_victim_and_does_not_lie():
    table = Table(besieged(), "GERMANY")
    table.hear("question(FRANCE, GERMANY, attacks(GERMANY, FRANCE))")
    assert enters_france(table.orders)
    assert not table.of(Act.INFORM, "FRANCE")


def test_it_warns_an_ally_of_a_plot_and_stands_by_it():
    table = fluent(Table(belgium(), "FRANCE"), "GERMANY")
    table.sign("GERMANY", f"alliance({FG}, ITALY)").answer_to("ENGLAND", "Do(ENGLAND, A BEL - RUH)")
    warning = Claim(Topic.ATTACKS, "ENGLAND", "GERMANY")
    assert table.of(Act.INFORM, "GERMANY")[-1].point == warning
    reply = table.hear("challenge(GERMANY, FRANCE, attacks(ENGLAND, GERMANY))")[0]
    assert (reply.act, reply.point) == (Act.INFORM, warning)


def test_it_says_what_its_proposal_is_for():
    table = Table(belgium(), "FRANCE").run().sign("GERMANY", HELP)
    reply = table.hear(f"why(GERMANY, FRANCE, Agree({FG}, {HELP}))")[0]
    assert reply.point == Claim(Topic.WANTS, "FRANCE", "BEL")


def test_it_asks_why_and_offers_another_way_to_the_same_goal():
    units = {"FRANCE": ["A BUR", "F NTH"], "GERMANY": ["A RUH"], "ENGLAND": ["A HOL"]}
    centres = {"FRANCE": ["PAR", "BRE"], "GERMANY": ["KIE", "MUN"], "ENGLAND": ["HOL", "LON"]}
    game = game_with(units, centres | {"ITALY": ["NAP"]}, "F1901M")
    table = Table(game, "FRANCE", {"negotiation.exchanges": 1, "desires.ally_regard": 1.0})
    fluent(table, "GERMANY").run().sign("GERMANY", f"alliance({FG}, ENGLAND)")
    table.run().answer_to("GERMANY", "Do(FRANCE, A BUR H) and Do(FRANCE, F NTH H)")
    assert table.of(Act.WHY, "GERMANY")
    table.run().sign(
        "ITALY", "dmz(FRANCE, [LON, EDI, NWY, DEN, BEL]) and not Do(FRANCE, F NTH - HOL)"
    )
    table.hear("inform(GERMANY, FRANCE, wants(GERMANY, HOL))")
    said = table.of(Act.PROPOSE, "GERMANY")
    assert [str(order) for order in orders_in(said[-1].deal, "FRANCE")] == ["F NTH S A RUH - HOL"]
    assert said[-1].point == Claim(Topic.WANTS, "GERMANY", "HOL")


@pytest.mark.parametrize(
    ("backing", "answer"),
    [("", Act.REJECT), ("with threat", Act.ACCEPT), ("with reward", Act.ACCEPT)],
)
def test_pressure_tips_a_deal_that_gains_nothing(backing, answer):
    table = Table(besieged(), "FRANCE", BRIEF).run()
    assert table.answer_to("GERMANY", "dmz(FRANCE, [TUS])", backing).act is answer


def test_an_appeal_raises_the_alarm_about_a_leader():
    centres = ["LON", "EDI", "LVP", "NWY", "SWE", "DEN", "STP", "HOL", "BEL", "MOS", "WAR", "SEV"]
    game = game_with({"FRANCE": ["A PAR"], "GERMANY": ["A MUN"], "ENGLAND": ["A BEL"]})
    game.set_centers("ENGLAND", centres)
    table = Table(game, "FRANCE").run()
    assert table.mind.leader is None
    table.answer_to("GERMANY", f"alliance({FG}, ENGLAND)", "because leads(ENGLAND)")
    assert table.answer_to("ENGLAND", "peace([ENGLAND, FRANCE])").act is Act.REJECT
    assert table.mind.leader == "ENGLAND"


def test_a_threat_is_carried_out():
    game = game_with({"GERMANY": ["A MUN", "A RUH", "A BEL", "F ENG"], "FRANCE": ["A PAR"]})
    table = fluent(Table(game, "GERMANY", {"negotiation.least_gain": 0.0} | BRIEF), "FRANCE")
    text = f"propose(GERMANY, FRANCE, Agree({FG}, dmz({FG}, [BUR]))) with threat"
    threat = table.run().put(text)
    assert (threat.point, table.mind.regard) == (Pressure.THREAT, {})
    table.driver.deliver(threat.answer(Act.REJECT, "FRANCE"))
    assert table.mind.regard["FRANCE"] < 0


def test_a_promised_favour_is_returned_in_a_later_phase():
    def answer(backing):
        settings = BRIEF | {"negotiation.favour": 2.0}
        table = Table(belgium("S1901M"), "FRANCE", settings).run()
        request = table.put(
            f"propose(FRANCE, GERMANY, Agree({FG}, Do(GERMANY, A TYR H))) {backing}"
        )
        table.driver.deliver(request.answer(Act.ACCEPT, "GERMANY"))
        table.orders = []
        return table.advance({}).run().answer_to("GERMANY", SUPPORT).act

    assert (answer(""), answer("with reward")) == (Act.REJECT, Act.ACCEPT)
