"""What a reader should check in each candidate translation."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from smt.decode.candidates import Candidates
from smt.runtime.arrays import Bools, Int64s, counts_in, owners_of, ranges
from smt.system.protect.knowledge import ALWAYS, MAYBE, NEVER, Knowledge
from smt.system.source import Source
from smt.system.translation import Doubt, Span
from smt.text.corpus import Corpus

_KINDS: dict[str, Any] = {"copy": "number", "value": "number", "name": "name", "term": "term"}
_SHORTEST_CONTENT = 4  # Letters in a word that should not go missing.

_Note = tuple[Any, str]  # A kind and a message.
_COPIED = "copied", "the model has not learnt this word, so it was copied"
_GUESSED = "guessed", "the model has not learnt this word, so its translation is a guess"
_DROPPED = "dropped", "nothing in the translation stands for this word"
_CONTRAST = "negation", "this may be a negation, or a contrast"
_NEGATED = "negation", "this was translated with a negation"
_NAME_OR_WORD = "name", "this was taken for a word, but may be a name"
_TITLED = "name", "a title was added to this name"
_RUN_TOGETHER = "number", "this came to stand beside another number, and may read as a part of it"


class _Finding(NamedTuple):
    slots: Int64s
    notes: list[_Note]
    widths: Int64s | int = 1  # How many tokens from each slot on are meant.


class Warner:
    """`tokens` and `targets` are the ends of the candidates' links, counted through them all."""

    def __init__(
        self,
        knowledge: Knowledge,
        source: Source,
        found: Candidates,
        words: Corpus,
        improvised: Bools,
        tokens: Int64s,
        targets: Int64s,
    ) -> None:
        self._knowledge, self._source, self._found, self._words = knowledge, source, found, words
        self._improvised = np.append(improvised, False)  # The last is for tokens with no link.
        # A slot is one source token of one candidate.
        starts, lengths = source.text.offsets[found.owners], source.text.lengths[found.owners]
        self._tokens = ranges(starts, lengths)
        self._candidates = np.repeat(np.arange(len(lengths)), lengths)
        self._free = source.span_of[self._tokens] < 0
        self._positions = self._tokens - starts[self._candidates]
        owners = owners_of(found.targets.offsets, targets)
        slots = tokens + (np.cumsum(lengths) - lengths - starts)[owners]
        self._first, self._last = np.full((2, len(self._tokens)), -1)
        self._first[slots[::-1]], self._last[slots] = targets[::-1], targets
        self._findings = [
            *self._words_in_doubt(),
            *self._negations_in_doubt(slots, targets),
            *self._names_in_doubt(),
            *self._titles_added(slots, targets),
            *self._spans_in_doubt(),
            *self._numbers_run_together(),
        ]

    @property
    def flagged(self) -> Bools:
        """Whether each candidate has any doubt."""
        flagged = np.zeros(len(self._found.owners), np.bool_)
        for finding in self._findings:
            flagged[self._candidates[finding.slots]] = True
        return flagged

    def doubts(self, candidate: int, source: list[Span], target: list[Span]) -> list[Doubt]:
        """Given where its source's tokens are, and its own."""
        doubts = []
        for start, end, first, last, _, (kind, message) in sorted(self._rows.get(candidate, ())):
            first, last = sorted((first, last))
            there = (target[first][0], target[last][1]) if first >= 0 else None
            doubts.append(Doubt(kind, (source[start][0], source[end][1]), there, message))
        return doubts

    @cached_property
    def _rows(self) -> dict[int, list[tuple[Any, ...]]]:
        """By candidate, each doubt's first and last token on each side, its rank and its note."""
        rows = defaultdict(list)
        for rank, (slots, notes, widths) in enumerate(self._findings):
            shifts = self._found.targets.offsets[self._candidates[slots]]
            columns = (
                self._candidates[slots],
                self._positions[slots],
                self._positions[slots] + widths - 1,
                self._first[slots] - shifts,
                self._last[slots + widths - 1] - shifts,
            )
            for note, candidate, *row in zip(notes, *(column.tolist() for column in columns)):
                rows[candidate].append((*row, rank, note))
        return rows

    def _words_in_doubt(self) -> Iterator[_Finding]:
        source, letters = self._source, self._source.corpus.letters
        cased = letters.any(lambda letter: letter.lower() != letter.upper())
        worded = self._where(cased | letters.all(str.isalpha))
        slots = np.flatnonzero(worded & self._improvised[self._first])
        given = source.corpus.spellings(self._tokens[slots])
        made = self._words.spellings(self._first[slots])
        yield _Finding(slots, [_COPIED if a == b else _GUESSED for a, b in zip(given, made)])
        content = ~letters.among(self._knowledge.source.function_words)
        content &= letters.lengths >= _SHORTEST_CONTENT
        yield _alike(worded & self._where(content) & (self._first < 0), _DROPPED)

    def _negations_in_doubt(self, slots: Int64s, targets: Int64s) -> Iterator[_Finding]:
        knowledge, negations = self._knowledge, self._source.negations[self._tokens]
        turns = self._where(self._source.corpus.letters.among(knowledge.source.contrasts))
        yield _alike(turns & (negations == MAYBE), _CONTRAST)
        negators = np.append(knowledge.negators, 0).take(self._found.targets.words, mode="clip")
        negated = np.zeros(len(self._tokens), np.bool_)
        negated[slots[negators[targets] == ALWAYS]] = True
        expected = np.bincount(self._candidates, negations > 0, len(self._found.owners))
        made = counts_in(self._found.targets.offsets, negators == ALWAYS)
        added = (made > expected)[self._candidates] & (negations == NEVER)
        yield _alike(negated & added & self._free, _NEGATED)

    def _names_in_doubt(self) -> Iterator[_Finding]:
        """Those that were read in small letters. "Hans bil" is too common to doubt."""
        language, written, read = self._knowledge.source, self._source.written, self._source.corpus
        listed = written.corpus.letters.among(
            word
            for word in language.rarer_names
            if word.isupper() or word.lower() not in language.function_words
        )
        listed &= read.sentences.words != written.corpus.sentences.words
        yield _alike(self._where(listed), _NAME_OR_WORD)

    def _titles_added(self, slots: Int64s, targets: Int64s) -> Iterator[_Finding]:
        """A table that has learnt "Mr Berg" gives that title to every Berg."""
        knowledge, source = self._knowledge, self._source
        titles = knowledge.target_words.ids(map(str.title, knowledge.target.titles))
        added = np.append(np.isin(self._found.targets.words, titles), False) & ~self._improvised
        added[targets[self._free[slots]]] = False
        names = np.array([*(span.kind == "name" for span in source.protected), False])
        named = names[source.span_of[self._tokens]] & (self._first >= 0)
        yield _alike(named & (added[self._first] | added[self._first - 1]), _TITLED)

    def _spans_in_doubt(self) -> Iterator[_Finding]:
        source = self._source
        doubted = np.zeros(len(source.span_of), np.bool_)
        doubted[[span.start for span in source.protected if span.doubt]] = True
        slots = np.flatnonzero(doubted[self._tokens])
        spans = [source.protected[n] for n in source.span_of[self._tokens[slots]].tolist()]
        widths = np.array([span.end - span.start for span in spans], np.int64)
        yield _Finding(slots, [(_KINDS[span.kind], span.doubt) for span in spans], widths)

    def _numbers_run_together(self) -> Iterator[_Finding]:
        """As when the comma of "120, 250" is lost."""
        digits = self._source.corpus.letters.first(str.isdigit)
        slots = np.flatnonzero(digits[self._tokens])
        slots = slots[self._first[slots] >= 0]
        slots = slots[np.argsort(self._first[slots], kind="stable")]
        left, right, spans = slots[:-1], slots[1:], self._source.span_of[self._tokens]
        met = (self._last[left] + 1 == self._first[right]) & (left + 1 != right)
        met &= (self._candidates[left] == self._candidates[right]) & (spans[left] != spans[right])
        places = self._first[right[met]]
        pairs = zip(self._words.spellings(places - 1), self._words.spellings(places))
        found = right[met][np.array([(a[-1] + b[0]).isdigit() for a, b in pairs], np.bool_)]
        yield _Finding(found, [_RUN_TOGETHER] * len(found))

    def _where(self, tokens: Bools) -> Bools:
        """The slots of these tokens, outside protected spans."""
        return tokens[self._tokens] & self._free


def _alike(wanted: Bools, note: _Note) -> _Finding:
    slots = np.flatnonzero(wanted)
    return _Finding(slots, [note] * len(slots))
