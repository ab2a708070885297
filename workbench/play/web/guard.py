"""Lets in only this page, and only for whoever has the address with its key."""

import secrets
from collections.abc import Collection
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_LOCKED = Path(__file__).with_name("static") / "locked.html"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def address_of(port: int, key: str) -> str:
    return f"http://{LOOPBACK}:{port}/?key={key}"


class Guard:
    """Any site can make a browser send requests here, or point a name of its own at loopback; and
    any user of the machine can connect.

    The key is never a cookie, which a browser would hand to every other port of this host. The
    `public` paths are Ludex's own scripts and styles, which a browser fetches with no key.
    """

    def __init__(self, app: ASGIApp, port: int, key: str, public: Collection[str]) -> None:
        self.app, self.key, self.public = app, key.encode(), public
        names = (LOOPBACK, "localhost")
        self.hosts = {f"{name}:{port}" for name in names} | set(names if port == 80 else ())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await self._answerer(HTTPConnection(scope))(scope, receive, send_guarded)

    def _answerer(self, request: HTTPConnection) -> ASGIApp:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        if host not in self.hosts or origin not in (None, f"http://{host}"):
            return PlainTextResponse("Ludex answers only its own page.", 403)
        if request.scope["path"] in self.public or self._has_key(request):
            return self.app
        return HTMLResponse(_LOCKED.read_bytes(), 403)

    def _has_key(self, request: HTTPConnection) -> bool:
        borne = request.headers.get("authorization", "").removeprefix("Bearer ")
        given = borne or request.query_params.get("key", "")
        return secrets.compare_digest(given.encode(errors="replace"), self.key)
