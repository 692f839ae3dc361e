import pytest
from diplomacy import Game

from bots.local.referee import play_game
from gbdi_agent.desires import Relationship, relationship
from gbdi_agent.seat import Fluency
from gbdi_agent.settings import PERSONALITIES, Settings
from gbdi_agent.ties import Pact, pact_of
from negotiation.dialect import L1_TERMS, Term
from negotiation.messages import Act, Claim, Reason, Topic, orders_in, predicates
from negotiation.predicates import Peace
from planner.board import load_board
from tests.agent.table import Table
from tests.agent.test_arguing import fluent
from tests.agent.test_negotiating import FG, belgium, besieged
from tests.helpers import game_with, spec_for

ALLIANCE = f"alliance({FG}, ENGLAND)"


def a_phase_later(table, orders=None):
    table.run().orders = []
    return table.advance(orders or {}).run(wait=False)


def notices(table):
    deals = [agreement.deal for agreement in table.mind.talks.agreements]
    return [(m.recipients, m.point) for m in table.of(Act.REJECT) if m.deal in deals]


def test_an_alliance_is_a_desire_for_the_allys_success():
    table = Table(belgium(), "FRANCE").sign("GERMANY", ALLIANCE)
    assert table.mind.regard["GERMANY"] > 0 > table.mind.regard["ENGLAND"]


def test_seeks_an_alliance_first_with_a_neighbour_that_talks():
    table = Table(Game(), "FRANCE")
    table.hear("question(GERMANY, FRANCE, attacks(FRANCE, GERMANY))")
    first = table.of(Act.PROPOSE)[0]
    assert (first.recipients, pact_of(first.deal)) == (("GERMANY",), Pact.ALLIANCE)


def test_with_a_choice_of_allies_the_first_varies_between_games():
    firsts = set()
    for seed in range(6):
        table = Table(Game(), "GERMANY", seed=seed)
        table.hear(*(f"question({p}, GERMANY, attacks(GERMANY, {p}))" for p in table.mind.others))
        firsts.add(table.of(Act.PROPOSE)[0].recipients)
    assert len(firsts) > 1


def test_takes_no_more_allies_than_it_wants_and_none_against_an_ally():
    table = fluent(Table(Game(), "FRANCE"), "ITALY", "ENGLAND").run().sign("GERMANY", ALLIANCE)
    hostile = table.answer_to("ITALY", "alliance([FRANCE, ITALY], GERMANY)")
    table.run().sign("RUSSIA", "alliance([FRANCE, RUSSIA], TURKEY)")
    third = table.answer_to("ITALY", "alliance([FRANCE, ITALY], AUSTRIA)")
    assert (hostile.point, third.point) == (Reason.COMMITTED, Reason.COMMITTED)


def test_without_room_for_an_ally_it_offers_a_peace_with_an_end():
    table = Table(Game(), "AUSTRIA", {"desires.most_allies": 0})
    table.answer_to("RUSSIA", "Do(AUSTRIA, A BUD H)")
    (term,) = predicates(table.of(Act.PROPOSE, "RUSSIA")[0].deal)
    assert isinstance(term, Peace) and str(term.until) == "F1902M"


def test_a_partner_whose_dialect_has_no_dates_is_offered_peace_until_notice():
    table = Table(Game(), "AUSTRIA", {"desires.most_allies": 0})
    table.driver.deliver(Fluency("RUSSIA", L1_TERMS - {Term.UNTIL}))
    table.answer_to("RUSSIA", "Do(AUSTRIA, A BUD H)")
    assert predicates(table.of(Act.PROPOSE, "RUSSIA")[0].deal) == [Peace(("AUSTRIA", "RUSSIA"))]


def with_leader(centres):
    game = belgium("S1905M")
    free = [c for c in load_board("standard").centres if c not in ("BRE", "MAR", "KIE", "MUN")]
    game.set_centers("ENGLAND", free[:centres])
    return game


def test_leaves_an_ally_that_nears_a_solo_and_rallies_the_rest():
    table = fluent(Table(with_leader(15), "FRANCE"), "ENGLAND", "GERMANY")
    table.sign("ENGLAND", "alliance([ENGLAND, FRANCE], GERMANY)")
    a_phase_later(table)
    assert notices(table) == [(("ENGLAND",), Claim(Topic.LEADS, "ENGLAND"))]
    assert table.mind.regard["ENGLAND"] < 0
    table.hear("question(GERMANY, FRANCE, leads(ENGLAND))")
    rally = table.of(Act.PROPOSE, "GERMANY")[-1]
    assert (predicates(rally.deal)[0].against, rally.point) == (
        ("ENGLAND",),
        Claim(Topic.LEADS, "ENGLAND"),
    )


def test_ends_an_alliance_that_has_nobody_left_to_fight():
    centres = load_board("standard").centres
    owners = {
        "FRANCE": centres[:11],
        "GERMANY": centres[11:22],
        "ITALY": centres[22:33],
        "ENGLAND": centres[33:],
    }
    game = game_with(
        {"FRANCE": ["A PAR"], "GERMANY": ["A WAR"], "ITALY": ["A SMY"]}, owners, "S1909M"
    )
    table = Table(game, "FRANCE", {"desires.notice_loss": 10.0}).sign("GERMANY", ALLIANCE)
    a_phase_later(table.sign("ITALY", "alliance([FRANCE, ITALY], ENGLAND)"))
    assert len(notices(table)) == 1


def test_an_ally_that_only_takes_loses_its_standing():
    table = Table(belgium("S1901M"), "FRANCE", {"desires.credit": 0.5}).sign("GERMANY", ALLIANCE)
    assert relationship(fluent(table, "GERMANY").mind, "GERMANY") is Relationship.EQUALITY
    table.run().orders = ["A PIC S A RUH - BEL"]
    table.advance({}).run()
    assert relationship(table.mind, "GERMANY") is Relationship.EQUITY
    assert notices(table) == [(("GERMANY",), Claim(Topic.OWES, "GERMANY", "FRANCE"))]


def test_an_ally_that_pulls_ahead_counts_for_less_and_then_nothing():
    regards = []
    for spoils in [], ["BEL", "HOL"], ["BEL", "HOL", "DEN", "SWE"]:
        game = game_with({"FRANCE": ["A PAR"], "GERMANY": ["A MUN"]})
        game.set_centers("GERMANY", spoils)
        regards.append(
            Table(game, "FRANCE").sign("GERMANY", ALLIANCE).mind.regard.get("GERMANY", 0)
        )
    assert regards[0] > regards[1] > regards[2] == 0


def test_an_ally_that_will_not_help_loses_its_standing():
    table = Table(belgium(), "FRANCE", {"desires.credit": 0.5}).sign("GERMANY", ALLIANCE)
    request = "Commit(GERMANY, FRANCE, Do(GERMANY, A RUH S A PIC - BEL))"
    table.driver.deliver(
        table.put(f"propose(FRANCE, GERMANY, {request})").answer(Act.REJECT, "GERMANY")
    )
    assert relationship(table.mind, "GERMANY") is Relationship.EQUITY


def test_powers_that_never_speak_hold_a_phase_up_for_one_wait_in_all():
    table = Table(Game(), "GERMANY").run()
    assert table.of(Act.PROPOSE)
    assert table.time == pytest.approx(Settings().negotiation.patience)


def test_an_ally_in_need_counts_for_more():
    game = game_with({"FRANCE": ["A PAR"], "GERMANY": ["A MUN"]})
    equal = Table(game, "FRANCE").sign("GERMANY", ALLIANCE).mind
    game.set_centers("RUSSIA", ["BER", "KIE"])
    needy = Table(game, "FRANCE").sign("GERMANY", ALLIANCE).mind
    assert relationship(needy, "GERMANY") is Relationship.NEED
    assert needy.regard["GERMANY"] > equal.regard["GERMANY"]


def test_only_the_opportunist_breaks_deals():
    breakers = [
        name for name, path in PERSONALITIES.items() if Settings.load(path).desires.breaks_deals
    ]
    assert breakers == ["opportunist"]


@pytest.mark.parametrize("cheat", ["liar", "yes-man"])
def test_a_cheat_breaks_deals_and_honest_agents_do_not(cheat):
    seats = f"FRANCE={cheat}, GERMANY=gbdi, ENGLAND=gbdi, 4 hold"
    result = play_game(spec_for(seats, until=1902))
    assert result.incidents == []
    assert not all(result.commitments("FRANCE"))
    assert all(result.commitments("GERMANY") + result.commitments("ENGLAND"))


def test_a_freeloader_keeps_its_word():
    result = play_game(
        spec_for("FRANCE=freeloader, GERMANY=gbdi, ENGLAND=sleeper, 4 hold", until=1902)
    )
    assert result.incidents == []
    assert set(result.commitments("FRANCE")) == {True}


def test_briefs_an_ally_and_takes_its_briefing_but_not_an_attack():
    settings = {"negotiation.least_gain": 2.0}
    table = Table(belgium(), "FRANCE", settings).sign("GERMANY", ALLIANCE).run(wait=False)
    told = orders_in(table.of(Act.PROPOSE, "GERMANY")[-1].deal, "FRANCE")
    assert told and set(map(str, told)) <= set(table.orders)
    table = Table(besieged(), "FRANCE").run().sign("GERMANY", f"alliance({FG}, ITALY)")
    for order, answer in ("A PIC - BEL", Act.ACCEPT), ("A BUR - PAR", Act.REJECT):
        deal = f"Commit(GERMANY, FRANCE, Do(GERMANY, {order}))"
        assert table.run().hear(f"propose(GERMANY, FRANCE, {deal})")[0].act is answer
