"""A seat in DipGame: orders go by DAIDE, and deals by a second socket to its negoServer."""

import asyncio
import json
import socket
import struct
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from bots.engines.daide.client import DaideEngine
from bots.engines.engine import LostError, Press, Stage, pauses
from bots.engines.sockets import Endpoint, open_stream, reaching
from negotiation.dialect import Letter
from negotiation.dipgame import DipGame
from negotiation.predicates import Names
from planner.legal import Routes
from planner.orders import Phase
from planner.position import Position

_FIRST_LOGIN_SECONDS = 2.0
"""How long the first press waits for the login, which cannot start before the game does."""


class PositionWithoutConvoys(Position):
    """DipGame has no convoys: one in the results crashes its negoServer and all its bots."""

    @cached_property
    def routes(self) -> Routes:
        return {}


class DipGameEngine(DaideEngine):
    """The two connections fail and return apart, so that lost press never costs a turn."""

    def __init__(
        self,
        server: Endpoint,
        wanted_power: str | None,
        folder: Path,
        passcode: int | None,
        nego: Endpoint,
    ) -> None:
        super().__init__(server, wanted_power, folder, passcode)
        self.dialects = (DipGame(),)
        self._nego = nego
        self._chatting: asyncio.Task[None] | None = None
        self._chat: asyncio.StreamWriter | None = None
        self._has_tried = asyncio.Event()

    async def connect(self, since: Phase | None) -> None:
        if not self.ticket:
            # A mistyped address should show now, not once the seat is taken.
            (await self._open_chat())[1].close()
        await super().connect(since)

    async def send(self, phase: Phase, recipients: Names, text: str) -> bool:
        if not self._has_tried.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_tried.wait(), _FIRST_LOGIN_SECONDS)
            self._has_tried.set()
        if not self._chat or not self._is_in_play(phase):
            return False
        names = [power[:3] for power in recipients]
        _write(self._chat, {"message": {"from": self.power[:3], "to": names, "content": text}})
        return True

    async def leave(self) -> None:
        await super().leave()
        if self._chatting:
            self._chatting.cancel()

    def _stage(self, seconds: float) -> Stage:
        stage = super()._stage(seconds)
        return stage._replace(position=PositionWithoutConvoys(**stage.position.__getstate__()))

    def _greeted(self, level: int) -> None:
        self._chatting = self._chatting or asyncio.create_task(self._keep_chatting())

    async def _open_chat(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        reader, writer = await open_stream(self._nego)
        # The server frees a name after a reset, but never after an orderly close.
        reset_on_close = struct.pack("ii", 1, 0)
        writer.get_extra_info("socket").setsockopt(
            socket.SOL_SOCKET, socket.SO_LINGER, reset_on_close
        )
        return reader, writer

    async def _keep_chatting(self) -> None:
        waits, is_announced = pauses(), False
        while True:
            try:
                await self._chat_until_lost()
            except LostError as error:
                if self._chat:
                    self._chat, waits, is_announced = None, pauses(), False
                if not is_announced and not self._known_game.is_over:
                    self.tell(f"No press until the negoServer is back ({error})")
                is_announced = True
            await asyncio.sleep(next(waits))

    async def _chat_until_lost(self) -> None:
        reader, writer = await self._open_chat()
        try:
            _write(writer, {"hlo": ""})
            _write(writer, {"nme": {"name": self.power[:3]}})
            async with reaching(self._nego):
                while "yes(nme)" not in (line := await _read(reader)):
                    if "rej(nme)" in line:
                        raise LostError(f"{self._nego} refuses the name {self.power[:3]}")
            self._chat = writer
            self._has_tried.set()
            async with reaching(self._nego, seconds=None):
                while True:
                    self._take_chat(await _read(reader))
        finally:
            writer.close()

    def _take_chat(self, line: dict[str, Any]) -> None:
        """Positions also come as messages, with no sender, and errors as other objects."""
        match line:
            case {"message": {"from": str(sender), "content": str(text)}}:
                with suppress(ValueError):
                    power = self._known_game.spelling.read_power(sender)
                    self.tell(Press(Letter(power, (self.power,), text)))


def _write(writer: asyncio.StreamWriter, line: dict[str, Any]) -> None:
    writer.write(json.dumps(line).encode() + b"\n")


async def _read(reader: asyncio.StreamReader) -> dict[str, Any]:
    """The next object; an empty one for a line that is garbled, or past the stream's limit."""
    try:
        if not (text := await reader.readline()):
            raise EOFError
        line = json.loads(text)
    except ValueError, RecursionError:
        return {}
    return line if isinstance(line, dict) else {}
