"""Stems, by which a lesson's word stands in for its other forms."""

import re
import zlib
from functools import cache

import numpy as np

from smt.runtime.arrays import Array
from smt.text.languages.morphology import Morphology

_SHORTEST, _LONGEST = 4, 5  # Letters in a stem, and in an ending.


def stems_of(words: list[str], language: str | None) -> Array:
    """A hash of each word in small letters, less the longest ending that its language has."""
    backwards = "\n".join([*words, ""]).lower()[::-1]  # A search for a line's start is quicker.
    stems = _endings(language).sub("\n", backwards)[::-1].encode().split(b"\n")
    return np.fromiter(map(zlib.crc32, stems), np.uint32, len(words))


@cache
def _endings(language: str | None) -> re.Pattern[str]:
    endings = sorted(Morphology(language, ()).endings, key=len, reverse=True)
    choices = "|".join(re.escape(each[::-1]) for each in endings if len(each) <= _LONGEST)
    return re.compile(rf"\n(?:{choices})(?=[^\W\d_]{{{_SHORTEST}}})")
