"""From a player's name, as typed, to a player in a seat."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from bots.baselines.ablations import ClimbingPlayer, PriorPlayer
from bots.baselines.cheats import SLEEPER, Freeloader, Liar, YesMan
from bots.baselines.dumbbot import DumbBot
from bots.baselines.greedy import GreedyPlayer
from bots.baselines.simple import HoldPlayer, RandomPlayer
from bots.plugins.remote import HANG_SECONDS, Plugin, RemotePlayer
from gbdi_agent.agent import SILENT, Agent
from gbdi_agent.seat import Player, Seat
from gbdi_agent.settings import PERSONALITIES, Settings
from planner.errors import InputError

Factory = Callable[[Seat], Player]

AGENTS = {
    "gbdi": Settings(),
    "silent": SILENT,
    **{name: Settings.load(path) for name, path in PERSONALITIES.items()},
}
BUILT_IN: dict[str, Factory] = {
    **{name: partial(Agent, settings=settings) for name, settings in AGENTS.items()},
    "liar": Liar,
    "yes-man": YesMan,
    "freeloader": Freeloader,
    "sleeper": partial(Agent, settings=SLEEPER),
    "dumbbot": DumbBot,
    "greedy": GreedyPlayer,
    "random": RandomPlayer,
    "hold": HoldPlayer,
    "prior": PriorPlayer,
    "climber": ClimbingPlayer,
}


def settings_for(name: str) -> Settings | None:
    """The settings that `name` stands for, if it names the agent and not another player."""
    if name.lower().endswith(".toml"):
        return Settings.load(Path(name).expanduser())
    return AGENTS.get(name.lower())


def factory_for(name: str, hang_seconds: float = HANG_SECONDS) -> Factory:
    """`name` is a built-in player, a settings file, or `FILE.py:NAME`. The factory pickles."""
    if name.lower() in BUILT_IN:
        return BUILT_IN[name.lower()]
    if settings := settings_for(name):
        return partial(Agent, settings=settings)
    file, _, attribute = name.rpartition(":")
    if not file.lower().endswith(".py"):
        choices = ", ".join(BUILT_IN)
        raise InputError(f"no player {name!r}: use {choices}, a .toml file or FILE.py:NAME")
    path = Path(file).expanduser()
    if not path.is_file():
        raise InputError(f"no plug-in file {file}")
    plugin = Plugin(path.resolve(), attribute.strip())
    return partial(RemotePlayer, plugin=plugin, hang_seconds=hang_seconds)
