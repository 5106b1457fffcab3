"""The records of JSON Lines, which is streamed, or of one JSON document."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from smt.formats.lines import MAX_WHOLE_BYTES, extension_of, name_of, read_lines
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike


def json_values(path: PathLike, encoding: str | None) -> tuple[Iterator[Any], bool]:
    """The values at the top, and whether they are lines. A blank line is None."""
    name, lines = name_of(path), read_lines(path, encoding)
    top: list[str] = []
    for line in lines:
        top.append(line)
        if line.strip():
            break
    top += islice(lines, 2)
    first, *others = [*filter(str.strip, top)] or ["{}"]
    if others or extension_of(path) in ("jsonl", "ndjson"):
        with suppress(SmtError):
            parse_json(first, name, 1)
            numbered = enumerate(chain(top, lines), 1)
            return (parse_json(line, name, number) for number, line in numbered), True
    return iter([parse_json(_whole(chain(top, lines), name), name, 1)]), False


def _whole(lines: Iterable[str], name: str) -> str:
    held, size = [], 0
    for line in lines:
        held.append(line)
        if (size := size + len(line) + 1) > MAX_WHOLE_BYTES:
            raise SmtError(f"{name} is over {MAX_WHOLE_BYTES >> 20} MB; save it as JSON Lines")
    return "\n".join(held)


def parse_json(text: str, name: str, line: int) -> Any:
    try:
        return json.loads(text, strict=False) if text.strip() else None
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        problem = getattr(error, "msg", "too deep or too long")
        raise SmtError(f"{name}, line {line}: not valid JSON ({problem})") from None
