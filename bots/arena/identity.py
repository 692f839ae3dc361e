"""What makes two experiments the same: everything that could change a game's result."""

import hashlib
import json
import pickle
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from bots.arena.bundle import BundledPlugin
from gbdi_agent.settings import Settings

_PLAYING_PACKAGES = ("planner", "negotiation", "gbdi_agent", "bots.baselines", "bots.local")


def digest(value: Any) -> str:
    """A short hash of a player's factory, or of JSON data that may hold factories and settings."""
    text = json.dumps(value, sort_keys=True, default=_plain)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def program_digest() -> str:
    """A hash of the code, default settings and learned weights that play and referee games."""
    total = hashlib.sha256()
    for package in _PLAYING_PACKAGES:
        folder = Path(str(files(package)))
        for file in sorted(folder.rglob("[!.]*"), key=Path.as_posix):
            if file.is_file() and file.parent.name != "__pycache__":
                total.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return total.hexdigest()[:16]


def _plain(value: Any) -> Any:
    if isinstance(value, BundledPlugin):
        return [value.source.digest, value.name]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, Settings) and value.value.weights:
        return [
            value.model_dump(),
            hashlib.sha256(Path(value.value.weights).read_bytes()).hexdigest(),
        ]
    if isinstance(value, BaseModel):
        return value.model_dump()
    if hasattr(value, "__qualname__"):
        return f"{value.__module__}.{value.__qualname__}"
    return hashlib.sha256(pickle.dumps(value)).hexdigest()
