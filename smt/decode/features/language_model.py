"""ln P(target words), under an n-gram model of the words, and perhaps one of their classes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from smt.decode.features.base import Evidence, Feature, Input, Sentence, Sizes
from smt.lm.ngram.automaton import CELL, Tables, advance
from smt.lm.ngram.model import NgramModel
from smt.phrases.table import extend_key
from smt.runtime.arrays import Float32s, Int32s, Int64s, Record
from smt.runtime.errors import SmtError
from smt.runtime.files.store import Bundle
from smt.runtime.jit.intrinsics import prefetch
from smt.runtime.jit.kernel import kernel
from smt.runtime.job import Job
from smt.text.corpus import Corpus
from smt.text.sentences import Sentences
from smt.text.shapes import SHAPES, row_of
from smt.text.vocabulary import Vocabulary

LANGUAGE_MODEL, CLASS_MODEL = "language model", "class model"
_MOST_MODELS = 2
_CLASS_ORDER, _CLASS_PRUNING = 7, (0, 0, 1, 2)


@dataclass(frozen=True)
class LanguageModels(Feature):
    models: dict[str, NgramModel]  # By the name of their value.
    tokens: Int32s  # [target word, model]: the model's id for the word, or for a new word's shape.

    STATE: ClassVar = [("contexts", np.uint32, _MOST_MODELS)]
    WEIGHTS: ClassVar = {LANGUAGE_MODEL: 0.7, CLASS_MODEL: 0.8}
    PART = "language"

    class Scorer(NamedTuple):
        tables: tuple[Tables, ...]  # Padded to _MOST_MODELS, so that there is one type.
        tokens: Int32s
        starts: Int64s  # [model]: its state at the start of a sentence.
        stops: Int64s  # [model]: its id for the end of one.
        phrases: Sentences

        def begin(self, sentence: Sentence, new: Record) -> None:
            for model, state in enumerate(self.starts):
                new.contexts[model] = state

        def extend(self, sentence: Sentence, old: Record, new: Record, values: Float32s) -> None:
            first, stop = self.phrases.offsets[new.option], self.phrases.offsets[new.option + 1]
            for model in range(len(values)):
                tables, total = self.tables[model], np.float32(0)
                state: Any = np.int64(old.contexts[model])
                for place in range(first, stop + (new.gap == sentence.length)):
                    token = self.stops[model]
                    if place < stop:
                        word = row_of(self.phrases.words[np.uint64(place)], len(self.tokens))
                        token = self.tokens[np.uint32(word), model]
                    log_probability, state = advance(tables, state, token)
                    total += log_probability
                new.contexts[model], values[model] = state, total
                prefetch(tables.keys, state)

        def key(self, new: Record) -> Any:
            key = np.uint64(0)
            for model in range(len(self.starts)):
                key = extend_key(key, new.contexts[model])
            return key

    @property
    def names(self) -> list[str]:
        return list(self.models)

    @classmethod
    def of(cls, name: str, model: NgramModel, target: Vocabulary) -> "LanguageModels":
        """One model of words."""
        impossible = np.count_nonzero(np.isneginf(model.tables.weights[::CELL]))
        if impossible > 1:  # One is the start mark.
            raise SmtError("the language model gives some words probability 0; use a smoothed one")
        ids = np.append(model.ids_of(target), np.full(SHAPES, model.unknown, np.int32))
        return cls({name: model}, ids.reshape(-1, 1))

    @classmethod
    def learn(cls, evidence: Evidence, job: Job) -> "LanguageModels":
        """The model of words, and one of their classes."""
        from smt.lm.estimation.pruning import Pruning
        from smt.lm.training import train_mixed

        words = cls.of(LANGUAGE_MODEL, evidence.language_model, evidence.target_words)
        classes = evidence.target_classes
        names = Vocabulary(map(str, range(int(classes.max()) + 1)))
        text = Corpus(names, evidence.corpus.target.sentences.mapped(classes))
        model = train_mixed([text], None, _CLASS_ORDER, Pruning(_CLASS_PRUNING), job).model
        models = words.models | {CLASS_MODEL: model}
        return cls(models, np.column_stack([words.tokens, classes]))

    def with_word_model(self, model: NgramModel, target: Vocabulary) -> "LanguageModels":
        words = self.of(LANGUAGE_MODEL, model, target)
        tokens = np.hstack([words.tokens, self.tokens[:, 1:]])
        return LanguageModels(self.models | words.models, tokens)

    def word_scores(self, sentences: Sentences) -> tuple[Float32s, Float32s]:
        """The first model's ln P of each word: alone, and after the words before it."""
        model, known = next(iter(self.models.values())), len(self.tokens) - SHAPES
        words, offsets = sentences
        rows = np.minimum(words, known + (words - known) % SHAPES)
        tokens = np.minimum(self.tokens[rows, 0], model.unknown)
        with_stops = model.token_log_probabilities(Sentences(tokens, offsets))
        alone = model.tables.weights[CELL + CELL * tokens]
        return alone, np.delete(with_stops, offsets[1:] + np.arange(sentences.size))

    def estimate(self, view: Input) -> Float32s:
        return self.out_of_context(view.lattice.options.targets)

    def out_of_context(self, phrases: Sentences) -> Float32s:
        """[phrase, model]: ln P of the phrase, with nothing known of the words before it."""
        estimates = np.empty((phrases.size, len(self.models)), np.float32)
        for column, model in enumerate(self.models.values()):
            _estimate(model.tables, model.empty_state, self.tokens, column, phrases, estimates)
        return estimates

    def scorer(self, view: Input, weights: Mapping[str, float]) -> Scorer:
        models = list(self.models.values())
        return self.Scorer(
            tuple(model.tables for model in (models * _MOST_MODELS)[:_MOST_MODELS]),
            self.tokens,
            np.array([model.start_state for model in models], np.int64),
            np.array([model.stop for model in models], np.int64),
            view.lattice.options.targets,
        )

    def store(self, decoder: Bundle) -> None:
        parts = {str(place): model.to_bundle() for place, model in enumerate(self.models.values())}
        decoder.parts[self.PART] = Bundle({"names": self.names}, {"tokens": self.tokens}, parts)

    @classmethod
    def load(cls, decoder: Bundle, sizes: Sizes) -> "LanguageModels":
        own = decoder.parts[cls.PART]
        stored = map(NgramModel.from_bundle, own.parts.values())
        models = dict(zip(own.settings["names"], stored, strict=True))
        unweighted = models.keys() - dict(decoder.settings["weights"])
        if unweighted or not 1 <= len(models) <= _MOST_MODELS:
            raise ValueError("the language models do not match the weights")
        tokens = own.array("tokens", np.int32, sizes.target_words + SHAPES, len(models))
        for ids, model in zip(tokens.T, models.values()):
            if ids.min() < 0 or ids.max() > max(model.unknown, model.stop):
                raise ValueError("a target word is not in the language model")
        return cls(models, tokens)


@kernel
def _estimate(
    tables: Tables, empty: int, tokens: Int32s, column: int, phrases: Sentences, out: Float32s
) -> None:
    for phrase in range(len(out)):
        state, total = empty, 0.0
        for place in range(phrases.offsets[phrase], phrases.offsets[phrase + 1]):
            token = tokens[row_of(phrases.words[place], len(tokens)), column]
            log_probability, state = advance(tables, state, token)
            total += log_probability
        out[phrase, column] = total
