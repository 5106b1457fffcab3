"""JSON Lines: `{"translation": {"sv": ..., "en": ...}}`, or the inner object alone."""

import json
from collections.abc import Iterator

from smt.formats.bitext.units import Units
from smt.formats.lines import name_of, read_lines
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike


def read_jsonl(path: PathLike, encoding: str | None = None) -> Units:
    return Units(_rows(path, encoding))


def _rows(path: PathLike, encoding: str | None) -> Iterator[dict[str, str]]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        try:
            record = json.loads(line, strict=False) if line.strip() else {}
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise SmtError(f"{name_of(path)}, line {number}: expected one JSON object on each line")
        if isinstance(record.get("translation"), dict):
            record = record["translation"]
        # An escape can spell half a surrogate pair, which UTF-8 cannot hold.
        yield {
            key: text.encode(errors="replace").decode()
            for key, text in record.items()
            if isinstance(text, str) and key != "id"
        }
