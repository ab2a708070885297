"""Serves the page and its calls on this machine."""

import inspect
import json
import os
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, get_origin

import attrs
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from ....dsl import limits
from ....dsl.diagnostics import Diagnostic, LudexError
from ..opening import Wish
from . import (
    browser,
    cookbook,
    drawings,
    editing,
    files,
    games,
    moves,
    scenarios,
    tidying,
    tools,
    waiting,
)
from .guard import LOOPBACK, Guard, address_of
from .state import ServerState

USUAL_PORT = 8765
_STATIC = Path(__file__).with_name("static")
# Stated here, because Windows takes them from a registry that often has them wrong.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_SECONDS_TO_HEAR = 0.1
_LARGEST_REQUEST = 2 * limits.FILE_BYTES

Call = Callable[..., object]
# The calls of these take a while, or are made during another, and do not wait for the table.
_UNLOCKED = (editing, scenarios, tools, waiting)
_LOCKED = (cookbook, drawings, files, games, moves, tidying)
# Each is `POST /api/NAME`, with its parameters after the state as a JSON object.
_CALLS: dict[str, Call] = {c.__name__: c for each in (*_LOCKED, *_UNLOCKED) for c in each.CALLS}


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
    """Serves until Ctrl+C, which ends the process."""
    try:
        with listen(port) as listener:
            state, port = ServerState(wish), int(listener.getsockname()[1])
            address = address_of(port, state.key)
            for line in (*map(str, state.mistakes), state.notice):
                say(line)
            say(f"The table is at {address} - press Ctrl+C to close it.")
            sys.stdout.flush()
            with (
                browser.opened(address) if opens_browser and sys.stdout.isatty() else nullcontext()
            ):
                _serve(state, listener)
    except KeyboardInterrupt:
        # Python would wait for a thinking bot's thread. Every file is whole at every moment.
        os._exit(0)


def _serve(state: ServerState, listener: socket.socket) -> None:
    # Off the main thread, uvicorn leaves Ctrl+C to us.
    server = make_server(state, listener.getsockname()[1])
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    thread.start()
    # On Windows, Ctrl+C is heard only between waits.
    while thread.is_alive():
        thread.join(_SECONDS_TO_HEAR)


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
    public = {f"/{name}" for name, file in statics.items() if file.suffix != ".html"}
    return Starlette(routes=routes, middleware=[Middleware(Guard, port, state.key, public)])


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
        with state.lock if any(call in each.CALLS for each in _LOCKED) else nullcontext():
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
