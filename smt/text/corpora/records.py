"""Find the sentences in JSON's and Parquet's records, in the shapes that people save."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from smt.formats.bitext.jsonl import json_values
from smt.formats.bitext.parquet import parquet_records
from smt.formats.bitext.units import SOURCE, TARGET, Units
from smt.formats.lines import name_of
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.text.languages.labels import meaning_of
from smt.text.languages.lookup import language_of

_SAMPLE_RECORDS = 5_000
_IDENTIFIER = re.compile(r"\w+[._]\w[\w.]*")  # The key of a message, such as `menu.save`.


def read_json(path: PathLike, encoding: str | None) -> Units:
    records, are_lines = json_values(path, encoding)
    if not are_lines:
        records = iter(_in_document(next(records), bool(language_of(path))))
    return _units(records, path)


def read_parquet(path: PathLike, _encoding: str | None) -> Units:
    return _units(parquet_records(path), path)


def _units(records: Iterator[Any], path: PathLike) -> Units:
    """A record is an object with a key for each language, a pair, or one language's sentence.

    A sentence is a string or a list of tokens.
    """
    sample = list(islice(records, _SAMPLE_RECORDS))
    lists = [record for record in sample if isinstance(record, list)]
    # Two strings could also be two tokens, but not in every sentence.
    are_pairs = bool(lists) and all(len(each) == 2 for each in lists) and not language_of(path)
    rows = _rows(chain(sample, records), are_pairs, name_of(path))
    return Units(rows, SOURCE if are_pairs else None)


def _in_document(document: Any, is_side: bool) -> Iterable[Any]:
    """The records of a whole JSON document. `is_side` says that its name gives a language."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    keys, values = list(document), list(document.values())
    arrays = {key: value for key, value in document.items() if isinstance(value, list)}
    if {"columns", "data"} <= arrays.keys() and all(isinstance(r, list) for r in arrays["data"]):
        return (dict(zip(map(str, arrays["columns"]), row)) for row in arrays["data"])  # pandas.
    if len(arrays) == 1:  # The records, beside what is said of them.
        return next(iter(arrays.values()))
    if len(set(map(len, arrays.values()))) == 1:  # Columns.
        return (dict(zip(arrays, row)) for row in zip(*arrays.values()))
    if all(isinstance(value, dict) for value in values):
        cells = (cell for value in values for cell in value.values() if cell is not None)
        are_columns = sum(map(bool, map(meaning_of, keys))) > 1 or all(map(_is_sentence, cells))
        if not (are_columns and any(map(meaning_of, keys))) or any(map(meaning_of, values[0])):
            return values  # Records by id.
        ids = dict.fromkeys(chain.from_iterable(values))  # Columns, each by id.
        return ({key: document[key].get(each) for key in keys} for each in ids)
    terms = [key for key in keys if not (meaning_of(key) or _IDENTIFIER.fullmatch(key))]
    is_glossary = all(isinstance(value, str) for value in values) and 2 * len(terms) >= len(keys)
    if is_glossary and not is_side:
        return map(list, document.items())
    return [document]


def _rows(records: Iterable[Any], are_pairs: bool, name: str) -> Iterator[dict[str, str]]:
    for number, record in enumerate(records, 1):
        if isinstance(record, dict):
            fields = _translations(record)
        elif are_pairs and isinstance(record, list) and len(record) == 2:
            fields = dict(zip((SOURCE, TARGET), record))
        elif record is None or (not are_pairs and _is_sentence(record)):
            fields = {"text": record}
        else:
            raise SmtError(f"{name}, record {number}: expected an object, a pair or a sentence")
        yield {key: _text(each) for key, each in fields.items() if _is_sentence(each)}


def _translations(record: dict[str, Any]) -> dict[str, Any]:
    """Hugging Face has them under one key: by language, or as a list beside one of languages."""
    match inner := record.get("translation"):
        case {"language": list(languages), "translation": list(texts)}:
            return dict(zip(map(str, languages), texts))
        case dict():
            return inner
    return {key: value for key, value in record.items() if key != "id"}


def _is_sentence(value: Any) -> bool:
    tokens = value if isinstance(value, list) else [value]
    return all(isinstance(token, str) for token in tokens)


def _text(sentence: str | list[str]) -> str:
    """Tokens keep their positions, even one that holds a space or nothing."""
    if isinstance(sentence, list):
        sentence = " ".join("\xa0".join(token.split()) or "\xa0" for token in sentence)
    # An escape can spell half a surrogate pair, which UTF-8 cannot hold.
    return sentence.encode(errors="replace").decode()
