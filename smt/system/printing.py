"""Turn the search's candidates into text, and into translations that explain themselves."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from smt.decode.candidates import Candidates
from smt.formats.links.links import Links
from smt.runtime.arrays import Bools, Float64s, Int64s, owners_of, ranges
from smt.system.options.entries import OutputWords
from smt.system.options.renderer import Renderer
from smt.system.protect.knowledge import Knowledge
from smt.system.protect.span import Protected
from smt.system.source import Source
from smt.system.translation import Draft, Phrase, Span, Translation
from smt.system.trust.warnings import Warner
from smt.text.detokenizer import Detokenizer, Exact
from smt.text.shortcuts import may_hold_shortcut, without_shortcut
from smt.text.truecase import Style, restore_case


@dataclass(frozen=True)
class Printer:
    """For the candidates that were `found` for one `source`."""

    knowledge: Knowledge
    renderer: Renderer
    source: Source
    found: Candidates
    improvised: Bools  # By output word: it is not from the table.
    output: OutputWords
    features: Sequence[str]
    confidences: Callable[[], Float64s]  # Each candidate's. Texts and drafts need none.
    phrases: Callable[[int, list[Span], list[Span]], list[Phrase]] | None = None

    def texts(self) -> list[str]:
        return ["".join(pieces) for pieces in self._pieces()]

    def drafts(self) -> list[Draft]:
        """Where each sentence has one candidate."""
        return [
            Draft(text, [words[n] for n in unknown], self._warner.has_doubts(candidate))
            for candidate, (text, words, unknown) in enumerate(
                zip(self.texts(), self._written, self._unknown(), strict=True)
            )
        ]

    def translations(self) -> list[list[Translation]]:
        """Each sentence's. Of those that print alike, the best stands for all."""
        found, printed, links = self.found, self._pieces(), self._links
        values, scores = found.features.tolist(), found.scores.tolist()
        confidences = self.confidences().tolist()
        pairs = list(zip(links.source.tolist(), links.target.tolist()))
        ends, located = links.offsets.tolist(), self.source.written.spans()
        lists = []
        for (start, end), (first, stop), unknown in zip(
            pairwise(self.source.text.offsets.tolist()),
            pairwise(found.offsets.tolist()),
            self._unknown(),
        ):
            by_text: dict[str, Translation] = {}
            for each in range(first, stop):
                if (text := "".join(printed[each])) not in by_text:
                    spans = located[start:end], _spans(printed[each])
                    by_text[text] = Translation(
                        text,
                        scores[each],
                        dict(zip(self.features, values[each])),
                        *spans,
                        pairs[ends[each] : ends[each + 1]],
                        unknown,
                        confidences[each] if start < end else 1.0,
                        self._warner.doubts(each, *spans),
                        self.phrases(each, *spans) if self.phrases else [],
                    )
            lists.append(list(by_text.values()))
        return lists

    @cached_property
    def _warner(self) -> Warner:
        return Warner(
            self.knowledge,
            self.source,
            self.found,
            self._words,
            self.improvised,
            *self._linked_tokens,
        )

    @cached_property
    def _written(self) -> list[list[str]]:
        return list(self.source.written.corpus)

    @cached_property
    def _words(self) -> list[str]:
        return self.output.spellings(self.found.targets.words)

    @cached_property
    def _origins(self) -> Int64s:
        """By output word, its phrase's first token. Each candidate has its own copy of the text."""
        found, text = self.found, self.source.text
        lines = np.arange(len(found.owners)) * len(text.words) + text.offsets[found.owners]
        origins: Int64s = np.repeat(lines, found.targets.lengths) + found.phrase_starts
        return origins

    @cached_property
    def _links(self) -> Links:
        return self.found.word_links()

    @cached_property
    def _linked_tokens(self) -> tuple[Int64s, Int64s]:
        """Each link's two ends, counted through all the sentences and all the candidates."""
        links, candidates = self._links, self._links.owners
        source = self.source.text.offsets[self.found.owners[candidates]] + links.source
        return source, self.found.targets.offsets[candidates] + links.target

    def _unknown(self) -> list[list[int]]:
        """For each sentence, the tokens that training never saw."""
        words, offsets = self.source.text
        tokens = np.flatnonzero(words >= len(self.knowledge.reader.vocabulary))
        owners = owners_of(offsets, tokens)
        unknown: list[list[int]] = [[] for _ in offsets[1:]]
        for owner, place in zip(owners.tolist(), (tokens - offsets[owners]).tolist()):
            unknown[owner].append(place)
        return unknown

    def _pieces(self) -> list[list[str]]:
        """Each candidate's tokens as they are printed, with any space before each."""
        found = self.found
        bounds = list(pairwise(found.targets.offsets.tolist()))
        if self.source.pretokenized:
            outputs = (self._words[start:stop] for start, stop in bounds)
            return [each[:1] + [" " + token for token in each[1:]] for each in outputs]
        words, exact = self._styled(), self._exact()
        lines, sentences = self.source.written.lines, self._written
        detokenizer = Detokenizer(self.knowledge.reader.languages[1])
        printed, marked = [], may_hold_shortcut("".join(words))
        for number, (owner, (start, stop)) in enumerate(zip(found.owners.tolist(), bounds)):
            own = exact.get(number, {})
            tokens = words[start:stop]
            if marked and may_hold_shortcut("".join(tokens)):
                tokens = [without_shortcut(token, lines[owner]) for token in tokens]
            for place, piece in own.items():
                tokens[place] = piece.text or tokens[place]
            fixed = {place for place, piece in own.items() if piece.text}
            cased = restore_case(tokens, sentences[owner], fixed)
            printed.append(detokenizer.spaced(cased, lines[owner], own))
        return printed

    def _styled(self) -> list[str]:
        """The output's words, with the capitals of the headings and words that they come from."""
        source, origins = self.source, self._origins
        if not source.styles.any():
            return self._words
        words, styles = list(self._words), source.styles[origins % len(source.styles)]
        # These two are a word's own styles, and the others a whole line's.
        leads = origins > np.maximum.accumulate(np.append(-1, origins))[:-1]
        styles[(styles == Style.CAPITALISED) & ~leads] = Style.PLAIN
        styles[styles == Style.LOUD] = Style.PLAIN
        tokens, targets = self._linked_tokens
        styles[targets[source.styles[tokens] == Style.LOUD]] = Style.LOUD
        for place in np.flatnonzero(styles).tolist():
            words[place] = Style(styles[place]).applied(words[place], self.knowledge.target)
        return words

    def _exact(self) -> dict[int, dict[int, Exact]]:
        """By candidate and position, the tokens of renderings, which are printed as given."""
        exact: dict[int, dict[int, Exact]] = {}
        firsts = self.found.targets.offsets.tolist()
        for candidate, span, start, end in zip(*(each.tolist() for each in self._span_phrases())):
            phrase, position = self._words[start:end], start - firsts[candidate]
            pieces = self._rendered(self.source.protected[span], phrase, position)
            exact.setdefault(candidate, {}).update(pieces)
        for candidate, place, piece in self._slashes():
            exact.setdefault(candidate, {}).setdefault(place, piece)
        return exact

    def _slashes(self) -> Iterator[tuple[int, int, Exact]]:
        """The slashes that had no space around them, though another in the line may have."""
        source, written = self.source, self.source.written
        if not source.attached.any():
            return
        (tokens, targets), candidates = self._linked_tokens, self._links.owners
        for link in np.flatnonzero(source.attached[tokens]).tolist():
            if self._words[targets[link]] == "/":
                goes_on = not written.text[written.ends[tokens[link]]].isspace()
                piece = Exact("/", joined=True, before_word=goes_on)
                yield int(candidates[link]), int(self._links.target[link]), piece

    def _span_phrases(self) -> tuple[Int64s, Int64s, Int64s, Int64s]:
        """For each span of each candidate: those two, and the ends of its phrase in `_words`."""
        source, found = self.source, self.found
        span_starts = np.array([span.start for span in source.protected], np.int64)
        bounds = np.searchsorted(span_starts, source.text.offsets)
        counts = np.diff(bounds)[found.owners]
        candidates = np.repeat(np.arange(len(counts)), counts)
        spans = ranges(bounds[found.owners], counts)

        # A span's phrase is the last, in the source's order, that starts at or before it.
        starts = np.flatnonzero(np.diff(self._origins, prepend=-1))
        ends = np.append(starts[1:], len(self._origins))
        order = np.argsort(self._origins[starts])
        wanted = candidates * len(source.text.words) + span_starts[spans]
        phrases = order[np.searchsorted(self._origins[starts[order]], wanted, "right") - 1]
        return candidates, spans, starts[phrases], ends[phrases]

    def _rendered(self, span: Protected, phrase: list[str], first: int) -> dict[int, Exact]:
        for words, pieces in self.renderer.spellings(span, False).items():
            for start in range(len(phrase) - len(words) + 1):
                if tuple(phrase[start : start + len(words)]) == words:
                    return dict(enumerate(self._touching(span, pieces), first + start))
        return {}

    def _touching(self, span: Protected, pieces: list[Exact]) -> list[Exact]:
        """A copy touches a word beside it, if it did in the source."""
        if span.kind != "copy":
            return pieces
        written = self.source.written
        before = written.text[written.starts[span.start] - 1].isalnum()
        after = written.text[written.ends[span.end - 1]].isalnum()
        joined = bool(self.source.attached[span.start])
        pieces = [pieces[0]._replace(joined=joined, after_word=before), *pieces[1:]]
        return [*pieces[:-1], pieces[-1]._replace(before_word=after)]


def _spans(pieces: list[str]) -> list[Span]:
    end = 0
    return [(end + (piece[0] == " "), end := end + len(piece)) for piece in pieces]
