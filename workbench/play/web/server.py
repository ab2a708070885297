"""Serves the page and its calls on this machine only, and to this page only."""

import inspect
import json
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, get_origin

import attrs
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ....dsl import limits
from ....dsl.diagnostics import Diagnostic, LudexError
from ..opening import Wish
from . import editing, files, moves, scenarios, tools
from .state import ServerState

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765
_STATIC = Path(__file__).with_name("static")
# Stated here, because Windows takes them from a registry that often has them wrong.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_LARGEST_REQUEST = 2 * limits.FILE_BYTES
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

Call = Callable[..., object]
# Each is `POST /api/NAME`, with its parameters after the state as a JSON object.
_CALLS: dict[str, Call] = {
    call.__name__: call
    for module in (moves, files, editing, scenarios, tools)
    for call in module.CALLS
}


def listen(port: int | None) -> socket.socket:
    """With no port asked for: the usual one if it is free, else any."""
    try:
        listener = socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        message = f"cannot listen on port {port}: {error.strerror}"
        help = "leave --port out, and a free one is found"
        raise LudexError(Diagnostic("port-in-use", message, None, help)) from None
    # Or the body of a short answer waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(wish: Wish, port: int | None, opens_browser: bool, say: Callable[[str], None]) -> None:
    """Serves until the process is interrupted."""
    with listen(port) as listener, suppress(KeyboardInterrupt):
        state, port = ServerState(wish), int(listener.getsockname()[1])
        address = f"http://{LOOPBACK}:{port}/"
        for line in (*map(str, state.mistakes), state.notice):
            say(line)
        say(f"The table is at {address} - press Ctrl+C to close it.")
        sys.stdout.flush()
        if opens_browser and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        make_server(state, port).run([listener])


def make_server(state: ServerState, port: int) -> uvicorn.Server:
    config = uvicorn.Config(
        make_app(state, port), log_level="warning", lifespan="off", ws="none",
        proxy_headers=False, timeout_graceful_shutdown=1,
    )  # fmt: skip
    return uvicorn.Server(config)


def make_app(state: ServerState, port: int) -> Starlette:
    statics = {file.name: file for file in _STATIC.iterdir() if file.suffix in _TYPES}

    def static(request: Request) -> Response:
        if file := statics.get(request.path_params.get("name", "index.html")):
            return Response(file.read_bytes(), media_type=_TYPES[file.suffix])
        return PlainTextResponse("There is no such page.", 404)

    async def api(request: Request) -> Response:
        call = _CALLS.get(request.path_params["name"])
        if call is None:
            return PlainTextResponse("There is no such call.", 404)
        # Another site's form cannot send JSON without the browser asking us first.
        if request.headers.get("content-type", "").partition(";")[0] != "application/json":
            return PlainTextResponse("Send JSON.", 415)
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > _LARGEST_REQUEST:
                return PlainTextResponse("This is too large.", 413)
        if (arguments := _arguments(call, body)) is None:
            return PlainTextResponse("These are not the call's parameters.", 400)
        return await run_in_threadpool(_answer, state, call, arguments)

    routes = [
        Route("/", static),
        Route("/{name}", static),
        Route("/api/{name}", api, methods=["POST"]),
    ]
    return Starlette(routes=routes, middleware=[Middleware(_Guard, port)])


class _Guard:
    """Any site can make a browser send requests here, or point a name of its own at loopback."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self.app = app
        names = (LOOPBACK, "localhost")
        self.hosts = {f"{name}:{port}" for name in names} | set(names if port == 80 else ())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        is_ours = host in self.hosts and headers.get("origin") in (None, f"http://{host}")
        app = self.app if is_ours else PlainTextResponse("Ludex answers only its own page.", 403)
        await app(scope, receive, send_guarded)


def _arguments(call: Call, body: bytes) -> dict[str, Any] | None:
    _, *parameters = inspect.signature(call).parameters.values()
    wanted = {p.name: get_origin(p.annotation) or p.annotation for p in parameters}
    try:
        given: Any = json.loads(body)
        # Half a surrogate pair is valid JSON, but cannot be written to a file.
        json.dumps(given, ensure_ascii=False).encode()
        return given if {name: type(value) for name, value in given.items()} == wanted else None  # pyright: ignore
    except (ValueError, AttributeError, RecursionError):
        return None


def _answer(state: ServerState, call: Call, arguments: dict[str, Any]) -> Response:
    try:
        # A simulation takes a while, and the game need not wait for it.
        with nullcontext() if call in (*tools.CALLS, *scenarios.CALLS) else state.lock:
            answer = call(state, **arguments)
    except LudexError as error:
        return _json({"diagnostics": error.diagnostics}, 422)
    return _json(answer, 200)


def _json(data: object, status: int) -> Response:
    return Response(json.dumps(data, default=_plain), status, media_type="application/json")


def _plain(value: Any) -> object:
    if isinstance(value, Diagnostic):
        return {**value.as_json(), "text": str(value)}
    return attrs.asdict(value, recurse=False)
