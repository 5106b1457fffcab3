"""Write a number as another language does: "10 000,5" as "10,000.5"."""

import re

import numpy as np

from smt.runtime.arrays import Bools
from smt.text.corpus import Corpus
from smt.text.languages.language import Language

# Stands for the spaces in a number, so that the tokeniser keeps the number whole.
_GROUP_MARK = "\u200c"
_SPACED = re.compile(
    r"[1-9](?<![\w.,:/+)].)(?<![\w)]-.)(?<!\d\s.)"  # The digit comes first, for a quick scan.
    r"\d{0,2}(?:[ \u00a0\u202f]\d{3})+(?![\w/-])(?!\s\d)"
)
_NUMBER = re.compile(rf"([-−+]?)(\d+(?:[.,{_GROUP_MARK}]\d+)*)")
_UNITS = frozenset(["mg", "g", "kg", "mm", "cm", "m", "km", "ml", "cl", "dl", "l"])
_SPACE = re.compile(r"\s")


def bind_groups(line: str, source: Language, target: Language) -> str:
    """Make one token of each number that has spaces between its thousands. Lengths are kept."""
    if source.thousands_mark != " " or target.thousands_mark in (None, " "):
        return line
    return _SPACED.sub(lambda number: _SPACE.sub(_GROUP_MARK, number[0]), line)


def quantities(corpus: Corpus) -> Bools:
    """For each token, whether a phrase table could change its value.

    These are numbers with a sign or separators, and units: translators turn kilograms into pounds.
    """
    words, spellings = corpus.sentences.words, corpus.vocabulary.words
    numbers = np.array([bool(_NUMBER.fullmatch(word)) for word in spellings], np.bool_)[words]
    whole = np.array([word.isdigit() for word in spellings], np.bool_)[words]
    units = np.array([word in _UNITS for word in spellings], np.bool_)[words]
    after_number = np.append(False, numbers)
    after_number[corpus.sentences.offsets] = False
    found: Bools = numbers & ~whole | units & after_number[:-1]
    return found


def convert_number(token: str, source: Language, target: Language) -> list[str]:
    """The tokens to write for `token`: itself, unless it is a number that can be converted."""
    number = _NUMBER.fullmatch(token)
    if not (number and source.decimal_mark and target.decimal_mark):
        return [token]
    thousands = _GROUP_MARK if source.thousands_mark == " " else source.thousands_mark
    whole, mark, fraction = number[2].partition(source.decimal_mark)
    groups = whole.split(thousands)
    digits = [*groups, fraction] if mark else groups
    if not all(map(str.isdigit, digits)) or any(len(group) != 3 for group in groups[1:]):
        return token.split(_GROUP_MARK)
    whole = number[1] + (target.thousands_mark or "").join(groups)
    return (whole + target.decimal_mark + fraction if mark else whole).split()
