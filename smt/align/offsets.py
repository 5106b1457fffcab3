"""Links between stretches of raw text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from smt.align.links import Alignment
from smt.text.parallel import ParallelCorpus
from smt.text.raw.offsets import Span, token_offsets


class AlignedText(NamedTuple):
    """One pair of lines and its links: a record of `smt align --tokenize --json`."""

    source: list[str]  # The tokens, as the aligner spells them.
    target: list[str]
    links: list[tuple[int, int]]  # Positions among those tokens.
    confidences: list[float]  # For each link, from 0 to 1.
    score: float
    source_text: str  # The line as it was given.
    target_text: str
    source_offsets: list[Span]  # Each token's start and end in its line, in code points.
    target_offsets: list[Span]


def aligned_texts(
    lines: Iterable[tuple[str, str]], tokens: ParallelCorpus, found: Alignment
) -> Iterator[AlignedText]:
    for fields, (source, target) in zip(by_pair(tokens, found), lines):
        offsets = token_offsets(source, fields[0]), token_offsets(target, fields[1])
        yield AlignedText(*fields, source, target, *offsets)


def by_pair(
    tokens: ParallelCorpus, found: Alignment
) -> Iterator[tuple[list[str], list[str], list[tuple[int, int]], list[float], float]]:
    """The fields of `AlignedText` that need no raw text."""
    links = list(zip(found.links.source.tolist(), found.links.target.tolist()))
    confidences = found.confidences.astype(float).round(4).tolist()
    spans = map(slice, found.links.offsets.tolist(), found.links.offsets[1:].tolist())
    columns = tokens.source.lines(), tokens.target.lines(), spans, found.scores.tolist()
    for source, target, span, score in zip(*columns):
        left, right = (line.split(" ") if line else [] for line in (source, target))
        yield left, right, links[span], confidences[span], round(score, 4)
