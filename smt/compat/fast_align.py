"""fast_align's options and files, over the `diagonal` model."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from smt.align.aligner import Aligner
from smt.align.corpus.outputs import bilingual_lines, write_bytes
from smt.align.dictionary import LinkCounts, renderings
from smt.align.models.inference import Parameters
from smt.align.models.positions import diagonal_weights, tension_of
from smt.align.models.recipes import MODELS, Recipe
from smt.align.models.words import Words
from smt.align.tables.pairs import FormTable, table_of
from smt.formats.escape import unescape
from smt.formats.links.pharaoh import format_links
from smt.formats.models import dictionaries
from smt.formats.models.dictionaries import FAST_ALIGN_NULL, TableRows
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike, check_outputs, open_output
from smt.runtime.job import Job
from smt.text.corpora.sources import Corpora
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from smt.text.sentences import Sentences

log = logging.getLogger(__name__)

_UNLISTED = 1e-9


@dataclass(frozen=True)
class FastAlignOptions:
    """fast_align's options, under its long names and with its defaults."""

    reverse: bool = False
    iterations: int = 5
    favor_diagonal: bool = False
    diagonal_tension: float | None = None  # 4, and giving it favours the diagonal.
    optimize_tension: bool = False
    p0: float = 0.08
    no_null_word: bool = False
    variational_bayes: bool = False
    alpha: float = 0.01
    mean_srclen_multiplier: float = 1.0
    beam_threshold: float = -4.0
    print_scores: bool = False
    save_table: PathLike | None = None  # -p
    load_table: PathLike | None = None  # -f

    def recipe(self) -> Recipe:
        tension = 4.0 if self.diagonal_tension is None else self.diagonal_tension
        for holds, rule in (
            (self.iterations >= 1, "-I must be at least 1"),
            (0 <= self.p0 < 1, "-q must be at least 0 and below 1"),
            (0 <= tension <= 50, "-T must be from 0 to 50"),
            (0 < self.alpha < np.inf, "-a must be above 0"),
            (0 < self.mean_srclen_multiplier < np.inf, "-m must be above 0"),
        ):
            if not holds:
                raise SmtError(rule)
        diagonal = self.favor_diagonal or self.diagonal_tension is not None
        return replace(
            MODELS["diagonal"],
            zero_order_passes=max(self.iterations - 1, 1),  # Its last iteration only decodes.
            null=0.0 if self.no_null_word else self.p0 if diagonal else None,
            tension=tension if diagonal else 0.0,
            learn_positions="tension" if diagonal and self.optimize_tension else "nothing",
            dirichlet=self.alpha if self.variational_bayes else None,
        )


def fast_align(corpus: PathLike, options: FastAlignOptions, encoding: str | None, job: Job) -> None:
    """Train on a corpus and print its links or, given a table, print each pair as it comes."""
    recipe, save_table, load_table = options.recipe(), options.save_table, options.load_table
    if load_table:
        table = list(dictionaries.read_fast_align(load_table, encoding))
        aligner = _from_table(table, recipe, options.mean_srclen_multiplier)
        texts: Iterable[ParallelCorpus] = Corpora([corpus], encoding=encoding).stream()
    else:
        if save_table and not options.beam_threshold <= -1:
            raise SmtError("-t must be -1 or less, or the table would be empty")
        check_outputs(["-", *filter(None, [save_table])], [corpus])
        texts = [text := Corpora([corpus], encoding=encoding).read()]
        turned = text.reversed() if options.reverse else text
        aligner = Aligner.train(turned, recipe, threads=job.threads)
        # force_align.py reads these two lines.
        log.info("expected target length = source length * %g", aligner.length_ratios[0])
        log.info("final tension: %g", tension_of(aligner.parameters.positions[0]))
        if save_table:
            rows = renderings(aligner.table(), power=-options.beam_threshold)
            write_bytes(save_table, dictionaries.format_fast_align(rows))
    with open_output(None) as stream:
        for text in texts:
            stream.write(_lines(aligner, text, options, job))
            stream.flush()


def _lines(aligner: Aligner, text: ParallelCorpus, options: FastAlignOptions, job: Job) -> bytes:
    turned = text.reversed() if options.reverse else text
    by_generated = aligner.align(turned, "forward", threads=job.threads).inverted().ordered()
    block = format_links(by_generated if options.reverse else by_generated.inverted())
    if not (options.load_table or options.print_scores):
        return block
    sides = turned.source.in_ids_of(aligner.source), turned.target.in_ids_of(aligner.target)
    scores = aligner.log_probabilities(*sides, threads=job.threads).tolist()
    starts = block.decode().split("\n")
    if options.load_table:
        starts = [" ||| ".join(both).rstrip(" ") for both in zip(bilingual_lines(text), starts)]
    return "".join(map("{} ||| {:g}\n".format, starts, scores)).encode()


def _from_table(table: list[TableRows], recipe: Recipe, ratio: float) -> Aligner:
    """An aligner whose forward direction has these probabilities. All its frequencies are 1."""
    given = Corpus.from_blocks(part.given for part in table)
    generated = Corpus.from_blocks(part.generated for part in table)
    is_null = given.sentences.words == given.vocabulary.id(FAST_ALIGN_NULL)
    if is_null.all():
        raise SmtError("the table has no pairs of words")
    given = given.with_sentences(given.sentences.where(~is_null))
    sides = [side.respelt(map(unescape, side.vocabulary.words)) for side in (given, generated)]
    languages = [Words.of(Corpus(side.vocabulary, Sentences.of([])), recipe) for side in sides]
    for language in languages:
        language.traits.frequencies[:] = 1
    floors = [np.full(len(side.vocabulary) + 1, _UNLISTED, np.float32) for side in sides]
    chances = np.concatenate([part.probabilities for part in table]).clip(_UNLISTED)
    source, target = (side.sentences.words for side in sides)
    null_lifts = floors[1].copy()
    null_lifts[target[is_null]] = chances[is_null]
    target, chances = target[~is_null], chances[~is_null].astype(np.float32)
    # Of two rows for one pair, the later counts.
    last = ~np.unique((source.astype(np.int64) << 32 | target)[::-1], return_index=True)[1]
    counts = LinkCounts(source[last], target[last], chances[last], chances[last])
    lifts = counts.forward - np.float32(_UNLISTED)
    level = FormTable(table_of(len(floors[0]), [(*counts[:2], lifts, lifts)]), *floors)
    positions = [diagonal_weights(recipe.tension)] * 2
    parameters = Parameters([level], [null_lifts, floors[0]], positions, [])
    return Aligner(recipe, (languages[0], languages[1]), parameters, counts, (ratio, 1 / ratio))
