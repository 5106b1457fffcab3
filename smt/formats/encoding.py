"""Bytes to text. No encoding is guessed: a mark, the user or the file names it, or it is UTF-8."""

import codecs
import shlex
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import PurePath
from typing import cast

import webencodings

from smt.runtime.errors import SmtError


def has_byte_order_mark(data: bytes) -> bool:
    return data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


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
    given = encoding_of(name, encoding)
    label = given or declared or "UTF-8"
    try:
        is_wide = "\n".encode(label) not in (b"\n", codecs.BOM_UTF8 + b"\n")
    except (LookupError, ValueError):
        raise SmtError(f"{name}: unknown encoding {label!r}") from None
    if is_wide and not given:  # Then the declaration could not have been read as ASCII.
        label, is_wide = "UTF-8", False
    codec = codecs.lookup(label)
    chunks = iter(chunks)
    first = next(chunks, b"")
    chunks = chain([first], chunks)
    settled = has_byte_order_mark(first) or name in _rules(encoding)
    if not (settled or codec.name.startswith("utf-8")):
        chunks = _unless_utf8(chunks, name, label, is_wide)
    line = 1
    try:
        if b"\n" in first[:2]:  # No mark starts so, and webencodings would wait for a third byte.
            texts = codecs.iterdecode(chunks, label)
        else:
            fallback = webencodings.Encoding(label, codec)
            texts = cast(Iterator[str], webencodings.iter_decode(chunks, fallback, "strict")[0])
        for text in texts:
            if (nul := text.find("\0")) >= 0:
                line += text.count("\n", 0, nul)
                raise SmtError(
                    f"{name}, line {line}: a NUL character, so this is not {label} text; "
                    f"if it is UTF-16, give {_option(name, 'utf-16-le')}"
                )
            line += text.count("\n")
            yield text
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise SmtError(
            f"{name}, line {line}: not valid {label}; "
            f"name the file's encoding, as in {_option(name, 'cp1252')}"
        ) from None


def _unless_utf8(chunks: Iterable[bytes], name: str, label: str, is_wide: bool) -> Iterator[bytes]:
    """Most encodings accept any bytes, so in a UTF-8 file every å would silently become Ã¥."""
    for chunk in chunks:
        if is_wide:
            is_utf8 = b"\n" in chunk and b"\0" not in chunk
        else:
            text = chunk.decode(errors="replace")
            is_utf8 = len(text) - len(text.encode("ascii", "ignore")) > 2 * text.count("\ufffd")
        if is_utf8:
            raise SmtError(
                f"{name} was to be read as {label}, but looks like UTF-8; give each file its own "
                f"encoding, as in --encoding '*.sv={label}' or {_option(name, 'utf-8')}"
            )
        yield chunk


def _option(name: str, label: str) -> str:
    return f"--encoding {shlex.quote(f'{name}={label}')}"
