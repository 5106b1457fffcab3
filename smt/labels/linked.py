"""The words of two sides and the links between them."""

from typing import NamedTuple

import numpy as np

from smt.align.links import Alignment
from smt.formats.links.links import Links
from smt.runtime.arrays import Float64s, Int64s
from smt.runtime.errors import SmtError
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus


class LinkedWords(NamedTuple):
    """A token is known by its place among all those of its side."""

    source: Corpus
    target: Corpus
    links: Links
    confidences: Float64s  # For each link; above 0.

    @classmethod
    def of(cls, text: ParallelCorpus, found: Links | Alignment) -> "LinkedWords":
        links = found if isinstance(found, Links) else found.links
        if len(links) != len(text):
            raise SmtError(f"there are {len(text):,} sentences but links for {len(links):,}")
        lengths = np.c_[text.source.sentences.lengths, text.target.sentences.lengths]
        for pair in np.flatnonzero((links.extents() > lengths).any(axis=1)).tolist():
            source, target = lengths[pair]
            i, j = next((i, j) for i, j in links[pair] if i >= source or j >= target)
            raise SmtError(
                f"the link {i}-{j} does not fit sentence {pair + 1}, which has {source} "
                f"source and {target} target tokens; positions count from 0"
            )
        confidences = np.ones(len(links.source)) if isinstance(found, Links) else found.confidences
        kept = confidences > 0
        return cls(text.source, text.target, links.only(kept), confidences[kept].astype(np.float64))

    def ends(self) -> tuple[Int64s, Int64s]:
        """The source and the target token of each link."""
        pairs = self.links.owners
        return (
            self.source.sentences.offsets[pairs] + self.links.source,
            self.target.sentences.offsets[pairs] + self.links.target,
        )
