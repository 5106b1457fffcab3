"""Align the corpus in some files, and write what was asked for: all of `smt align`."""

import logging
import math
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from smt.align.aligner import Aligner, check_method, segmented_sides, tokens_of
from smt.align.corpus.outputs import AlignedPairs, Outputs, write_bytes
from smt.align.dictionary import renderings
from smt.align.direction import announced, runs_backwards
from smt.align.encoder.prior import Guide
from smt.align.models.recipes import DEFAULT_MODEL, recipe_for
from smt.formats.lines import name_of
from smt.formats.models.dictionaries import format_fast_align
from smt.runtime.arrays import Bools
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike, is_standard_stream
from smt.runtime.job import Job
from smt.runtime.workspace import workspace
from smt.text.corpora.left_out import LeftOut, Part, Parts, joined
from smt.text.corpora.pairs import read_pairs
from smt.text.corpora.sources import Corpora
from smt.text.parallel import Languages, ParallelCorpus

if TYPE_CHECKING:
    from distributed import Client

log = logging.getLogger(__name__)

Blocks = Iterable[tuple[ParallelCorpus, ParallelCorpus]]  # Text as it was read, and its tokens.
Judge = Callable[[ParallelCorpus], dict[str, Bools]]  # Marks the pairs of each kind of junk.

_JOINED_MARK = re.compile(r"\w\w[.,?!](?: |$)")
_FEW_PAIRS = 100


class _Direction:
    """Which way some text runs, for a loaded model. The first block that shows it settles it."""

    backwards: bool | None = None

    def tokenized(
        self, aligner: Aligner, texts: Iterable[ParallelCorpus], named: Languages | None
    ) -> Blocks:
        """Text is raw if the model says so, or if its languages are `named`."""
        own = aligner.tokenized_as
        segmented = segmented_sides(aligner.source, aligner.target) if own or named else ()
        for text in texts:
            if self.backwards is None:
                self.backwards = announced(runs_backwards(aligner.languages, text))
            if self.backwards:
                yield text, tokens_of(text, own[::-1] if own else named, segmented[::-1])
            else:
                yield text, tokens_of(text, own or named, segmented)


def align_files(
    files: Sequence[PathLike],
    outputs: Outputs,
    *,
    more: Sequence[PathLike] = (),
    model: str | None = None,
    iterations: int | None = None,
    seed: int | None = None,
    prune: float | None = None,
    dictionary: PathLike | None = None,
    load: PathLike | None = None,
    method: str = "posterior",
    encoder: PathLike | None = None,
    encode: int | None = None,
    tokenize: bool = False,
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    scheduler: "str | Client | None" = None,
) -> Aligner:
    """Train on a corpus and align it or, given a model to `load`, align it a block at a time."""
    for_training = model, iterations, seed, prune, dictionary, outputs.model, scheduler
    if load and any(each is not None for each in for_training):
        raise SmtError(
            "--load aligns without training, so it takes no --model, --iterations, --seed, "
            "--prune, --dictionary, --save or --scheduler"
        )
    if dictionary and not (is_standard_stream(dictionary) or Path(dictionary).exists()):
        raise SmtError(f"--dictionary reads a file, and there is no {dictionary}; --tsv writes one")
    if prune is not None and not 0 <= prune < math.inf:
        raise SmtError("--prune must be a number, from 0 up")
    recipe = replace(recipe_for(model or DEFAULT_MODEL, None, iterations), least_count=prune or 0.0)
    check_method(method)
    outputs.check([*files, *more, *filter(None, [dictionary, load])])
    guide = Guide.of(encoder, encode)
    corpora = Corpora(files, more, (source, target), encoding, raw=tokenize)
    named = corpora.languages() if tokenize or dictionary or outputs.keep else (None, None)
    tokenized_as = named if tokenize else None
    direction = _Direction()
    output = None if load else outputs.model or outputs.links or "-"
    with workspace(
        output, inputs=[*files, *more], threads=threads, memory=memory, scheduler=scheduler
    ) as job:
        if load:
            aligner, text = Aligner.load(load), None
            corpora = corpora._replace(raw=tokenize or aligner.tokenized_as is not None)
        if corpora.raw and outputs.json:
            corpora = corpora._replace(originals=deque())
        if load:
            texts = [corpora.read()] if guide else corpora.stream()
            blocks: Blocks = direction.tokenized(aligner, texts, tokenized_as)
            # A stream does not say where a corpus ends, so its lines count through them all.
            parts: Parts = [Part(" and ".join(map(name_of, [*files, *more])), 0)]
        else:
            entries = list(read_pairs(dictionary, *named, encoding)) if dictionary else []
            if dictionary and not entries:
                raise SmtError(f"the dictionary {dictionary} has no entries")
            text, parts = joined(corpora.read_each())
            if not tokenize and _looks_raw(text):
                log.info("This looks like raw text: --tokenize would split punctuation from words")
            elif not tokenize and _looks_unspaced(text):
                log.warning("This text lacks spaces: --tokenize would split it into characters")
            if not guide:
                warn_if_few(len(text))
            tokens = tokens_of(text, tokenized_as)
            aligner = Aligner.train(
                tokens, recipe, tokenize=tokenize, languages=named, seed=seed, dictionary=entries
            )
            blocks = [(text, tokens)]
            if outputs.model:
                aligner.save(outputs.model)
        judge = _judge(aligner, text, named) if outputs.keep else None
        aligned = _aligned(aligner, blocks, method, guide, judge, direction, job)
        outputs.write(_with_lines(aligned, corpora.originals), LeftOut(parts))
    if outputs.fast_align_table:
        table = aligner.table("reverse" if direction.backwards else "forward")
        write_bytes(outputs.fast_align_table, format_fast_align(renderings(table)))
    return aligner


def _looks_raw(text: ParallelCorpus) -> bool:
    start = text[:1000]
    sides = start.source.lines(), start.target.lines()
    return all(sum(map(bool, map(_JOINED_MARK.search, side))) > len(start) / 4 for side in sides)


def _looks_unspaced(text: ParallelCorpus) -> bool:
    from smt.text.raw.characters import is_unspaced  # Its regular expressions are slow to import.

    return is_unspaced(text.source) or is_unspaced(text.target)


def _judge(aligner: Aligner, text: ParallelCorpus | None, named: Languages) -> Judge:
    from smt.align.corpus.filtering import LanguageFilter  # Only `keep` needs the identifier.

    if text is None:
        return LanguageFilter.of_model(aligner.languages).faults
    return LanguageFilter.of_corpus(text, named).faults


def _aligned(
    aligner: Aligner,
    blocks: Blocks,
    method: str,
    guide: Guide | None,
    judge: Judge | None,
    direction: _Direction,
    job: Job,
) -> Iterator[AlignedPairs]:
    for text, tokens in blocks:
        stop = 0
        for found in aligner.stream(tokens, method, None, job, guide, direction.backwards):
            start, stop = stop, stop + len(found.links)
            pairs = text.between(start, stop)
            junk = judge(pairs.reversed() if direction.backwards else pairs) if judge else {}
            yield AlignedPairs(pairs, tokens.between(start, stop), found, junk)


def _with_lines(
    blocks: Iterable[AlignedPairs], originals: deque[tuple[str, str]] | None
) -> Iterator[AlignedPairs]:
    for block in blocks:
        lines = None if originals is None else [originals.popleft() for _ in range(len(block.text))]
        yield block._replace(lines=lines)


def warn_if_few(pairs: int) -> None:
    if 0 < pairs < _FEW_PAIRS:
        log.warning(
            f"Too few pairs ({pairs}) to learn translations from, so the links are guesses, "
            "whatever their confidence. Use --encoder sentence-transformers/LaBSE, add text with "
            "--corpus, or --load a model"
        )
