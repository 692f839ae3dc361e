"""An experiment's folder. Each result is committed to SQLite as it arrives."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from bots.arena.identity import digest
from planner.errors import InputError

FORMAT = 1
DATABASE = "experiment.sqlite"
_DEFAULT_PARENT = Path("gbdi-runs")
_EXPERIMENT = "experiment"


class Store:
    """JSON values by key. Without a folder, they are only kept in memory."""

    def __init__(self, folder: Path | None = None, experiment: Mapping[str, Any] = {}) -> None:
        """Refuses a folder that is in use, or that holds results of another `experiment`."""
        self.folder = folder
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        with self._plain_errors():
            path = folder / DATABASE if folder else ":memory:"
            self._database = sqlite3.connect(path, timeout=0.5, isolation_level=None)
        try:
            self._claim(json.loads(json.dumps({"format": FORMAT, **experiment})))
        except InputError:
            self.close()
            raise

    @classmethod
    def for_command(
        cls, out: Path | None, experiment: Mapping[str, Any], outputs: Sequence[str]
    ) -> Self:
        """Without `out`, the folder is named after the experiment, so that it still resumes."""
        folder = out or _DEFAULT_PARENT / f"{experiment['command']}-{digest(experiment)[:8]}"
        taken = [name for name in outputs if (folder / name).exists()]
        if taken and not (folder / DATABASE).exists():
            raise InputError(f"{folder} holds a {taken[0]} of something else; choose another --out")
        return cls(folder, experiment)

    def get(self, key: str) -> Any:
        row = self._execute("SELECT value FROM entries WHERE key = ?", key).fetchone()
        return json.loads(row[0]) if row else None

    def put(self, key: str, value: Any) -> None:
        self._execute("REPLACE INTO entries VALUES (?, ?)", key, json.dumps(value))

    def write(self, name: str, text: str) -> None:
        """Replace a file in the folder, whole or not at all."""
        if self.folder:
            path = self.folder / name
            path.parent.mkdir(exist_ok=True)
            draft = path.with_name(f"{path.name}.tmp")
            draft.write_text(text, encoding="utf-8", newline="")
            draft.replace(path)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _claim(self, experiment: dict[str, Any]) -> None:
        # The lock lasts until the process ends, however it ends.
        self._execute("PRAGMA locking_mode = EXCLUSIVE")
        self._execute("BEGIN EXCLUSIVE")
        self._execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value TEXT)")
        self._execute("COMMIT")
        held = self.get(_EXPERIMENT) or {}
        if held == experiment:
            return
        if self._execute("SELECT 1 FROM entries WHERE key != ?", _EXPERIMENT).fetchone():
            changed = [key for key in held | experiment if held.get(key) != experiment.get(key)]
            what = "command" if "command" in changed else ", ".join(changed)
            raise InputError(
                f"{self.folder} holds a different experiment (changed: {what}); "
                "choose another --out, or remove the folder"
            )
        self.put(_EXPERIMENT, experiment)

    def _execute(self, statement: str, *values: str) -> sqlite3.Cursor:
        with self._plain_errors():
            return self._database.execute(statement, values)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
                raise InputError(f"another run is using {self.folder}") from None
            raise InputError(f"cannot use {DATABASE} in {self.folder}: {error}") from None
