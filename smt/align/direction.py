"""Tell text whose languages are the other way round from a model's, and turn its links."""

import logging
from collections.abc import Sequence

import numpy as np

from smt.align.links import Alignment
from smt.align.models.words import Words
from smt.formats.links.links import Links
from smt.text.parallel import ParallelCorpus
from smt.text.vocabulary import UNKNOWN

log = logging.getLogger(__name__)

OPPOSITE = {"forward": "reverse", "reverse": "forward"}
_CLEARLY_COMMONER = 10
_LEAST_WORDS = 2


def runs_backwards(languages: Sequence[Words], text: ParallelCorpus) -> bool | None:
    """Each distinct word votes for the side of the model on which it is clearly commoner.

    None if too few do.
    """
    straight = swapped = 0
    for side, step in (text.source, 1), (text.target, -1):
        own, other = (
            np.where(ids == UNKNOWN, 0, language.traits.frequencies[ids])
            for language in languages[::step]
            for ids in [language.vocabulary.ids_of(side.vocabulary)]
        )
        straight += int(np.count_nonzero(own > _CLEARLY_COMMONER * other))
        swapped += int(np.count_nonzero(other > _CLEARLY_COMMONER * own))
    return swapped > 2 * straight if straight + swapped >= _LEAST_WORDS else None


def announced(backwards: bool | None) -> bool | None:
    if backwards:
        log.info("The model has these languages the other way round, so it is turned")
    return backwards


def turned(found: Alignment) -> Alignment:
    """With source and target swapped."""
    links = found.links
    order = np.lexsort((links.source, links.target, links.owners))
    swapped = Links(links.target[order], links.source[order], links.offsets)
    return Alignment(swapped, found.confidences[order], found.scores)
