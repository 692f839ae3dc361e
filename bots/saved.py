"""Reading saved games: this project's records, and any other file in the engine's layout."""

import gzip
import json
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from bots.record import FORMAT, PhaseTrace
from planner.board import Board, load_board, province_of
from planner.errors import InputError
from planner.orders import Phase
from planner.position import Position

type Document = dict[str, Any]

MAX_GAME_CHARACTERS = 50_000_000
MAX_PHASES = 1000
COMPLETED = "COMPLETED"
"""What the engine calls the phase after a game's last."""


class Letter(BaseModel):
    sender: str
    recipient: str
    message: str
    time_sent: int | None = None


class State(BaseModel):
    units: dict[str, list[str]]
    centers: dict[str, list[str]]
    homes: dict[str, list[str]] = {}
    retreats: dict[str, dict[str, list[str]]] = {}
    influence: dict[str, list[str]] = {}


class SavedPhase(BaseModel):
    name: str
    state: State
    orders: dict[str, list[str] | None] = {}
    results: dict[str, list[str]] = {}
    messages: list[Letter] = []


class Result(BaseModel):
    winner: str | None
    centres: dict[str, int]


class Ruling(BaseModel):
    phase: str
    power: str
    kept: bool


class SavedDeal(BaseModel):
    phase: str
    parties: tuple[str, ...]
    deal: str
    verdicts: list[Ruling]
    notice: str | None = None


class Mishap(BaseModel):
    phase: str
    power: str
    trouble: str
    detail: str


class Line(BaseModel):
    """Of a person's conversation at the web table."""

    phase: str
    kind: str
    sender: str
    partners: list[str]
    text: str


class Notes(BaseModel):
    """What a record holds under `gbdi`."""

    seats: dict[str, str] = {}
    effort: str | None = None
    seed: int | None = None
    until: int | None = None
    server: str | None = None
    result: Result | None = None
    deals: list[SavedDeal] = []
    incidents: list[Mishap] = []
    trace: dict[str, PhaseTrace] = {}
    conversations: dict[str, list[Line]] = {}


class SavedGame(BaseModel):
    id: str | int | None = None
    map: str = "standard"
    rules: list[str] = []
    phases: list[SavedPhase]
    gbdi: Notes | None = None

    @property
    def board(self) -> Board:
        return load_board(self.map)

    @property
    def seats(self) -> dict[str, str]:
        return self.gbdi.seats if self.gbdi else {}

    @property
    def witness(self) -> str | None:
        """The power whose view this is, if the record was kept by one seat at a server."""
        return next(iter(self.seats), None) if self.gbdi and self.gbdi.server else None

    @property
    def centres(self) -> dict[str, int]:
        """Each power's count at the end."""
        owned = self.phases[-1].state.centers
        return {power: len(owned.get(power, ())) for power in self.board.powers}

    @property
    def solo(self) -> str | None:
        return next((p for p, count in self.centres.items() if count >= self.board.victory), None)

    def position(self, phase: SavedPhase) -> Position:
        board, state = self.board, phase.state
        nobody: dict[str, list[str]] = {power: [] for power in board.powers}
        layout = {
            "name": phase.name,
            "rules": [*self.rules, *board.engine_map.rules],
            "units": nobody | state.units,
            "centers": nobody | state.centers,
            "homes": board.engine_map.homes | state.homes,
            "retreats": state.retreats,
        }
        return Position.from_state(board, layout)


def read_documents(path: Path) -> Iterator[Document]:
    """The games of a file: one on each line, or one laid out over many. It may be gzipped."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            lines = iter(lambda: file.readline(MAX_GAME_CHARACTERS + 1), "")
            for number, line in enumerate(lines, 1):
                if not line.strip():
                    continue
                rest = "" if line.rstrip().endswith("}") else file.read(MAX_GAME_CHARACTERS + 1)
                yield _document(line + rest, path, number)
    except EOFError:
        raise InputError(f"{path} is cut short: its compressed data ends early") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not a saved game: it is not UTF-8 text") from None
    except (OSError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', 0) or error}") from None


def read_game(path: Path, number: int | None = None) -> SavedGame:
    """The only game of a file or of a folder's `game.json`, or the one counted `number` from 1."""
    path = path / "game.json" if path.is_dir() else path
    documents = list(islice(read_documents(path), number - 1 if number else 0, number or 2))
    if not documents:
        raise InputError(f"{path} holds no game{f' number {number}' if number else ''}")
    if len(documents) > 1:
        raise InputError(f"{path} holds several games; choose one with --game")
    return checked(documents[0], str(path))


def checked(document: Document, source: str) -> SavedGame:
    """The game, once its layout is sound and each of its positions could stand on its map."""
    notes = document.get("gbdi")
    if isinstance(notes, dict) and (found := notes.get("format")) != FORMAT:
        advice = "; upgrade gbdi-agent" * (isinstance(found, int) and found > FORMAT)
        raise InputError(f"{source} has format {found}, and this version reads {FORMAT}{advice}")
    if not 0 < len(document["phases"]) <= MAX_PHASES:
        count = len(document["phases"])
        raise InputError(f"{source} has {count:,} phases; a game may have 1 to {MAX_PHASES:,}")
    try:
        game = SavedGame.model_validate(document)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise InputError(f"{source} is a damaged saved game: {place}: {problem['msg']}") from None
    place = ""
    try:
        board = game.board
        for phase in game.phases:
            place = f", {phase.name}"
            if phase.name != COMPLETED or phase is not game.phases[-1] or phase is game.phases[0]:
                phase.name = str(Phase.parse(phase.name))
            check_state(board, phase.state)
            _check_names(phase.orders, board.powers, f"a power of {board.name}")
    except InputError as error:
        raise InputError(f"{source}{place}: {error}") from None
    return game


def check_state(board: Board, state: State) -> None:
    units = [*own for own in state.units.values()]
    centres = [*own for own in state.centers.values()]
    homes = [*own for own in state.homes.values()]
    ways = [*own.items() for own in state.retreats.values()]
    retreats = [node for unit, places in ways for node in (unit, *(unit[:2] + p for p in places))]
    _check_names([*state.units, *state.centers], board.powers, f"a power of {board.name}")
    _check_names([u.removeprefix("*") for u in units + retreats], board.nodes, "a possible unit")
    _check_names(centres + homes, board.centres, "a supply centre")
    standing = [province_of(unit) for unit in units if not unit.startswith("*")]
    for names, fault in (standing, "holds two units"), (centres, "has two owners"):
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(f"{twice[0]} {fault}")


def _check_names(names: Iterable[str], known: Iterable[str], kind: str) -> None:
    if unknown := sorted(set(names).difference(known)):
        raise InputError(f"{unknown[0][:40]!r} is not {kind}")


def _document(text: str, path: Path, line: int) -> Document:
    source = f"{path}, line {line}," if line > 1 else str(path)
    if len(text) > MAX_GAME_CHARACTERS:
        raise InputError(f"{source} is over the limit of {MAX_GAME_CHARACTERS:,} characters a game")
    text = text.rstrip()
    if not text.lstrip().startswith("{"):
        raise InputError(f"{source} is not a saved game, which is a JSON object")
    try:
        document: Document = json.loads(text)
    except json.JSONDecodeError as error:
        if error.pos >= len(text) or error.msg.startswith("Unterminated") or text[-1] != "}":
            raise InputError(
                f"{source} is cut short: the saved game stops before its end"
            ) from None
        place = f"line {line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{path} is not a saved game: {error.msg} at {place}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source} is not a saved game: {error}") from None
    if not isinstance(document.get("phases"), list):
        raise InputError(f"{source} is not a saved game: it has no list of phases")
    return document
