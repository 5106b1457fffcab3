"""Output for review: bilingual TSV and TMX, JSON, and n-best lists."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from smt.documents.prose import one_line
from smt.formats.bitext.units import SOURCE, TARGET
from smt.formats.escape import escape
from smt.formats.lines import extension_of
from smt.formats.table import Dialect, as_text
from smt.runtime.output import PathLike, open_output
from smt.system.translation import Translation


def write_bilingual(
    path: PathLike, pairs: Iterable[tuple[str, str]], source: str | None, target: str | None
) -> None:
    """Write TSV or TMX, which can be corrected and read again as a memory or a corpus."""
    source, target = source or SOURCE, target or TARGET
    with open_output(path) as stream:
        if extension_of(path) == "tmx":
            from smt.formats.bitext.tmx import write_tmx

            write_tmx(stream, pairs, source, target)
        else:
            rows = ([as_text(" ".join(text.split())) for text in pair] for pair in pairs)
            stream.write(Dialect("\t", quoted=True).format([[source, target], *rows]).encode())


def as_json(line: str, translations: Sequence[Translation]) -> str:
    best = translations[0]
    record: dict[str, Any] = {
        "source": line,
        "source_tokens": [line[start:end] for start, end in best.source_spans],
        "unknown": best.unknown,
        "text": best.text,
        "translations": [
            {
                "text": each.text,
                "score": each.score,
                "features": each.features,
                "tokens": [each.text[start:end] for start, end in each.target_spans],
                "links": each.links,
            }
            for each in translations
        ],
    }
    return json.dumps(record, ensure_ascii=False) + "\n"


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
