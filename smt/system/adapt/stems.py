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
    stems = _endings(language).sub("", "\n".join([*words, ""]).lower()).encode().split(b"\n")
    return np.fromiter(map(zlib.crc32, stems), np.uint32, len(words))


@cache
def _endings(language: str | None) -> re.Pattern[str]:
    endings = "|".join(
        re.escape(each) for each in Morphology(language, ()).endings if len(each) <= _LONGEST
    )
    return re.compile(rf"(?<=[^\W\d_]{{{_SHORTEST}}})(?:{endings})$", re.MULTILINE)
