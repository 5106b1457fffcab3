"""Train a word aligner, keep it, and align text with it."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Literal, NamedTuple
from unicodedata import normalize

import numpy as np

from smt.align import storage
from smt.align.dictionary import LinkCounts, WordTable, prior_counts, word_table
from smt.align.em import run_em
from smt.align.links import Alignment, decode, decode_chunk
from smt.align.models.inference import Chunk, Model, Parameters
from smt.align.models.recipes import DEFAULT_MODEL, Recipe, recipe_for
from smt.align.models.words import Words
from smt.align.models.zero_order import log_length_probability
from smt.align.symmetrize import MERGES
from smt.align.tables.batches import LONGEST_SENTENCE, Pairs, alignable, cut_chunks
from smt.align.tables.counts import DIRECTIONS, SIDES
from smt.formats.links.links import Links
from smt.runtime.arrays import Float32s, Float64s, Int64s
from smt.runtime.errors import SmtError
from smt.runtime.job import Job
from smt.runtime.output import PathLike
from smt.runtime.store import Bundle, load_model, save_model, unpacking
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from smt.text.sentences import Sentences
from smt.text.vocabulary import UNKNOWN, Vocabulary

log = logging.getLogger(__name__)

Direction = Literal["forward", "reverse"]
Entries = Iterable[tuple[str, str]]

KIND = "aligner"
METHODS = ("posterior", *DIRECTIONS, *MERGES)


class Step(NamedTuple):
    """One EM iteration."""

    number: int
    stage: str
    log_likelihoods: tuple[float, float]  # Per word, forward and reverse, as its E-step found.
    aligner: "Aligner"  # After its M-step.


@dataclass(frozen=True, repr=False, eq=False)
class Aligner:
    """A trained model of both directions; forward is P(target | source)."""

    recipe: Recipe
    languages: tuple[Words, Words]
    parameters: Parameters
    counts: LinkCounts
    length_ratios: tuple[float, float]  # Generated words for each given word, by direction.
    tokenized_as: tuple[str | None, str | None] | None = None  # The languages, if the text was raw.

    @classmethod
    def train(
        cls,
        corpus: ParallelCorpus,
        model: str | Recipe = DEFAULT_MODEL,
        *,
        agreement: bool | None = None,
        iterations: int | None = None,
        seed: int | None = None,
        dictionary: Entries = (),
        threads: int | None = None,
    ) -> "Aligner":
        """Train one of `MODELS`, from uniform word tables or, given a seed, from random ones.

        `dictionary` holds (source, target) translations, to be taken as a prior.
        """
        recipe = recipe_for(model, agreement, iterations)
        steps = cls.steps(corpus, recipe, seed=seed, dictionary=dictionary, threads=threads)
        return deque(steps, maxlen=1)[0].aligner

    @classmethod
    def steps(
        cls,
        corpus: ParallelCorpus,
        model: str | Recipe = DEFAULT_MODEL,
        *,
        agreement: bool | None = None,
        iterations: int | None = None,
        seed: int | None = None,
        dictionary: Entries = (),
        threads: int | None = None,
    ) -> Iterator[Step]:
        """`train`, an iteration at a time."""
        recipe = recipe_for(model, agreement, iterations)
        sides = _trainable(corpus)
        stretch = sides[1].lengths / sides[0].lengths
        ratios = float(stretch.mean()), float((1 / stretch).mean())
        vocabularies = corpus.source.vocabulary.copy(), corpus.target.vocabulary.copy()
        prior = prior_counts(dictionary, *vocabularies)
        source, target = (
            Words.of(Corpus(words, side), recipe) for words, side in zip(vocabularies, sides)
        )
        passes = run_em(
            sides, (source.traits, target.traits), recipe, prior, seed, Job.current(threads)
        )
        for number, done in enumerate(passes, 1):
            aligner = cls(recipe, (source, target), done.parameters, done.counts, ratios)
            yield Step(number, done.stage, done.log_likelihoods, aligner)

    @property
    def source(self) -> Vocabulary:
        return self.languages[0].vocabulary

    @property
    def target(self) -> Vocabulary:
        return self.languages[1].vocabulary

    def align(
        self, corpus: ParallelCorpus, method: str = "posterior", *, threads: int | None = None
    ) -> Links:
        """Each pair's links, chosen by one of `METHODS`."""
        return self.explain(corpus, method, threads=threads).links

    def explain(
        self,
        corpus: ParallelCorpus,
        method: str = "posterior",
        *,
        threshold: float | None = None,
        threads: int | None = None,
    ) -> Alignment:
        """`align`, with confidences and scores. A lower `threshold` gives more, weaker links."""
        return Alignment.join(self.stream(corpus, method, threshold, Job.current(threads)))

    def stream(
        self, corpus: ParallelCorpus, method: str, threshold: float | None, job: Job
    ) -> Iterator[Alignment]:
        """`explain`, for one block of pairs after another."""
        check_method(method)
        left, right = (
            language.describe(side.vocabulary.words, language.vocabulary.ids_of(side.vocabulary))
            for language, side in zip(self.languages, (corpus.source, corpus.target))
        )
        threshold = self.recipe.threshold if threshold is None else threshold
        model = Model(self.parameters, self.recipe, (left, right))
        sentences = corpus.source.sentences, corpus.target.sentences
        return decode(model, sentences, method, threshold, job)

    def align_pair(self, source: Sequence[str], target: Sequence[str]) -> list[tuple[int, int]]:
        """The (source, target) positions that are linked in two lists of tokens."""
        if not _can_align(source, target):
            return []
        chunk = self._chunk_of(source, target)
        return decode_chunk(chunk, "posterior", self.recipe.threshold).links[0]

    def posteriors(self, source: Sequence[str], target: Sequence[str]) -> tuple[Float32s, Float32s]:
        """P(link) in the forward and the reverse model, as [source position, target position]."""
        if not _can_align(source, target):
            raise SmtError(f"each side of a pair must have from 1 to {LONGEST_SENTENCE:,} words")
        chunk = self._chunk_of(source, target)
        forward, reverse = (chunk.infer(direction).posteriors[0, :, :, 0] for direction in (0, 1))
        return forward.T.copy(), reverse.copy()

    def table(self, direction: Direction = "forward") -> WordTable:
        """P(target word | source word) or, in reverse, P(source word | target word)."""
        given = DIRECTIONS.index(direction)
        null = self.parameters.null_lifts[given] * self.languages[1 - given].traits.frequencies
        return word_table(self.counts, given, len(self.languages[given].vocabulary), null[:-1])

    def log_probabilities(
        self,
        source: Sentences,
        target: Sentences,
        direction: Direction = "forward",
        threads: int | None = None,
    ) -> Float64s:
        """ln P(target | source) or, in reverse, ln P(source | target), summed over alignments.

        Ids are this model's, or UNKNOWN. The length is Poisson. In a pair that cannot be aligned,
        for an empty or overlong side, all words come from NULL.
        """
        given = DIRECTIONS.index(direction)
        text, traits = (source, target), (self.languages[0].traits, self.languages[1].traits)
        for side, each in zip(text, traits):
            known = (side.words >= UNKNOWN) & (side.words < each.ids[-1])
            if side.size != source.size or not known.all():
                raise ValueError("expected as many sentences on each side, of this model's ids")
        model, generated = Model(self.parameters, self.recipe, traits), text[1 - given]
        totals = _sums(self.parameters.null_lifts[given], generated)

        def log_lifts(numbers: Int64s) -> Float64s:
            return Chunk(model, text, numbers).infer(given).log_lifts

        numbers = np.flatnonzero(alignable(source.lengths, target.lengths))
        chunks = cut_chunks(numbers, source, target)
        for numbers, lifts in zip(chunks, Job.current(threads).map(log_lifts, chunks)):
            totals[numbers] = lifts
        totals += _sums(traits[1 - given].frequencies, generated)
        lengths = text[given].lengths, generated.lengths
        return totals + log_length_probability(*lengths, self.length_ratios[given])

    def to_bundle(self) -> Bundle:
        parts = dict(zip(SIDES, map(storage.language_bundle, self.languages)))
        parts["recipe"] = Bundle(asdict(self.recipe))
        parts["parameters"] = storage.parameters_bundle(self.parameters)
        parts["counts"] = Bundle(arrays=self.counts._asdict())
        return Bundle(
            {"length_ratios": self.length_ratios, "tokenized_as": self.tokenized_as}, parts=parts
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Aligner":
        recipe = storage.recipe_from(bundle.parts["recipe"])
        source, target = (storage.language_from(bundle.parts[side], recipe) for side in SIDES)
        parameters = storage.parameters_from(bundle.parts["parameters"], (source, target))
        counts = storage.counts_from(bundle.parts["counts"], (source, target))
        forward, reverse = map(storage.positive, bundle.settings["length_ratios"])
        tokenized_as = storage.codes_from(bundle.settings.get("tokenized_as"))
        return cls(recipe, (source, target), parameters, counts, (forward, reverse), tokenized_as)

    def save(self, path: PathLike) -> None:
        save_model(path, KIND, self.to_bundle())

    @classmethod
    def load(cls, path: PathLike) -> "Aligner":
        with unpacking(path):
            return cls.from_bundle(load_model(path, KIND))

    def _chunk_of(self, source: Sequence[str], target: Sequence[str]) -> Chunk:
        if isinstance(source, str) or isinstance(target, str):
            raise TypeError("expected lists of tokens, not strings")
        source, target = ([normalize("NFC", word) for word in side] for side in (source, target))
        left, right = (
            language.describe(tokens, language.vocabulary.ids(tokens))
            for language, tokens in zip(self.languages, (source, target))
        )
        text = _counting_to(len(source)), _counting_to(len(target))
        return Chunk(
            Model(self.parameters, self.recipe, (left, right)), text, np.zeros(1, np.int64)
        )


def check_method(method: str) -> None:
    if method not in METHODS:
        raise SmtError(f"unknown way to choose links {method!r}; choose from {', '.join(METHODS)}")


def _can_align(*sides: Sequence[str]) -> bool:
    return all(0 < len(tokens) <= LONGEST_SENTENCE for tokens in sides)


def _counting_to(length: int) -> Sentences:
    return Sentences(np.arange(length, dtype=np.int32), np.array([0, length], np.int64))


def _trainable(corpus: ParallelCorpus) -> Pairs:
    """The pairs that can be aligned. The others are reported."""
    source, target = corpus.source.sentences, corpus.target.sentences
    usable = alignable(source.lengths, target.lengths)
    if not usable.any():
        raise SmtError(
            f"nothing to align: no pair has from 1 to {LONGEST_SENTENCE:,} words on each side"
        )
    if usable.all():
        return source, target
    empty = np.count_nonzero(np.minimum(source.lengths, target.lengths) == 0)
    for count, fault in (
        (empty, "an empty side"),
        (np.sum(~usable) - empty, f"over {LONGEST_SENTENCE:,} words"),
    ):
        if count:
            log.info(f"Pairs with {fault}, left out of training: {count:,}")
    return source.where(usable), target.where(usable)


def _sums(values: Float32s, sentences: Sentences) -> Float64s:
    """For each sentence, the sum of the logarithms of its words' values."""
    owners = np.repeat(np.arange(sentences.size), sentences.lengths)
    logs = np.log(values, dtype=np.float64)[sentences.words]
    return np.bincount(owners, logs, sentences.size).astype(np.float64)
