"""What a reader should check in each candidate translation."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from smt.decode.candidates import Candidates
from smt.runtime.arrays import Bools, Int64s, ranges
from smt.system.protect.knowledge import ALWAYS, MAYBE, Knowledge
from smt.system.source import Source
from smt.system.translation import Doubt, Span

_KINDS: dict[str, Any] = {"copy": "number", "value": "number", "name": "name", "term": "term"}
_SHORTEST_CONTENT_WORD = 4


class Warner:
    """`tokens` and `targets` are the ends of the candidates' links, counted through them all."""

    def __init__(
        self,
        knowledge: Knowledge,
        source: Source,
        found: Candidates,
        words: list[str],
        tokens: Int64s,
        targets: Int64s,
    ) -> None:
        self._knowledge, self._source, self._found, self._words = knowledge, source, found, words
        # A slot is one source token of one candidate.
        starts, lengths = source.text.offsets[found.owners], source.text.lengths[found.owners]
        self._tokens = ranges(starts, lengths)
        self._candidates = np.repeat(np.arange(len(lengths)), lengths)
        self._positions = self._tokens - starts[self._candidates]
        owners = np.searchsorted(found.targets.offsets, targets, "right") - 1
        slots = tokens + (np.cumsum(lengths) - lengths - starts)[owners]
        self._first, self._last = np.full((2, len(self._tokens)), -1)
        self._first[slots[::-1]], self._last[slots] = targets[::-1], targets
        self._by_candidate: dict[int, list[tuple[int, ...]]] = defaultdict(list)
        self._notes: list[tuple[Any, str]] = []
        for chosen, widths, notes in self._findings(slots, targets):
            shifts = found.targets.offsets[self._candidates[chosen]]
            columns = (
                self._candidates[chosen],
                self._positions[chosen],
                self._positions[chosen] + widths - 1,
                self._first[chosen] - shifts,
                self._last[chosen + widths - 1] - shifts,
                len(self._notes) + np.arange(len(chosen)),
            )
            self._notes += notes
            for candidate, *row in zip(*(column.tolist() for column in columns)):
                self._by_candidate[candidate].append(tuple(row))

    def doubts(self, candidate: int, source: list[Span], target: list[Span]) -> list[Doubt]:
        """Given where its source's tokens are, and its own."""
        doubts = []
        for start, end, first, last, note in sorted(self._by_candidate.get(candidate, ())):
            kind, message = self._notes[note]
            first, last = sorted((first, last))
            there = (target[first][0], target[last][1]) if first >= 0 else None
            doubts.append(Doubt(kind, (source[start][0], source[end][1]), there, message))
        return doubts

    def _findings(self, slots: Int64s, targets: Int64s) -> Iterator[tuple[Int64s, Any, list[Any]]]:
        """Some slots, how many tokens from each are meant, and a kind and message for each."""
        source, knowledge = self._source, self._knowledge
        spellings, function_words = source.corpus.vocabulary.words, knowledge.source.function_words

        def where(by_word: list[bool]) -> Bools:
            passing = np.array(by_word, np.bool_)[source.corpus.sentences.words]
            return (passing & (source.span_of < 0))[self._tokens]

        worded = where([word.lower() != word.upper() or word.isalpha() for word in spellings])
        unknown = worded & (source.text.words >= len(knowledge.reader.vocabulary))[self._tokens]
        chosen = np.flatnonzero(unknown & (self._first >= 0))
        given = source.corpus.spellings(self._tokens[chosen])
        made = (self._words[place] for place in self._first[chosen].tolist())
        yield chosen, 1, [_COPIED if a == b else _GUESSED for a, b in zip(given, made)]

        content = [len(w) >= _SHORTEST_CONTENT_WORD and w not in function_words for w in spellings]
        chosen = np.flatnonzero(worded & where(content) & (self._first < 0))
        yield (
            chosen,
            1,
            [("dropped", "nothing in the translation stands for this word")] * len(chosen),
        )

        negations, negated = source.negations[self._tokens], np.zeros(len(self._tokens), np.bool_)
        negators = np.append(knowledge.negators, 0).take(self._found.targets.words, mode="clip")
        negated[slots[negators[targets] == ALWAYS]] = True
        turns = where([word in knowledge.source.contrasts for word in spellings])
        chosen = np.flatnonzero(turns & (negations == MAYBE))
        yield chosen, 1, [("negation", "this may be a negation, or a contrast")] * len(chosen)
        expected = np.bincount(self._candidates, negations > 0, len(self._found.owners))
        chosen = np.flatnonzero(negated & (expected[self._candidates] == 0))
        yield chosen, 1, [("negation", "this was translated with a negation")] * len(chosen)

        homonyms = {name.lower() for name in knowledge.source.rarer_names} - function_words
        chosen = np.flatnonzero(
            where([w in homonyms for w in spellings]) & source.first[self._tokens]
        )
        yield chosen, 1, [("name", "this was taken for a word, but may be a name")] * len(chosen)

        doubted = np.zeros(len(source.span_of), np.bool_)
        doubted[[span.start for span in source.protected if span.doubt]] = True
        chosen = np.flatnonzero(doubted[self._tokens])
        spans = [source.protected[n] for n in source.span_of[self._tokens[chosen]].tolist()]
        widths = np.array([span.end - span.start for span in spans], np.int64)
        yield chosen, widths, [(_KINDS[span.kind], span.doubt) for span in spans]


_COPIED = "copied", "training never saw this word, so it was copied"
_GUESSED = "guessed", "training never saw this word, so its translation is a guess"
