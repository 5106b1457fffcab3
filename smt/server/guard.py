"""What every request passes: who may ask, how much, and how a refusal is worded."""

import ipaddress
import logging
import traceback
from collections import Counter
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from smt.runtime.errors import SmtError
from smt.server import limits

log = logging.getLogger(__name__)

HEADERS = [
    ("Cache-Control", "no-store"),
    (
        "Content-Security-Policy",
        "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'",
    ),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
]
_UPLOADS = "/translate_file", "/page/segments", "/page/download"


class Guard:
    def __init__(self, app: ASGIApp, has_key: bool) -> None:
        self._app, self._has_key = app, has_key
        self._open: Counter[bool] = Counter()  # Requests, by whether they are large.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            self._check_caller(scope)
            await self._admit(scope, receive, send)
        except ClientDisconnect:
            pass
        except Exception as error:
            await (await refusal(Request(scope), error))(scope, receive, send)

    def _check_caller(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        # A foreign site can point its own name at loopback, but it cannot know a key.
        if not (self._has_key or is_loopback(host)):
            raise HTTPException(403, "without an API key, the host must be localhost")
        is_foreign = headers.get("origin") not in (None, f"http://{host}", f"https://{host}")
        # A browser sends no Origin for an image or a script. A link may lead to the page itself.
        is_embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign or (is_embedded and scope["path"] != "/"):
            raise HTTPException(403, "other web pages may not use this server")

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, received = Headers(scope=scope), 0
        most = limits.UPLOAD_BYTES if scope["path"] in _UPLOADS else limits.TEXT_BYTES
        limits.check_size(declared := int(headers.get("content-length", 0)), most, "bytes")
        # A small file may unpack to a large one.
        has_file = scope["path"] in _UPLOADS and "multipart" in headers.get("content-type", "")
        is_large = has_file or declared > limits.LARGE_BYTES or "transfer-encoding" in headers
        room = limits.LARGE_REQUESTS if is_large else limits.REQUESTS
        limits.check_room(self._open[is_large], room, "large requests" if is_large else "requests")

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            limits.check_size(received := received + len(message.get("body", b"")), most, "bytes")
            return message

        self._open[is_large] += 1
        try:
            await self._app(scope, counted, send)
        finally:
            self._open[is_large] -= 1


def is_loopback(host: str) -> bool:
    """Of a Host header: a name or an address, and perhaps a port."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


async def refusal(request: Request, error: Exception) -> Response:
    """LibreTranslate's clients read `error`, and APy's the other two fields."""
    status, message, headers = 400, str(error), None
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    elif not isinstance(error, SmtError):
        # An exception's message may quote the user's text, so only its kind and place are logged.
        cause = isinstance(error, OSError) and error.strerror
        status, message = 500, f"the server failed: {cause or type(error).__name__}"
        log.error("%s\n%s", message, "".join(traceback.format_tb(error.__traceback__)))
    message = message.encode(errors="replace").decode()
    body = {"error": message, "responseStatus": status, "responseDetails": message}
    return JSONResponse(body, status, headers)
