"""Numbers in digits: which are amounts, whose marks change, and which only name something."""

import re
from typing import NamedTuple

from smt.system.protect.values.line import DASHES, Line
from smt.system.protect.values.notation import Notation

SIGNS = DASHES | {"+", "±"}
_DIGITS = frozenset("0123456789¼½¾")
_MOST_GROUPS = 7
_GROUPED = re.compile(r"[1-9]\d{0,2}(\D)\d{3}(?:\1\d{3})*")
_ONE_MARK = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_YEAR = re.compile(r"1\d{3}|20\d\d")
_MISREAD = "its mark may stand for thousands or for decimals"


class Amount(NamedTuple):
    stop: int
    written: list[str]  # In the target language. With none, it can only be copied.
    sure: bool = True  # That it is an amount, even with no unit.
    doubt: str = ""  # If it is copied.
    singular: bool = False
    fraction: bool = False  # Its unit of time is plural, whatever the source has.


def is_digits(word: str) -> bool:
    return word[:1] in _DIGITS


def is_year(word: str) -> bool:
    return bool(_YEAR.fullmatch(word))


def read_digits(line: Line, at: int, source: Notation, target: Notation) -> Amount:
    """The number at `at`, with any further groups of digits that belong to it."""
    stop = _end_of_groups(line, at)
    text = line.text(at, stop)
    if text.isdigit():
        return Amount(stop, [text])
    if not (source.decimal_mark and target.decimal_mark):
        return Amount(stop, [], False)
    whole, mark, fraction = text.partition(source.decimal_mark)
    grouped = _GROUPED.fullmatch(whole)
    # A mark that is not the language's own, as in Swedish "1.125", is in doubt.
    own = grouped and (grouped[1].isspace() or grouped[1] == source.thousands_mark)
    doubt = _MISREAD if _ONE_MARK.fullmatch(text) else ""
    if grouped and (own or (grouped[1] == "." and (mark or whole.endswith(".000")))):
        groups = whole.split(grouped[1])
    else:
        groups = [whole]
    if not groups[0].isdigit() or (mark and not fraction.isdigit()):
        return Amount(stop, [], False, doubt)
    ending = target.decimal_mark + fraction if mark else ""
    written = [target.thousands_mark.join(groups) + ending]
    if grouped and not mark and grouped[1].isspace():
        # "482 913" may be a code, and reads well enough in any language if it is not.
        like_amount = len(groups[0]) < 3 or text.endswith("0") or line.texts[stop].islower()
        sure = like_amount and not _labelled(line, at, source)
    elif mark == "." and not grouped:  # "3.11" may be a version, a section or a time.
        cued = line.words[at - 1] in source.wording.before_amounts or whole == "0"
        sure = cued and not _labelled(line, at, source) and not line.named(at - 1)
    else:
        sure = True
    return Amount(stop, written, sure, doubt * (source.decimal_mark != target.decimal_mark))


def in_digits(number: int, target: Notation) -> str:
    """With no mark in four digits, which may be a year."""
    return f"{number:,}".replace(",", target.thousands_mark if number > 9999 else "")


def _end_of_groups(line: Line, at: int) -> int:
    """Groups of thousands, or else those of a telephone, account or postal number."""
    words, stop = line.words, at + 1
    if not words[at].isdigit():
        return stop
    dialled = words[at - 1] == "+" or (words[at][0] == "0" and len(words[at]) > 1)
    for _ in range(_MOST_GROUPS - 1):
        if dialled and words[stop] in DASHES and words[stop + 1].isdigit():
            stop += 2
        elif len(line.gaps[stop]) != 1 or line.gaps[stop] == "\t" or not is_digits(words[stop]):
            break
        elif words[stop].isdigit():
            if stop == at + 1 and is_year(words[at]) and len(words[stop]) < 4:
                break  # "År 1998 200 000 ton"
            stop += 1
        else:  # Only the last group of an amount has decimals.
            whole = line.text(at, stop + 1).replace(",", ".").partition(".")[0]
            return stop + bool(_GROUPED.fullmatch(whole))
    return stop


def _labelled(line: Line, at: int, source: Notation) -> bool:
    return any(word.endswith(source.wording.labels) for word in line.words[max(at - 4, 0) : at])
