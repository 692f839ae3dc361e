"""Requests to a webDiplomacy site, and what its ways of failing mean."""

import json
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from bots.engines.engine import REPLY_SECONDS, LostError, RefusedError, printable
from bots.engines.sockets import reaching

MAX_REPLY_BYTES = 64 * 2**20


class DeclinedError(RefusedError):
    """The site understood the request, and will not do it."""

    def __init__(self, url: str, status: int, reason: str) -> None:
        super().__init__(f"{url} answers {status}: {reason}")
        self.status, self.reason = status, reason


class Site:
    def __init__(self, url: str, key: str) -> None:
        self.url, self._key = url, key
        self._client = httpx.AsyncClient(base_url=url, timeout=REPLY_SECONDS)
        self._clock_ahead = 0.0

    def now(self) -> float:
        """By the site's clock, which is the one that its deadlines are on."""
        return time.time() + self._clock_ahead

    async def get(self, route: str, **query: Any) -> Any:
        reply = await self._call(route, "GET", query)
        if not reply.strip():
            raise RefusedError(f"{self.url} does not know this API key")
        return self._parse(reply)

    async def post(self, route: str, **body: Any) -> Any:
        """The reply, if it is JSON: some routes answer with a bare word, or nothing."""
        reply = await self._call(route, "POST", {}, body)
        with suppress(GarbledError):
            return self._parse(reply)
        return None

    async def file(self, path: str, version: str | None) -> Any:
        """A public file. Only the path is taken from the site's word, and the key is not sent."""
        try:
            # With one slash before it, no path can pass for the address of another host.
            address = httpx.URL(path="/" + httpx.URL(path).path.lstrip("/"))
        except httpx.InvalidURL:
            raise GarbledError(f"{self.url} names a file that cannot be asked for") from None
        return self._parse(await self._fetch("GET", str(address), params={"v": version}))

    async def close(self) -> None:
        await self._client.aclose()

    async def _call(
        self, route: str, method: str, query: dict[str, Any], body: Any = None
    ) -> bytes:
        headers = {"Authorization": f"Bearer {self._key}"}
        query = {"route": route, **query}
        return await self._fetch(method, "api.php", params=query, json=body, headers=headers)

    async def _fetch(self, method: str, path: str, **options: Any) -> bytes:
        content = bytearray()
        try:
            async with reaching(self.url), self._client.stream(method, path, **options) as reply:
                async for chunk in reply.aiter_bytes():
                    content += chunk
                    if len(content) > MAX_REPLY_BYTES:
                        raise RefusedError(f"{self.url} sent over {MAX_REPLY_BYTES:,} bytes")
        except httpx.HTTPError as error:
            raise LostError(f"cannot reach {self.url}: {error or type(error).__name__}") from None
        with suppress(KeyError, ValueError):
            self._clock_ahead = (
                parsedate_to_datetime(reply.headers["Date"]).timestamp() - time.time()
            )
        if reply.is_success:
            return bytes(content)
        text = content.decode(errors="replace").replace(self._key, "…")
        reason = printable(" ".join(text.split()))
        if reply.is_redirect:
            reason = "it has moved; give the address that a browser ends up at"
        is_passing = reply.status_code == 429 or (reply.is_server_error and "route" not in reason)
        if is_passing and "game ID" not in reason:
            raise LostError(f"{self.url} answers {reply.status_code}: {reason}")
        raise DeclinedError(self.url, reply.status_code, reason)

    def _parse(self, content: bytes) -> Any:
        try:
            return json.loads(content)
        except ValueError, RecursionError:
            raise GarbledError(f"{self.url} does not answer as webDiplomacy does") from None


class GarbledError(LostError):
    """As when a site under maintenance answers every request with a page."""
