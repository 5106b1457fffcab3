"""Turn the search's candidates into text, and into translations that explain themselves."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import TypeVar

import numpy as np

from smt.decode.candidates import Candidates
from smt.formats.links.links import Links
from smt.runtime.arrays import Bools, Float64s, Int64s, ranges
from smt.system.options.entries import OutputWords
from smt.system.options.renderer import tokenized
from smt.system.protect.knowledge import Knowledge
from smt.system.protect.span import Protected
from smt.system.source import Source
from smt.system.translation import Draft, Phrase, Span, Translation
from smt.system.trust.warnings import Warner
from smt.text.corpus import Corpus
from smt.text.raw.detokenizer import Detokenizer, Exact
from smt.text.raw.shortcuts import SHORTCUT_SIGNS, without_shortcut
from smt.text.raw.tokens import Tokens
from smt.text.raw.truecase import Style, restore_case
from smt.text.sentences import Sentences
from smt.text.vocabulary import Vocabulary

T = TypeVar("T")


@dataclass(frozen=True)
class Printer:
    """For the candidates that were `found` for one `source`."""

    knowledge: Knowledge
    source: Source
    found: Candidates
    improvised: Bools  # By output word: it is not from the table.
    output: OutputWords
    features: Sequence[str]
    confidences: Callable[[], Float64s]  # Each candidate's. Texts and drafts need none.
    phrases: Callable[[int, list[Span], list[Span]], list[Phrase]] | None = None

    def texts(self) -> list[str]:
        return self._printed().lines

    def drafts(self) -> list[Draft]:
        """Where each sentence has one candidate."""
        unknown = self._by_sentence(self.source.written.corpus.spellings(self._unknown))
        return [*map(Draft, self.texts(), unknown, self._warner.flagged.tolist())]

    def translations(self) -> list[list[Translation]]:
        """Each sentence's. Of those that print alike, the best stands for all."""
        found, printed, links = self.found, self._printed(), self._links
        values, scores = found.features.tolist(), found.scores.tolist()
        confidences = self.confidences().tolist()
        pairs = list(zip(links.source.tolist(), links.target.tolist()))
        ends, located = links.offsets.tolist(), self.source.written.spans()
        texts, placed, firsts = printed.lines, printed.spans(), found.targets.offsets.tolist()
        lists = []
        for (start, end), (first, stop), unknown in zip(
            pairwise(self.source.text.offsets.tolist()),
            pairwise(found.offsets.tolist()),
            self._by_sentence(self.source.text.places[self._unknown].tolist()),
        ):
            by_text: dict[str, Translation] = {}
            for each in range(first, stop):
                if (text := texts[each]) not in by_text:
                    spans = located[start:end], placed[firsts[each] : firsts[each + 1]]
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
    def _words(self) -> Corpus:
        """The candidates, as the search spelt them."""
        targets, vocabulary = self.found.targets, Vocabulary()
        distinct, each = np.unique(targets.words, return_inverse=True)
        ids = vocabulary.add(self.output.spellings(distinct))
        return Corpus(vocabulary, Sentences(ids[each], targets.offsets))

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

    @cached_property
    def _unknown(self) -> Int64s:
        """The tokens that training never saw."""
        return np.flatnonzero(self.source.unknown)

    def _by_sentence(self, items: list[T]) -> list[list[T]]:
        """Given an item for each unknown token."""
        bounds = np.searchsorted(self._unknown, self.source.text.offsets).tolist()
        return [items[start:stop] for start, stop in pairwise(bounds)]

    def _printed(self) -> Tokens:
        verbatim = np.zeros(len(self.found.targets.words), np.bool_)
        if self.source.pretokenized:
            return Tokens.joined(self._words, touching=verbatim)
        written, owners = self.source.written, self.found.owners
        lines = [*map(written.lines.__getitem__, owners.tolist())]
        exact = dict(chain(self._slashes(), self._renderings()))
        given = {place: piece.text for place, piece in exact.items() if piece.text}
        verbatim[list(given)] = True
        words = _without_shortcuts(self._styled(), lines).replaced(list(given), given.values())
        cased = restore_case(words, written.corpus.take(owners), verbatim)
        return Detokenizer(self.knowledge.reader.languages[1]).joined(cased, lines, exact)

    def _styled(self) -> Corpus:
        """The output's words, with the capitals of the headings and words that they come from."""
        source, origins, words = self.source, self._origins, self._words
        if not source.styles.any():
            return words
        styles = source.styles[origins % len(source.styles)]
        # These two are a word's own styles, and the others a whole line's.
        leads = origins > np.maximum.accumulate(np.append(-1, origins))[:-1]
        styles[(styles == Style.CAPITALISED) & ~leads] = Style.PLAIN
        styles[styles == Style.LOUD] = Style.PLAIN
        tokens, targets = self._linked_tokens
        styles[targets[source.styles[tokens] == Style.LOUD]] = Style.LOUD
        places, language = np.flatnonzero(styles), self.knowledge.target
        pairs = zip(map(Style, styles[places].tolist()), words.spellings(places))
        return words.replaced(places, [style.applied(word, language) for style, word in pairs])

    def _renderings(self) -> Iterator[tuple[int, Exact]]:
        """By place in `_words`, the tokens of renderings, which are printed as given."""
        spans, starts, ends = self._span_phrases()
        words = iter(self._words.spellings(ranges(starts, ends - starts)))
        for number, start, end in zip(spans.tolist(), starts.tolist(), ends.tolist()):
            phrase = tuple(islice(words, end - start))
            yield from self._rendered(self.source.protected[number], phrase, start)

    def _slashes(self) -> Iterator[tuple[int, Exact]]:
        """The slashes that had no space around them, though another in the line may have."""
        (tokens, targets), written = self._linked_tokens, self.source.written
        # Of several links to one slash, the first counts.
        links = np.flatnonzero(self.source.attached[tokens])[::-1]
        for link, word in zip(links.tolist(), self._words.spellings(targets[links])):
            if word == "/":
                goes_on = not written.text[written.ends[tokens[link]]].isspace()
                yield int(targets[link]), Exact("/", joined=True, before_word=goes_on)

    def _span_phrases(self) -> tuple[Int64s, Int64s, Int64s]:
        """Each span of each candidate, and the ends of its phrase in `_words`."""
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
        return spans, starts[phrases], ends[phrases]

    def _rendered(
        self, span: Protected, phrase: tuple[str, ...], first: int
    ) -> Iterable[tuple[int, Exact]]:
        language = self.knowledge.reader.languages[1]
        for words, pieces in tokenized(span.renderings, span.kind, language).items():
            for start in range(len(phrase) - len(words) + 1):
                if phrase[start : start + len(words)] == words:
                    return enumerate(self._touching(span, pieces), first + start)
        return ()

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


def _without_shortcuts(words: Corpus, sources: list[str]) -> Corpus:
    places = np.flatnonzero(words.letters.any(SHORTCUT_SIGNS.__contains__))
    lines = map(sources.__getitem__, words.sentences.owners[places].tolist())
    return words.replaced(places, map(without_shortcut, words.spellings(places), lines))
