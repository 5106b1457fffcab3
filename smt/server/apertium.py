"""Apertium APy's protocol, which OmegaT and Weblate have built in."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from smt.runtime.errors import SmtError
from smt.server.query import Query


async def list_pairs(request: Request) -> Response:
    services = request.app.state.services
    return _answer([{"sourceLanguage": s.source, "targetLanguage": s.target} for s in services])


async def translate(query: Query) -> Response:
    source, _, target = query.text("langpair").partition("|")
    if not (source and target):
        raise SmtError("langpair must be two languages, as in swe|eng")
    format = query.text("format", "txt")
    (text,) = await query.service(source, target).translate_texts(
        [query.text("q")], "text" if format == "txt" else format
    )
    return _answer({"translatedText": text})


def _answer(data: object) -> Response:
    return JSONResponse({"responseData": data, "responseDetails": None, "responseStatus": 200})
