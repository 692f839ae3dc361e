import threading
import time

from diplomacy import Game

from gbdi_agent import Agent, Player, Seat, Turn
from gbdi_agent.agent import SILENT
from gbdi_agent.drivers import Threaded
from gbdi_agent.seat import Fault, Said, Submitted, Trouble
from planner import Position


def run_threaded(make_player, effort="quick", seconds=None):
    outputs, ready = [], threading.Event()
    player = make_player(Seat("FRANCE", 0, effort, time.monotonic, outputs.append))
    driver = Threaded(player, ready.set)
    now = time.monotonic()
    driver.deliver(Turn(Position.of(Game()), now, seconds and now + seconds))
    assert ready.wait(60)
    driver.close()
    return outputs


def failing(name):
    def make(seat):
        agent = Agent(seat)
        getattr(agent, name).step = lambda: 1 / 0
        return agent

    return make


def test_a_failed_negotiator_is_reported_and_planning_goes_on():
    outputs = run_threaded(failing("negotiator"))
    (fault,) = [output for output in outputs if isinstance(output, Fault)]
    assert fault.trouble is Trouble.CRASH
    assert "ZeroDivisionError" in fault.detail
    assert any(" - " in order for order in outputs[-1].orders)


def test_a_failed_reasoner_leaves_complete_orders():
    outputs = run_threaded(failing("reasoner"))
    submitted, fault = (output for output in outputs if not isinstance(output, Said))
    assert sorted(submitted.orders) == ["A MAR H", "A PAR H", "F BRE H"]
    assert fault.trouble is Trouble.CRASH


def test_a_deadline_cuts_the_work_short():
    agents = []
    make = lambda seat: agents.append(Agent(seat, SILENT)) or agents[0]  # noqa: E731
    outputs = run_threaded(make, "strong", seconds=0.3)
    assert isinstance(outputs[-1], Submitted)
    assert agents[0].reasoner.search.outcomes < 500_000


def test_activities_run_at_the_same_time():
    class Pair(Player):
        meeting = threading.Barrier(2)

        def activities(self):
            return [self.meet, self.meet]

        def meet(self):
            self.seat.submit([f"arrival {self.meeting.wait(30)}"])

    assert {output.orders[0] for output in run_threaded(Pair)} == {"arrival 0", "arrival 1"}
