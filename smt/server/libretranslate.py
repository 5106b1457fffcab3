"""LibreTranslate's protocol."""

import asyncio
import functools
import secrets
from collections.abc import Iterable
from typing import Any, TypedDict
from urllib.parse import quote

import babel
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from smt.documents.prose import plain_text
from smt.server import limits
from smt.server.query import Arguments, Upload
from smt.server.service import Service
from smt.text.languages.labels import code_of

_SAMPLE = 2_000  # Characters that a language is told by.
# Weblate saves no settings until this request succeeds, whatever languages the server has.
_WEBLATE_CHECK = {"q": ["test"], "source": "en", "target": "de"}


class Detection(TypedDict):
    language: str
    confidence: float  # In percent.


async def languages(request: Request) -> Response:
    """Those that are only targets are listed too, since Weblate looks for both of a pair here."""
    services, names = request.app.state.services, babel.Locale("en").languages
    return JSONResponse(
        [
            {
                "code": code,
                "name": names.get(code, code),
                "targets": [each.target for each in services if each.source == code],
            }
            for code in _codes(services)
        ]
    )


async def translate(query: Arguments) -> Response:
    pairs = [(each.source, each.target) for each in query.services]
    if _WEBLATE_CHECK.items() <= query.values.items() and ("en", "de") not in pairs:
        return JSONResponse({"translatedText": _WEBLATE_CHECK["q"]})
    texts, format = query.texts("q"), query.text("format", "") or "text"
    if wanted := query.number("alternatives", limits.ALTERNATIVES):
        size = sum(map(len, texts))
        limits.check_size(size, limits.EXPLAINED_CHARACTERS, "characters, with alternatives")
    service, detected = await _service(query, texts)
    best = await service.translate_texts(texts, format)
    answer: dict[str, list[Any]] = {"translatedText": best}
    if detected:
        answer["detectedLanguage"] = [detected] * len(texts)
    if wanted and format == "html":
        answer["alternatives"] = [[] for _ in texts]
    elif wanted:
        ranked = await run_in_threadpool(service.ranked, texts, wanted + 1)
        answer["alternatives"] = [
            [other for other in dict.fromkeys(own) if other != first][:wanted]
            for first, own in zip(best, ranked)
        ]
    is_list = isinstance(query.values["q"], list)
    return JSONResponse({name: each if is_list else each[0] for name, each in answer.items()})


async def detect(request: Request) -> Response:
    query = await Arguments.of(request)
    return JSONResponse(await run_in_threadpool(_detect, query.texts("q"), _codes(query.services)))


async def suggest(request: Request) -> Response:
    query = await Arguments.of(request)
    lessons = await run_in_threadpool(query.service().model.learn, query.text("q"), query.text("s"))
    return JSONResponse({"success": True, "lesson": lessons[0].number if lessons else None})


async def translate_file(request: Request) -> Response:
    query, downloads = await Arguments.of(request), request.app.state.downloads
    limits.check_room(len(downloads), limits.DOWNLOADS, "translated files")
    first = query.candidates(query.text("source"), query.text("target"))[0]
    document, notes = await run_in_threadpool(query.document, first)
    service, _ = await _service(query, (plain_text(each.source) for each in document.passages))
    if service is not first:
        document, notes = await run_in_threadpool(query.document, service)
    await service.translate(document.passages, document.has_notes)
    token, data = secrets.token_urlsafe(), await run_in_threadpool(document.render)
    limits.check_room(len(downloads), limits.DOWNLOADS, "translated files")
    downloads[token] = query.upload()._replace(data=data)
    asyncio.get_running_loop().call_later(limits.DOWNLOAD_SECONDS, downloads.pop, token, None)
    address = request.url_for("download_file", token=token)
    return JSONResponse({"translatedFileUrl": str(address), "notes": notes})


async def download_file(request: Request) -> Response:
    downloads, token = request.app.state.downloads, request.path_params["token"]
    if token not in downloads:
        raise HTTPException(404, "no such file: a translation is deleted once it is fetched")
    return attachment(downloads[token] if request.method == "HEAD" else downloads.pop(token))


def attachment(file: Upload) -> Response:
    """Never shown in place, where the scripts of a web page would act as the server's own."""
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name, safe='')}"}
    return Response(file.data, headers=headers, media_type="application/octet-stream")


async def _service(query: Arguments, texts: Iterable[str]) -> tuple[Service, Detection | None]:
    candidates = query.candidates(source := query.text("source"), query.text("target"))
    if source != "auto":
        return candidates[0], None
    by_source = {each.source: each for each in candidates}
    detected, *_ = await run_in_threadpool(_detect, texts, by_source)
    return by_source[detected["language"]], detected


def _codes(services: Iterable[Service]) -> list[str]:
    return sorted({code for each in services for code in (each.source, each.target)})


def _detect(texts: Iterable[str], codes: Iterable[str]) -> list[Detection]:
    """The likeliest first. Text in some other language gives them all a low confidence."""
    shares = dict(_identifier().rank(" ".join(texts)[:_SAMPLE]))
    found = {code: shares.get(code_of(code), 0.0) for code in codes}
    ranked = sorted(found, key=lambda code: -found[code])
    return [Detection(language=code, confidence=round(100 * found[code], 1)) for code in ranked]


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
