"""Lines of plain text, explained: JSON, and n-best lists."""

import json
from collections.abc import Sequence
from typing import Any

from smt.documents.prose import one_line
from smt.documents.review.assessment import origin_of
from smt.formats.escape import escape
from smt.system.translation import Phrase, Translation


def as_json(line: str, translations: Sequence[Translation]) -> str:
    best = translations[0]
    record: dict[str, Any] = {
        "source": line,
        "source_tokens": [line[start:end] for start, end in best.source_spans],
        "unknown": best.unknown,
        "text": best.text,
        "origin": origin_of([best]),
        "match": best.match and best.match._asdict(),
        "confidence": round(best.confidence, 4),
        "warnings": [
            {"kind": each.kind, "message": each.message, "source": each.source, "text": each.target}
            for each in best.warnings
        ],
        "translations": [
            {
                "text": each.text,
                "score": each.score,
                "features": each.features,
                "tokens": [each.text[start:end] for start, end in each.target_spans],
                "links": each.links,
            }
            | ({"phrases": [*map(_phrase, each.phrases)]} if each.phrases else {})
            for each in translations
        ],
    }
    return json.dumps(record, ensure_ascii=False) + "\n"


def _phrase(phrase: Phrase) -> dict[str, Any]:
    examples = [example._asdict() for example in phrase.examples]
    return {"source": phrase.source, "text": phrase.target, "examples": examples}


def as_nbest(number: int, translations: Sequence[Translation]) -> str:
    """Lines in the layout of Moses: `number ||| text ||| name= value ... ||| score`."""
    lines = []
    for each in translations:
        text = one_line(each.text)
        if "|||" in text:
            text = " ".join(escape(word) if "|||" in word else word for word in text.split(" "))
        features = " ".join(f"{name}= {value:.6g}" for name, value in each.features.items())
        lines.append(f"{number} ||| {text} ||| {features} ||| {each.score:.6g}\n")
    return "".join(lines)
