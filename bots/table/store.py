"""The table's SQLite database. Whatever a request changes is committed before it is answered."""

import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from planner.errors import InputError

FORMAT = 1

_SCHEMA = f"""
BEGIN;
CREATE TABLE host (secret TEXT NOT NULL);
CREATE TABLE games (id INTEGER PRIMARY KEY AUTOINCREMENT, setup TEXT NOT NULL);
CREATE TABLE links (
    token TEXT PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    power TEXT NOT NULL
);
CREATE TABLE parts (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    kind TEXT NOT NULL,
    owner TEXT NOT NULL,
    number INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (game, kind, owner, number)
) WITHOUT ROWID;
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_PARTS = "FROM parts WHERE game = ? AND kind = ? AND owner = ?"

Kind = Literal["progress", "chair", "opening", "message", "note", "played", "entry", "incident"]


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Store:
    """Held by one server at a time. The lock dies with its process."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "table.db"
        folder.mkdir(parents=True, exist_ok=True)
        self._lock = FileLock(folder / "table.lock")
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"another server is using {folder}; choose another --out") from None
        self.path.touch(mode=0o600)
        self._db = sqlite3.connect(self.path)
        try:
            self.secret = self._open()
        except (sqlite3.DatabaseError, InputError) as error:
            self.close()
            raise InputError(f"cannot open {self.path}: {error}") from None

    def close(self) -> None:
        self._db.close()
        self._lock.release()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._db:
            yield

    def add_game(self, setup: str, people: list[str]) -> int:
        game = self._db.execute("INSERT INTO games (setup) VALUES (?)", [setup]).lastrowid
        assert game
        links = [(new_token(), game, power) for power in people]
        self._db.executemany("INSERT INTO links VALUES (?, ?, ?)", links)
        return game

    def remove_game(self, game: int) -> None:
        self._db.execute("DELETE FROM games WHERE id = ?", [game])

    def setups(self) -> dict[int, str]:
        return dict(self._db.execute("SELECT id, setup FROM games ORDER BY id"))

    def tokens(self, game: int) -> dict[str, str]:
        return dict(self._db.execute("SELECT power, token FROM links WHERE game = ?", [game]))

    def seat(self, token: str) -> tuple[int, str] | None:
        rows = self._db.execute("SELECT game, power FROM links WHERE token = ?", [token])
        return next(rows, None)

    def put(self, game: int, kind: Kind, value: Any, owner: object = "") -> None:
        """Set a part of which there is only one. Its `owner` is a power, a round or nobody."""
        row = game, kind, str(owner), json.dumps(value)
        self._db.execute("INSERT OR REPLACE INTO parts VALUES (?, ?, ?, 0, ?)", row)

    def append(self, game: int, kind: Kind, value: Any, owner: object = "") -> None:
        place = game, kind, str(owner)
        following = f"SELECT coalesce(max(number) + 1, 0) {_PARTS}"
        statement = f"INSERT INTO parts VALUES (?, ?, ?, ({following}), ?)"
        self._db.execute(statement, [*place, *place, json.dumps(value)])

    def get(self, game: int, kind: Kind, owner: object = "") -> list[Any]:
        rows = self._db.execute(f"SELECT json {_PARTS} ORDER BY number", [game, kind, str(owner)])
        return [json.loads(text) for (text,) in rows]

    def _open(self) -> str:
        db = self._db
        (found,) = db.execute("PRAGMA user_version").fetchone()
        if found > FORMAT:
            raise InputError(f"it has format {found}, and this version reads up to {FORMAT}")
        if not found and db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise InputError("it is another program's database")
        # A commit then outlives the process without waiting for the disk.
        db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON"
        )
        if not found:
            db.executescript(_SCHEMA)
        with db:
            fill = "INSERT INTO host SELECT ? WHERE NOT EXISTS (SELECT 1 FROM host)"
            db.execute(fill, [new_token()])
        return str(db.execute("SELECT secret FROM host").fetchone()[0])
