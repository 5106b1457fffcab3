"""What gettext's PO and MO files share: entries, the header and its plural rule."""

import gettext
import re
from collections.abc import Iterator
from typing import NamedTuple

from smt.formats.bitext.units import SOURCE, TARGET, Segment, Units
from smt.formats.skipped import Skipped
from smt.runtime.errors import SmtError

MAX_PLURAL_FORMS = 20
DEFAULT_PLURAL_FORMS = "nplurals=2; plural=(n != 1);"

_CHARSET = re.compile(rb"content-type:[^\n\0]{0,99}?charset=[ ]*([\w:.-]+)", re.IGNORECASE)
_HEADER_BYTES = 1 << 16
_COUNTS = range(200)  # Plural rules look at the last two digits.
_MANY = 100  # Takes the general plural, even where 2, 3 or 11 have forms of their own.


class CatalogueEntry(NamedTuple):
    context: str
    source: str
    plural: str  # The plural of the source, if it has one.
    targets: list[str]
    flags: list[str]
    line: int | None = None
    start: int = 0  # In the text of a PO file.

    @property
    def is_header(self) -> bool:
        return not (self.source or self.context)


class PluralRule(NamedTuple):
    size: int
    forms: list[int]  # The form that each count takes, from 0 up.

    @classmethod
    def of(cls, header: dict[str, str], name: str) -> "PluralRule | None":
        """None if the header has no rule, or only a template's `nplurals=INTEGER`."""
        field = header.get("Plural-Forms", "")
        size = re.search(r"nplurals\s*=\s*(\d{1,9})", field)
        expression = re.search(r"\bplural\s*=([^;]*)", field)
        if not (size and expression):
            return None
        try:
            forms = list(map(gettext.c2py(expression[1]), _COUNTS))
        except (ValueError, ArithmeticError, SyntaxError) as error:
            raise SmtError(f"{name}: cannot read its Plural-Forms: {error}") from None
        if not 0 <= min(forms) <= max(forms) < int(size[1]) <= MAX_PLURAL_FORMS:
            raise SmtError(
                f"{name}: in its Plural-Forms, nplurals must be above every value of plural, "
                f"and at most {MAX_PLURAL_FORMS}"
            )
        return cls(int(size[1]), forms)

    @classmethod
    def default(cls) -> "PluralRule":
        return cls(2, [int(count != 1) for count in _COUNTS])

    @property
    def plural(self) -> int:
        return self.forms[_MANY]

    @property
    def singular(self) -> int | None:
        return None if self.forms[1] == self.plural else self.forms[1]


def charset_of(data: bytes) -> str | None:
    """What the header declares. A template declares `CHARSET`."""
    found = _CHARSET.search(data, 0, _HEADER_BYTES)
    return found[1].decode() if found and found[1] != b"CHARSET" else None


def header_fields(header: str) -> dict[str, str]:
    lines = (line.partition(":") for line in header.split("\n"))
    return {key.strip().title(): value.strip() for key, _, value in lines}


def units_of(entries: list[CatalogueEntry], header: dict[str, str], name: str) -> Units:
    target = header.get("Language") or TARGET
    # Messages are in English by gettext's convention.
    source = header.get("X-Source-Language") or "en"
    if target == TARGET or target[:2] == source[:2]:
        source = header.get("X-Source-Language") or SOURCE
    if source == target:
        source = SOURCE
    rows: Iterator[dict[str, str]] = (
        {source: Segment(message, entry.context), target: Segment(translation, entry.context)}
        for entry, message, translation in _pairs(entries, header, name)
    )
    return Units(rows, source)


def _pairs(
    entries: list[CatalogueEntry], header: dict[str, str], name: str
) -> Iterator[tuple[CatalogueEntry, str, str]]:
    has_plurals = any(entry.plural for entry in entries)
    rule = (has_plurals and PluralRule.of(header, name)) or PluralRule.default()
    with Skipped(name) as skipped:
        for entry in entries:
            targets = {} if "fuzzy" in entry.flags else dict(enumerate(entry.targets))
            if not entry.plural:
                yield entry, entry.source, targets.get(0, "")
                continue
            if rule.singular is not None:
                yield entry, entry.source, targets.pop(rule.singular, "")
            yield entry, entry.plural, targets.pop(rule.plural, "")
            if any(targets.values()):
                skipped.add("entries whose further plural forms are left out", entry.line)
