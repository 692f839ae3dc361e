"""Running the table on a socket."""

import logging
import socket
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import uvicorn

from bots.table.app import create_app
from bots.table.gate import LOOPBACK, origin_of
from bots.table.hall import Hall
from bots.table.limits import MAX_REQUEST_BYTES
from bots.table.setup import Roster
from bots.table.store import Store
from planner.errors import InputError


class Hosting(NamedTuple):
    folder: Path
    host: str
    port: int
    url: str | None
    players: Sequence[str]
    workers: int


def run(hosting: Hosting, prepare: Callable[[], None], tell: Callable[[str], None]) -> None:
    """Serve until interrupted. `prepare` is slow, so it comes after all that can be refused."""
    public = origin_of(hosting.url) if hosting.url else None
    if hosting.host.lower() not in LOOPBACK and not public:
        raise InputError(f"to listen on {hosting.host}, give the address players will use as --url")
    roster = Roster(hosting.players)
    with closing(Store(hosting.folder)) as store, _listen(hosting.host, hosting.port) as listener:
        prepare()
        app = create_app(Hall(store, roster), hosting.workers, public)
        name, port = listener.getsockname()[:2]
        local = f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
        tell(f"Games are kept in {store.path}")
        if public:
            tell(f"Listening on {local}")
        tell(f"The host's page, not to be shared: {public or local}/#{store.secret}")
        logging.basicConfig(format="%(message)s")
        config = uvicorn.Config(
            app, log_level="warning", proxy_headers=False, ws_max_size=MAX_REQUEST_BYTES
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        problem = f"cannot listen on {host}, port {port}: {str(error.strerror).split(' (')[0]}"
        raise InputError(f"{problem}; choose another --port or --host") from None
    # Otherwise an answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
