"""Align the corpus in some files, and write what was asked for: all of `smt align`."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from smt.align.aligner import KIND, Aligner, check_method
from smt.align.batches import MAX_WORDS
from smt.align.decoding import PASSING_SCORE, UNALIGNED_SCORE, Alignment
from smt.align.dictionary import renderings
from smt.align.models import DEFAULT_MODEL, recipe_for
from smt.align.tally import Tally
from smt.formats.dictionaries import format_fast_align, format_moses, format_tsv
from smt.formats.escape import escape
from smt.formats.link_lines import format_links
from smt.runtime.errors import SmtError
from smt.runtime.output import (
    PathLike,
    check_distinct,
    check_output,
    is_standard_stream,
    open_output,
)
from smt.runtime.store import check_model_output
from smt.runtime.workspace import workspace
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from smt.text.sources import languages_of, read_pairs, read_parallel, stream_parallel

if TYPE_CHECKING:
    from distributed import Client

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outputs:
    """Where results go. None leaves one out, but for `links`, where it is standard output."""

    links: PathLike | None = None
    json: bool = False  # Instead of `i-j`: tokens, links, confidences and score, as JSON Lines.
    scores: PathLike | None = None
    keep: PathLike | None = None  # The pairs that reach `min_score`, as `source ||| target`.
    min_score: float = PASSING_SCORE
    tsv: PathLike | None = None
    moses_lex: PathLike | None = None  # A name to which `.f2e` and `.e2f` are added.
    fast_align_table: PathLike | None = None
    model: PathLike | None = None

    @property
    def moses_files(self) -> list[str]:
        return [f"{self.moses_lex}.{way}" for way in ("f2e", "e2f")] if self.moses_lex else []

    def check(self, inputs: Sequence[PathLike]) -> None:
        others = self.scores, self.keep, self.tsv, self.fast_align_table, *self.moses_files
        files = [self.links or "-", *filter(None, others)]
        check_distinct([*files, *filter(None, [self.model])])
        for path in files:
            check_output(path, inputs)
        if self.model:
            check_model_output(self.model, KIND)


class _Block(NamedTuple):
    text: ParallelCorpus  # As it was read.
    tokens: ParallelCorpus
    found: Alignment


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
    recipe = recipe_for(model or DEFAULT_MODEL, iterations=iterations)
    recipe = replace(recipe, least_count=prune or 0.0)
    check_method(method)
    outputs.check([*files, *more, *filter(None, [dictionary, load])])
    reading = {"source": source, "target": target, "encoding": encoding}
    named = languages_of(files, more=more, **reading) if tokenize or dictionary else (None, None)
    tokenized_as = named if tokenize else None
    output = None if load else outputs.model or outputs.links or "-"
    with workspace(output, inputs=[*files, *more], memory=memory, scheduler=scheduler):
        if load:
            aligner = Aligner.load(load)
            split = _Splitter(aligner.tokenized_as or tokenized_as)
            texts = map(corpus_of, stream_parallel(files, more=more, **reading))
            pieces: Iterable[tuple[ParallelCorpus, ParallelCorpus]] = ((t, split(t)) for t in texts)
        else:
            entries = list(read_pairs(dictionary, *named, encoding)) if dictionary else []
            text = read_parallel(files, more=more, **reading)
            split = _Splitter(tokenized_as)
            tokens = split(text)
            aligner = Aligner.train(
                tokens, recipe, seed=seed, dictionary=split.entries(entries), threads=threads
            )
            aligner = replace(aligner, tokenized_as=tokenized_as)
            pieces = [(text, tokens)]
            if outputs.model:
                aligner.save(outputs.model)
        _write(_aligned(aligner, pieces, method, threads), outputs)
    if outputs.fast_align_table:
        with open_output(outputs.fast_align_table) as stream:
            stream.write(
                format_fast_align(renderings(aligner.table(), aligner.source, aligner.target))
            )
    return aligner


def corpus_of(blocks: Sequence[bytes]) -> ParallelCorpus:
    return ParallelCorpus(*(Corpus.from_blocks([block]) for block in blocks))


class _Splitter:
    """Tokenises both sides for these languages or, given None, leaves them as they are."""

    def __init__(self, languages: tuple[str | None, str | None] | None) -> None:
        self._tokenizers = []
        if languages:
            from smt.text.tokenizer import Tokenizer

            self._tokenizers = [Tokenizer(language) for language in languages]

    def __call__(self, corpus: ParallelCorpus) -> ParallelCorpus:
        if not self._tokenizers:
            return corpus
        left, right = self._tokenizers
        return ParallelCorpus(left.tokenize(corpus.source), right.tokenize(corpus.target))

    def entries(self, pairs: list[tuple[str, str]]) -> Iterable[tuple[str, str]]:
        corpus = self(ParallelCorpus.from_lines([p[0] for p in pairs], [p[1] for p in pairs]))
        return zip(corpus.source.lines(), corpus.target.lines())


def _aligned(
    aligner: Aligner,
    pieces: Iterable[tuple[ParallelCorpus, ParallelCorpus]],
    method: str,
    threads: int | None,
) -> Iterator[_Block]:
    for text, tokens in pieces:
        stop = 0
        for found in aligner.stream(tokens, method, threads=threads):
            start, stop = stop, stop + found.links.size
            yield _Block(_between(text, start, stop), _between(tokens, start, stop), found)


def _between(corpus: ParallelCorpus, start: int, stop: int) -> ParallelCorpus:
    sides = corpus.source, corpus.target
    return ParallelCorpus(*(Corpus(s.vocabulary, s.sentences.between(start, stop)) for s in sides))


def _write(blocks: Iterable[_Block], outputs: Outputs) -> None:
    tally = Tally() if outputs.tsv or outputs.moses_lex else None
    pairs = unaligned = kept = 0
    with ExitStack() as stack:
        links = stack.enter_context(open_output(outputs.links))
        scores = stack.enter_context(open_output(outputs.scores)) if outputs.scores else None
        keep = stack.enter_context(open_output(outputs.keep)) if outputs.keep else None
        for text, tokens, found in blocks:
            links.write(_json(tokens, found) if outputs.json else format_links(found.links))
            if is_standard_stream(outputs.links):
                links.flush()
            if scores:
                scores.write("".join(f"{score:.4f}\n" for score in found.scores.tolist()).encode())
            if keep:
                passing = np.flatnonzero(found.scores >= outputs.min_score).tolist()
                keep.write("".join(f"{bilingual_line(text, n)}\n" for n in passing).encode())
                kept += len(passing)
            if tally:
                tally.add(tokens, found.links)
            pairs += len(tokens)
            unaligned += int(np.count_nonzero(found.scores == UNALIGNED_SCORE))
    log.info(f"Aligned {pairs - unaligned:,} of {pairs:,} pairs")
    if unaligned:
        log.info(f"A pair with an empty side or over {MAX_WORDS:,} words has no links")
    if keep:
        log.info(f"Kept {kept:,} pairs, with scores of at least {outputs.min_score:g}")
    if tally:
        _write_dictionaries(tally, outputs)


def _write_dictionaries(tally: Tally, outputs: Outputs) -> None:
    entries = tally.entries()
    tables: list[tuple[PathLike, bytes]] = []
    if outputs.tsv:
        tables.append((outputs.tsv, format_tsv(entries)))
    if outputs.moses_lex:
        tables += zip(outputs.moses_files, format_moses(entries))
    for path, table in tables:
        with open_output(path) as stream:
            stream.write(table)


def bilingual_line(corpus: ParallelCorpus, number: int) -> str:
    source, target = (" ".join(side.tokens(number)) for side in (corpus.source, corpus.target))
    if "|||" in source or "|||" in target:
        source, target = (
            " ".join(escape(word) if word.endswith("|||") else word for word in side.split(" "))
            for side in (source, target)
        )
    return f"{source} ||| {target}"


def _json(tokens: ParallelCorpus, found: Alignment) -> bytes:
    confidences, offsets = found.confidences.astype(float).round(4).tolist(), found.links.offsets
    records = (
        {
            "source": tokens.source.tokens(n),
            "target": tokens.target.tokens(n),
            "links": found.links.pairs(n),
            "confidences": confidences[offsets[n] : offsets[n + 1]],
            "score": round(score, 4),
        }
        for n, score in enumerate(found.scores.tolist())
    )
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()
