"""Find the pairs that are in the wrong languages, or were never translated.

An alignment score passes both. A copy aligns perfectly; a third language has unknown words only or,
in bulk, is learnt like the right one. Language identification (py3langid) is unsure of short lines,
and lacks many languages. So it sorts a sample, from which each side's usual words are learnt, and
a line is foreign only if the identifier and those words agree.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import py3langid
import regex

from smt.align.models.words import Words
from smt.runtime.arrays import Array, Bools, Float64s, Int64s, counts_in, offsets_of
from smt.text.corpus import Corpus, tokens_where
from smt.text.parallel import Languages, ParallelCorpus
from smt.text.sentences import Sentences
from smt.text.vocabulary import UNKNOWN, Vocabulary

_SAMPLE_PAIRS, _VOTING_PAIRS, _WORDS_A_LINE = 4000, 500, 20
_LEAST_NAMED_SHARE = 0.1  # Below it, the name is wrong or the identifier has another for it.
# A margin is ln P(line | the likeliest language) - ln P(line | the side's own), by the identifier.
_TRUSTED_MARGIN, _FOREIGN_MARGIN = 8, 32
_ODDS_WEIGHT, _ODDS_RANGE, _ALIEN_WEIGHT = 4, 2, 15
_ONE_SIDED = 5  # A word that is so many times as common on one side is usually translated.
_LONGEST_NAME = 3  # In words. Those with a capital count as one.

_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_CODE = regex.compile(r"(?=.*[/\\@_%=])[!-~]+")  # Such as an address, a path or a placeholder.


class SideWords(NamedTuple):
    """One side of some pairs, as words in lowercase, without numbers, marks or code."""

    own: Corpus  # The words that the other side of their pair lacks.
    shared: Corpus  # The rest, such as names. They say nothing of the language.
    ordinary: Int64s  # [pair]: how many of its tokens have words and are not written as names.


class SideLanguage(NamedTuple):
    """What is usual on one side of a corpus."""

    code: str  # The identifier's. For a language that it lacks, that of a similar one.
    familiar: Vocabulary  # The words that recur in this language.
    coverage: float  # The share of a new line's words that are familiar.
    alien: Vocabulary  # The words that recur only in foreign lines, or on the other side.
    threshold: float  # Higher where the identifier doubts even the lines of familiar words.

    def odds(self, text: Corpus) -> Float64s:
        """Each line's log odds of being foreign, where half as many words would be familiar."""
        familiar = _count_in(self.familiar, text)
        surprise = np.log((1 - self.coverage / 2) / (1 - self.coverage))
        odds: Float64s = (text.sentences.lengths - familiar) * surprise - familiar * np.log(2)
        return odds

    def foreign(self, side: SideWords) -> Bools:
        """Lines where margin + 4 min(odds, 2) + 15 alien words passes the threshold."""
        text = side.own
        odds = self.odds(text)
        evidence = _ODDS_WEIGHT * np.minimum(odds, _ODDS_RANGE)
        evidence += _ALIEN_WEIGHT * _count_in(self.alien, text)
        has_new_word = _count_in(self.familiar, text) < text.sentences.lengths
        suspects = np.flatnonzero(has_new_word & (side.ordinary > 0) & (odds > -_ODDS_RANGE))
        margins = _margins(text.take(suspects), self.code)
        foreign = np.zeros(len(text), np.bool_)
        foreign[suspects] = (margins > 0) & (margins + evidence[suspects] > self.threshold)
        return foreign


class LanguageFilter(NamedTuple):
    """What a sample shows of a corpus's two languages."""

    languages: list[SideLanguage]
    translated: Vocabulary  # The words that belong to one side, unlike names.

    @classmethod
    def of_corpus(cls, pairs: ParallelCorpus, named: Languages) -> "LanguageFilter":
        drawn = np.random.default_rng(0).choice(len(pairs), min(len(pairs), _SAMPLE_PAIRS), False)
        sides = _sides(pairs.take(drawn))
        codes = _main_languages(*(side.own[:_VOTING_PAIRS] for side in sides), named=named)
        margins = [_margins(side.own, code) for side, code in zip(sides, codes)]
        is_copy = sides[0].own.sentences.lengths * sides[1].own.sentences.lengths == 0
        trusted = (np.max(margins, axis=0) <= _TRUSTED_MARGIN) & ~is_copy
        counts = [_counts(side.own, trusted) + _counts(side.shared, trusted) for side in sides]
        belongs = [own > _ONE_SIDED * other + 3 for own, other in (counts, counts[::-1])]
        languages = [
            _learn(codes[n], sides[n].own, margins[n], trusted, belongs[1 - n]) for n in (0, 1)
        ]
        return cls(languages, _words_where(sides[0].own, belongs[0] | belongs[1]))

    @classmethod
    def of_model(cls, languages: Sequence[Words]) -> "LanguageFilter":
        """For text that is read a block at a time: learn from the words that a model has seen."""
        counts = [np.rint(w.traits.frequencies[:-1] / w.traits.frequencies[-1]) for w in languages]
        ends = [np.cumsum(each, dtype=np.int64) for each in counts]
        size = min(_SAMPLE_PAIRS * _WORDS_A_LINE, *(int(each[-1]) for each in ends))
        offsets, random = np.r_[0:size:_WORDS_A_LINE, size], np.random.default_rng(0)
        drawn = (
            np.searchsorted(each, random.choice(each[-1], size, False), "right") for each in ends
        )
        sides = (
            Corpus(words.vocabulary, Sentences(ids.astype(np.int32), offsets))
            for words, ids in zip(languages, drawn)
        )
        return cls.of_corpus(ParallelCorpus(*sides), (None, None))

    def faults(self, pairs: ParallelCorpus) -> dict[str, Bools]:
        sides, codes = _sides(pairs), [language.code for language in self.languages]
        foreign = [language.foreign(side) for language, side in zip(self.languages, sides)]
        return {
            "untranslated": self._copies(sides) & (codes[0] != codes[1]),
            f"in other languages than {' and '.join(codes)}": foreign[0] | foreign[1],
        }

    def _copies(self, sides: list[SideWords]) -> Bools:
        """A name, a number or a word such as "OK" may well be its own translation."""
        text, own = sides[0].shared, [side.own.sentences.lengths for side in sides]
        ordinary = sides[0].ordinary
        translated = _count_in(self.translated, text)
        is_prose = (translated > 1) & (2 * translated >= text.sentences.lengths)
        copies: Bools = is_prose & (np.minimum(*own) == 0) & (ordinary > 0)
        # With too few known words, length tells, or being clearly not in one side's language.
        same = np.flatnonzero((np.maximum(*own) == 0) & (ordinary > 0) & ~copies)
        copies[same] = np.minimum(ordinary + 1, text.sentences.lengths)[same] > _LONGEST_NAME
        for language in self.languages:
            copies[same] |= _margins(text.take(same), language.code) > language.threshold
        return copies


def _words_in(token: str) -> list[str]:
    return [] if _CODE.fullmatch(token) else _LETTERS.findall(token)


def _is_ordinary(token: str) -> bool:
    """Whether it has words, and none is written as a name is."""
    words = [word for word in _words_in(token) if len(word) > 1]
    return bool(words) and not any(word[0].isupper() and not word.isupper() for word in words)


def _sides(pairs: ParallelCorpus) -> list[SideWords]:
    """Both in one vocabulary."""
    pairs = pairs.where(np.ones(len(pairs), np.bool_))  # Drops the words of other pairs.
    both = Corpus.join([pairs.source, pairs.target])
    ordinary = np.split(counts_in(both.sentences.offsets, tokens_where(both, _is_ordinary)), 2)
    both = both.respelt(" ".join(_words_in(token)).lower() for token in both.vocabulary.words)
    texts = [both.sentences.between(start, start + len(pairs)) for start in (0, len(pairs))]
    keys = [text.owners << 32 | text.words for text in texts]
    others = np.sort(keys[1]), np.sort(keys[0])
    shared = [b.searchsorted(a) != b.searchsorted(a, "right") for a, b in zip(keys, others)]

    def only(text: Sentences, tokens: Bools) -> Corpus:
        offsets = offsets_of(counts_in(text.offsets, tokens))
        return Corpus(both.vocabulary, Sentences(text.words[tokens], offsets))

    return [
        SideWords(only(texts[n], ~shared[n]), only(texts[n], shared[n]), ordinary[n])
        for n in (0, 1)
    ]


def _main_languages(*sides: Corpus, named: Languages) -> tuple[str, ...]:
    """The pair of languages with the most words, or the named one even if junk outweighs it."""
    votes: Counter[tuple[str, ...]] = Counter()
    weights = np.minimum(*(side.sentences.lengths for side in sides)).tolist()
    for weight, *lines in zip(weights, *(side.lines() for side in sides)):
        votes[tuple(py3langid.classify(f" {line} ")[0] for line in lines)] += weight
    for codes, count in votes.most_common():
        fits = all(name in (code, None) for name, code in zip(named, codes))
        if fits and count >= _LEAST_NAMED_SHARE * votes.total():
            return codes
    return votes.most_common(1)[0][0]


def _learn(code: str, text: Corpus, margins: Array, trusted: Bools, theirs: Bools) -> SideLanguage:
    """`trusted` marks the lines that are in the language, and `theirs` the other side's words."""
    seen, anywhere = _counts(text, trusted), text.word_counts()
    # A few foreign lines pass for the language, so a word must not be far commoner in the others.
    familiar = (seen > 1) & (4 * seen * anywhere.sum() > anywhere * seen.sum())
    # Leave-one-out: a word that was seen twice is not familiar without the occurrence in question.
    coverage = (seen[familiar & (seen > 2)].sum() + 1) / (seen.sum() + 2)
    language = SideLanguage(code, _words_where(text, familiar), coverage, Vocabulary(), 0)
    odds = language.odds(text)
    threshold = _FOREIGN_MARGIN + 1.5 * float(np.percentile([0, *margins[odds < 0]], 90))
    abroad = _counts(text, (margins > threshold) & (odds > 0))
    alien = ((abroad > 1) & (abroad > 10 * seen)) | (theirs & (seen == 0))
    return language._replace(alien=_words_where(text, alien), threshold=threshold)


def _margins(text: Corpus, code: str) -> Float64s:
    def margin(line: str) -> float:
        found, score = py3langid.classify(line)  # Far quicker than ranking every language.
        return 0.0 if found == code else float(score - dict(py3langid.rank(line))[code])

    return np.array([margin(f" {line} ") for line in text.lines()])


def _counts(text: Corpus, lines: Bools) -> Int64s:
    return np.bincount(text.sentences.where(lines).words, minlength=len(text.vocabulary))


def _words_where(text: Corpus, chosen: Bools) -> Vocabulary:
    return Vocabulary(text.vocabulary.decode(np.flatnonzero(chosen).astype(np.int32)))


def _count_in(words: Vocabulary, text: Corpus) -> Int64s:
    """How many of each line's words are among these."""
    return counts_in(text.sentences.offsets, text.in_ids_of(words).words != UNKNOWN)
