"""Train a word aligner, keep it, and align text with it."""

import logging
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any, Literal, NamedTuple, TypeVar, cast
from unicodedata import normalize

import numpy as np

from smt.align import storage
from smt.align.dictionary import LinkCounts, WordTable, prior_counts, table_arrays
from smt.align.direction import OPPOSITE, announced, runs_backwards, turned
from smt.align.encoder.model import Encoder
from smt.align.encoder.prior import THRESHOLD, Guide, realigned
from smt.align.links import Alignment, decode, decode_chunk
from smt.align.models.inference import Chunk, Model, Parameters
from smt.align.models.recipes import DEFAULT_MODEL, MODELS, Recipe, recipe_for
from smt.align.models.words import Words
from smt.align.models.zero_order import log_length_probability
from smt.align.offsets import AlignedText, aligned_texts
from smt.align.symmetrize import MERGES
from smt.align.tables.batches import LONGEST_SENTENCE, Pairs, alignable, cut_chunks
from smt.align.tables.counts import DIRECTIONS, SIDES
from smt.align.training.em import run_em
from smt.formats.links.links import Links
from smt.runtime.arrays import Float32s, Float64s
from smt.runtime.errors import SmtError, expect, expect_choice
from smt.runtime.files.output import PathLike
from smt.runtime.files.store import Bundle, load_model, save_model, unpacking
from smt.runtime.job import Job
from smt.text.corpus import Corpus
from smt.text.given import Bitext, Sentence, Text, is_file, line_of, listed, sides_of
from smt.text.parallel import Languages, ParallelCorpus
from smt.text.sentences import Sentences
from smt.text.vocabulary import UNKNOWN, Vocabulary

log = logging.getLogger(__name__)

Direction = Literal["forward", "reverse"]
Choice = TypeVar("Choice")

KIND = "aligner"
METHODS = ("posterior", *DIRECTIONS, *MERGES)


class Step(NamedTuple):
    """One EM iteration."""

    number: int  # From 1.
    stage: str  # The kind of model that this pass trained.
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
    tokenized_as: Languages | None = None  # The languages, if the text was raw.

    def __repr__(self) -> str:
        name = next((name for name, each in MODELS.items() if each == self.recipe), "custom")
        text = "raw text" if self.tokenized_as else "tokens"
        return f"<Aligner {name}, for {text}: {len(self.source):,} and {len(self.target):,} words>"

    @classmethod
    def train(
        cls,
        source: Bitext,
        target: Text | Recipe | None = None,
        model: str | Recipe = DEFAULT_MODEL,
        *,
        tokenize: bool = False,
        languages: Languages = (None, None),
        agreement: bool | None = None,
        iterations: int | None = None,
        seed: int | None = None,
        dictionary: Iterable[tuple[str, str]] | Mapping[str, str] = (),
        threads: int | None = None,
    ) -> "Aligner":
        """Train by EM.

        Args:
            source, target: A parallel corpus, as its two sides or all in `source`.
            model: One of `MODELS`, or a `Recipe`. It may come straight after a whole corpus.
            tokenize: Split punctuation from words, now and in all strings that are aligned later.
            languages: Source and target codes, for the tokeniser and for a bilingual file.
            agreement: Turn training by agreement on or off.
            iterations: The number of EM passes in the model's last stage.
            seed: Start from random word tables, not uniform ones.
            dictionary: Known (source, target) translations, as a prior.
            threads: How many to use.
        """
        arguments = {name: value for name, value in locals().items() if name != "cls"}
        return deque(cls.steps(**arguments), maxlen=1)[0].aligner

    @classmethod
    def steps(
        cls,
        source: Bitext,
        target: Text | Recipe | None = None,
        model: str | Recipe = DEFAULT_MODEL,
        *,
        tokenize: bool = False,
        languages: Languages = (None, None),
        agreement: bool | None = None,
        iterations: int | None = None,
        seed: int | None = None,
        dictionary: Iterable[tuple[str, str]] | Mapping[str, str] = (),
        threads: int | None = None,
    ) -> Iterator[Step]:
        """Train, and yield each iteration.

        Args:
            source, target, model, tokenize, languages: Those of `train`.
            agreement, iterations, seed, dictionary, threads: Those of `train`.
        """
        from smt.text.corpora.sources import Corpora, files_or_corpus

        given, model = _text_and_choice(source, target, model, MODELS)
        expect(model, str | Recipe, "a model's name, or a Recipe")
        expect(tokenize, bool, "True or False for tokenize, and codes in `languages`")
        expect(seed, Integral | None, "a whole number for the seed")
        recipe = recipe_for(model, agreement, iterations)
        if len(languages := tuple(listed(languages, "two language codes"))) != 2:
            raise TypeError(f"expected two language codes, not {languages}")
        corpora = Corpora(files_or_corpus(given), labels=languages, raw=tokenize)
        tokenized_as = corpora.languages() if tokenize else None
        corpus = tokens_of(corpora.read(), tokenized_as)
        known = corpus.source.vocabulary, corpus.target.vocabulary
        entries = ParallelCorpus.from_lines(*sides_of(dictionary))
        if len(entries) and tokenized_as:
            entries = tokens_of(entries, tokenized_as, segmented_sides(*known))
        sides = _trainable(corpus)
        stretch = sides[1].lengths / sides[0].lengths
        ratios = float(stretch.mean()), float((1 / stretch).mean())
        vocabularies = known[0].copy(), known[1].copy()
        prior = prior_counts(entries, *vocabularies)
        left, right = (
            Words.of(Corpus(words, side), recipe) for words, side in zip(vocabularies, sides)
        )
        job = Job.current(threads)
        passes = run_em(sides, (left.traits, right.traits), recipe, prior, seed, job)
        for number, done in enumerate(passes, 1):
            aligner = cls(recipe, (left, right), done.parameters, done.counts, ratios, tokenized_as)
            yield Step(number, done.stage, done.log_likelihoods, aligner)

    @property
    def source(self) -> Vocabulary:
        return self.languages[0].vocabulary

    @property
    def target(self) -> Vocabulary:
        return self.languages[1].vocabulary

    @cached_property
    def _segmented(self) -> tuple[bool, ...]:
        return segmented_sides(self.source, self.target) if self.tokenized_as else ()

    def tokenize(self, *corpus: Bitext) -> ParallelCorpus:
        """The tokens that this aligner's links count. Lists of tokens are never split further.

        Args:
            corpus: A parallel corpus, in any form.
        """
        from smt.text.corpora.sources import read_parallel  # A translator starts without it.

        text = read_parallel(*corpus, raw=self.tokenized_as is not None)
        if self.tokenized_as is None:
            return text
        if runs_backwards(self.languages, text):
            return tokens_of(text, self.tokenized_as[::-1], self._segmented[::-1])
        return tokens_of(text, self.tokenized_as, self._segmented)

    def align(
        self,
        source: Bitext,
        target: Text | None = None,
        method: str = "posterior",
        *,
        encoder: Encoder | PathLike | None = None,
        encode: int | None = None,
        threads: int | None = None,
    ) -> Links:
        """Each pair's links.

        Args:
            source, target, method, encoder, encode, threads: Those of `explain`.
        """
        return self.explain(
            source, target, method, encoder=encoder, encode=encode, threads=threads
        ).links

    def explain(
        self,
        source: Bitext,
        target: Text | None = None,
        method: str = "posterior",
        *,
        threshold: float | None = None,
        encoder: Encoder | PathLike | None = None,
        encode: int | None = None,
        threads: int | None = None,
    ) -> Alignment:
        """Each pair's links, with their confidences and the pair's score.

        Args:
            source, target: A parallel corpus, as its two sides or all in `source`.
            method: One of `METHODS`. It may come straight after a whole corpus.
            threshold: The posterior that a link must pass. A lower one gives more, weaker links.
            encoder: An `Encoder` or its name, as a prior on the links.
            encode: How many pairs it reads, the most doubtful first; by default 10,000.
            threads: How many to use.
        """
        given, method = _text_and_choice(source, target, method, METHODS)
        job, guide = Job.current(threads), Guide.of(encoder, encode)
        tokens = self.tokenize(*given)
        backwards = announced(runs_backwards(self.languages, tokens))
        return Alignment.join(self.stream(tokens, method, threshold, job, guide, backwards))

    def align_text(
        self,
        source: Iterable[str],
        target: Iterable[str],
        method: str = "posterior",
        *,
        encoder: Encoder | PathLike | None = None,
        encode: int | None = None,
        threads: int | None = None,
    ) -> list[AlignedText]:
        """Each pair's links, with the character offsets of the tokens that they count.

        Args:
            source, target: The two sides, as lists of strings.
            method, encoder, encode, threads: Those of `explain`.
        """
        source, target = (listed(side, "a list of strings") for side in (source, target))
        for line in *source, *target:
            expect(line, str, "a sentence as a string")
        tokens = self.tokenize(ParallelCorpus.from_lines(source, target))
        found = self.explain(tokens, method=method, encoder=encoder, encode=encode, threads=threads)
        return list(aligned_texts(zip(source, target), tokens, found))

    def stream(
        self,
        corpus: ParallelCorpus,
        method: str,
        threshold: float | None,
        job: Job,
        guide: Guide | None = None,
        backwards: bool | None = False,
    ) -> Iterator[Alignment]:
        """`explain`, for one block of pairs after another. The text's source stays first."""
        check_method(method)
        if backwards:
            method = OPPOSITE.get(method, method)
            return map(turned, self.stream(corpus.reversed(), method, threshold, job, guide))
        left, right = (
            language.describe(side.vocabulary.words, language.vocabulary.ids_of(side.vocabulary))
            for language, side in zip(self.languages, (corpus.source, corpus.target))
        )
        usual = THRESHOLD if guide else self.recipe.threshold
        choice = method, usual if threshold is None else float(threshold)
        model = Model(self.parameters, self.recipe, (left, right))
        sentences = corpus.source.sentences, corpus.target.sentences
        plain = decode(model, sentences, *choice, job)
        if guide is None:
            return plain
        return iter([realigned(Alignment.join(plain), corpus, model, guide, choice, job)])

    def align_pair(self, source: Sentence, target: Sentence) -> list[tuple[int, int]]:
        """The (source, target) positions that are linked in one pair.

        Args:
            source, target: Each a string or a list of tokens.
        """
        chunk = self._chunk_of(source, target)
        return decode_chunk(chunk, "posterior", self.recipe.threshold).links[0] if chunk else []

    def posteriors(self, source: Sentence, target: Sentence) -> tuple[Float32s, Float32s]:
        """P(link) in the forward and the reverse model, as [source position, target position].

        Args:
            source, target: Each a string or a list of tokens.
        """
        if not (chunk := self._chunk_of(source, target)):
            raise SmtError(f"each side of a pair must have from 1 to {LONGEST_SENTENCE:,} words")
        forward, reverse = (chunk.infer(direction).posteriors[0, :, :, 0] for direction in (0, 1))
        return forward.T.copy(), reverse.copy()

    def table(self, direction: Direction = "forward") -> WordTable:
        """The word translation probabilities.

        Args:
            direction: "forward" for P(target word | source word), or "reverse".
        """
        side = _given_side(direction)
        given, generated = self.languages[side], self.languages[1 - side]
        null = self.parameters.null_lifts[side] * generated.traits.frequencies
        arrays = table_arrays(self.counts, side, len(given.vocabulary), null[:-1])
        return WordTable(arrays, given.vocabulary, generated.vocabulary)

    def log_probabilities(
        self,
        source: Text | Sentences,
        target: Text | Sentences,
        direction: Direction = "forward",
        threads: int | None = None,
    ) -> Float64s:
        """ln P of each sentence given its partner, summed over alignments, with a Poisson length.

        In a pair that cannot be aligned, for an empty or overlong side, all words come from NULL.

        Args:
            source, target: The two sides' text, or `Sentences` of this model's ids.
            direction: "forward" for ln P(target | source), or "reverse".
            threads: How many to use.
        """
        given = _given_side(direction)
        if not (isinstance(source, Sentences) and isinstance(target, Sentences)):
            pairs = self.tokenize(cast(Text, source), cast(Text, target))
            source = pairs.source.in_ids_of(self.source)
            target = pairs.target.in_ids_of(self.target)
        text, traits = (source, target), (self.languages[0].traits, self.languages[1].traits)
        for side, each in zip(text, traits):
            known = (side.words >= UNKNOWN) & (side.words < each.ids[-1])
            if side.size != source.size or not known.all():
                raise ValueError("expected as many sentences on each side, of this model's ids")
        generated, totals = text[1 - given], log_lifts(self, text, given, Job.current(threads))
        totals += _sums(traits[1 - given].frequencies, generated)
        lengths = text[given].lengths, generated.lengths
        return totals + log_length_probability(*lengths, self.length_ratios[given])

    def to_bundle(self) -> Bundle:
        parts = dict(zip(SIDES, map(storage.language_bundle, self.languages)))
        parts["recipe"] = Bundle(asdict(self.recipe))
        parts["parameters"] = storage.parameters_bundle(self.parameters)
        parts["counts"] = Bundle(arrays=self.counts._asdict())
        settings = {"length_ratios": self.length_ratios, "tokenized_as": self.tokenized_as}
        return Bundle(settings, parts=parts)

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
        """Store the model.

        Args:
            path: A folder to make.
        """
        save_model(path, KIND, self.to_bundle())

    @classmethod
    def load(cls, path: PathLike) -> "Aligner":
        """Open a stored model.

        Args:
            path: The folder that `save` or `smt align --save` made.
        """
        with unpacking(path):
            return cls.from_bundle(load_model(path, KIND))

    def _chunk_of(self, source: Sentence, target: Sentence) -> Chunk | None:
        """None if the pair cannot be aligned."""
        if isinstance(source, str) or isinstance(target, str):
            pair = ParallelCorpus.from_lines([source], [target])
            source, target = tokens_of(pair, self.tokenized_as, self._segmented)[0]
        else:  # Far quicker than making a corpus.
            lines = (normalize("NFC", line_of(side)) for side in (source, target))
            source, target = (line.split(" ") if line else [] for line in lines)
        if not all(0 < len(tokens) <= LONGEST_SENTENCE for tokens in (source, target)):
            return None
        left, right = (
            language.describe(tokens, language.vocabulary.ids(tokens))
            for language, tokens in zip(self.languages, (source, target))
        )
        model = Model(self.parameters, self.recipe, (left, right))
        text = _counting_to(len(source)), _counting_to(len(target))
        return Chunk(model, text, np.zeros(1, np.int64))


def check_method(method: str) -> None:
    expect_choice(method, "way to choose links", METHODS)


def log_lifts(aligner: Aligner, text: Pairs, given: int, job: Job) -> Float64s:
    """For each pair, ln P(its other side | its `given` side) / P(those words by chance)."""
    traits = aligner.languages[0].traits, aligner.languages[1].traits
    model = Model(aligner.parameters, aligner.recipe, traits)
    totals = _sums(aligner.parameters.null_lifts[given], text[1 - given])
    chunks = cut_chunks(np.flatnonzero(alignable(text[0].lengths, text[1].lengths)), *text)
    found = job.map(lambda numbers: Chunk(model, text, numbers).infer(given).log_lifts, chunks)
    for numbers, lifts in zip(chunks, found):
        totals[numbers] = lifts
    return totals


def tokens_of(
    text: ParallelCorpus, languages: Languages | None, segmented: Sequence[bool] = ()
) -> ParallelCorpus:
    """Raw text tokenised for these languages or, given None, left as it is.

    Scripts without spaces are split into characters, but on a side that is `segmented` into words.
    By default the text shows whether it is.
    """
    if languages is None:
        return text
    # Their regular expressions are slow to import.
    from smt.text.raw.characters import is_segmented, split_characters
    from smt.text.raw.tokenizer import tokenizer_for

    sides = [text.source, text.target]
    for number, side in enumerate(sides):
        if not side.tokenized:
            tokens = tokenizer_for(languages[number]).tokenize(side)
            in_words = segmented[number] if segmented else is_segmented(side)
            sides[number] = replace(
                tokens if in_words else split_characters(tokens), tokenized=True
            )
    return ParallelCorpus(*sides)


def segmented_sides(*vocabularies: Vocabulary) -> tuple[bool, ...]:
    """For each side of a model, whether it knows a script without spaces by words."""
    from smt.text.raw.characters import has_runs

    return tuple(map(has_runs, vocabularies))


def _text_and_choice(
    source: Bitext, target: Any, choice: Choice, names: Collection[str]
) -> tuple[list[Bitext], Choice]:
    """The second argument is the target side or, after a whole corpus, the choice."""
    # A bare word after text in memory is more likely a misspelt choice than a file.
    is_name = isinstance(target, str) and (
        target in names or (target.isalnum() and not is_file(source))
    )
    if is_name or isinstance(target, Recipe):
        return [source], target
    return [source] if target is None else [source, target], choice


def _given_side(direction: Direction) -> int:
    expect_choice(direction, "direction", DIRECTIONS)
    return DIRECTIONS.index(direction)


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
    log.info(
        f"Training on the {np.count_nonzero(usable):,} of {len(usable):,} pairs that have from 1 "
        f"to {LONGEST_SENTENCE:,} words on each side"
    )
    return source.where(usable), target.where(usable)


def _sums(values: Float32s, sentences: Sentences) -> Float64s:
    """For each sentence, the sum of the logarithms of its words' values."""
    logs = np.log(values, dtype=np.float64)[sentences.words]
    return np.bincount(sentences.owners, logs, sentences.size).astype(np.float64)
