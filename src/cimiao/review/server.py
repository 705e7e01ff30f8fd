"""Serve a desk to the browser on this machine, and to nothing else."""

import errno
import hashlib
import json
import os
import re
import socket
from collections.abc import Awaitable, Callable, Mapping
from email.utils import formatdate
from os.path import commonprefix
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cimiao.errors import CimiaoError
from cimiao.export import dictionaries
from cimiao.review.desk import Desk
from cimiao.review.sheet import Query

LOOPBACK = "127.0.0.1"
# Any port will do, since a tunnel may change it. A foreign name that resolves to loopback will not.
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)
LARGEST_BODY = 2_000_000
PAGE = Path(__file__).with_name("page")
MEDIA = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}
Fields = Mapping[str, Any]
QUERY = {name: type(value) for name, value in vars(Query()).items()} | {"min_score": float}


def refusal(method: str, headers: Headers) -> str | None:
    if not OWN_HOST.fullmatch(host := headers.get("host", "")):
        return "this server answers only to 127.0.0.1 and localhost"
    if method in ("GET", "HEAD"):
        return None
    own = headers.get("origin", f"http://{host}") == f"http://{host}"
    if not own or headers.get("sec-fetch-site", "same-origin") != "same-origin":
        return "another site may not write here"
    # No form can send this type, and another site's script can only with a consent that is never given.
    return None if headers.get("content-type", "").startswith("application/json") else "send application/json"


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *Headers(HEADERS).raw]
            await send(message)

        reason = refusal(scope["method"], Headers(scope=scope))
        await (as_json({"error": reason}, 403) if reason else self.app)(scope, receive, send_guarded)


def plain(value: Any) -> Any:
    """`value` with its named tuples as dictionaries."""
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return {name: plain(field) for name, field in value._asdict().items()}
    return list(map(plain, value)) if isinstance(value, list) else value


def as_json(value: Any, status: int = 200) -> Response:
    return Response(json.dumps(plain(value)), status, media_type="application/json")


def typed(fields: Fields, *required: str, **types: type) -> dict[str, Any]:
    """The fields that `types` names, each of its type. A number or a flag may come as text, as from an address."""
    values = {}
    for name, kind in types.items():
        value: Any = fields.get(name)
        if value is None and name not in required:
            continue
        try:
            value = json.loads(value) if isinstance(value, str) and kind in (int, float, bool) else value
        except (ValueError, RecursionError):
            value = None
        if kind in (int, float):
            good = type(value) in (kind, int) and 0 <= value < 2**53
        else:
            items = value if isinstance(value, list) else ()
            good = isinstance(value, kind) and all(isinstance(item, str) for item in items)
        if not good:
            raise CimiaoError(f"{name} is missing, or is no fitting {kind.__name__}")
        values[name] = value
    return values


async def fields_of(request: Request) -> Fields:
    if request.method != "POST":
        return request.query_params
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > LARGEST_BODY:
            raise CimiaoError(f"a request takes at most {LARGEST_BODY:,} bytes")
    try:
        if isinstance(fields := json.loads(body), dict):
            return fields
    except (ValueError, RecursionError):
        pass
    raise CimiaoError("the request is no JSON object")


def endpoint(answer: Callable[[Fields], Any]) -> Callable[[Request], Awaitable[Response]]:
    """Answers are made one at a time, on the server's one thread."""

    async def respond(request: Request) -> Response:
        return as_json(answer(await fields_of(request)))

    return respond


def describe(desk: Desk) -> dict[str, Any]:
    corpus = desk.inquiry.corpus
    sources = {passage.source for shard in corpus.shards for passage in shard.passages()}
    folder = commonprefix(list(sources)).rpartition(os.sep)  # noqa: RUF071
    return {
        "title": Path(min(sources) if len(sources) == 1 else folder[0]).name,
        "folder": folder[0] + folder[1],  # Citations read better without it.
        "summary": plain(desk.inquiry.found.summary),
        "script": "zh-Hant" if corpus.is_traditional() else "zh-Hans",
        "workspace": str(desk.workspace.path),
        "bars": {"unit": desk.bars.unit, "citations": desk.bars.citations},
    }


def make_app(desk: Desk) -> Starlette:
    files = {path.name: (path.read_bytes(), MEDIA[path.suffix]) for path in PAGE.iterdir() if path.suffix in MEDIA}
    description = describe(desk)
    reads: dict[str, Callable[[Fields], Any]] = {
        "corpus": lambda _: description | {"totals": desk.sheet.totals()},
        "words": lambda f: desk.page(Query(**typed(f, **QUERY)), **typed(f, offset=int)),
        "word": lambda f: desk.detail(**typed(f, "word", word=str)),
        "lines": lambda f: desk.lines(
            **typed(f, "word", word=str, order=str, offset=int, left=str, right=str, bar=int)
        ),
    }
    writes: dict[str, Callable[[Fields], Any]] = {
        "decide": lambda f: desk.decide(**typed(f, "words", "status", words=list, status=str, tag=str)),
        "decide-all": lambda f: desk.decide_all(
            Query(**typed(typed(f, "query", query=dict)["query"], **QUERY)), **typed(f, "status", status=str, tag=str)
        ),
        "correct": lambda f: desk.correct(**typed(f, "word", "corrected", word=str, corrected=str)),
        "undo": lambda _: desk.undo(),
        "cut": lambda f: desk.cut(**typed(f, "text", text=str)),
    }

    async def page(request: Request) -> Response:
        if not (file := files.get(request.path_params.get("name", "index.html"))):
            return PlainTextResponse("Not Found", 404)
        return Response(file[0], media_type=file[1])

    async def ik(request: Request) -> Response:
        """IK polls with HEAD, and fetches the words again when either header has changed."""
        words = dictionaries.ik([dictionaries.Entry(row.word) for row in desk.workspace.accepted()], "")
        stamps = {
            "etag": f'"{hashlib.sha256(words).hexdigest()[:32]}"',
            "last-modified": formatdate(desk.workspace.path.stat().st_mtime, usegmt=True),
        }
        if request.headers.get("if-none-match") == stamps["etag"]:
            return Response(None, 304, stamps)
        return PlainTextResponse(words, 200, stamps)

    routes = [
        *(Route(f"/api/{name}", endpoint(answer)) for name, answer in reads.items()),
        *(Route(f"/api/{name}", endpoint(answer), methods=["POST"]) for name, answer in writes.items()),
        Route("/ik.txt", ik),
        Route("/", page),
        Route("/{name}", page),
    ]
    handlers: Any = dict.fromkeys((CimiaoError, OSError), lambda _, error: as_json({"error": str(error)}, 400))
    return Starlette(routes=routes, middleware=[Middleware(Guard)], exception_handlers=handlers)


def listen(port: int) -> socket.socket:
    """A socket on loopback. Port 0 is any that is free."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used: {os.strerror(error.errno or 0)}"
        raise CimiaoError(f"port {port} {cause}; name another with --port, or --port 0 for any free one") from error
    # Connections inherit this. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(desk: Desk) -> uvicorn.Server:
    """Its `run([listener])` serves until it is interrupted, or its `should_exit` is set."""
    quiet: dict[str, Any] = {"log_level": "error", "access_log": False, "server_header": False}
    bare: dict[str, Any] = {"lifespan": "off", "ws": "none", "proxy_headers": False}
    return uvicorn.Server(uvicorn.Config(make_app(desk), timeout_graceful_shutdown=2, **quiet, **bare))
