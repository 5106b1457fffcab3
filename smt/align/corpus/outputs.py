"""The files that `smt align` writes."""

import json
import logging
import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from smt.align.aligner import KIND
from smt.align.links import PASSING_SCORE, Alignment
from smt.align.offsets import AlignedText, aligned_texts, by_pair
from smt.align.tables.batches import LONGEST_SENTENCE
from smt.align.tables.links import LinkedText, dictionary_entries
from smt.formats.escape import escape
from smt.formats.links.pharaoh import format_links
from smt.formats.models.dictionaries import format_moses, format_tsv
from smt.runtime.arrays import Bools
from smt.runtime.errors import SmtError
from smt.runtime.files.output import (
    PathLike,
    check_distinct,
    check_outputs,
    is_standard_stream,
    open_output,
)
from smt.runtime.files.store import check_model_output
from smt.text.corpora.cleaning import Cleaning, length_faults
from smt.text.corpora.left_out import LeftOut
from smt.text.parallel import ParallelCorpus

log = logging.getLogger(__name__)


class AlignedPairs(NamedTuple):
    """Some aligned pairs."""

    text: ParallelCorpus  # As it was read.
    tokens: ParallelCorpus
    found: Alignment
    junk: dict[str, Bools]  # For `keep`: the pairs of each kind that fail whatever their score.
    lines: list[tuple[str, str]] | None = None  # For `json`: raw text, as it was written.


@dataclass(frozen=True)
class Outputs:
    """Where results go. None leaves one out, but for `links`, where it is standard output."""

    links: PathLike | None = None
    json: bool = False  # Instead of `i-j`: tokens, links, confidences and score, as JSON Lines.
    scores: PathLike | None = None
    keep: PathLike | None = None  # Translations that reach `min_score`, as `source ||| target`.
    min_score: float = PASSING_SCORE
    tsv: PathLike | None = None
    moses_lex: PathLike | None = None  # A name to which `.f2e` and `.e2f` are added.
    fast_align_table: PathLike | None = None
    model: PathLike | None = None

    @property
    def moses_files(self) -> list[str]:
        return [f"{self.moses_lex}.{way}" for way in ("f2e", "e2f")] if self.moses_lex else []

    def check(self, inputs: Sequence[PathLike]) -> None:
        if math.isnan(self.min_score):
            raise SmtError("--min-score must be a number")
        others = self.scores, self.keep, self.tsv, self.fast_align_table, *self.moses_files
        files = [self.links, *filter(None, others)]
        check_outputs(files, inputs)
        if self.model:
            check_distinct([*files, self.model])
            check_model_output(self.model, KIND)

    def write(self, blocks: Iterable[AlignedPairs], left_out: LeftOut) -> None:
        """All that comes of the links, a block at a time."""
        with closing(self._write_links(blocks, left_out)) as written:
            entries = dictionary_entries(each for each in written if self.tsv or self.moses_lex)
        if self.tsv:
            write_bytes(self.tsv, format_tsv(entries))
        if self.moses_lex:
            for path, table in zip(self.moses_files, format_moses(entries)):
                write_bytes(path, table)

    def _write_links(
        self, blocks: Iterable[AlignedPairs], left_out: LeftOut
    ) -> Generator[LinkedText, None, None]:
        """Pass each block on once its links, scores and kept pairs are written."""
        pairs = aligned = kept = 0
        with ExitStack() as stack:
            links = stack.enter_context(open_output(self.links))
            scores = stack.enter_context(open_output(self.scores)) if self.scores else None
            keep = stack.enter_context(open_output(self.keep)) if self.keep else None
            for text, tokens, found, junk, lines in blocks:
                links.write(_json(tokens, found, lines) if self.json else format_links(found.links))
                if is_standard_stream(self.links):
                    links.flush()
                if scores:
                    scores.write("".join(map("{:.4f}\n".format, found.scores.tolist())).encode())
                faults = length_faults(tokens, LONGEST_SENTENCE)
                aligned += int(np.count_nonzero(Cleaning.of(faults).keep))
                if keep:
                    faults |= junk
                    faults[f"scoring under {self.min_score:g}"] = found.scores < self.min_score
                cleaning = Cleaning.of(faults)
                if keep:
                    passing = [*compress(bilingual_lines(text), cleaning.keep)]
                    keep.write("\n".join([*passing, ""]).encode())
                    kept += len(passing)
                left_out.add(cleaning.left_out, pairs)
                yield tokens, found.links
                pairs += len(tokens)
        log.info(f"Aligned {aligned:,} of {pairs:,} pairs")
        if keep:
            log.info(f"Kept {kept:,} pairs")
        left_out.report()


def write_bytes(path: PathLike, content: bytes) -> None:
    with open_output(path) as stream:
        stream.write(content)


def bilingual_lines(corpus: ParallelCorpus) -> Iterator[str]:
    def escaped(line: str) -> str:
        if "|||" not in line:
            return line
        return " ".join(escape(word) if word.endswith("|||") else word for word in line.split(" "))

    sides = (map(escaped, side.lines()) for side in (corpus.source, corpus.target))
    return map(" ||| ".join, zip(*sides))


def _json(tokens: ParallelCorpus, found: Alignment, lines: list[tuple[str, str]] | None) -> bytes:
    rows = by_pair(tokens, found) if lines is None else aligned_texts(lines, tokens, found)
    records = (dict(zip(AlignedText._fields, row)) for row in rows)
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()
