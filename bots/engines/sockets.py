"""TCP connections that notice a dead peer, and readers that report how they ended."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

from bots.engines.engine import REPLY_SECONDS, LostError, News

_KEEPALIVE = {"TCP_KEEPIDLE": 20, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3}


class Endpoint(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@asynccontextmanager
async def reaching(server: object, seconds: float | None = REPLY_SECONDS) -> AsyncIterator[None]:
    """Turn every way in which a connection fails, and a long silence, into a `LostError`."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except LostError:
        raise
    except TimeoutError:
        raise LostError(f"{server} does not answer") from None
    except EOFError:
        raise LostError(f"{server} closed the connection") from None
    except OSError as error:
        raise LostError(f"cannot reach {server}: {error.strerror or error}") from None


async def open_stream(endpoint: Endpoint) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    async with reaching(endpoint):
        reader, writer = await asyncio.open_connection(*endpoint)
        line = writer.get_extra_info("socket")
        line.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for option, value in _KEEPALIVE.items():
            if hasattr(socket, option):
                line.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), value)
    return reader, writer


class Listener:
    """Reads from a server in the background. Whatever stops it is told to the host."""

    def __init__(self, reading: Coroutine[Any, Any, None], tell: Callable[[News], None]) -> None:
        self._tell = tell
        self._task = asyncio.create_task(reading)
        self._task.add_done_callback(self._report)

    async def until(self, reply: asyncio.Future[Any]) -> None:
        """Wait for what the reader is to bring, and fail as the reader does if it stops first."""
        await asyncio.wait([reply, self._task], return_when=asyncio.FIRST_COMPLETED)
        if not reply.done():
            self._task.result()
            raise EOFError

    def stop(self) -> None:
        self._task.remove_done_callback(self._report)
        if self._task.done() and not self._task.cancelled():
            self._task.exception()
        self._task.cancel()

    def _report(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self._tell(error)
