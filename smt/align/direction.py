"""Align text whose languages are the other way round from the model's."""

import logging
from collections.abc import Iterable, Iterator

import numpy as np

from smt.align.aligner import Aligner, segmented_sides, tokens_of
from smt.align.encoder.prior import Guide
from smt.align.links import Alignment
from smt.formats.links.links import Links
from smt.runtime.job import Job
from smt.text.parallel import Languages, ParallelCorpus
from smt.text.vocabulary import UNKNOWN

log = logging.getLogger(__name__)

_CLEARLY_COMMONER = 10
_LEAST_WORDS = 2
_OPPOSITE = {"forward": "reverse", "reverse": "forward"}


class Direction:
    """Which way some text runs. The first block that shows it settles it."""

    def __init__(self) -> None:
        self.backwards: bool | None = None

    def tokenized(
        self, aligner: Aligner, blocks: Iterable[ParallelCorpus], named: Languages | None
    ) -> Iterator[tuple[ParallelCorpus, ParallelCorpus]]:
        """Each block, and its tokens. Text is raw if the model says so or languages are `named`."""
        own = aligner.tokenized_as
        segmented = segmented_sides(aligner.source, aligner.target) if own or named else ()
        for text in blocks:
            if self.backwards is None:
                self.backwards = _runs_backwards(aligner, text)
                if self.backwards:
                    log.info("The model has these languages the other way round, so it is turned")
            step = -1 if self.backwards else 1
            languages = (own[::-1] if self.backwards else own) if own else named
            yield text, tokens_of(text, languages, segmented[::step])

    def stream(
        self, aligner: Aligner, tokens: ParallelCorpus, method: str, job: Job, guide: Guide | None
    ) -> Iterator[Alignment]:
        """`Aligner.stream`, with the text's source first whichever way the model runs."""
        if not self.backwards:
            return aligner.stream(tokens, method, None, job, guide)
        method = _OPPOSITE.get(method, method)
        return map(_turned, aligner.stream(tokens.reversed(), method, None, job, guide))


def _turned(found: Alignment) -> Alignment:
    """With source and target swapped."""
    links = found.links
    order = np.lexsort((links.source, links.target, links.owners))
    swapped = Links(links.target[order], links.source[order], links.offsets)
    return Alignment(swapped, found.confidences[order], found.scores)


def _runs_backwards(aligner: Aligner, text: ParallelCorpus) -> bool | None:
    """Each distinct word votes for the side of the model on which it is clearly commoner."""
    straight = swapped = 0
    for side, step in (text.source, 1), (text.target, -1):
        own, other = (
            np.where(ids == UNKNOWN, 0, language.traits.frequencies[ids])
            for language in aligner.languages[::step]
            for ids in [language.vocabulary.ids_of(side.vocabulary)]
        )
        straight += int(np.count_nonzero(own > _CLEARLY_COMMONER * other))
        swapped += int(np.count_nonzero(other > _CLEARLY_COMMONER * own))
    return swapped > 2 * straight if straight + swapped >= _LEAST_WORDS else None
