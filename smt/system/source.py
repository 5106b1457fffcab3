"""Make sentences ready for the search: their tokens, their protected spans and their ids."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.phrases.table import MAX_SOURCE_WORDS
from smt.runtime.arrays import Array, Bools, Int64s, offsets_of, ranges
from smt.system.protect.capitals import Capitals
from smt.system.protect.copies import is_note
from smt.system.protect.foreign import Native, foreign_stretches
from smt.system.protect.knowledge import Knowledge
from smt.system.protect.names import Names
from smt.system.protect.negation import Negation
from smt.system.protect.rules import Rules
from smt.system.protect.span import BLANK, Protected
from smt.system.terms.glossary import Glossary
from smt.text.corpus import Corpus, tokens_where
from smt.text.raw.tokens import Tokens
from smt.text.raw.truecase import SENTENCE_ENDS, Style
from smt.text.sentences import Sentences
from smt.text.vocabulary import UNKNOWN

_WALLS = SENTENCE_ENDS | frozenset(':;"()[]/|')


class Source(NamedTuple):
    """The arrays are by token, and tokens are counted through all the sentences."""

    pretokenized: bool
    written: Tokens
    corpus: Corpus  # Truecased.
    text: Sentences  # The same in the model's ids. New words have ids after those.
    protected: list[Protected]  # In tokens, and in order.
    span_of: Int64s  # Its place in `protected`, or -1.
    first: Bools  # It starts a sentence.
    styles: Array  # The `Style` of its capitals.
    negations: Array
    unknown: Bools  # The model has never seen its word.
    walls: Bools  # No word may be moved across it.
    attached: Bools  # It is a slash or a note's number, with no space before it.


class Protector:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge, self._reader = knowledge, knowledge.reader
        self.rules = Rules(*self._reader.languages, learnt=self._reader.vocabulary)
        self.negation = Negation(knowledge)
        self._names = Names(knowledge)

    def read(
        self,
        lines: Sequence[str],
        pretokenized: bool,
        glossary: Glossary | None = None,
        native: Native | None = None,
    ) -> Source:
        """Text that the user has tokenised keeps its tokens and case. Only terms are protected."""
        if pretokenized:
            tokens = self._reader.given_tokens(lines)
            spans = _in_tokens(tokens, self._terms(tokens, glossary, pretokenized))
            corpus, size = tokens.corpus, len(tokens.starts)
            first, styles = np.zeros(size, np.bool_), np.full(size, Style.PLAIN)
        else:
            tokens, spans = self._cut(self._reader.tidied(lines), glossary, native)
            taken = _owners(spans, len(tokens.starts)) >= 0
            capitals = Capitals(tokens.corpus, taken, self.knowledge)
            spans = sorted([*spans, *self._names.spans(tokens, capitals)])
            first, styles = capitals.first, capitals.styles
            corpus = self._truecased(tokens.corpus, first & ~capitals.people, styles)
        vocabulary, words = self._reader.vocabulary, corpus.sentences.words
        ids = vocabulary.ids_of(corpus.vocabulary)
        new = np.flatnonzero(ids == UNKNOWN).astype(np.int32)
        ids[new] = len(vocabulary) + np.arange(len(new))
        span_of = _owners(spans, len(words))
        negations = self.negation.of_tokens(corpus) * (span_of < 0)
        attached = _attached(tokens) & (not pretokenized)
        walls = _walls(corpus, spans) | _beside(attached, corpus, spans, span_of)
        walls &= not self._reader.from_moses
        text = corpus.sentences.mapped(ids)
        by_token = span_of, first, styles, negations, text.words >= len(vocabulary), walls, attached
        return Source(pretokenized, tokens, corpus, text, spans, *by_token)

    def _cut(
        self, lines: list[str], glossary: Glossary | None, native: Native | None
    ) -> tuple[Tokens, list[Protected]]:
        """Tokens that end where spans do.

        A term gives way only to a longer copy or number, and a rule's span to a foreign stretch.
        """
        spans = self._by_rule(lines)
        tokens = self._tokens(lines, spans)
        if terms := self._terms(tokens, glossary, pretokenized=False):
            terms = [term for term in terms if not _gives_way(term, spans, tokens.text)]
            spans = sorted(terms + self._by_rule(_blanked(tokens, terms)))
        if foreign := list(foreign_stretches(tokens, self.knowledge, native)):
            foreign = _clear_of(foreign, terms)
            spans = sorted(foreign + _clear_of(spans, foreign))
        if terms or foreign:
            tokens = self._tokens(lines, spans)
        return tokens, _in_tokens(tokens, spans)

    def _by_rule(self, lines: list[str]) -> list[Protected]:
        """In characters, counted through all the lines."""
        starts = offsets_of(np.array([len(line) + 1 for line in lines])).tolist()
        return [
            Protected(start + span.start, start + span.end, *span[2:])
            for start, spans in zip(starts, self.rules.spans(lines))
            for span in spans
        ]

    def _tokens(self, lines: list[str], spans: list[Protected]) -> Tokens:
        """A copy is one token, and so is a span that may have too many for a phrase."""
        whole = [s[:2] for s in spans if s.kind == "copy" or s.end - s.start > MAX_SOURCE_WORDS]
        cuts = [edge for span in spans for edge in span[:2]]
        return Tokens.of(lines, self._reader.tokenizer, cuts, whole)

    def _terms(
        self, tokens: Tokens, glossary: Glossary | None, pretokenized: bool
    ) -> list[Protected]:
        if glossary is None:
            return []
        return [
            Protected(
                int(tokens.starts[first + term.start]),
                int(tokens.ends[first + term.start + term.length - 1]),
                "term",
                tuple(map(" ".join, term.translations)),
                term.doubt,
            )
            for first, words in zip(tokens.corpus.sentences.offsets.tolist(), tokens.corpus)
            for term in glossary.terms_in(words, self.knowledge, pretokenized)
        ]

    def _truecased(self, written: Corpus, first: Bools, styles: Array) -> Corpus:
        """Words that owe their capitals to their place or a style get their usual spellings."""
        styled = styles != Style.PLAIN
        places = np.flatnonzero(first & ~written.letters.has_inner_capital | styled)
        given = written.spellings(places)
        small = [word.lower() for word in given]
        lowered = (self.knowledge.in_source_list(small) & styled[places]).tolist()
        unseen = [own if lower else word for word, own, lower in zip(given, small, lowered)]
        return written.replaced(places, self._reader.truecaser.usual_spellings(small, unseen))


def _walls(corpus: Corpus, spans: list[Protected]) -> Bools:
    """Punctuation; marks, as in **this**; and the ends of "Voyager 1" and "7.9 s"."""
    walls = corpus.letters.among(_WALLS)
    walls[[s.start for s in spans if s.kind == "copy" and _is_symbols(s.renderings[0])]] = True
    line_starts = set(corpus.sentences.offsets.tolist())
    for left, right in pairwise(spans):
        if left.end == right.start and right.start not in line_starts:
            text = right.renderings[0]
            walls[right.start] |= text.isdigit() if left.kind == "name" else len(text) == 1
    return walls


def _attached(tokens: Tokens) -> Bools:
    letters = tokens.corpus.letters
    marks = tokens_where(tokens.corpus, is_note, among=letters.last(str.isdigit))
    marks |= letters.among("/")
    marks[1:] &= tokens.starts[1:] == tokens.ends[:-1]
    marks[:1] = False
    return marks


def _beside(attached: Bools, corpus: Corpus, spans: list[Protected], span_of: Int64s) -> Bools:
    """Walls that keep each attached mark with the word or span before it, and a slash's next."""
    walls, places = attached.copy(), np.flatnonzero(attached)
    for place, mark in zip(places.tolist(), corpus.spellings(places)):
        span = span_of[place - 1]
        walls[spans[span].start if span >= 0 else place - 1] = True
        walls[place + 1 : place + 2] |= mark == "/"
    return walls


def _is_symbols(text: str) -> bool:
    return not any(map(str.isalnum, text)) and not "\ue000" <= text <= "\uf8ff"


def _in_tokens(tokens: Tokens, spans: list[Protected]) -> list[Protected]:
    edges = np.searchsorted(tokens.starts, [span[:2] for span in spans]).tolist()
    return [Protected(a, b, *span[2:]) for (a, b), span in zip(edges, spans) if a < b]


def _owners(spans: list[Protected], size: int) -> Int64s:
    starts, ends = np.array([span[:2] for span in spans], np.int64).reshape(-1, 2).T
    owners = np.full(size, -1)
    owners[ranges(starts, ends - starts)] = np.repeat(np.arange(len(spans)), ends - starts)
    return owners


def _overlapping(span: Protected, others: list[Protected]) -> Iterator[Protected]:
    """`others` are in order, and do not overlap each other."""
    place = bisect_right(others, span.start, key=lambda other: other.end)
    while place < len(others) and others[place].start < span.end:
        yield others[place]
        place += 1


def _clear_of(spans: Iterable[Protected], others: list[Protected]) -> list[Protected]:
    return [span for span in spans if not any(_overlapping(span, others))]


def _gives_way(term: Protected, spans: list[Protected], text: str) -> bool:
    return any(
        (span.start < term.start or span.end > term.end)
        and (span.kind == "copy" or text[term.start : term.end].isdigit())
        for span in _overlapping(term, spans)
    )


def _blanked(tokens: Tokens, spans: list[Protected]) -> list[str]:
    """The lines, with no text left in these spans for a rule to find."""
    letters = list(tokens.text)
    for span in spans:
        letters[span.start : span.end] = BLANK * (span.end - span.start)
    return tokens._replace(text="".join(letters)).lines
