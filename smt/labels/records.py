"""JSON Lines: a `text` with spans of its characters, or `tokens` with a label for each."""

import json
from collections.abc import Sequence
from typing import Any

from smt.formats.bitext.jsonl import parse_json
from smt.labels.spans import Span
from smt.runtime.errors import SmtError

_KEYS = "spans", "entities", "label", "labels", "ner_tags", "tags"
_EDGES = ("start", "end"), ("start_offset", "end_offset")
_OF_SOURCE_TOKENS = "token_start", "token_end"


class Records:
    """A file's objects. A file of plain lines stands for objects with only a `text`."""

    def __init__(self, lines: list[str], name: str, plain: bool = False) -> None:
        self.name = name
        self._records: dict[int, Any] = {
            number: {"text": line} if plain else parse_json(line, name, number)
            for number, line in enumerate(lines, 1)
            if plain or line.strip()
        }
        for number, record in self._records.items():
            if not isinstance(record, dict):
                raise SmtError(f"{name}, line {number}: expected a JSON object")

    def __len__(self) -> int:
        return len(self._records)

    def find(self, key: str | None) -> str:
        """This key, or the first usual one that holds a list."""
        keys = [key] if key else _KEYS
        for each in keys:
            if any(isinstance(record.get(each), list) for record in self._records.values()):
                return each
        raise SmtError(f"{self.name} has no list under {', '.join(keys)}; give its key as --column")

    def holds_spans(self, key: str) -> bool:
        values = (x for each in self._records.values() for x in self._list(each, key))
        return isinstance(next(values, {}), dict | list)

    def texts(self) -> list[str]:
        return [self._get(number, "text", str) for number in self._records]

    def strings(self, key: str) -> list[list[str]]:
        for number in self._records:
            if not all(isinstance(each, str) for each in self._get(number, key, list)):
                raise SmtError(f'{self.name}, line {number}: "{key}" must be a list of strings')
        return [record[key] for record in self._records.values()]

    def spans(self, key: str) -> list[list[Span]]:
        return [
            [self._span(each, number) for each in self._list(record, key)]
            for number, record in self._records.items()
        ]

    def put(self, key: str, values: Sequence[object]) -> None:
        for record, value in zip(self._records.values(), values):
            record[key] = value

    def put_spans(self, source: "Records", key: str, spans: list[list[Span | None]]) -> None:
        """Each span is written as the source wrote it, with its other fields."""
        given = (self._list(record, key) for record in source._records.values())
        moved = [
            [_moved(old, new, text) for old, new in zip(olds, news) if new]
            for olds, news, text in zip(given, spans, self.texts())
        ]
        self.put(key, moved)

    def lines(self) -> list[str]:
        return [json.dumps(record, ensure_ascii=False) for record in self._records.values()]

    def _list(self, record: dict[str, Any], key: str) -> list[Any]:
        if not isinstance(values := record.get(key) or [], list):
            raise SmtError(f'{self.name}: "{key}" must be a list, not {values!r:.80}')
        return values

    def _get(self, number: int, key: str, kind: type) -> Any:
        if not isinstance(value := self._records[number].get(key), kind):
            wanted = "string" if kind is str else "list"
            raise SmtError(f'{self.name}, line {number}: expected a {wanted} under "{key}"')
        return value

    def _span(self, value: Any, number: int) -> Span:
        is_object = isinstance(value, dict)
        match [value.get(key) for key in (*_edges(value), "label")] if is_object else value:
            case [int(start), int(end), *label]:
                return Span(start, end, str(label[:1]))
        raise SmtError(
            f"{self.name}, line {number}: expected a span as [start, end, label], or an object "
            f'with "start" and "end", not {value!r:.80}'
        )


def _edges(span: dict[str, Any]) -> tuple[str, str]:
    return _EDGES["start" not in span]


def _moved(old: Any, new: Span, text: str) -> Any:
    if isinstance(old, list):
        return [new.start, new.end, *old[2:]]
    kept = {key: value for key, value in old.items() if key not in _OF_SOURCE_TOKENS}
    words = {"text": text[new.start : new.end]} if "text" in old else {}
    return kept | dict(zip(_edges(old), new)) | words
