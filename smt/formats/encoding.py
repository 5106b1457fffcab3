"""Bytes to text: UTF-8, unless a byte-order mark, the user or the file names another encoding."""

import codecs
import re
import shlex
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import PurePath

from smt.formats.in_step import count_lines
from smt.runtime.errors import SmtError

# A short line of GBK or Thai can be valid UTF-8 by chance, but never so many characters.
_CHANCE_CHARACTERS = 50
_BYTES_JUDGED = 1 << 13
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",  # It starts as the next one does.
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_BE: "utf-16",
}
_UNPRINTABLE = "[\0-\x08\x0e-\x1a\ue000-\uf8ff\ufffd]"


def has_byte_order_mark(data: bytes) -> bool:
    return data.startswith(tuple(_MARKS))


def is_binary(head: bytes) -> bool:
    """Whether a file's first bytes are text in no encoding at all."""
    if b"\0" not in (head := head[:_BYTES_JUDGED]) or has_byte_order_mark(head):
        return False
    widths = "latin-1", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"
    texts = (head.decode(each, "replace") for each in widths)
    return all(len(re.findall(_UNPRINTABLE, text)) > 1 + len(text) / 100 for text in texts)


def encoding_of(name: str, encoding: str | None) -> str | None:
    """What `--encoding` says of a file: `latin-1`, or rules such as `*.sv=latin-1,a.fi=cp850`."""
    rules = _rules(encoding)
    fitting = (each for each in rules if PurePath(each).name and PurePath(name).match(each))
    return rules.get(name) or rules.get(next(fitting, ""))


def _rules(encoding: str | None) -> dict[str, str]:
    parts = (rule.strip().rpartition("=") for rule in encoding.split(",")) if encoding else ()
    return {pattern: label for pattern, _, label in parts}


def decode(
    chunks: Iterable[bytes], name: str, encoding: str | None = None, declared: str | None = None
) -> Iterator[str]:
    """A byte-order mark overrides `encoding`, and that overrides what the file has `declared`."""
    codec = _codec(name, encoding_of(name, encoding), declared)
    rest = iter(chunks)
    first = b""
    while any(mark.startswith(first) for mark in _MARKS) and (chunk := next(rest, b"")):
        first += chunk
    chunks = chain([first], rest)
    if is_binary(first):
        raise SmtError(f"{name} is a binary file, not text")
    marked = next((label for mark, label in _MARKS.items() if first.startswith(mark)), None)
    if not (marked or name in _rules(encoding) or codec.startswith("utf-8")):
        chunks = _unless_utf8(chunks, name, codec)
    line = 1

    def counted() -> Iterator[bytes]:
        nonlocal line
        for chunk in chunks:
            yield chunk
            line += count_lines(chunk)

    try:
        for text in codecs.iterdecode(counted(), marked or codec):
            if (nul := text.find("\0")) >= 0:
                line += text.count("\n", 0, nul)
                raise SmtError(
                    f"{name}, line {line}: a NUL character, so this is not {codec} text; "
                    f"if it is UTF-16, give {_option(name, 'utf-16-le')}"
                )
            yield text
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        if marked:
            raise SmtError(
                f"{name}, line {line}: not valid {marked.removesuffix('-sig')}, which the file's "
                "byte-order mark promises; it is damaged, or joined from files of several encodings"
            ) from None
        raise SmtError(
            f"{name}, line {line}: not valid {codec}; "
            f"name the file's encoding, as in {_option(name, 'cp1252')}"
        ) from None


def _codec(name: str, given: str | None, declared: str | None) -> str:
    label = given or declared or "utf-8"
    try:
        # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        return codecs.lookup("utf-8" if _is_wide(label) and not given else label).name
    except (LookupError, ValueError):
        raise SmtError(f"{name}: unknown encoding {label!r}") from None


def _is_wide(label: str) -> bool:
    return b"\0" in "\n".encode(label)


def _unless_utf8(chunks: Iterable[bytes], name: str, label: str) -> Iterator[bytes]:
    """Refuse UTF-8 that is about to be read as something else, which would turn å into Ã¥."""
    doubt = 0
    for chunk in chunks:
        if _is_wide(label):
            invalid = chunk.count(b"\0")
            valid = 0 if invalid else chunk.count(b"\n")
        else:
            text = chunk.decode(errors="replace")
            invalid = text.count("\ufffd")
            valid = len(text) - len(text.encode("ascii", "ignore")) - invalid
        if valid > invalid + doubt:
            raise SmtError(
                f"{name} was to be read as {label}, but looks like UTF-8; "
                f"give each file its own encoding, as in --encoding '*.sv={label}', "
                f"or name this one in full, as in {_option(name, 'utf-8')}"
            )
        doubt = _CHANCE_CHARACTERS if invalid else doubt
        yield chunk


def _option(name: str, label: str) -> str:
    return f"--encoding {shlex.quote(f'{name}={label}')}"
