"""What is chosen when a game is made, and the players that there are to choose from."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from pydantic import BaseModel, Field

from bots.atlas import charted_maps
from bots.lineup import find_power
from bots.local.referee import DEFAULT_YEARS
from bots.players import BUILT_IN, Factory, factory_for, settings_for
from gbdi_agent.agent import Agent
from gbdi_agent.settings import PERSONALITIES, work_of
from planner.board import Board, load_board
from planner.errors import InputError

PERSON = "person"
DEFAULT_PLAYER = "gbdi"
MAX_YEARS = 99
_DAY = 86_400.0
_EXCHANGES = 3


class Holder(BaseModel):
    player: str = DEFAULT_PLAYER
    effort: str = "quick"


class Setup(BaseModel):
    map: str = "standard"
    seats: dict[str, Holder]
    phase_seconds: float | None = Field(default=None, ge=1, le=14 * _DAY)
    until: int | None = None
    """The last year played."""

    @property
    def board(self) -> Board:
        return load_board(self.map)

    @property
    def people(self) -> list[str]:
        return [power for power, holder in self.seats.items() if holder.player == PERSON]

    @property
    def bots(self) -> list[str]:
        return [power for power, holder in self.seats.items() if holder.player != PERSON]


class Roster:
    """The players on offer. A visitor picks one by its label, and so can never name a file."""

    def __init__(self, extra: Iterable[str] = ()) -> None:
        self._names = {name: name for name in BUILT_IN}
        for name in extra:
            factory_for(name)
            label = Path(name).name.lower()
            if self._names.setdefault(label, name).lower() != name.lower():
                raise InputError(f"two players are called {label}; rename one of the files")

    @property
    def labels(self) -> list[str]:
        return list(self._names)

    def describe(self, label: str) -> dict[str, str | bool]:
        """A shipped personality says what it is like in the first line of its file."""
        settings, path = settings_for(self._names[label]), PERSONALITIES.get(label)
        about = path.read_text(encoding="utf-8").splitlines()[0].lstrip("# ") if path else ""
        about = "The usual bot." if label == DEFAULT_PLAYER else about
        talks = bool(settings and settings.negotiation.enabled)
        return {"label": label, "about": about, "negotiates": talks}

    def factory(self, label: str) -> Factory:
        """An agent gets the pace of a person: few proposals, and long to think about each."""
        name = self._names[label]
        if not (settings := settings_for(name)):
            return factory_for(name)
        pace = {
            "negotiation.patience": _DAY,
            "negotiation.exchanges": min(_EXCHANGES, settings.negotiation.exchanges),
        }
        return partial(Agent, settings=settings.updated(pace))

    def completed(self, wanted: Setup) -> Setup:
        """The setup in its proper spelling, with the agent in any seat that it leaves out."""
        if (name := wanted.map.strip().lower()) not in charted_maps():
            raise InputError(f"no map {wanted.map!r}: use one of {', '.join(charted_maps())}")
        board = load_board(name)
        seats = dict.fromkeys(board.powers, Holder())
        for power, holder in wanted.seats.items():
            player, effort = holder.player.strip().lower(), holder.effort.strip().lower()
            if player not in (choices := [PERSON, *self._names]):
                raise InputError(f"no player {holder.player!r}: use one of {', '.join(choices)}")
            work_of(effort)
            seats[find_power(power, board.powers)] = Holder(player=player, effort=effort)
        first = board.first_year
        until = first + DEFAULT_YEARS - 1 if wanted.until is None else wanted.until
        if not first <= until < first + MAX_YEARS:
            raise InputError(f"the last year must be from {first} to {first + MAX_YEARS - 1}")
        setup = Setup(map=name, seats=seats, phase_seconds=wanted.phase_seconds, until=until)
        if not setup.people:
            raise InputError("a game needs at least one person")
        return setup
