"""Gettext's compiled catalogues, laid out as its header file `gmo.h` says."""

import struct
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from smt.formats.bitext.gettext.catalogue import CatalogueEntry, charset_of, header_fields, units_of
from smt.formats.bitext.units import Units
from smt.formats.encoding import encoding_of
from smt.formats.lines import name_of, read_whole
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike

_BYTE_ORDERS = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}
_LAST_SEGMENT = 0xFFFFFFFF
_MAX_READINGS = 4  # Strings may share their bytes, but not so that a small file fills the memory.


def read_mo(path: PathLike, encoding: str | None = None) -> Units:
    name, data = name_of(path), read_whole(path)
    if data[:4] not in _BYTE_ORDERS:
        raise SmtError(f"{name} is not a compiled gettext catalogue")
    try:
        pairs = dict(_MoFile(data).pairs())
    except struct.error:
        raise SmtError(f"{name} is damaged or cut short") from None
    top = pairs.pop(b"", b"")
    charset = encoding_of(name, encoding) or charset_of(top) or "utf-8"
    try:
        header = header_fields(top.decode(charset, "replace"))
        entries = [_entry(key.decode(charset), text.decode(charset)) for key, text in pairs.items()]
    except (LookupError, ValueError):
        raise SmtError(f"{name} is not valid {charset}; give its own with --encoding") from None
    folder = Path(path).absolute().parent
    if folder.name == "LC_MESSAGES" and not header.get("Language"):
        header["Language"] = folder.parent.name
    return units_of(entries, header, name)


def _entry(key: str, text: str) -> CatalogueEntry:
    context, _, sources = key.rpartition("\x04")
    source, _, plural = sources.partition("\0")
    return CatalogueEntry(context, source, plural, text.split("\0"), flags=[])


class _MoFile:
    def __init__(self, data: bytes) -> None:
        self._data, self._order = data, _BYTE_ORDERS[data[:4]]
        self._left = _MAX_READINGS * len(data)

    def pairs(self) -> Iterator[tuple[bytes, bytes]]:
        revision, size, sources, targets = self._words(4, 4)
        for n in range(size):
            yield self._string(sources + 8 * n), self._string(targets + 8 * n)
        # Messages that hold a macro, such as `%<PRIu64>`, have tables of their own.
        if revision & 0xFFFF:
            macros, size, sources, targets = self._words(32, 4)
            for n in range(size):
                yield self._spliced(sources + 4 * n, macros), self._spliced(targets + 4 * n, macros)

    def _string(self, place: int) -> bytes:
        size, start = self._words(place, 2)
        return self._bytes(start, size)

    def _spliced(self, place: int, macros: int) -> bytes:
        (description,) = self._words(place, 1)
        (start,) = self._words(description, 1)
        parts = []
        for segment in count(description + 4, 8):
            size, macro = self._words(segment, 2)
            parts.append(self._bytes(start, size))
            if macro == _LAST_SEGMENT:
                break
            name = self._string(macros + 8 * macro).rstrip(b"\0")
            parts.append(name if name == b"I" else b"<%s>" % name)
            start += size
        return b"".join(parts).removesuffix(b"\0")

    def _words(self, start: int, size: int) -> tuple[int, ...]:
        return struct.unpack(f"{self._order}{size}I", self._bytes(start, 4 * size))

    def _bytes(self, start: int, size: int) -> bytes:
        self._left -= size
        if self._left < 0 or start + size > len(self._data):
            raise struct.error
        return self._data[start : start + size]
