"""Which requests get in at all, and what browsers are told not to do with the answers."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from planner.errors import InputError

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_USUAL_PORTS = {"http": 80, "https": 443}


def origin_of(url: str) -> str:
    """An address such as `Dip.example.org/`, as a browser would give it in `Origin`."""
    try:
        parts = urlsplit(url.strip() if "://" in url else f"https://{url.strip()}")
        port = parts.port
    except ValueError as error:
        raise InputError(f"{url!r} is not an address: {error}") from None
    if parts.scheme not in _USUAL_PORTS or not parts.hostname or parts.path.strip("/"):
        raise InputError(f"{url!r} is not an address such as https://dip.example.org, with no path")
    name = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    is_usual = port in (None, _USUAL_PORTS[parts.scheme])
    return f"{parts.scheme}://{name}{'' if is_usual else f':{port}'}"


@dataclass
class Gate:
    """Middleware that refuses other sites' pages, and other names made to point here."""

    app: ASGIApp
    public_origin: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = "no-store" if scope["path"].startswith("/api/") else "no-cache"
                MutableHeaders(scope=message).update(_HEADERS | {"Cache-Control": caching})
            await send(message)

        app = self.app
        if scope["type"] != "lifespan" and (objection := self._objection(scope)):
            is_http = scope["type"] == "http"
            app = JSONResponse({"error": objection}, 403) if is_http else WebSocketClose()
        await app(scope, receive, send_guarded)

    def _objection(self, scope: Scope) -> str | None:
        headers, public = Headers(scope=scope), self.public_origin
        host = headers.get("host", "").lower()
        names = [*LOOPBACK, *([urlsplit(public).hostname] if public else [])]
        is_proxied = "x-forwarded-for" in headers or "forwarded" in headers
        if _name_in(host) not in names or (is_proxied and not public):
            return "the server does not answer at this address; its host must give it with --url"
        is_foreign = headers.get("origin") not in (None, f"http://{host}", public)
        # A link on another site may still lead to a page.
        is_cross_site = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign or (is_cross_site and scope["path"].startswith("/api/")):
            return "requests from other sites are refused"
        return None


def _name_in(host: str) -> str:
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
