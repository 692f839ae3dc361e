"""Every game on the server, and the links that lead to their seats."""

import logging
from typing import Any

from bots.table.game import Game, stored_progress
from bots.table.limits import MAX_GAMES, MAX_GAMES_IN_PLAY, LimitError
from bots.table.setup import Roster, Setup
from bots.table.store import Store
from bots.table.table import Table
from bots.table.workers import Worker

_LOG = logging.getLogger(__name__)


class NoSuchGameError(LookupError):
    pass


class Hall:
    def __init__(self, store: Store, roster: Roster) -> None:
        self.store, self.roster = store, roster
        self._workers: list[Worker] = []
        self._tables: dict[int, Table] = {}
        """Those in play, and the finished ones that someone has looked at."""

    def open(self, workers: int) -> None:
        """Start the bots' processes, and resume every game in play."""
        self._workers = [Worker() for _ in range(workers)]
        for number in self.store.setups():
            try:
                if not stored_progress(self.store, number).ending:
                    self.table(number)
            except (ValueError, LookupError) as error:
                _LOG.warning("Game %d cannot be resumed: %s", number, error)

    def close(self) -> None:
        for table in self._tables.values():
            table.close()
        for worker in self._workers:
            worker.close()

    def create(self, wanted: Setup) -> dict[str, Any]:
        setup = self.roster.completed(wanted)
        if sum(len(worker.tenants) for worker in self._workers) >= MAX_GAMES_IN_PLAY:
            raise LimitError(
                f"the limit is {MAX_GAMES_IN_PLAY} games in play; the host can delete some"
            )
        if len(self.store.setups()) >= MAX_GAMES:
            raise LimitError(f"the limit is {MAX_GAMES} games; the host can delete some")
        with self.store.transaction():
            number = self.store.add_game(setup.model_dump_json(), setup.people)
            game = Game(self.store, number, setup)
        self._lay(game)
        return self._listing(number, setup)

    def remove(self, number: int) -> None:
        with self.store.transaction():
            self.store.remove_game(number)
        if table := self._tables.pop(number, None):
            table.close()

    def listings(self) -> list[dict[str, Any]]:
        """For the host only: they hold every link."""
        setups = self.store.setups().items()
        return [self._listing(number, Setup.model_validate_json(text)) for number, text in setups]

    def table(self, number: int) -> Table:
        if number not in self._tables:
            if not (setup := self.store.setups().get(number)):
                raise NoSuchGameError(f"there is no game {number}")
            self._lay(Game(self.store, number, Setup.model_validate_json(setup)))
        return self._tables[number]

    def seat(self, token: str) -> tuple[Table, str]:
        if not token.isascii() or not (found := self.store.seat(token)):
            raise NoSuchGameError(
                "this link leads to no seat; it is incomplete, or its game is gone"
            )
        return self.table(found[0]), found[1]

    def _lay(self, game: Game) -> None:
        worker = min(self._workers, key=lambda each: len(each.tenants))
        self._tables[game.number] = Table(game, self.roster, worker)

    def _listing(self, number: int, setup: Setup) -> dict[str, Any]:
        progress = stored_progress(self.store, number)
        return {
            "number": number,
            "map": setup.map,
            "phase": progress.phase,
            "is_over": bool(progress.ending),
            "tokens": self.store.tokens(number),
        }
