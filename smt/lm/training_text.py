"""The text that a model learns from, as ids of the vocabulary that it will have."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from smt.lm.model import ids_in
from smt.runtime.errors import SmtError
from smt.text.corpus import Corpus
from smt.text.given import Text, listed
from smt.text.sentences import Sentences
from smt.text.splitter import UNITS, Splitter
from smt.text.vocabulary import UNKNOWN, Vocabulary

HELD_OUT_SENTENCES = 1000
MIN_SENTENCES_TO_SPLIT = 200


class TrainingText(NamedTuple):
    """Words outside the vocabulary have the id that follows it."""

    vocabulary: Vocabulary
    train: Sentences
    dev: Sentences | None

    @classmethod
    def of(
        cls,
        corpus: Text,
        dev: Text | None,
        splitter: Splitter,
        vocabulary: Iterable[str] | int | None,
        min_count: int = 0,
    ) -> "TrainingText":
        """`vocabulary` lists the words to know, or says how many of the most frequent ones."""
        from smt.text.corpora.sources import read_monolingual  # A translator starts without it.

        if not isinstance(splitter, Splitter) or splitter.unit not in UNITS:
            raise TypeError('expected a Splitter of "words", "tokens" or "characters"')
        corpus = splitter.split(read_monolingual(corpus))
        dev = None if dev is None else splitter.split(read_monolingual(dev))
        for name, text in ("training", corpus), ("dev", dev):
            if text is not None and not len(text.sentences.words):
                raise SmtError(f"the {name} text has no words")
        if vocabulary is not None and not isinstance(vocabulary, int):
            known = Vocabulary(listed(vocabulary, "a list of words, or how many"))
        elif vocabulary is not None or min_count:
            known = _most_frequent(corpus, vocabulary, min_count)
        else:
            known = corpus.vocabulary.copy()

        if (known.ids_of(corpus.vocabulary) == UNKNOWN).all() and not min_count:
            raise SmtError("no word of the training text is in the vocabulary")

        def encoded(text: Corpus) -> Sentences:
            ids = ids_in(known, text.vocabulary)
            unchanged = np.array_equal(ids, np.arange(len(ids)))
            return text.sentences if unchanged else text.sentences.mapped(ids)

        return cls(known, encoded(corpus), None if dev is None else encoded(dev))

    def with_dev(self) -> "TrainingText":
        """If there is no dev text, and enough training text to spare some, hold that out."""
        if self.dev is not None or self.train.size < MIN_SENTENCES_TO_SPLIT:
            return self
        return TrainingText(self.vocabulary, *held_out_split(self.train))

    def by_frequency(self) -> "TrainingText":
        """The same text with its words numbered from the most frequent."""
        counts = np.bincount(self.train.words, minlength=len(self.vocabulary) + 1)
        ranked = np.argsort(-counts[:-1], kind="stable").astype(np.int32)
        ids = np.append(np.argsort(ranked), len(ranked)).astype(np.int32)
        dev = None if self.dev is None else self.dev.mapped(ids)
        return TrainingText(Vocabulary(self.vocabulary.decode(ranked)), self.train.mapped(ids), dev)


def held_out_split(sentences: Sentences) -> tuple[Sentences, Sentences]:
    """Most of the sentences, and the rest: a seeded draw of at most a twentieth of them."""
    size = min(max(sentences.size // 20, 1), HELD_OUT_SENTENCES)
    held_out = np.random.default_rng(0).permutation(sentences.size) < size
    return sentences.where(~held_out), sentences.where(held_out)


def _most_frequent(corpus: Corpus, limit: int | None, min_count: int) -> Vocabulary:
    if limit is not None and limit < 1:
        raise SmtError(f"the vocabulary must have at least one word, not {limit}")
    counts = corpus.word_counts()
    ranked = np.argsort(-counts, kind="stable").astype(np.int32)[:limit]
    return Vocabulary(corpus.vocabulary.decode(ranked[counts[ranked] >= min_count]))
