"""Several systems' links for the same sentence pairs, beside the gold and beside each other."""

from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np

from smt.align.symmetrize import merge
from smt.evaluate.alignment.aer import Grading, error_rate, grade
from smt.evaluate.alignment.linked_text import lengths_of
from smt.evaluate.alignment.scores import Scores, rank
from smt.evaluate.alignment.trials import Trial
from smt.evaluate.grid import AlignmentGrid
from smt.formats.links.alignments import Alignments
from smt.formats.links.links import Links, MarkedLinks
from smt.runtime.arrays import Float64s, Int64s
from smt.runtime.errors import SmtError
from smt.runtime.job import SERIAL, Job
from smt.text.parallel import ParallelCorpus


class ComparedSystem(NamedTuple):
    name: str
    links: Links
    nulls: MarkedLinks | None = None
    trial: Trial | None = None  # For a model that the comparison trained.

    @property
    def seconds(self) -> float | None:
        return self.trial.seconds if self.trial else None


@dataclass(frozen=True)
class Comparison:
    """What `compare_links` returns: `scores` against the gold, `agreement`, and each `grid`."""

    systems: list[ComparedSystem]
    numbers: Int64s  # Each pair's line, or its number in a NAACL or GIZA++ file.
    gold: Alignments | None = None
    text: ParallelCorpus | None = None
    corpus: ParallelCorpus | None = None  # All the text at hand, in which words are counted.
    nulls: bool = False
    job: Job = SERIAL

    def __repr__(self) -> str:
        names, gold = [system.name for system in self.systems], "with" if self.gold else "no"
        return f"Comparison({names}, {len(self.numbers):,} pairs, {gold} gold)"

    @cached_property
    def gradings(self) -> list[Grading]:
        """Each system's links against the gold; none without gold."""
        if self.gold is None:
            return []
        gradings = [grade(system.links, self.gold.marked, self.job) for system in self.systems]
        if self.nulls:
            none = self.gold.marked.take(np.full(len(self.numbers), -1))
            for system, (_, counts) in zip(self.systems, gradings):
                counts += grade((system.nulls or none).links, self.gold.nulls or none).counts
        return gradings

    @cached_property
    def scores(self) -> Scores | None:
        """The score table, if there is gold."""
        if self.gold is None:
            return None
        trials = {system.name: system.trial for system in self.systems}
        results = [
            result._replace(seconds=trial.seconds, iterations=trial.iterations)
            if (trial := trials[result.name])
            else result
            for result in rank({name: each.counts for name, each in zip(trials, self.gradings)})
        ]
        sure = int(np.count_nonzero(self.gold.marked.sure))
        return Scores(results, len(self.numbers), sure, len(self.gold.marked.sure) - sure)

    @cached_property
    def agreement(self) -> Float64s:
        """For each two systems, the percentage of links that they share: 2|A∩B| / (|A|+|B|)."""
        shares = np.full((len(self.systems),) * 2, 100.0)
        for (i, one), (j, other) in combinations(enumerate(self.systems), 2):
            counts = grade(one.links, MarkedLinks.all_sure(other.links), self.job).counts
            shares[i, j] = shares[j, i] = 100 - error_rate(counts.sum(axis=0))
        return shares

    @cached_property
    def disputed(self) -> Int64s:
        """For each pair, the number of links that some systems give and others do not."""

        def merged(method: str) -> Links:
            links = (system.links for system in self.systems)
            return reduce(lambda a, b: merge(a, b, method, threads=self.job.threads), links)

        return merged("union").lengths - merged("intersect").lengths

    def most_disputed(self, count: int = 10) -> list[int]:
        """The `count` pairs on which the systems differ most, as indices from 0."""
        pairs = np.argsort(-self.disputed, kind="stable")[:count].tolist()
        return [pair for pair in pairs if self.disputed[pair]]

    def sentences(self, pair: int) -> tuple[str, str]:
        """A pair's source and target; empty without text."""
        if self.text is None:
            return "", ""
        return " ".join(self.text.source[pair]), " ".join(self.text.target[pair])

    def tokens(self, pair: int) -> tuple[list[str], list[str]]:
        """A pair's words or, without text, its positions."""
        if self.text is not None:
            return self.text.source[pair], self.text.target[pair]
        source, target = self.lengths[pair].tolist()
        return list(map(str, range(source))), list(map(str, range(target)))

    @cached_property
    def lengths(self) -> Int64s:
        """Each pair's numbers of words or, without text, the least that hold its links."""
        if self.text is not None:
            return lengths_of(self.text)
        extents = [system.links.extents() for system in self.systems]
        extents += [self.gold.links.extents()] if self.gold else []
        return np.asarray(np.max(extents, axis=0), np.int64)

    def grid(self, number: int, system: str | None = None) -> AlignmentGrid:
        """Draw one pair's links, beside the gold if there is any.

        Args:
            number: The pair's line, from 1, or its number in a NAACL or GIZA++ file.
            system: A system's name; by default the first.
        """
        if number not in self.numbers:
            first, last = self.numbers[[0, -1]]
            raise SmtError(f"there is no pair {number}; they run from {first:,} to {last:,}")
        pair = int(np.argmax(self.numbers == number))
        by_name = {each.name: each.links for each in self.systems}
        if system and system not in by_name:
            raise SmtError(f"there is no system {system!r}; choose from {', '.join(by_name)}")
        links = by_name[system or self.systems[0].name][pair]
        if self.gold is None:
            return AlignmentGrid(*self.tokens(pair), links)
        gold, sure = self.gold.marked.take(np.array([pair]))
        return AlignmentGrid(*self.tokens(pair), links, gold.only(sure)[0], gold[0])
