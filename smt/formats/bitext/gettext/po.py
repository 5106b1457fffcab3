"""Gettext's PO files. Each entry knows its place, so a change touches only its own lines."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from smt.formats.bitext.gettext.catalogue import CatalogueEntry, charset_of, header_fields, units_of
from smt.formats.bitext.units import Units
from smt.formats.encoding import decode, encoding_of
from smt.formats.lines import name_of, read_whole
from smt.formats.skipped import Skipped
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike

_STRING = re.compile(r'"((?:[^"\\\n]++|\\[\s\S])*+)"')
_STRINGS = r'(?:\s*+"(?:[^"\\\n]++|\\[\s\S])*+")++'
_TARGET = re.compile(rf"\s*+msgstr(?:\s*\[\s*\d+\s*\])?({_STRINGS})")
# Every part is optional, so that a match ends where the file goes wrong.
_ENTRY = re.compile(
    rf"""\s*+ (?P<comments> (?: \#(?!~).*\s*+ )*+ )
    (?: (?P<other> \#~.* | domain(?:{_STRINGS}|[ \t].*) | \Z )
      | (?: msgctxt(?P<context>{_STRINGS})\s*+ )?
        (?: msgid(?P<source>{_STRINGS})\s*+
            (?: msgid_plural(?P<plural>{_STRINGS})\s*+ )?
            (?P<targets> (?:{_TARGET.pattern})++ )? )? )""",
    re.VERBOSE,
)
_FLAGS = re.compile(r"^[ \t]*#[,=!](.*)", re.MULTILINE)
_FLAG = re.compile(r"[^\s,]+")
_ESCAPE = re.compile(r"((?:\\[0-7]{1,3}|\\x[0-9a-fA-F]{1,2})+)|\\[\s\S]")
_ESCAPES = {sign: f"\\{letter}" for sign, letter in zip('\a\b\f\n\r\t\v"\\', 'abfnrtv"\\')}
_SIGNS = {escape: sign for sign, escape in _ESCAPES.items()} | {"\\\n": ""}
_ESCAPING = str.maketrans(_ESCAPES)
_OWN_COMMENT = "# smt: "
_OWN_COMMENTS = re.compile(rf"^{_OWN_COMMENT}.*\n", re.MULTILINE)
# Comments come in this order: the translators', the program's, flags, and the previous source.
_AFTER_TRANSLATORS = re.compile(r"^(?=[ \t]*#[.:,=|])|\Z", re.MULTILINE)
_PLACE_FOR_FLAGS = re.compile(r"^[ \t]*#(,)|^(?=[ \t]*#[=|])|\Z", re.MULTILINE)


class PoFile:
    def __init__(self, data: bytes, name: str, encoding: str | None = None) -> None:
        declared = charset_of(data)
        text = "".join(decode([data], name, encoding, declared))
        self._charset = encoding_of(name, encoding) or declared or "utf-8"
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._text = re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text
        self._name = name
        self._changes: dict[int, tuple[int, str]] = {}  # By start: the end, and the new text.
        self.obsolete_lines: list[int] = []
        every = list(self._entries())
        self._headers = [entry for entry in every if entry.is_header]  # One to a domain.
        self._top = every[0].start if every else 0
        self.entries = [entry for entry in every if entry.source]
        self.header = header_fields(self._headers[0].targets[0]) if self._headers else {}

    def _entries(self) -> Iterator[CatalogueEntry]:
        line, counted = 1, 0
        for match in _ENTRY.finditer(self._text):
            is_whole = match["targets"] or match["other"] is not None
            place = match.end("comments") if is_whole else match.end()
            line, counted = line + self._text.count("\n", counted, place), place
            if match["targets"]:
                yield CatalogueEntry(
                    self._value(match["context"]),
                    self._value(match["source"]),
                    self._value(match["plural"]),
                    list(map(self._value, _TARGET.findall(match["targets"]))),
                    _FLAG.findall(",".join(_FLAGS.findall(match["comments"]))),
                    line,
                    match.start("comments"),
                )
            elif not is_whole and place == len(self._text):
                raise SmtError(f"{self._name} is cut short: its last message has no msgstr")
            elif not is_whole:
                raise SmtError(f"{self._name} is not a valid PO file (line {line})")
            elif match["other"].split()[1:2] == ["msgid"]:
                self.obsolete_lines.append(line)

    def _value(self, strings: str | None) -> str:
        if not strings:
            return ""
        if "\\" not in strings:
            return "".join(strings.split('"')[1::2])
        return "".join(_ESCAPE.sub(self._unescaped, part) for part in _STRING.findall(strings))

    def _unescaped(self, escape: re.Match[str]) -> str:
        if not escape[1]:
            return _SIGNS.get(escape[0], escape[0])
        codes = escape[1].split("\\")[1:]
        data = bytes(int(code[1:], 16) if "x" in code else int(code, 8) & 255 for code in codes)
        return data.replace(b"\0", b"").decode(self._charset, "replace")

    def fill(self, entry: CatalogueEntry, forms: Sequence[str], notes: Sequence[str]) -> None:
        """Give an entry its translation or its plural forms, its notes, and the flag `fuzzy`."""
        parts = self._parts(entry)
        comments = _commented(parts["comments"], notes)
        if "fuzzy" not in entry.flags:
            comments = _PLACE_FOR_FLAGS.sub(
                lambda place: "#, fuzzy" + (place[1] or "\n"), comments, 1
            )
        targets = "\n".join(
            f"msgstr{f'[{n}]' if entry.plural else ''} {_quoted(form)}"
            for n, form in enumerate(forms)
        )
        sources = self._text[parts.end("comments") : parts.start("targets")]
        self._changes[entry.start] = parts.end(), comments + sources + targets

    def to_bytes(self, fields: dict[str, str]) -> bytes:
        """The catalogue in UTF-8, with these header fields set."""
        fields = fields | {"Content-Type": "text/plain; charset=UTF-8"}
        changes = [(start, *change) for start, change in self._changes.items()]
        for header in self._headers:
            if (new := _with_fields(header.targets[0], fields)) != header.targets[0]:
                changes.append((*self._parts(header).span("targets"), _header_target(new)))
        if not self._headers:
            added = f'msgid ""\n{_header_target(_with_fields("", fields))}\n\n'
            changes.append((self._top, self._top, added))
        parts: list[str] = []
        done = 0
        for start, end, new in sorted(changes):
            parts += self._text[done:start], new
            done = end
        return ("".join(parts) + self._text[done:]).replace("\n", self._newline).encode()

    def _parts(self, entry: CatalogueEntry) -> re.Match[str]:
        parts = _ENTRY.match(self._text, entry.start)
        assert parts is not None
        return parts


def _quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPING)}"'


def _commented(comments: str, notes: Sequence[str]) -> str:
    """Our comments replace those of an earlier run, and follow the translators' own."""
    # An editor would wrap a long comment, and the rest of it would no longer look like ours.
    lines = [_OWN_COMMENT + line for note in notes for line in textwrap.wrap(note)]
    # To gettext, a backslash at a line's end would make the next line part of the comment.
    own = "".join(line + "…" * line.endswith("\\") + "\n" for line in lines)
    return _AFTER_TRANSLATORS.sub(lambda _: own, _OWN_COMMENTS.sub("", comments), 1)


def _with_fields(header: str, fields: dict[str, str]) -> str:
    lines = header.removesuffix("\n").split("\n") if header else []
    old = header_fields(header)
    changed = {key: new for key, new in fields.items() if old.get(key, "").lower() != new.lower()}
    if not changed:
        return header
    for key, value in changed.items():
        place = next((n for n, line in enumerate(lines) if key in header_fields(line)), len(lines))
        lines[place : place + 1] = [f"{key}: {value}"]
    return "\n".join(lines) + "\n"


def _header_target(header: str) -> str:
    return "\n".join(['msgstr ""', *map(_quoted, re.findall(".*\n", header))])


def read_po(path: PathLike, encoding: str | None = None) -> Units:
    catalogue = PoFile(read_whole(path), name_of(path), encoding)
    with Skipped(name_of(path)) as skipped:
        for line in catalogue.obsolete_lines:
            skipped.add("obsolete entries, left out", line)
    return units_of(catalogue.entries, catalogue.header, name_of(path))
