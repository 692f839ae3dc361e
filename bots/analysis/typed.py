"""A position typed as plain text: for each power, its units and then its centres."""

import re
from dataclasses import dataclass, field

from bots.saved import SavedGame, SavedPhase, State, check_state
from planner.board import Board
from planner.errors import InputError
from planner.names import Word, gazetteer
from planner.orders import Phase

MAX_CHARACTERS = 20_000
_KINDS = dict.fromkeys(("a", "army", "armies"), "A") | dict.fromkeys(("f", "fleet", "fleets"), "F")
_CENTRES = {"centres", "centre", "centers", "center", "supply", "scs", "sc", "owns"}
_UNITS = {"units", "unit"}
_FILLERS = {"and", "in", "at", "the", "an", "has", "none", "no", *",;:.-*()[]|=\"'\u2022"}
_SEASONS = {"spring": "S{}M", "fall": "F{}M", "autumn": "F{}M", "winter": "W{}A"}
_PHASE = re.compile(
    r"(?:phase\W*)?(?:(?P<code>[sfw]\d{1,4}[mra])|"
    rf"(?P<season>{'|'.join(_SEASONS)})\W*(?P<year>\d{{1,4}})"
    r"(?:\W*(?:movement|moves|adjustments?|builds))?)\b",
    re.IGNORECASE,
)


def read_position(text: str, board: Board, phase: str | None = None) -> SavedGame:
    """A game of one phase. A power that lists units and no centres owns its unclaimed homes."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a typed position is limited to {MAX_CHARACTERS:,} characters")
    reader, stated = _Reader(board), None
    for number, line in enumerate(text.splitlines(), 1):
        line = line.partition("#")[0].strip()
        try:
            if found := _PHASE.match(line):
                stated = found["code"] or _SEASONS[found["season"].lower()].format(found["year"])
                line = line[found.end() :]
            reader.read(gazetteer(board).words(line))
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    when = Phase.parse(phase or stated or f"S{board.first_year}M")
    if when.is_retreat:
        raise InputError("a retreat phase cannot be typed; give the saved game")
    if not any(reader.units.values()):
        raise InputError("there are no units; write a line such as `France: A Paris, F Brest`")
    claimed = {centre for own in reader.centres.values() for centre in own}
    homes = {p: [h for h in board.engine_map.homes[p] if h not in claimed] for p in reader.units}
    state = State(units=reader.units, centers=homes | reader.centres)
    check_state(board, state)
    return SavedGame(map=board.name, phases=[SavedPhase(name=str(when), state=state)])


@dataclass
class _Reader:
    board: Board
    units: dict[str, list[str]] = field(default_factory=dict)
    centres: dict[str, list[str]] = field(default_factory=dict)
    _power: str = ""
    _lists_centres: bool = False

    def read(self, words: list[Word]) -> None:
        kind = ""
        for index, word in enumerate(words):
            # On some maps a name is both a power's and a province's.
            is_heading = len(words) == 1 or [w.text for w in words[index + 1 : index + 2]] == [":"]
            if word.power and (is_heading or not word.place):
                self._power, self._lists_centres, kind = word.power, False, ""
            elif power := self._abbreviated(word) if is_heading else None:
                self._power, self._lists_centres, kind = power, False, ""
            elif word.text in _KINDS or word.text in _UNITS:
                self._lists_centres, kind = False, _KINDS.get(word.text, "")
            elif word.text in _CENTRES:
                self._lists_centres = True
                self.centres.setdefault(self._owner(), [])
            elif word.place and self._lists_centres:
                self._add_centre(word.place[:3])
            elif word.place:
                self.units.setdefault(self._owner(), []).append(self._unit(kind, word.place))
            elif word.text not in _FILLERS:
                raise InputError(f"{word.text[:40]!r} is no power or province of {self.board.name}")

    def _abbreviated(self, word: Word) -> str | None:
        """`ENG:` is England rather than its Channel."""
        powers = [power for power in self.board.powers if power[:3] == word.text.upper()]
        return powers[0] if len(powers) == 1 else None

    def _owner(self) -> str:
        if not self._power:
            raise InputError("name the power first, as in `France: A Paris`")
        return self._power

    def _add_centre(self, province: str) -> None:
        if province not in self.board.centres:
            raise InputError(f"{gazetteer(self.board).place(province)} is not a supply centre")
        self.centres[self._power].append(province)

    def _unit(self, kind: str, place: str) -> str:
        """Its kind may go unsaid where only one can stand."""
        nodes = (node for node in self.board.nodes if place in (node[2:], node[2:5]))
        units = [node for node in nodes if node.startswith(kind)]
        if len(units) == 1:
            return units[0]
        name = gazetteer(self.board).place(place)
        if units:
            raise InputError(f"the unit in {name} could be {' or '.join(units)}; say which")
        noun = {"A": "army", "F": "fleet"}.get(kind, "unit")
        raise InputError(f"no {noun} can stand in {name}")
