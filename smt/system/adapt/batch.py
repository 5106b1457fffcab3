"""Turn raw pairs into the journal's columns: cut them into sentences and tokens, and link those."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from smt.formats.links.links import Links
from smt.phrases.linked import linked_sides, literal
from smt.phrases.side import UNLINKED, LinkedSide
from smt.phrases.table import links_from_bits
from smt.runtime.arrays import Array, Bools, Int32s, counts_in, offsets_of
from smt.runtime.counting import KeyCounts
from smt.runtime.job import SERIAL
from smt.system.adapt.index import Learnt, key_of
from smt.system.adapt.journal import BATCH, PAIR, TOKEN, WORD, BatchColumns
from smt.system.adapt.links import link_counts, link_words
from smt.system.adapt.stems import stems_of
from smt.system.protect.knowledge import ALWAYS, MAYBE, NEVER
from smt.system.reader import SourceReader
from smt.system.source import Protector, Source
from smt.system.translation import Lesson
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from smt.text.raw.boundaries import SentenceSplitter
from smt.text.raw.tokens import Tokens
from smt.text.raw.truecase import Casing, Truecaser
from smt.text.sentences import Sentences
from smt.text.splitter import Splitter
from smt.text.vocabulary import UNKNOWN, Vocabulary

_SLACK = 15  # Characters.


class Linked(NamedTuple):
    """Some pairs, ready for phrases to be extracted. One that is unfit has no tokens there."""

    written: tuple[Tokens, Tokens]
    corpus: ParallelCorpus  # The source as it is written, and the target truecased.
    links: Links


class Pupil:
    """Reads pairs as one translator does."""

    def __init__(self, protector: Protector, target: Splitter) -> None:
        self.protector, self._knowledge = protector, protector.knowledge
        languages = self._knowledge.reader.languages
        self.splitters = SentenceSplitter(languages[0]), SentenceSplitter(languages[1])
        self._truecaser = target.truecaser or Truecaser(Vocabulary(), Vocabulary())
        words, from_moses = self._knowledge.target_words, self._knowledge.reader.from_moses
        self._target = SourceReader(words, self._truecaser, languages[::-1], from_moses)

    def columns(
        self, lessons: Sequence[Lesson], pretokenized: bool, learnt: Learnt, counts: list[KeyCounts]
    ) -> BatchColumns:
        """For a batch that comes after all that is `learnt`, whose link `counts` are given."""
        pairs: list[Lesson] = []
        taught: list[int] = []
        keys = {key_of(lesson.source) for lesson in lessons}
        for lesson in lessons:
            parts = self._sentences(lesson)
            own = [part for part in parts if key_of(part.source) not in keys]
            taught += range(len(pairs) + bool(parts), len(pairs) + 1 + len(own))
            pairs += lesson, *own
        linked = self.linked([pairs[n][1:] for n in taught], pretokenized, counts, teaching=True)
        texts = [text.encode() for pair in pairs for text in pair[1:]]
        table = np.zeros(len(pairs), PAIR)
        table["key"] = [key_of(pair.source) for pair in pairs]
        table["lesson"] = [pair.number for pair in pairs]
        table["bytes"] = np.reshape([*map(len, texts)], (-1, 2))
        for side, corpus in enumerate((linked.corpus.source, linked.corpus.target)):
            table["tokens"][taught, side] = corpus.sentences.lengths
        batch = np.array([(len(pairs), lessons[-1].number + 1, pretokenized)], BATCH)
        text = np.frombuffer(b"".join(texts), np.uint8)
        return BatchColumns(
            batch, table, text, *_token_columns(linked, learnt, self._target.languages[1])
        )

    def read(
        self, pairs: Sequence[Sequence[str]], pretokenized: bool
    ) -> tuple[Source, Tokens, Corpus]:
        """The sources; and the targets, as they are written and truecased."""
        source = self.protector.read([pair[0] for pair in pairs], pretokenized)
        lines = [pair[1] for pair in pairs]
        target = self._target.given_tokens(lines) if pretokenized else self._tokens(lines, source)
        return source, target, target.corpus if pretokenized else self._truecased(target.corpus)

    def linked(
        self,
        pairs: Sequence[Sequence[str]],
        pretokenized: bool,
        counts: Sequence[KeyCounts] = (),
        teaching: bool = False,
    ) -> Linked:
        source, target, cased = self.read(pairs, pretokenized)
        fits = np.maximum(source.text.lengths, cased.sentences.lengths) < UNLINKED
        if teaching:
            fits &= self._negated_alike(source, cased)
        read, written, cased = (
            _only(fits, c) for c in (source.corpus, source.written.corpus, cased)
        )
        links = link_words(ParallelCorpus(read, cased), self._knowledge, counts)
        return Linked((source.written, target), ParallelCorpus(written, cased), links)

    def _negated_alike(self, source: Source, target: Corpus) -> Bools:
        """Parts of the other pairs would mislead: "inte möjlig" may be "impossible"."""
        if not (len(kinds := self._knowledge.negators) and self._knowledge.source.negators):
            return np.ones(len(target), np.bool_)
        words = target.in_ids_of(self._knowledge.target_words)
        sides = (source.text, source.negations), (words, np.append(kinds, NEVER)[words.words])
        (sure, possible), (other_sure, other_possible) = (
            [counts_in(text.offsets, own >= least) for least in (ALWAYS, MAYBE)]
            for text, own in sides
        )
        alike: Bools = (sure <= other_possible) & (other_sure <= possible)
        return alike

    def _sentences(self, lesson: Lesson) -> list[Lesson]:
        """Its sentences, if it is more than one, and they plainly answer each other."""
        source, target = (
            [text[start:end] for start, end in splitter.spans(text)]
            for text, splitter in zip(lesson[1:], self.splitters)
        )
        if len(source) != len(target) or source == [lesson.source]:
            return []
        ratio = len(lesson.target) / len(lesson.source)
        for one, other in zip(source, target):
            if not 0.6 < (len(other) + _SLACK) / (ratio * len(one) + _SLACK) < 1 / 0.6:
                return []
        return [Lesson(lesson.number, *pair) for pair in zip(source, target)]

    def _tokens(self, lines: list[str], source: Source) -> Tokens:
        """What is copied is one token, as it is in a translation."""
        lines, whole = self._target.tidied(lines), []
        text, bounds = "\n".join([*lines, ""]), np.cumsum([0, *(len(line) + 1 for line in lines)])
        copies = [span for span in source.protected if span.kind == "copy"]
        owners = np.searchsorted(source.text.offsets, [span.end for span in copies]) - 1
        taken = np.zeros(len(text), np.bool_)
        for span, line in zip(copies, owners.tolist()):
            copy, start = span.renderings[0], bounds[line]
            while (start := text.find(copy, start, bounds[line + 1])) >= 0 and taken[start]:
                start += 1
            if start >= 0 and not taken[start : start + len(copy)].any():
                taken[start : start + len(copy)] = True
                whole.append((start, start + len(copy)))
        return Tokens.of(lines, self._target.tokenizer, [*chain(*whole)], sorted(whole))

    def _truecased(self, written: Corpus) -> Corpus:
        """A first word that the model lacks is lowered too, if the language has it so."""
        corpus = self._truecaser.apply(written)
        firsts = np.flatnonzero(Casing.of(corpus).starts)
        given = corpus.spellings(firsts)
        small = [word.lower() for word in given]
        lowered = self._knowledge.in_target_list(small) & np.array([*map(str.istitle, given)], bool)
        lowered &= self._truecaser.lowercase.ids(small) == UNKNOWN
        corpus.sentences.words[firsts[lowered]] = corpus.vocabulary.add(small)[lowered]
        return corpus


def learnt_counts(learnt: Learnt, first: int) -> KeyCounts:
    """The `link_counts` of the pairs from the `first` on."""

    def corpus(side: LinkedSide) -> Corpus:
        words, offsets = Sentences(side.words, side.offsets).between(first, len(learnt))
        used, ids = np.unique(words, return_inverse=True)
        return Corpus(Vocabulary(learnt.spelt(used)), Sentences(ids.astype(np.int32), offsets))

    pairs, target = ParallelCorpus(corpus(learnt.source), corpus(learnt.target)), learnt.target
    own = slice(target.offsets[first], None)
    offsets, lows = pairs.target.sentences.offsets, target.low[own].astype(np.int64)
    return link_counts(pairs, links_from_bits(target.links[own], offsets, lows))


def _only(kept: Bools, corpus: Corpus) -> Corpus:
    """The other sentences are left empty."""
    lengths = corpus.sentences.lengths
    offsets = offsets_of(lengths * kept)
    return corpus.with_sentences(Sentences(corpus.sentences.words[kept.repeat(lengths)], offsets))


def _token_columns(linked: Linked, learnt: Learnt, language: str | None) -> tuple[Array, ...]:
    corpora = linked.corpus.source, linked.corpus.target
    spellings = [word for corpus in corpora for word in corpus.vocabulary.words]
    spellings = list(dict.fromkeys([*spellings, *map(str.lower, spellings)]))
    ids = learnt.ids_of(spellings)
    new = [spellings[n] for n in np.flatnonzero(ids == UNKNOWN).tolist()]
    ids[ids == UNKNOWN] = len(learnt.counts) + np.arange(len(new))
    id_of = dict(zip(spellings, ids.tolist()))
    words = np.zeros(len(new), WORD)
    words["small"], words["stem"] = [id_of[word.lower()] for word in new], stems_of(new, language)
    words["literal"] = [*map(literal, new)]
    letters = np.frombuffer("".join(word + "\n" for word in new).encode(), np.uint8)

    unweighted = [np.zeros(len(corpus.sentences.words), np.float32) for corpus in corpora]
    sides = linked_sides(linked.corpus, linked.links, SERIAL, unweighted)
    tokens, folded = [], []
    for corpus, side in zip(corpora, sides):
        own = corpus.vocabulary.words
        tokens.append(_packed(side, np.array([id_of[word] for word in own], np.int32)))
        small = np.array([id_of[word.lower()] for word in own], np.int64)
        folded.append(corpus.sentences.owners << 32 | small[side.words])
    others = np.append(np.sort(folded[1]), -1)  # np.isin would take ten times as long.
    copied = others[np.searchsorted(others[:-1], folded[0])] == folded[0]
    return words, letters, *tokens, (sides[0].high >= 0) & ~copied


def _packed(side: LinkedSide, ids: Int32s) -> Array:
    return np.rec.fromarrays([ids[side.words], side.low, side.high, side.links], TOKEN)
