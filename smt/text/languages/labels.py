"""What files call their languages and columns, and which of them the user means."""

import functools
import re
from collections.abc import Sequence

from smt.formats.bitext.units import SOURCE, TARGET
from smt.runtime.errors import SmtError

_NAMES = """
    ar ara arabic arabiska; bg bul bulgarian; ca cat catalan català; cs ces czech čeština;
    da dan danish dansk danska; de deu ger german deutsch tyska; el ell greek;
    en eng english engelsk engelska; es spa spanish español spanska; et est estonian eesti;
    fa fas pes persian; fi fin finnish suomi finska; fr fra fre french français franska;
    ga gle irish; he heb hebrew; hi hin hindi; hr hrv croatian hrvatski; hu hun hungarian magyar;
    is isl icelandic íslenska isländska; it ita italian italiano italienska; ja jpn japanese;
    ko kor korean; lt lit lithuanian; lv lav latvian; mt mlt maltese; nb nob; nn nno;
    no nor norwegian norsk norska; nl nld dutch nederlands; pl pol polish polski polska;
    pt por portuguese português; ro ron romanian română; ru rus russian русский ryska;
    sk slk slovak; sl slv slovenian; sq sqi albanian; sr srp serbian; sv swe swedish svensk svenska;
    sw swa swahili; th tha thai; tr tur turkish türkçe; uk ukr ukrainian; vi vie vietnamese;
    zh zho cmn chinese;
    source src original msgid term källa källtext; target tgt trg translation msgstr översättning
"""
_MEANINGS = {name: names.split()[0] for names in _NAMES.split(";") for name in names.split()}
_FILLER = re.compile(r"(?:text|sentence|segment)s?")
# BCP 47's script, region and variant; or a locale's charset and modifier, as in gettext.
_TAG = re.compile(
    r"([a-z]{2,3})(?:[-_](?:[a-z]{2}|[a-z]{4}|\d{3}))*"
    r"(?:-(?:valencia|\d[a-z\d]{3})|(?<=-[a-z]{2})-[a-z]{5,8}|-x-[a-z\d-]+)?(?:\.utf-?8)?(?:@\w+)?"
)


class NoSides(SmtError):
    """A file is sound, but does not hold the sides that are wanted."""


@functools.lru_cache(1 << 10)
def meaning_of(label: str) -> str | None:
    """`sv` for `sv-SE`, `Swedish` or `text_sv`; SOURCE or TARGET for a word like `src`."""
    words = re.sub(r"\(.*\)|:", "", label.lower()).replace("_", " ").split()
    name = "-".join(word for word in words if not _FILLER.fullmatch(word))
    tag = None if " " in label.strip() else _TAG.fullmatch(name)
    return _MEANINGS.get(tag[1] if tag else name)


def code_of(label: str | None) -> str | None:
    """The language that a label names, if it names one."""
    if label is None or meaning_of(label) in (SOURCE, TARGET):
        return None
    tag = _TAG.fullmatch(label.lower())
    return meaning_of(label) or (tag[1] if tag else None)


def matching(wanted: str, labels: Sequence[str]) -> list[str]:
    """The labels spelt like `wanted` or, failing that, those of the same language."""
    exact = [label for label in labels if _spelling(label) == _spelling(wanted)]
    code = code_of(wanted)
    return exact or [label for label in labels if code and code_of(label) == code]


def _spelling(label: str) -> str:
    return label.strip().lower().replace("_", "-")


def choose_sides(
    labels: Sequence[str], source: str | None, target: str | None, first: str | None, name: str
) -> tuple[str, str]:
    """The labels of the two sides. `first` is the one that the file itself treats as its source."""
    if not labels:
        raise NoSides(f"{name} holds no sentences")
    choices = f"its choices are {', '.join(labels)}"
    hint = "; a first line can name the columns' languages" * all(map(str.isdigit, labels))
    roles = {meaning_of(label): label for label in labels}
    chosen: list[str | None] = []
    for wanted in (source, target):
        found = matching(wanted, labels) if wanted else []
        if wanted and not found and SOURCE not in roles and TARGET not in roles:
            raise NoSides(f"{name} has no language or column {wanted!r}; {choices}" + hint)
        chosen.append(found[0] if found else None)
    if chosen == [None, None] and (first := roles.get(SOURCE, first)):
        chosen[0] = next(iter(matching(first, labels)), None)
    for side, wanted, role in ((0, source, SOURCE), (1, target, TARGET)):
        if chosen[side] is None and (other := chosen[1 - side]) is not None:
            rest = [label for label in labels if label != other]
            # sv-SE and sv-FI are one choice, and are no choice opposite sv.
            same = code_of(other) or other
            rest = [label for label in rest if not matching(same, [label])] or rest
            if roles.get(role) in rest:
                chosen[side] = roles[role]
            elif len({code_of(label) or label for label in rest}) == 1:
                chosen[side] = None if wanted and code_of(rest[0]) else rest[0]
    if chosen[0] is None or chosen[1] is None or chosen[0] == chosen[1]:
        raise NoSides(f"say which sides of {name} to use with --source and --target; {choices}")
    return chosen[0], chosen[1]
