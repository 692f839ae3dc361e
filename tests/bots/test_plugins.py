import json
from textwrap import dedent

import pytest
from diplomacy import Game

from bots.local.referee import play_game
from bots.players import factory_for
from gbdi_agent import Seat, Turn
from gbdi_agent.drivers import Lockstep
from gbdi_agent.seat import Trouble
from planner import Position
from planner.errors import InputError
from tests.helpers import spec_for


def play(tmp_path, source, seed=0, until=1901, **options):
    plugin, path = tmp_path / "bot.py", tmp_path / "game.json"
    if not plugin.exists():
        plugin.write_text(dedent(source))
    spec = spec_for(f"FRANCE={plugin}:bot, hold", seed=seed, until=until, **options)
    result = play_game(spec, path)
    phases = json.loads(path.read_text())["phases"][:-1]
    return result.incidents, [phase["orders"]["FRANCE"] or [] for phase in phases]


@pytest.mark.parametrize(
    ("misdeed", "trouble"),
    [
        ("1 / 0", Trouble.CRASH),
        ("os._exit(1)", Trouble.CRASH),
        ("raise SystemExit", Trouble.CRASH),
        ("return None", Trouble.CRASH),
        ("while True: pass", Trouble.HANG),
        ("return ['A PAR - MOS']", Trouble.ILLEGAL_ORDER),
        ("return ['A MUN - BUR']", Trouble.ILLEGAL_ORDER),
    ],
)
def test_a_bad_plugin_is_reported_holds_and_plays_on(tmp_path, misdeed, trouble):
    source = f"""
        import os
        def bot(game, power):
            if game.get_current_phase() == "S1901M":
                {misdeed}
            return ["a paris -> burgundy"]
    """
    incidents, orders = play(tmp_path, source, hang_seconds=2)
    assert [incident[:3] for incident in incidents] == [("S1901M", "FRANCE", trouble)]
    assert orders == [[], ["A PAR - BUR"]]


def test_a_threaded_game_does_not_wait_for_a_hung_plugin(tmp_path):
    source = "def bot(game, power):\n    while True: pass"
    incidents, orders = play(tmp_path, source, phase_seconds=0.5)
    assert [i.trouble for i in incidents if i.power == "FRANCE"] == [Trouble.MISSED_DEADLINE] * 2
    assert orders == [[], []]


def test_a_function_has_its_own_game_with_history_and_seeded_randomness(tmp_path, capfd):
    source = """
        import random
        def bot(game, power):
            print("thinking")
            year = int(game.get_current_phase()[1:5])
            assert len(game.order_history) >= 2 * (year - 1901)
            possible = game.get_all_possible_orders()
            places = game.get_orderable_locations(power)
            orders = [random.choice(sorted(possible[place])) for place in places]
            game.process()
            return orders if game.order_history.last_key().value[-1] == "M" else []
    """
    first, again, other = (play(tmp_path, source, seed, until=1903) for seed in (1, 1, 2))
    assert first[0] == []
    assert first == again != other
    assert "thinking" not in capfd.readouterr().out


def test_a_class_cannot_break_the_protocol(tmp_path):
    source = """
        from gbdi_agent import Player
        class bot(Player):
            def observe(self, turn):
                self.seat.submit([])
                self.seat.say("hello")
                self.seat.say("withdraw(FRANCE, ITALY)")
                self.seat.say("withdraw(ITALY, FRANCE)")
                self.seat.say(42)
    """
    incidents, _ = play(tmp_path, source)
    assert [incident.trouble for incident in incidents] == (
        [Trouble.VIOLATION] * 3 + [Trouble.CRASH]
    ) * 2
    assert "cannot speak as ITALY" in incidents[2].detail


@pytest.mark.parametrize(
    ("source", "problem"),
    [("def other(): pass", "no function"), ("def bot(:", "line 1"), ("import absent", "absent")],
)
def test_a_plugin_that_does_not_load_stops_the_game_before_it_starts(tmp_path, source, problem):
    with pytest.raises(InputError, match=problem):
        play(tmp_path, source)


def test_a_plug_in_votes_and_remembers(tmp_path):
    (path := tmp_path / "counter.py").write_text(
        "from gbdi_agent import Player\n"
        "class Counter(Player):\n"
        "    def recall(self, memory): self.turns = memory['turns']\n"
        "    def observe(self, turn): self.turns += 1\n"
        "    def memory(self): return {'turns': self.turns}\n"
        "    def wants_draw(self): return self.turns > 4\n"
    )
    outputs = []
    player = factory_for(f"{path}:Counter")(Seat("FRANCE", 0, "quick", lambda: 0.0, outputs.append))
    player.recall({"turns": 4})
    driver = Lockstep(player)
    driver.deliver(Turn(Position.of(Game())))
    driver.step()
    assert (player.memory(), player.wants_draw(), outputs) == ({"turns": 5}, True, [])
    driver.close()
