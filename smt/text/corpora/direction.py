"""Which way round two sides stand, where their file does not name their languages."""

import logging
from collections.abc import Iterable, Sequence
from itertools import islice

from smt.text.languages.labels import code_of

log = logging.getLogger(__name__)

_PAIRS_SAMPLED = 200
_LEAST_CHARACTERS, _MOST_CHARACTERS = 100, 4000


def reads_backwards(
    pairs: Iterable[Sequence[str]], wanted: Sequence[str | None], name: str
) -> bool:
    """Whether the sides are clearly in the `wanted` languages, but the other way round."""
    source, target = map(code_of, wanted)
    if not (source or target):
        return False
    sides = zip(*islice(filter(all, pairs), _PAIRS_SAMPLED))
    texts = [" ".join(side)[:_MOST_CHARACTERS] for side in sides]
    if min(map(len, texts), default=0) < _LEAST_CHARACTERS:
        return False
    import py3langid

    left, right = (dict(py3langid.rank(text)) for text in texts)
    if source in left and target in left:
        backwards = left[source] < left[target] and right[source] > right[target]
    else:
        found = next(iter(left)), next(iter(right))
        backwards = found[0] != found[1] and (found[1] == source or found[0] == target)
    if backwards:
        log.info("%s: its second side reads as the source language", name)
    return bool(backwards)


def identified(sentences: Iterable[str]) -> str | None:
    """The language of a text, if there is enough of it to tell."""
    text = " ".join(sentences)[:_MOST_CHARACTERS]
    if len(text) < _LEAST_CHARACTERS:
        return None
    import py3langid

    return code_of(py3langid.classify(text)[0])
