"""Respell a word that the two languages probably share: "kliniska" as "clinical".

This is the translator in small: the same phrase table, language model and search, over the letters
of the dictionary's look-alike pairs.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from smt.decode.buffers import Beam
from smt.decode.decoder import PHRASES, WORDS, Decoder
from smt.decode.features.language_model import LanguageModels
from smt.formats.links.links import Links
from smt.phrases.index import build_index, build_table
from smt.phrases.table import PhraseTable
from smt.runtime.arrays import Float64s, Int64s
from smt.runtime.files.store import Bundle
from smt.runtime.job import SERIAL
from smt.system.oov.dictionary import Sense
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from smt.text.vocabulary import Vocabulary

SHORTEST = 5
_LIKENESS = 0.6
_LEAST_PAIRS = 200
_MOST_WORDS = 60_000
_ENDING = 3
_RATE_WORTH_TRYING = 0.05
_SHORT_PIECE, _LONGEST_PIECE, _SPELLINGS_OF_A_PIECE = 3, 5, 4
_ORDER, _PRUNING = 6, (0, 0, 0, 1)
_BEAM, _SPELLINGS = Beam(3, 7), 5
_WEIGHTS = {
    "phrase reverse": 0.3,
    "phrase forward": 0.8,
    "lexical reverse": 0.1,
    "lexical forward": 0.1,
    WORDS: 0.6,
    PHRASES: -0.3,
    "letters": 0.45,
}


class Spellings(NamedTuple):
    owners: Int64s  # Each one's word, in order.
    texts: list[str]
    behind: Float64s  # Its score less that of its word's best spelling.
    rates: Float64s  # Of its word's ending.


NO_SPELLINGS = Spellings(np.zeros(0, np.int64), [], np.zeros(0), np.zeros(0))


@dataclass(frozen=True)
class Cognates:
    source: Vocabulary
    target: Vocabulary
    decoder: Decoder
    rates: dict[str, float]
    """By ending: the share of the dictionary's words that look like their translations."""

    @classmethod
    def learn(cls, dictionary: dict[str, list[Sense]], target: Vocabulary) -> "Cognates | None":
        """None where the languages share too few words."""
        # Translating starts sooner without it.
        from smt.lm.estimation.training import train_ngram

        pairs, links = [], []
        seen: Counter[str] = Counter()
        for word, senses in islice(dictionary.items(), _MOST_WORDS):
            if _can_respell(word):
                seen[word[-_ENDING:]] += 1
                core = senses[0].core
                translation = core[0].lower()
                if len(core) == 1 and core[0].isalpha() and (found := _links(word, translation)):
                    pairs.append((word, translation))
                    links.append(found)
        if len(pairs) < _LEAST_PAIRS:
            return None
        alike = Counter(word[-_ENDING:] for word, _ in pairs)
        rates = {ending: round(count / (seen[ending] + 2), 2) for ending, count in alike.items()}
        corpus = ParallelCorpus.from_lines(*(map(_letters, side) for side in zip(*pairs)))
        table = _pieces(corpus, Links.of(links))
        words = dict.fromkeys(word.lower() for word in target.words if word.isalpha())
        text = Corpus.from_lines(map(_letters, words))
        letters = train_ngram(text, _ORDER, prune=_PRUNING, threads=1)
        language = LanguageModels.of("letters", letters, corpus.target.vocabulary)
        decoder = Decoder.of(table, [language], _WEIGHTS, distortion_limit=0)
        return cls(corpus.source.vocabulary, corpus.target.vocabulary, decoder, rates)

    def respell(self, words: Sequence[str]) -> Spellings:
        """Of the words that may well be cognates, and have only familiar letters."""
        rates = np.array([self.rates.get(word[-_ENDING:], 0.0) for word in words])
        likely = np.flatnonzero(rates >= _RATE_WORTH_TRYING).tolist()
        tried = [
            n for n in likely if _can_respell(words[n]) and self._alphabet.issuperset(words[n])
        ]
        if not tried:
            return NO_SPELLINGS
        text = self.source.encode("\n".join([_letters(words[n]) for n in tried]).encode())
        problem = self.decoder.problem(text, Corpus(self.source, text), self.decoder.match(text))
        found = self.decoder.search(problem, _BEAM, _SPELLINGS)
        marked = "\n".join(self.target.spell(found.targets))
        texts = marked.replace(" ", "").replace("^", "").replace("$", "").split("\n")
        owners = np.take(tried, found.owners)
        behind = found.scores - found.scores[found.offsets[found.owners]]
        return Spellings(owners, texts, behind, rates[owners])

    @cached_property
    def _alphabet(self) -> frozenset[str]:
        """The letters that the table can translate alone."""
        sources = self.decoder.table.sources
        alone = sources.words[sources.offsets[:-1][sources.lengths == 1]]
        letters = frozenset(self.source.decode(alone))
        return letters if letters.issuperset("^$") else frozenset()

    def to_bundle(self) -> Bundle:
        parts = {name: getattr(self, name).to_bundle() for name in ("source", "target", "decoder")}
        return Bundle({"rates": self.rates}, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Cognates":
        source, target = (
            Vocabulary.from_bundle(bundle.parts[side]) for side in ("source", "target")
        )
        decoder = Decoder.from_bundle(bundle.parts["decoder"], len(source), len(target))
        rates = {ending: float(rate) for ending, rate in bundle.settings["rates"].items()}
        return cls(source, target, decoder, rates)


def _pieces(corpus: ParallelCorpus, links: Links) -> PhraseTable:
    """A long piece that occurs only once is left out: most are, and short ones can make it up."""
    from smt.phrases.linked import linked_sides

    index = build_index(*linked_sides(corpus, links, SERIAL), SERIAL)
    table = build_table(index, SERIAL, whole=True)
    text = "\n".join(corpus.source.vocabulary.spell(corpus.source.sentences)).replace(" ", "")
    sizes = range(_SHORT_PIECE + 1, _LONGEST_PIECE + 1)
    counts = Counter(text[at : at + size] for size in sizes for at in range(len(text)))
    pieces = corpus.source.vocabulary.spell(table.sources)
    common = np.array([counts[piece.replace(" ", "")] > 1 for piece in pieces])
    return table.pruned(common | (table.sources.lengths <= _SHORT_PIECE), _SPELLINGS_OF_A_PIECE)


def _can_respell(word: str) -> bool:
    return len(word) >= SHORTEST and word.isalpha() and word.islower()


def _letters(word: str) -> str:
    return " ".join(f"^{word}$")


def _links(word: str, translation: str) -> list[tuple[int, int]]:
    """Links between the letters of two words, marks included; none if they are not alike."""
    matcher = SequenceMatcher(None, word, translation)
    if matcher.quick_ratio() < _LIKENESS or matcher.ratio() < _LIKENESS:
        return []
    links = [(0, 0), (len(word) + 1, len(translation) + 1)]
    for _, start, stop, first, last in matcher.get_opcodes():
        if start < stop and first < last:
            steps = range(max(stop - start, last - first))
            links += [(min(start + k, stop - 1) + 1, min(first + k, last - 1) + 1) for k in steps]
    return links
