"""The one interface of all language models."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from numbers import Integral, Real
from typing import ClassVar

import numpy as np

from smt.formats.lines import block_of
from smt.runtime.arrays import Array, Float32s, Float64s, Int32s, Int64s
from smt.runtime.errors import SmtError, expect
from smt.runtime.files.store import Bundle
from smt.runtime.job import SERIAL, Job
from smt.text.corpus import Corpus
from smt.text.given import Sentence, line_of, listed
from smt.text.sentences import Sentences
from smt.text.splitter import Splitter
from smt.text.vocabulary import UNKNOWN, Vocabulary

MAX_SAMPLE_TOKENS = 1000


class LanguageModel(ABC):
    """P(word | the words before it in its sentence). All logarithms are natural.

    Words have the ids of `vocabulary`. Three more follow those: `unknown`, `stop` and `start`.
    """

    kind: ClassVar[str]

    def __init__(self, vocabulary: Vocabulary, splitter: Splitter, normalized: bool = True) -> None:
        self.vocabulary = vocabulary
        self.splitter = splitter
        self.unknown, self.stop, self.start = range(len(vocabulary), len(vocabulary) + 3)
        self.normalized = normalized  # False where scores are not probabilities.

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self}>"

    @abstractmethod
    def __str__(self) -> str: ...

    @abstractmethod
    def token_log_probabilities(self, sentences: Sentences, job: Job = SERIAL) -> Float32s:
        """ln P of each word of these sentences of ids, and of the STOP after each sentence."""

    @abstractmethod
    def next_log_probabilities(self, history: Int32s) -> Float64s:
        """ln P of every id up to `stop`, after a sentence's first words."""

    @abstractmethod
    def _own_bundle(self) -> Bundle:
        """What this kind of model stores besides its vocabulary and splitter."""

    def _check_ids(self, words: Int32s) -> None:
        if words.min(initial=0) < 0 or words.max(initial=0) > self.unknown:
            raise ValueError("these are not this model's word ids; see `ids_of`")

    def expanded(self, threads: int | None = None) -> "LanguageModel":
        """A compact n-gram model in the form that the decoder reads. Any other is itself.

        Args:
            threads: How many to use.
        """
        return self

    def ids_of(self, vocabulary: Vocabulary) -> Int32s:
        """This model's id for each word of another vocabulary."""
        return ids_in(self.vocabulary, vocabulary)

    def log_probabilities(self, corpus: Corpus, job: Job = SERIAL) -> Float64s:
        """ln P of each sentence, STOP included. The corpus is already split into tokens."""
        sentences = corpus.sentences.mapped(self.ids_of(corpus.vocabulary))
        return sentence_sums(self.token_log_probabilities(sentences, job), sentences)

    def expect_raw_text(self, language: str | None = None) -> None:
        """Tokenise from now on, giving a sentence's first word its likeliest known spelling."""
        if self.splitter.unit == "words":
            scores = self.next_log_probabilities(np.full(1, self.unknown, np.int32))
            ranked = np.argsort(-scores[: self.unknown], kind="stable").astype(np.int32)
            self.splitter = Splitter.for_known_words(self.vocabulary.decode(ranked), language)

    def encode(self, text: Corpus) -> Sentences:
        """Split lines as the training text was split, into this model's ids."""
        tokens = self.splitter.split(text)
        return tokens.sentences.mapped(self.ids_of(tokens.vocabulary))

    def encode_block(self, block: bytes) -> Sentences:
        if self.splitter.unit != "words":
            return self.encode(Corpus.from_blocks([block]))
        sentences = self.vocabulary.encode(block)
        sentences.words[sentences.words == UNKNOWN] = self.unknown
        return sentences

    def score(self, sentence: Sentence) -> float:
        """ln P of one sentence, with its `</s>`.

        Args:
            sentence: A string, or a list of tokens.
        """
        tokens = self.encode_block(block_of([line_of(sentence)]))
        return float(self.token_log_probabilities(tokens).sum(dtype=np.float64))

    def predict(self, prefix: Sentence = "", count: int = 10) -> list[tuple[str, float]]:
        """The likeliest next tokens and their probabilities. A sentence's end is `</s>`.

        Args:
            prefix, count: The start of a sentence, and how many tokens to list.
        """
        expect(count, Integral, "a whole number for count")
        scores = self.next_log_probabilities(self.encode_block(block_of([line_of(prefix)])).words)
        best = np.argsort(-scores, kind="stable")[: max(count, 0)]
        best = best[scores[best] > -math.inf]
        return list(zip(map(self._spelling, best.tolist()), np.exp(scores[best]).tolist()))

    def _spelling(self, word: int) -> str:
        from smt.formats.models.arpa import MARKERS, spelling  # Translating starts sooner without.

        is_ordinary = word < self.unknown
        return spelling(self.vocabulary[word]) if is_ordinary else MARKERS[word - self.unknown]

    def sample(
        self,
        count: int = 1,
        *,
        prefix: str = "",
        temperature: float = 1.0,
        seed: int = 0,
        max_tokens: int = MAX_SAMPLE_TOKENS,
    ) -> list[str]:
        """Random sentences of known words.

        Args:
            count, prefix: How many to draw, and how each starts.
            temperature: Probabilities are raised to 1 / temperature. 0 is greedy.
            seed: That of the random numbers.
            max_tokens: A sentence is cut after so many.
        """
        for name, value in ("count", count), ("seed", seed), ("max_tokens", max_tokens):
            expect(value, Integral, f"a whole number for {name}")
        expect(temperature, Real, "a number for the temperature")
        if not 0 <= temperature < math.inf:
            raise SmtError(f"the temperature must be 0 or more, not {temperature}")
        random = np.random.default_rng(seed)
        opening = self.splitter.split(Corpus.from_lines([prefix]))
        sentences = []
        for _ in range(count):
            history = self.ids_of(opening.vocabulary)[opening.sentences.words]
            tokens = opening[0]
            for _ in range(max_tokens):
                word = self._draw(history, temperature, random)
                if word == self.stop:
                    break
                history = np.append(history, np.int32(word))
                tokens.append(self.vocabulary[word])
            sentences.append(self.splitter.join(tokens))
        return sentences

    def _draw(self, history: Int32s, temperature: float, random: "np.random.Generator") -> int:
        scores = self.next_log_probabilities(history)
        scores[self.unknown] = -math.inf
        if (best := scores.max()) == -math.inf:
            return self.stop
        bounds = np.exp((scores - best) / max(temperature, 1e-9)).cumsum()
        return int(np.searchsorted(bounds, random.random() * bounds[-1], "right"))

    def to_bundle(self) -> Bundle:
        bundle = self._own_bundle()
        bundle.settings |= {"kind": self.kind, "normalized": self.normalized}
        bundle.parts["vocabulary"] = self.vocabulary.to_bundle()
        bundle.parts["splitter"] = self.splitter.to_bundle()
        return bundle


def checked_models(models: Iterable[LanguageModel]) -> list[LanguageModel]:
    models = listed(models, "a list of language models")
    if not all(isinstance(model, LanguageModel) for model in models):
        raise TypeError("expected language models, such as `load_language_model` gives")
    return models


def shared_parts(bundle: Bundle) -> tuple[Vocabulary, Splitter]:
    parts = bundle.parts
    return Vocabulary.from_bundle(parts["vocabulary"]), Splitter.from_bundle(parts["splitter"])


def ids_in(vocabulary: Vocabulary, other: Vocabulary) -> Int32s:
    """For each word of `other`, its id in `vocabulary`, or that of the unknown word."""
    ids = vocabulary.ids_of(other)
    ids[ids == UNKNOWN] = len(vocabulary)
    return ids


def token_offsets(sentences: Sentences) -> Int64s:
    """Where each sentence starts once every one has its STOP."""
    return sentences.offsets + np.arange(sentences.size + 1)


def with_stops(sentences: Sentences, stop: int) -> Int32s:
    return np.insert(sentences.words, sentences.offsets[1:], stop)


def sentence_sums(values: Array, sentences: Sentences) -> Float64s:
    return np.add.reduceat(values, token_offsets(sentences)[:-1], dtype=np.float64)
