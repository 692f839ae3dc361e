from diplomacy import Game

from bots.local.referee import play_game
from bots.record import PhaseTrace
from gbdi_agent import Agent, Seat, Turn
from gbdi_agent.drivers import Lockstep
from gbdi_agent.seat import Noted
from planner import Position
from tests.analysis.support import SEATS, SEED
from tests.helpers import spec_for


def test_a_traced_game_is_the_same_game(document):
    untraced = play_game(spec_for(SEATS, until=1901, seed=SEED))
    spring = next(phase["state"] for phase in document["phases"] if phase["name"] == "S1902M")
    assert untraced.centres == {power: len(own) for power, own in spring["centers"].items()}
    deals = [deal["deal"] for deal in document["gbdi"]["deals"] if "1901" in deal["phase"]]
    assert [deal.deal for deal in untraced.deals] == deals != []


def test_the_trace_has_every_agents_thought_and_explains_every_bid(document):
    phase = document["phases"][0]
    trace = PhaseTrace.model_validate(document["gbdi"]["trace"][phase["name"]])
    assert set(trace.thoughts) == set(phase["orders"])
    for thought in trace.thoughts.values():
        assert thought.plans and thought.search and thought.desires
        assert all(0 < belief["trust"] <= 1 for belief in thought.beliefs.values())
    bids = [m for m in phase["messages"] if m["message"].startswith(("propose", "accept"))]
    grounds = [trace.grounds[bid["time_sent"]] for bid in bids]
    assert all(each.reason for each in grounds)
    weighed = [each for each in grounds if each.gain is not None]
    assert weighed
    assert all(None not in (each.partner_gain, each.aspiration) for each in weighed)


def test_a_seat_takes_notes_only_when_asked():
    def notes(is_traced):
        outputs = []
        driver = Lockstep(Agent(Seat("ITALY", 1, "quick", lambda: 0.0, outputs.append, is_traced)))
        driver.deliver(Turn(Position.of(Game())))
        while driver.next_step <= 0:
            driver.step()
        return [output for output in outputs if isinstance(output, Noted)]

    assert notes(is_traced=True)
    assert not notes(is_traced=False)
