"""The loop that keeps one player in one seat of a remote game, whatever the engine."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from bots.engines.engine import FIRST_PAUSE, Ended, Engine, LostError, News, Press, Stage, pauses
from bots.engines.saving import Folder, SeatState
from bots.engines.sitting import Sitting, Terms
from bots.local.referee import GameResult
from bots.local.referee import News as Shown
from gbdi_agent.seat import Output

MAX_EARLY_PRESS = 100
"""Letters kept for the first phase from before it."""


class Host:
    def __init__(
        self, engine: Engine, terms: Terms, folder: Folder, tell: Callable[[Shown | str], None]
    ) -> None:
        self._engine, self._terms, self._folder, self._tell = engine, terms, folder, tell
        self._saved: SeatState | None = folder.load()
        self._news: deque[Stage | Press | Ended | Exception] = deque()
        self._outputs: deque[Output] = deque()
        self._early: deque[Press] = deque(maxlen=MAX_EARLY_PRESS)
        self._stirred = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self._sitting: Sitting | None = None
        self._pauses = pauses()
        engine.tell = self._hear

    async def play(self) -> GameResult:
        """Until the game ends, or its last year does."""
        engine, saved = self._engine, self._saved
        engine.ticket = saved.ticket if saved else {}
        try:
            await engine.connect(saved.talks.phase if saved else None)
            while True:
                try:
                    if result := await self._step():
                        self._folder.state.unlink(missing_ok=True)
                        return result
                except LostError as error:
                    await self._reconnect(error)
        finally:
            if self._sitting:
                self._sitting.close()
            await engine.leave()

    async def _step(self) -> GameResult | None:
        """One piece of work. Orders come first, so that no amount of press can cost a turn."""
        self._stirred.clear()
        sitting = self._sitting
        is_ready = bool(sitting and sitting.driver.is_ready)
        while sitting and self._outputs:
            sitting.take(self._outputs.popleft())
        is_current = not any(not isinstance(news, Press) for news in self._news)
        if sitting and is_current and await sitting.push_orders(is_ready and not self._news):
            self._pauses = pauses()
        elif self._news:
            return self._take(self._news.popleft())
        elif not (sitting and await sitting.push_press()):
            with suppress(TimeoutError):
                async with asyncio.timeout(sitting.until_due() if sitting else None):
                    await self._stirred.wait()
        return None

    def _take(self, news: Stage | Press | Ended | Exception) -> GameResult | None:
        if isinstance(news, Exception):
            raise news
        if isinstance(news, Press):
            (self._sitting.hear if self._sitting else self._early.append)(news)
            return None
        if not self._sitting:
            if isinstance(news, Ended) and not self._saved:
                return GameResult("", dict(news.centres), news.winner, [], [])
            self._sitting = Sitting(self._engine, self._terms, self._folder, self._tell, self._post)
            self._sitting.open(self._saved, news if isinstance(news, Stage) else None)
            self._news.extendleft(reversed(self._early))
        if isinstance(news, Ended):
            return self._sitting.end(news)
        if news.position.phase > self._sitting.phase:
            self._pauses = pauses()
        return self._sitting.advance(news)

    async def _reconnect(self, error: LostError) -> None:
        """The pauses start short again only once the game has got somewhere."""
        sitting, give_up_at = self._sitting, time.monotonic() + self._terms.retry_seconds
        if sitting:
            sitting.distrust_server()
        for attempt in count():
            await self._engine.close()
            self._news = deque(news for news in self._news if not isinstance(news, LostError))
            if any(isinstance(news, Ended) for news in self._news):
                break
            if not attempt:
                self._tell(f"Lost the server ({error}); reconnecting")
            pause, left = next(self._pauses), sitting.seconds_left if sitting else 0.0
            # However long the outage has been, try a few more times before the deadline.
            await asyncio.sleep(min(pause, max(left / 4, FIRST_PAUSE)) if left > 0 else pause)
            try:
                await self._engine.connect(sitting.phase if sitting else None)
                break
            except LostError:
                if time.monotonic() > give_up_at:
                    raise

    def _hear(self, news: News) -> None:
        if isinstance(news, str):
            return self._tell(news)
        self._news.append(news)
        return self._stirred.set()

    def _post(self, output: Output | None) -> None:
        """Called on the player's threads, which may outlive the loop by a step."""
        if output:
            self._outputs.append(output)
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._stirred.set)
