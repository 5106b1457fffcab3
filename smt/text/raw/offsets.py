"""Find tokens in the line that they came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, pairwise
from unicodedata import normalize

INVISIBLE = "\u00ad\u200b\ufeff"  # The tokeniser drops these.

Span = tuple[int, int]


def token_offsets(line: str, tokens: Iterable[str]) -> list[Span]:
    """Each token's start and end in the line, in code points.

    Tokenising composes accents, respells quotation marks and drops what is not seen, but it keeps
    the number of visible characters after decomposition. So those are counted, not compared.
    """
    seen = list(accumulate(map(_width, line), initial=0))
    edges = list(accumulate((sum(map(_width, token)) for token in tokens), initial=0))
    if edges[-1] != seen[-1]:
        raise ValueError(f"these are not the tokens of {line[:200]!r}")
    spans = ((bisect_right(seen, a) - 1, bisect_left(seen, b)) for a, b in pairwise(edges))
    return [(min(start, end), end) for start, end in spans]


@cache
def _width(character: str) -> int:
    is_blank = character.isspace() or character in INVISIBLE or character == "\0"
    return 0 if is_blank else len(normalize("NFD", character))
