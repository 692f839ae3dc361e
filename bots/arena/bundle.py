"""Users' plug-ins and maps as values, which can travel to workers and be told apart."""

import ast
import hashlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bots.players import Factory, factory_for
from bots.plugins.remote import HANG_SECONDS, Plugin, RemotePlayer
from gbdi_agent.seat import Player, Seat
from planner.errors import InputError

MAX_BUNDLE_BYTES = 20_000_000
_UNPACKING = threading.Lock()
"""A Dask worker may play several games on threads."""


@dataclass(frozen=True)
class Bundle:
    path: Path
    files: tuple[tuple[str, bytes], ...]
    """The file at `path` and the modules beside it that it imports, named from its folder."""

    @classmethod
    def of(cls, path: Path) -> Bundle:
        path, size = path.resolve(), 0
        found, files = [path], []
        for file in found:
            if (size := size + file.stat().st_size) > MAX_BUNDLE_BYTES:
                raise InputError(f"{path} is over the limit of {MAX_BUNDLE_BYTES:,} bytes")
            files.append((file.relative_to(path.parent).as_posix(), file.read_bytes()))
            if file.suffix.lower() == ".py":
                found += sorted(set(_local_imports(file, path.parent)).difference(found))
        return cls(path, tuple(files))

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.files).encode()).hexdigest()

    def locate(self) -> Path:
        """The file on this machine: the original if it is here and unchanged, or else a copy."""
        beside = [(self.path.parent / name, content) for name, content in self.files]
        if all(file.is_file() and file.read_bytes() == content for file, content in beside):
            return self.path
        with _UNPACKING:
            return Path(_unpacked(self).name) / self.path.name


@cache
def _unpacked(bundle: Bundle) -> TemporaryDirectory[str]:
    folder = TemporaryDirectory(prefix="gbdi-")
    for name, content in bundle.files:
        file = Path(folder.name) / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    return folder


def _local_imports(file: Path, folder: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError, ValueError:
        return  # Loading the plug-in reports it.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        else:
            modules = [node.module] if isinstance(node, ast.ImportFrom) and node.module else []
        for module in modules:
            name = module.partition(".")[0]
            yield from folder.glob(f"{name}.py")
            yield from folder.glob(f"{name}/**/*.py")


def portable_factory(name: str, hang_seconds: float = HANG_SECONDS) -> Factory:
    """As `factory_for`, but a plug-in's factory carries its source."""
    factory = factory_for(name, hang_seconds)
    if not (isinstance(factory, partial) and factory.func is RemotePlayer):
        return factory
    path, attribute = factory.keywords["plugin"]
    return BundledPlugin(Bundle.of(path), attribute, hang_seconds)


@dataclass(frozen=True)
class BundledPlugin:
    source: Bundle
    name: str
    hang_seconds: float

    def __call__(self, seat: Seat) -> Player:
        return RemotePlayer(seat, Plugin(self.source.locate(), self.name), self.hang_seconds)
