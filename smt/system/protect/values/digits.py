"""Numbers in digits: which are amounts, whose marks change, and which only name something."""

import re
from typing import NamedTuple

from smt.system.protect.values.lexicon import Lexicon
from smt.system.protect.values.tokens import DASHES, Tokens

SIGNS = DASHES | {"+", "±"}
_DIGITS = frozenset("0123456789¼½¾")
_MOST_GROUPS = 7
_GROUPED = re.compile(r"[1-9]\d{0,2}(\D)\d{3}(?:\1\d{3})*")
_YEAR = re.compile(r"1\d{3}|20\d\d")
_MISREAD = "its mark may stand for thousands or for decimals"


class Digits(NamedTuple):
    stop: int
    written: list[str]  # As the target would write it, if it is an amount.
    sure: bool  # That it is an amount, even with no unit.
    doubt: str = ""  # If it is copied.


def is_digits(word: str) -> bool:
    return word[:1] in _DIGITS


def is_year(word: str) -> bool:
    return bool(_YEAR.fullmatch(word))


def read_digits(tokens: Tokens, at: int, source: Lexicon, target: Lexicon) -> Digits:
    """The number at `at`, with any further groups of digits that belong to it."""
    stop = _end_of_groups(tokens, at)
    text = tokens.text(at, stop)
    if text.isdigit():
        return Digits(stop, [text], True)
    if not (source.decimal_mark and target.decimal_mark):
        return Digits(stop, [], False)
    whole, mark, fraction = text.partition(source.decimal_mark)
    grouped = _GROUPED.fullmatch(whole)
    # A mark that is not the language's own, as in Swedish "1.125", is in doubt.
    own = grouped and (grouped[1].isspace() or grouped[1] == source.thousands_mark)
    doubt = (
        _MISREAD if (one := _GROUPED.fullmatch(text)) and len(text) < 8 and one[1] in ".," else ""
    )
    if grouped and (own or (grouped[1] == "." and (mark or whole.endswith(".000")))):
        groups = whole.split(grouped[1])
    else:
        groups = [whole]
    if not groups[0].isdigit() or (mark and not fraction.isdigit()):
        return Digits(stop, [], False, doubt)
    ending = target.decimal_mark + fraction if mark else ""
    written = [target.thousands_mark.join(groups) + ending]
    if grouped and not mark and grouped[1].isspace():
        # "482 913" may be a code, and reads well enough in any language if it is not.
        like_amount = len(groups[0]) < 3 or text.endswith("0") or tokens.texts[stop].islower()
        sure = like_amount and not _labelled(tokens, at, source)
    elif mark == "." and not grouped:  # "3.11" may be a version, a section or a time.
        cued = tokens.words[at - 1] in source.wording.before_amounts or whole == "0"
        sure = cued and not _labelled(tokens, at, source) and not tokens.named(at - 1)
    else:
        sure = True
    return Digits(stop, written, sure, doubt * (source.decimal_mark != target.decimal_mark))


def in_digits(number: int, target: Lexicon) -> str:
    """With no mark in four digits, which may be a year."""
    return f"{number:,}".replace(",", target.thousands_mark if number > 9999 else "")


def _end_of_groups(tokens: Tokens, at: int) -> int:
    """Groups of thousands, or else those of a telephone, account or postal number."""
    words, stop = tokens.words, at + 1
    if not words[at].isdigit():
        return stop
    dialled = words[at - 1] == "+" or (words[at][0] == "0" and len(words[at]) > 1)
    for _ in range(_MOST_GROUPS - 1):
        if dialled and words[stop] in DASHES and words[stop + 1].isdigit():
            stop += 2
        elif len(tokens.gaps[stop]) != 1 or tokens.gaps[stop] == "\t" or not is_digits(words[stop]):
            break
        elif words[stop].isdigit():
            if stop == at + 1 and is_year(words[at]) and len(words[stop]) < 4:
                break  # "År 1998 200 000 ton"
            stop += 1
        else:  # Only the last group of an amount has decimals.
            whole = tokens.text(at, stop + 1).replace(",", ".").partition(".")[0]
            return stop + bool(_GROUPED.fullmatch(whole))
    return stop


def _labelled(tokens: Tokens, at: int, source: Lexicon) -> bool:
    return any(word.endswith(source.wording.labels) for word in tokens.words[max(at - 4, 0) : at])
