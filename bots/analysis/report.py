"""The analysis of many files, one game at a time, so that its cost grows only with their number."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from bots.analysis.checking import Property, PropertyError, summary_of
from bots.analysis.comparison import Comparison, by_player, by_power
from bots.analysis.pages import charts, packed, page
from bots.analysis.storyboard import storyboard
from bots.analysis.study import Study
from bots.saved import Document, checked, read_documents
from planner.board import Board
from planner.errors import InputError

MAX_REPLAYS = 100
"""The games that a page shows in full. The rest count in its tables."""


class Report:
    def __init__(self, properties: Mapping[str, Property], has_page: bool) -> None:
        self._properties, self._has_page = properties, has_page
        self._comparisons = {"players": Comparison(by_player), "powers": Comparison(by_power)}
        self._replays: list[str] = []
        self._boards: set[Board] = set()
        self.games: list[dict[str, Any]] = []
        self.unreadable: list[str] = []
        """Why each file or game that could not be read was left out."""

    def read(self, paths: Iterable[Path], only: int | None = None) -> Iterator[Study]:
        """Add each game of the files and folders, or `only` one of each, and then yield it."""
        for source, document in self._documents(paths, only):
            try:
                study = self._study(source, document)
            except PropertyError:
                raise
            except InputError as error:
                self.unreadable.append(str(error))
            else:
                self._add(study)
                yield study

    def document(self) -> dict[str, Any]:
        return {
            "properties": {name: summary_of(check) for name, check in self._properties.items()},
            "games": self.games,
            "comparison": {kind: each.document() for kind, each in self._comparisons.items()},
            "unreadable": self.unreadable,
        }

    def page(self) -> str:
        index = self.document() | {"games": list(map(_in_brief, self.games))}
        index |= {"charts": charts(self._boards), "replays": len(self._replays)}
        title = self.games[0]["source"] if len(self.games) == 1 else f"{len(self.games):,} games"
        return page("analysis", f"Analysis of {title}", [packed(index), *self._replays])

    def _documents(self, paths: Iterable[Path], only: int | None) -> Iterator[tuple[str, Document]]:
        files = {path: _files(path) for path in paths}
        self.unreadable += [f"{path} holds no game.json" for path in files if not files[path]]
        for path in chain.from_iterable(files.values()):
            number = 0
            try:
                for number, document in enumerate(read_documents(path), 1):
                    if only in (None, number):
                        yield str(path) + f", game {number}" * (number > 1), document
                    if only == number:
                        break
                if number < (only or 1):
                    raise InputError(f"{path} holds no game{f' number {only}' if only else ''}")
            except InputError as error:
                self.unreadable.append(str(error))

    def _study(self, source: str, document: Document) -> Study:
        game = checked(document, source)
        try:
            return Study.of(game, source, self._properties)
        except PropertyError:
            raise
        except InputError as error:
            raise InputError(f"{source}: {error}") from None

    def _add(self, study: Study) -> None:
        self.games.append(document := study.document())
        for comparison in self._comparisons.values():
            comparison.add(study)
        if self._has_page and len(self._replays) < MAX_REPLAYS:
            self._boards.add(study.game.board)
            self._replays.append(packed(document | {"phases": storyboard(study)}))


def _files(path: Path) -> list[Path]:
    """A folder stands for the records in it and below: those of games, and those of matches."""
    if not path.is_dir():
        return [path]
    return sorted({*path.rglob("game.json"), *path.rglob("game-*.json")})


def _in_brief(game: Mapping[str, Any]) -> dict[str, Any]:
    brief = {
        key: game[key] for key in ("source", "map", "last_phase", "winner", "centres", "audit")
    }
    return brief | {"deals": len(game["deals"])}
