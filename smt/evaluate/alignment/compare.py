"""Read, check and compare word alignments: what `smt compare` calls."""

import logging
import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np

from smt.align.aligner import tokens_of
from smt.align.encoder.model import Encoder
from smt.align.models.recipes import DEFAULT_MODEL, MODELS, recipe_for
from smt.evaluate.alignment.aer import WANTED, grade
from smt.evaluate.alignment.comparison import ComparedSystem, Comparison
from smt.evaluate.alignment.linked_text import LinkedText, TextInput
from smt.evaluate.alignment.matching import match
from smt.evaluate.alignment.scores import Scores, rank
from smt.evaluate.alignment.trials import run_trial
from smt.evaluate.systems import by_name
from smt.formats.in_step import in_step
from smt.formats.lines import read_blocks
from smt.formats.links.alignments import Alignments
from smt.formats.links.files import read_alignments
from smt.formats.links.links import Links, MarkedLinks
from smt.formats.links.pharaoh import map_parsed, parse_links
from smt.runtime.arrays import Int32s
from smt.runtime.errors import SmtError, expect, expect_list
from smt.runtime.files.output import PathLike, is_standard_stream
from smt.runtime.job import Job
from smt.text.parallel import ParallelCorpus

log = logging.getLogger(__name__)

ENCODER = "encoder"

LinksInput = PathLike | Links | MarkedLinks


def compare_links(
    systems: Sequence[PathLike] | Mapping[str, LinksInput] = (),
    *,
    gold: LinksInput | None = None,
    text: TextInput | None = None,
    corpus: ParallelCorpus | None = None,
    models: Sequence[str] = (),
    encoder: Encoder | PathLike | None = None,
    start: int | None = None,
    one_based: Collection[PathLike] = (),
    reversed: Collection[PathLike] = (),
    nulls: bool = False,
    skip_misfits: bool = False,
    encoding: str | None = None,
    threads: int | None = None,
) -> Comparison:
    """Compare systems' links with the gold or, without it, with each other.

    Args:
        systems: A list of files, or a mapping from names to files or `Links`.
        gold: The right links: a file, `Links` or `MarkedLinks`.
        text: The sentences: a source and a target file, a bilingual one, or a `ParallelCorpus`.
        corpus: More text, to train `models` on and to count word frequencies in.
        models: Models of `smt align`, or "all", to train on `text` and `corpus` and compare too.
        encoder: Adds the model "encoder": the default one, with this as its prior.
        start: The line, from 1, at which the gold's pairs begin in longer files.
        one_based, reversed: The files that count from 1, and those that have the target first.
        nulls: Score links to NULL like any other.
        skip_misfits: Leave out the pairs whose gold links lie outside their sentences.
        encoding: That of input that is not UTF-8, as for `--encoding`.
        threads: The number of threads; all cores by default.
    """
    expect(corpus, ParallelCorpus | None, "a corpus, such as smt.read_parallel(files)")
    job = Job.current(threads)
    named = systems if isinstance(systems, Mapping) else by_name(systems)
    models = _model_names(models, encoder is not None)
    if not (names := [*named, *models]):
        raise SmtError("nothing to compare: give files of links, or --models")
    if repeated := {name for name in names if names.count(name) > 1}:
        raise SmtError(f"{min(repeated)} is given twice")
    inputs = [*([("the gold", gold)] if gold is not None else []), *named.items()]
    files = _read_all(inputs, one_based, reversed, encoding, job)
    sentences = LinkedText.read(text, encoding) if text is not None else None
    sentences = sentences or next(filter(None, map(LinkedText.inside, files)), None)
    if sentences is None and gold is None and models and corpus is not None:
        sentences, corpus = LinkedText("the corpus", corpus), None
    if models and sentences is None:
        raise SmtError("--models needs the sentences that are to be aligned: give --text SRC TGT")

    matched = match(
        files.pop(0) if gold is not None else None, files, sentences, start, skip_misfits
    )
    if matched.gold and not matched.gold.marked.sure.any():
        raise SmtError(f"{matched.gold.name} has no sure links to score against")
    if matched.gold and matched.gold.nulls and not nulls:
        log.info(f"{matched.gold.name}: links to NULL are left out; --nulls scores them too")
    compared = [
        ComparedSystem(name, file.links, file.nulls) for name, file in zip(named, matched.systems)
    ]
    if matched.whole:
        if corpus and matched.whole is not sentences:
            corpus = tokens_of(corpus, matched.whole.languages())
        corpus = ParallelCorpus.join([matched.whole.corpus, *([corpus] if corpus else [])])
    if models and corpus and matched.text:
        marked = matched.gold.marked if matched.gold else None
        for model in models:
            guide = Encoder.of(encoder) if encoder and model == ENCODER else None
            trial = run_trial(
                DEFAULT_MODEL if guide else model, guide, corpus, matched.text, marked, job
            )
            compared.append(ComparedSystem(model, trial.links, trial=trial))
    return Comparison(
        compared, matched.numbers, matched.gold, matched.text, corpus, nulls, Job(job.threads)
    )


def _model_names(given: Sequence[str], has_encoder: bool) -> list[str]:
    expect_list(given, 'a list of models, such as ["hmm"]')
    models = [name for model in given for name in (MODELS if model == "all" else [model])]
    if ENCODER in models and not has_encoder:
        raise SmtError("the model encoder needs --encoder NAME")
    for model in set(models) - {ENCODER}:
        recipe_for(model)  # An unknown name is refused before any work.
    return [*models, ENCODER] if has_encoder and ENCODER not in models else models


def score_files(
    systems: Sequence[PathLike],
    gold: PathLike,
    *,
    encoding: str | None = None,
    threads: int | None = None,
) -> Scores:
    """The `scores` of `compare_links`. Files of `i-j` links of equal length are streamed.

    Args:
        systems: A list of files of links.
        gold: The file of the right links.
        encoding, threads: As for `compare_links`.
    """
    if by_name(systems) and all(Path(path).is_file() for path in [gold, *systems]):
        # Any other files are read again by `compare_links`, which copes or says what is wrong.
        with suppress(SmtError):
            return _score_streams(systems, gold, encoding, Job.current(threads))
    scores = compare_links(systems, gold=gold, encoding=encoding, threads=threads).scores
    assert scores is not None
    return scores


def _score_streams(
    systems: Sequence[PathLike], gold: PathLike, encoding: str | None, job: Job
) -> Scores:
    names = ["the gold", *by_name(systems)]
    steps = in_step([read_blocks(path, encoding) for path in [gold, *systems]], names)
    first = next(steps, [b""] * len(names))
    samples = [Alignments(name, parse_links(block)) for name, block in zip(names, first)]
    match(samples[0], samples[1:], None, None)

    def count(wanted: MarkedLinks, *given: MarkedLinks) -> tuple[int, list[Int32s]]:
        possible = 0 if wanted.sure.all() else int(np.count_nonzero(~wanted.ordered().sure))
        return possible, [grade(marked.links, wanted).counts for marked in given]

    possible, parts = zip(*map_parsed(count, chain([first], steps), names, job))
    counts = [np.concatenate(of_one_system) for of_one_system in zip(*parts)]
    if not (sure := int(counts[0][:, WANTED].sum())):
        raise SmtError("the gold has no sure links")
    return Scores(rank(dict(zip(names[1:], counts))), len(counts[0]), sure, sum(possible))


def _read_all(
    inputs: Sequence[tuple[str, LinksInput]],
    one_based: Collection[PathLike],
    reversed: Collection[PathLike],
    encoding: str | None,
    job: Job,
) -> list[Alignments]:
    paths = [each for _, each in inputs if not isinstance(each, Links | MarkedLinks)]
    for path in paths:
        expect(path, str | os.PathLike, "a file of links, or Links")
    if sum(map(is_standard_stream, paths)) > 1:
        raise SmtError("only one file can come from standard input")
    for mended in one_based, reversed:
        expect_list(mended, "a list of files for one_based and reversed")
    for path in chain(one_based, reversed):
        if not _among(path, paths):
            raise SmtError(f"--one-based and --reversed name a file that is compared, not {path}")

    def read(named: tuple[str, LinksInput]) -> Alignments:
        name, given = named
        if isinstance(given, Links):
            given = MarkedLinks.all_sure(given)
        if isinstance(given, MarkedLinks):
            return Alignments(name, given.ordered())
        file = read_alignments(given, encoding, job=job)
        return file.mended(_among(given, one_based), _among(given, reversed))

    return list(job.map(read, inputs))


def _among(path: PathLike, paths: Collection[PathLike]) -> bool:
    return Path(path).resolve() in {Path(other).resolve() for other in paths}
