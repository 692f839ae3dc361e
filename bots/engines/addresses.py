"""From an address as typed, and secrets from the environment, to the engine that serves it."""

import asyncio
import getpass
import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

from bots.engines.daide.client import DaideEngine
from bots.engines.dipgame import DipGameEngine
from bots.engines.engine import Engine
from bots.engines.sockets import Endpoint
from bots.engines.webdiplomacy.client import WebDiplomacyEngine, games_of
from bots.engines.websocket import Account, WebsocketEngine
from planner.errors import InputError

DAIDE_PORT = 16713
_SECRETS = "GBDI_PASSWORD", "GBDI_GAME_PASSWORD", "GBDI_API_KEY", "GBDI_PASSCODE"


class Venue(NamedTuple):
    """One game on one server."""

    address: str
    """Names the game in records and saved seats. It holds no secret."""
    engine: Callable[[str | None, Path], Engine]
    """Makes a seat's engine from the power wanted and the seat's folder."""


def _take_secrets() -> dict[str, str]:
    """Out of the environment, so that the processes of plug-ins do not inherit them."""
    return {name: value for name in _SECRETS if (value := os.environ.pop(name, ""))}


@dataclass
class Directory:
    """Finds the games at each address, given the command's options."""

    games: Sequence[str] = ()
    user: str | None = None
    nego: str | None = None
    poll_seconds: float | None = None
    english: bool | None = None
    """Whether to open in English. Unless told, a seat does on webDiplomacy, where people play."""
    _secrets: dict[str, str] = field(default_factory=_take_secrets, repr=False)

    def venues_at(self, address: str) -> list[Venue]:
        url = _split(address)
        if self.nego and url.scheme != "daide":
            raise InputError("--nego goes with a daide:// address")
        if url.scheme not in SCHEMES:
            raise InputError(f"an address starts with {'://, '.join(SCHEMES)}://")
        return SCHEMES[url.scheme](self, url)

    def _daide(self, url: SplitResult) -> list[Venue]:
        if self.games:
            raise InputError("a DAIDE port has one game, so --game does not go with it")
        if self.english:
            raise InputError("a DAIDE port carries no plain text, so --english does not go with it")
        server = Endpoint(url.hostname or "", url.port or DAIDE_PORT)
        passcode = self._secrets.get("GBDI_PASSCODE")
        if passcode and not re.fullmatch(r"[0-9]{1,4}", passcode):
            raise InputError("GBDI_PASSCODE must be the number that the server gave the seat")
        code = int(passcode) if passcode else None
        make: Callable[..., Engine] = DaideEngine
        if self.nego:
            nego = _split(f"nego://{self.nego}")
            if not nego.port:
                raise InputError("--nego takes HOST:PORT")
            make = partial(DipGameEngine, nego=Endpoint(nego.hostname or "", nego.port))
        return [Venue(f"daide://{server}", partial(make, server, passcode=code))]

    def _websocket(self, url: SplitResult) -> list[Venue]:
        server = f"{url.scheme}://{url.netloc}{url.path.rstrip('/')}"
        games: Sequence[str | None] = self.games or [unquote(url.fragment) or None]

        def engine(game: str | None, power: str | None, _: Path) -> Engine:
            return WebsocketEngine(server, game, account, power, bool(self.english))

        account = Account(self.user, self._password, self._secrets.get("GBDI_GAME_PASSWORD"))
        return [Venue(f"{server}#{g}" if g else server, partial(engine, g)) for g in games]

    def _webdiplomacy(self, url: SplitResult) -> list[Venue]:
        folder = re.sub(r"[^/]*\.php$|beta/?$", "", url.path).rstrip("/")
        site, key = f"{url.scheme}://{url.netloc}{folder}/", self._key
        named = self.games or parse_qs(url.query).get("gameID", ())
        if not all(re.fullmatch(r"[0-9]{1,18}", game) for game in named):
            raise InputError("a webDiplomacy game is a number: the gameID in its board's address")
        games = list(map(int, named)) or asyncio.run(games_of(site, key))
        if not games:
            raise InputError(f"this API key has no game in play at {site}")

        english = self.english is not False

        def engine(game: int, power: str | None, _: Path) -> Engine:
            return WebDiplomacyEngine(site, key, game, power, self.poll_seconds, english)

        return [Venue(f"{site}board.php?gameID={game}", partial(engine, game)) for game in games]

    @cached_property
    def _password(self) -> str:
        return self._secret("GBDI_PASSWORD", "Password")

    @cached_property
    def _key(self) -> str:
        key = self._secret("GBDI_API_KEY", "API key").strip()
        if not re.fullmatch(r"[!-~]+", key):
            raise InputError("an API key has only letters, digits and punctuation")
        return key

    def _secret(self, variable: str, name: str) -> str:
        value = self._secrets.get(variable)
        if not value and sys.stdin and sys.stdin.isatty():
            value = getpass.getpass(f"{name}: ")
        if not value:
            raise InputError(f"{name} missing: set {variable}, or run in a terminal to be asked")
        return value


SCHEMES: dict[str, Callable[[Directory, SplitResult], list[Venue]]] = {
    "ws": Directory._websocket,
    "wss": Directory._websocket,
    "daide": Directory._daide,
    "http": Directory._webdiplomacy,
    "https": Directory._webdiplomacy,
}
"""How each kind of address leads to its games."""


def _split(address: str) -> SplitResult:
    """Errors do not repeat the address, in case it has a password in it."""
    if "@" in address:
        raise InputError("an address takes no user or password: use --user and the environment")
    try:
        url = urlsplit(address.strip())
        is_sound = "://" not in address or (
            url.hostname and url.port != 0 and url.geturl().isprintable()
        )
        (url.hostname or "").encode("idna")
    except ValueError:
        is_sound = False
    if not is_sound:
        raise InputError("an address needs a host, and a port from 1 to 65535 if it has one")
    return url
