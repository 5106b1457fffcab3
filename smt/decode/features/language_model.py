"""The language models that the search asks, each seeing the target words in its own way."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from smt.lm.ngram.automaton import CELL, Tables, advance
from smt.lm.ngram.model import NgramModel
from smt.runtime.arrays import Float32s, Int32s, split_work
from smt.runtime.errors import SmtError
from smt.runtime.jit.kernel import kernel
from smt.runtime.job import SERIAL, Job
from smt.runtime.store import Bundle
from smt.text.sentences import Sentences
from smt.text.shapes import SHAPES, row_of
from smt.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class LanguageModels:
    models: dict[str, NgramModel]
    """By the name of their feature."""
    tokens: Int32s
    """[target word, model]: the model's id for the word, or for a new word's shape."""

    @classmethod
    def of(cls, name: str, model: NgramModel, target: Vocabulary) -> "LanguageModels":
        """One model of words."""
        impossible = np.count_nonzero(np.isneginf(model.tables.weights[::CELL]))
        if impossible > 1:  # One is the start mark.
            raise SmtError("the language model gives some words probability 0; use a smoothed one")
        ids = np.append(model.ids_of(target), np.full(SHAPES, model.unknown, np.int32))
        return cls({name: model}, ids.reshape(-1, 1))

    def adding(self, name: str, model: NgramModel, tokens: Int32s) -> "LanguageModels":
        return LanguageModels(self.models | {name: model}, np.column_stack([self.tokens, tokens]))

    def estimate(self, phrases: Sentences, job: Job = SERIAL) -> Float32s:
        """[phrase, model]: ln P of the phrase, with nothing known of the words before it."""
        estimates = np.empty((phrases.size, len(self.models)), np.float32)

        def fill(column: int, model: NgramModel, span: tuple[int, int]) -> None:
            part, out = phrases.between(*span), estimates[span[0] : span[1]]
            _estimate(model.tables, model.empty_state, self.tokens, column, part, out)

        chunks = split_work(phrases.offsets + np.arange(phrases.size + 1), 1 << 18)
        for column, model in enumerate(self.models.values()):
            list(job.map(partial(fill, column, model), chunks))
        return estimates

    def to_bundle(self) -> Bundle:
        parts = {str(place): model.to_bundle() for place, model in enumerate(self.models.values())}
        return Bundle({"names": list(self.models)}, {"tokens": self.tokens}, parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle, target_words: int) -> "LanguageModels":
        names = bundle.settings["names"]
        models = dict(zip(names, map(NgramModel.from_bundle, bundle.parts.values()), strict=True))
        tokens = bundle.array("tokens", np.int32, target_words + SHAPES, len(models))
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
