"""Apertium APy's protocol, which OmegaT and Weblate have built in."""

import re

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from smt.documents.formats.catalogues.messages import Message
from smt.runtime.errors import SmtError
from smt.server.query import Arguments

# APy keeps tags by default, and OmegaT sends its own, such as <g0>, amid unescaped text.
_TAG = re.compile(r"</?[a-z]+\d*/?>")


async def list_pairs(request: Request) -> Response:
    services = request.app.state.services
    return _answer([{"sourceLanguage": s.source, "targetLanguage": s.target} for s in services])


async def translate(query: Arguments) -> Response:
    source, _, target = query.text("langpair").partition("|")
    if not (source and target):
        raise SmtError("langpair must be two languages, as in swe|eng")
    service, text, format = query.service(source, target), query.text("q"), query.text("format", "")
    if not format and _TAG.search(text):
        message = await run_in_threadpool(Message, text)
        await service.translate([message.passage])
        return _answer({"translatedText": message.translated()})
    (text,) = await service.translate_texts([text], "text" if format in ("", "txt") else format)
    return _answer({"translatedText": text})


def _answer(data: object) -> Response:
    return JSONResponse({"responseData": data, "responseDetails": None, "responseStatus": 200})
