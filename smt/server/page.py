"""What the page asks for. The browser keeps the document and the edits, and the server neither."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from smt.documents.document import Document, Passage
from smt.documents.formats.plain import plain_document
from smt.documents.prose import is_translatable
from smt.documents.review.assessment import Assessment
from smt.documents.review.corrections import correct
from smt.runtime.errors import SmtError
from smt.server import limits
from smt.server.libretranslate import attachment
from smt.server.query import Arguments, Upload, checked_text, json_object
from smt.server.service import Service
from smt.system.reranker import LONGEST
from smt.system.translation import Example, Span, Translation

_FILES = {
    **dict.fromkeys(["theme.css", "report.css", "grid.js"], "smt.evaluate.report"),
    "segments.js": "smt.documents.review",
    **dict.fromkeys(["page.html", "page.css", "page.js", "row.js", "store.js"], "smt.server"),
}
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_PAGE = 50  # Segments that are sent whole, unless others are asked for.
_NBEST, _OPTIONS = 20, 8
_EXAMPLES, _SHOWN = 6, 2  # The shortest are shown.


async def file(request: Request) -> Response:
    if (name := request.path_params.get("name", "page.html")) not in _FILES:
        raise HTTPException(404)
    content = (files(_FILES[name]) / "templates" / name).read_bytes()
    return Response(content, media_type=_TYPES[name.rpartition(".")[2]])


async def segments(request: Request) -> Response:
    """Each segment's confidence, and the first few whole; or `only` some, by their numbers."""
    query = await Arguments.of(request)
    document, notes = await run_in_threadpool(_document, query, service := query.service())
    passages, wholes = dict(enumerate(document.passages)), []
    if only := set(query.text("only", "").split()):
        passages = {number: each for number, each in passages.items() if str(number) in only}
        wholes = [each.within for each in passages.values() if each.within]
    await service.translate([*wholes, *passages.values()], assessed=True)
    assessed = ((n, each.assessment) for n, each in passages.items())
    confidences = {
        n: round(a.confidence, 3) for n, a in assessed if a and is_translatable(a.source)
    }
    shown = {number: passages[number] for number in [*confidences][:_PAGE]}
    faults = await run_in_threadpool(_correct, shown, query, service)
    whole = [_segment(n, p.assessment, faults.get(n)) for n, p in shown.items() if p.assessment]
    return JSONResponse({"confidences": [*confidences.items()], "segments": whole, "notes": notes})


async def download(request: Request) -> Response:
    query = await Arguments.of(request)
    document, _ = await run_in_threadpool(_document, query, service := query.service())
    await service.translate(document.passages, assessed=True)
    faults = await run_in_threadpool(_correct, dict(enumerate(document.passages)), query, service)
    if faults:
        raise SmtError(faults[min(faults)])
    return attachment(Upload("translation", await run_in_threadpool(document.render)))


async def options(request: Request) -> Response:
    """Other translations of a span of a sentence: those found in it, and then of the span alone."""
    query = await Arguments.of(request)
    service, sentence = query.service(), _sentence(query, "q")
    start, end = (query.number(name, len(sentence)) for name in ("start", "end"))
    examples = _EXAMPLES if service.model.origins else 0
    settings = replace(service.settings, nbest=_NBEST, examples=examples)
    texts = [sentence, sentence[start:end]]
    within, alone = await run_in_threadpool(service.model.explain, texts, settings)
    found: dict[str, list[Example]] = {}
    for translations, span in (within, (start, end)), (alone, (0, end - start)):
        for text, behind in _renderings(translations, span):
            found[text] = found.get(text) or behind
    return JSONResponse(
        [
            {"text": text, "examples": [each._asdict() for each in behind]}
            for text, behind in [*found.items()][:_OPTIONS]
        ]
    )


async def scores(request: Request) -> Response:
    """The features' weights and, of a word-based model, the terms of Bayes' rule for one pair."""
    query = await Arguments.of(request)
    model, pair = query.service().model, (_sentence(query, "q"), _sentence(query, "s"))
    bayes = None
    if model.reranker and model.reranker.aligner and max(len(x.split()) for x in pair) <= LONGEST:
        terms = await run_in_threadpool(model.log_probabilities, *pair)
        bayes = [f"{term:.2f}" for term in (terms.language, terms.channel, terms.score)]
    return JSONResponse({"weights": model.weights, "bayes": bayes})


def _document(query: Arguments, service: Service) -> tuple[Document, list[str]]:
    if "file" in query.values:
        return query.document(service)
    limits.check_size(len((text := query.text("q")).encode()), limits.TEXT_BYTES, "bytes")
    return plain_document(text + "\n", paragraphs=False), []


def _correct(passages: dict[int, Passage], query: Arguments, service: Service) -> dict[int, str]:
    """Put the query's corrections in place, and say why any of them does not fit."""
    corrections, faults = json_object(query.text("corrections", "{}")), {}
    for number, passage in passages.items():
        if str(number) in corrections and passage.assessment:
            text = checked_text("corrections", corrections[str(number)])
            try:
                correct(passage, text, service.model)
            except SmtError as error:
                faults[number] = f"“{passage.assessment.source[:40]}”: {error}"
    return faults


def _segment(number: int, assessment: Assessment, fault: str | None) -> dict[str, Any]:
    fields = "source_spans", "target_spans", "links", "score", "features"
    return assessment._asdict() | {
        "number": number,
        "fault": fault,
        "warnings": [each._asdict() for each in assessment.warnings],
        "sentences": [{x: getattr(each, x) for x in fields} for each in assessment.sentences],
    }


def _sentence(query: Arguments, name: str) -> str:
    limits.check_size(len(text := query.text(name)), limits.EXPLAINED_CHARACTERS, "characters")
    return text


def _renderings(translations: list[Translation], span: Span) -> Iterator[tuple[str, list[Example]]]:
    """What each makes of the source's span, unless other words' translations come between."""
    for each in translations:
        inside = {i for i, token in enumerate(each.source_spans) if _overlap(token, span)}
        words = [j for i, j in each.links if i in inside]
        others = {j for _, j in each.links}.difference(words)
        if words and others.isdisjoint(range(min(words), max(words))):
            own = each.target_spans[min(words)][0], each.target_spans[max(words)][1]
            phrases = (phrase for phrase in each.phrases if _overlap(phrase.target, own))
            examples = dict.fromkeys(x for phrase in phrases for x in phrase.examples)
            ranked = sorted(examples, key=lambda x: (x.file != "lessons", len(x.source)))
            yield each.text[slice(*own)], ranked[:_SHOWN]


def _overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]
