"""Gettext catalogues. polib parses them; a change touches only its own entry's lines."""

import re
import textwrap
from collections.abc import Sequence

import polib

from smt.formats.bitext.units import SOURCE, TARGET, Units
from smt.formats.encoding import decode
from smt.formats.lines import name_of, read_whole
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike

# polib would split lines at these, so they are masked as surrogates, which no text holds.
_HIDE = {mark: chr(0xD800 + n) for n, mark in enumerate("\v\f\x1c\x1d\x1e\x85\u2028\u2029")}
_SHOW = {hidden: mark for mark, hidden in _HIDE.items()}
_SWAPPED = re.compile(f"[{''.join(_HIDE | _SHOW)}]")
# polib leaves these escapes as they are, and they would come back with their backslash doubled.
_RARE_ESCAPE = re.compile(r"\\(?:\\|(a|[01]?[0-7]{1,2}(?![0-7])|x[0-7][0-9a-fA-F]))")
_MSGSTR = re.compile(r"\s*msgstr")
_PART_OF_MSGSTR = re.compile(r'\s*(msgstr|")')
_HEADER = re.compile(r'^[ \t]*msgid\s*""\s*msgstr((?:\s*".*")+)', re.MULTILINE)
_AFTER_FLAGS = re.compile(r"\s*(#[,|]|msg)")
_BEFORE_MESSAGE = re.compile(r"\s*(#(?!~)|$)")
_AFTER_TRANSLATORS_COMMENTS = re.compile(r"\s*(#[.:,|]|msg)")
_OWN_COMMENT = "# smt: "


class Catalogue:
    def __init__(self, data: bytes, name: str, encoding: str | None = None) -> None:
        declared = polib.detect_encoding(data[: 1 << 16].replace(b"\0", b"") + b"\n")
        self._name = name
        text = "".join(decode([data], name, encoding, declared))
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._lines = re.split(r"\r\n|\r|\n", text)
        readable = _swapped(_RARE_ESCAPE.sub(_unescaped, text))
        try:
            # The added line keeps polib from taking the text for a file's name.
            parsed = polib.pofile(readable + "\n\n", encoding="utf-8")
        except OSError as error:
            where = str(error).removeprefix("Syntax error in po file ")
            raise SmtError(f"{name} is not a valid PO file {where}") from None
        self.header = parsed.metadata
        self.entries = [entry for entry in parsed if not entry.obsolete]

    @property
    def language(self) -> str | None:
        return self.header.get("Language", "").partition("\n")[0] or None

    def fill(self, entry: polib.POEntry, forms: Sequence[str], notes: Sequence[str]) -> None:
        """Give an entry its translation or its plural forms, its notes, and the flag `fuzzy`."""
        # Later entries are found by line number, so the list of lines must keep its length.
        first = self._find(_AFTER_FLAGS, max((entry.linenum or 1) - 1, 0))
        start = self._find(_MSGSTR, first)
        for number in range(start, len(self._lines)):
            if _PART_OF_MSGSTR.match(self._lines[number]):
                self._lines[number] = "\0"
            elif self._lines[number].strip():
                break
        self._lines[start] = self._newline.join(
            f'msgstr{f"[{n}]" if entry.msgid_plural else ""} "{polib.escape(form)}"'
            for n, form in enumerate(forms)
        )
        if "fuzzy" not in entry.flags:
            line = self._lines[first].lstrip()
            flagged = line.startswith("#,")
            self._lines[first] = "#, fuzzy" + (line[1:] if flagged else self._newline + line)
        self._comment(first, start, notes)

    def _comment(self, top: int, end: int, notes: Sequence[str]) -> None:
        """Our comments replace those of an earlier run, and follow the translators' own."""
        while top and _BEFORE_MESSAGE.match(self._lines[top - 1]):
            top -= 1
        for number in range(top, end):
            if self._lines[number].startswith(_OWN_COMMENT):
                self._lines[number] = "\0"
        # An editor would wrap a long comment, and the rest of it would no longer look like ours.
        lines = [_OWN_COMMENT + line for note in notes for line in textwrap.wrap(note)]
        # To gettext, a backslash at a line's end would make the next line part of the comment.
        lines = [line + "…" * line.endswith("\\") for line in lines]
        place = self._find(_AFTER_TRANSLATORS_COMMENTS, top)
        self._lines[place] = self._newline.join([*lines, self._lines[place]])

    def to_bytes(self, fields: dict[str, str]) -> bytes:
        """The catalogue in UTF-8, with these header fields set."""
        text = self._newline.join(line for line in self._lines if line != "\0")
        fields = fields | {"Content-Type": "text/plain; charset=UTF-8"}
        lines = {key: f'"{key}: {value}\\n"' for key, value in fields.items()}
        header = _HEADER.search(text)
        if header is None:
            added = ['msgid ""', 'msgstr ""', *lines.values(), "", ""]
            return (self._newline.join(added) + text).encode()
        body = header[1]
        if not body.endswith(('\\n"', '""')):  # Or a new field would run on from the last.
            body = body[:-1] + '\\n"'
        for key, line in lines.items():
            if self.header.get(key, "").lower() != fields[key].lower():
                old = re.search(rf'"{key}:(?:[^"\\]|"\s*")*(?:\\n)?"', body)
                body = body.replace(old[0], line) if old else body + self._newline + line
        return (text[: header.start(1)] + body + text[header.end(1) :]).encode()

    def _find(self, pattern: re.Pattern[str], start: int) -> int:
        for number in range(start, len(self._lines)):
            if pattern.match(self._lines[number]):
                return number
        raise SmtError(f"{self._name} is cut short: its last message has no msgstr")


def _swapped(text: str) -> str:
    """Hide the signs that polib takes for line ends, or show them again."""
    return _SWAPPED.sub(lambda sign: (_HIDE | _SHOW)[sign[0]], text)


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1] is None:
        return escape[0]
    code = 7 if escape[1] == "a" else int(escape[1].lstrip("x"), 16 if "x" in escape[1] else 8)
    return polib.escape(chr(code)) if code else escape[0]


def sources_of(entry: polib.POEntry) -> list[str]:
    """The message and, if it has one, its plural."""
    return [_swapped(text) for text in (entry.msgid, entry.msgid_plural) if text]


def targets_of(entry: polib.POEntry) -> list[str]:
    forms = [text for _, text in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
    return [_swapped(text) for text in forms]


def read_po(path: PathLike, encoding: str | None = None) -> Units:
    catalogue = Catalogue(read_whole(path), name_of(path), encoding)
    target = catalogue.language or TARGET
    # Messages are in English by gettext's convention.
    source = catalogue.header.get("X-Source-Language") or "en"
    if target == TARGET or target[:2] == source[:2]:
        source = catalogue.header.get("X-Source-Language", SOURCE)
    rows = (
        {source: message, target: "" if entry.fuzzy else translation}
        for entry in catalogue.entries
        for message, translation in zip(sources_of(entry), targets_of(entry))
    )
    return Units(rows, source)
