"""The routes, the socket, and the server that joins them."""

import ipaddress
import logging
import socket
from collections.abc import Sequence

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from smt.runtime.errors import SmtError, expect_integer
from smt.server import apertium, libretranslate, page
from smt.server.guard import HEADERS, Guard, refusal
from smt.server.query import Arguments
from smt.server.service import Service

_SHORTEST_KEY = 16


async def _translate(request: Request) -> Response:
    """Both protocols have this path."""
    query = await Arguments.of(request)
    translate = apertium.translate if "langpair" in query.values else libretranslate.translate
    return await translate(query)


_ROUTES = [
    Route("/translate", _translate, methods=["GET", "POST"]),
    Route("/languages", libretranslate.languages),
    Route("/detect", libretranslate.detect, methods=["POST"]),
    Route("/suggest", libretranslate.suggest, methods=["POST"]),
    Route("/translate_file", libretranslate.translate_file, methods=["POST"]),
    Route("/download_file/{token}", libretranslate.download_file),
    Route("/listPairs", apertium.list_pairs, methods=["GET", "POST"]),
    Route("/page/segments", page.segments, methods=["POST"]),
    Route("/page/download", page.download, methods=["POST"]),
    Route("/page/options", page.options, methods=["POST"]),
    Route("/page/scores", page.scores, methods=["POST"]),
    Route("/page/{name}", page.file),
    Route("/", page.file),
]


def server_of(services: Sequence[Service], key: str | None) -> uvicorn.Server:
    if len({(each.source, each.target) for each in services}) < len(services):
        raise SmtError("two of the models have the same languages; serve them on different ports")
    app = Starlette(
        routes=_ROUTES,
        middleware=[Middleware(Guard, has_key=bool(key))],
        exception_handlers={HTTPException: refusal},
    )
    app.state.services, app.state.key, app.state.downloads = services, key, {}
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # It quotes malformed forms.
    config = uvicorn.Config(
        app,
        http="h11",  # It limits the size of an address and its headers.
        ws="none",
        lifespan="off",
        headers=HEADERS,
        log_config=None,
        log_level="error",
        access_log=False,  # APy's addresses hold the text and the key.
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)


def listen(host: str, port: int, key: str | None) -> socket.socket:
    expect_integer(port, "the port", 0, 65_535)
    try:
        address = ipaddress.ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        raise SmtError(f"--host takes an IP address, such as 0.0.0.0, not {host!r}") from None
    if not (key or address.is_loopback):
        raise SmtError(f"other machines can reach {host}, so put an API key in SMT_API_KEY")
    if key and len(key) < _SHORTEST_KEY:
        raise SmtError(f"the key in SMT_API_KEY must have at least {_SHORTEST_KEY} characters")
    family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
    try:
        listener = socket.create_server((str(address), port), family=family)
    except OSError as error:
        raise SmtError(f"{error.strerror}; choose another --port or --host") from None
    # Connections inherit it. Without it, an answer's body would wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
