import pytest

from bots.analysis.bargaining import Move, Negotiation
from bots.analysis.checking import cases, load_properties
from bots.analysis.frontier import Frontier, Point
from bots.analysis.properties import PROPERTIES
from negotiation.messages import Act, Agree, Message
from negotiation.predicates import Dmz
from negotiation.protocol import Effect
from planner.errors import InputError
from planner.orders import Phase

POWERS, PHASE = ("FRANCE", "GERMANY"), Phase.parse("S1901M")
WORTH = {
    "french": (0.9, 0.1),
    "twin": (0.9, 0.05),
    "milder": (0.8, 0.1),
    "german": (0.1, 0.9),
    "nash": (0.6, 0.6),
    "poor": (0.2, 0.2),
    "harmful": (0.5, -0.2),
}
EFFECTS = {
    Act.PROPOSE: Effect.PROPOSED,
    Act.ACCEPT: Effect.SIGNED,
    Act.REJECT: Effect.REJECTED,
    Act.WITHDRAW: Effect.WITHDRAWN,
}


def deal(name):
    return (Agree(POWERS, Dmz(POWERS, (name,))),) if name in WORTH else ()


def trace(script):
    """From lines such as `F propose french`. A deal is broken if the script ends in `!`."""
    moves = []
    for number, line in enumerate(script.rstrip("!").split(", "), 1):
        initial, act, name = line.split()
        sender, recipient = POWERS if initial == "F" else POWERS[::-1]
        message = Message(Act(act), sender, (recipient,), PHASE, deal(name))
        gains = dict(zip(POWERS, WORTH.get(name, ()), strict=False))
        moves.append(Move(number, message, EFFECTS[message.act], gains))
    broken = frozenset(move.deal for move in moves if script.endswith("!"))
    frontier = Frontier.of(Point(*gains) for gains in WORTH.values())
    return Negotiation(PHASE, POWERS, tuple(moves), frontier, broken)


def signed(name):
    return f"F propose {name}, G accept {name}"


def bids(*each):
    return ", ".join(f"{bid[0]} propose {bid[2:]}" for bid in each)


# Each property's trace where it holds, its trace where it fails, and the messages where it does.
TRACES = {
    "bid_alternation": (
        bids("F french", "G german", "F nash"),
        bids("F french", "G german", "G nash"),
        [2, 3],
    ),
    "stop_criterion": (
        "F propose poor, G propose nash, F accept nash",
        "F propose poor, G propose nash, F reject nash",
        [1, 2],
    ),
    "negotiation_continuation": (
        "F propose french, G reject french, G propose german, F accept german",
        "F propose french, G reject french",
        [1, 2],
    ),
    "global_concession": (
        bids("F french", "G german", "F nash"),
        bids("F nash", "G german", "F french"),
        [1, 3],
    ),
    "strict_progression": (bids("F french", "F nash"), bids("F french", "F milder"), [1, 2]),
    "configuration_differs": (bids("F french", "F twin"), bids("F french", "F french"), [1, 2]),
    "configuration_variation": (bids("F french", "F twin"), bids("F french", "F milder"), [1, 2]),
    "strict_pareto_monotony": (bids("F poor", "G nash"), bids("F twin", "G french"), [1, 2]),
    "weak_pareto_monotony": (bids("F twin", "G french"), bids("F french", "G nash"), [1, 2]),
    "better_social_welfare": (bids("F french", "G nash"), bids("F french", "G german"), [1, 2]),
    "better_equitability": (bids("F french", "G poor"), bids("F poor", "G german"), [1, 2]),
    "undominated_agreement": (
        f"G propose german, F reject german, {signed('poor')}",
        f"G propose nash, F reject nash, {signed('poor')}",
        [1, 3, 4],
    ),
    "equitability": (signed("poor"), signed("french"), [1, 2]),
    "pareto_efficiency": (signed("french"), signed("poor"), [1, 2]),
    "nash_efficiency": (signed("nash"), signed("french"), [1, 2]),
    "individual_rationality": (signed("poor"), signed("harmful"), [1, 2]),
    "bids_answered": ("F propose nash, G reject nash", "F propose nash, F withdraw all", [1, 2]),
    "agreements_kept": (signed("nash"), signed("nash") + "!", [1, 2]),
}


@pytest.mark.parametrize("check", PROPERTIES, ids=lambda check: check.__name__)
def test_each_property_holds_on_one_trace_and_points_to_its_failure_on_another(check):
    holding, failing, place = TRACES[check.__name__]
    assert {case.holds for case in cases(check, trace(holding))} == {True}
    failures = [case for case in cases(check, trace(failing)) if not case.holds]
    assert [[move.number for move in case.moves] for case in failures] == [place]


def own_cases(tmp_path, source):
    (path := tmp_path / "mine.py").write_text(source)
    return list(cases(load_properties([path])["mine"], trace(signed("nash"))))


def test_a_property_may_return_one_truth_value(tmp_path):
    [case] = own_cases(tmp_path, "def mine(talks):\n    return len(talks.bids) > 1")
    assert (case.holds, len(case.moves)) == (False, 2)


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("def mine(talks):\n    yield 1 / 0", r"mine failed on S1901M.*ZeroDivision.*line 2"),
        ("def mine(talks):\n    yield talks.bids[0]", "must yield True or False"),
        ("def mine(talks)", r"cannot load .*line 1"),
        ("import no_such_module", "cannot load .*ModuleNotFoundError"),
        ("from math import dist\n\ndef _helper(talks): ...", "defines no property"),
    ],
)
def test_a_faulty_property_is_explained(tmp_path, source, problem):
    with pytest.raises(InputError, match=problem):
        own_cases(tmp_path, source)
