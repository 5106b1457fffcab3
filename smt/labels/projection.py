"""Link two sides once, and carry any number of annotations across."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from smt.align.aligner import Aligner, tokens_of
from smt.align.corpus.files import warn_if_few
from smt.align.encoder.model import Encoder
from smt.align.links import Alignment
from smt.formats.links.links import Links
from smt.formats.skipped import Skipped
from smt.labels import bio
from smt.labels.linked import LinkedWords
from smt.labels.spans import Span, carry_spans, common_words
from smt.labels.tags import NO_LABEL, carry_tags
from smt.runtime.arrays import owners_of
from smt.runtime.errors import SmtError, expect
from smt.runtime.files.output import PathLike
from smt.text.corpora.sources import read_parallel
from smt.text.given import Bitext, Sentence, listed
from smt.text.parallel import Languages, ParallelCorpus
from smt.text.raw.offsets import token_offsets

_WEAKEST_LINK = 0.05
_GAP = re.compile(r"[\s\0\ufeff]+")


class Projector:
    """Carries labels from sentences to their translations. What it cannot carry is logged."""

    def __init__(
        self,
        source: Iterable[Sentence],
        target: Iterable[Sentence],
        *,
        links: Links | Alignment | Iterable[Iterable[tuple[int, int]]] | None = None,
        aligner: Aligner | None = None,
        corpus: Bitext | None = None,
        encoder: Encoder | PathLike | None = None,
        languages: Languages = (None, None),
        threads: int | None = None,
    ) -> None:
        """Link the words, by default with an aligner trained on these sentences.

        Args:
            source, target: The sentences of each side, as lists of tokens or as raw strings.
            links: Each pair's links between tokens, in place of aligning.
            aligner: A trained aligner, in place of training one.
            corpus: Further parallel text to train on.
            encoder: A pretrained encoder to guide the aligner, or its name.
            languages: Source and target codes, for the tokeniser.
            threads: How many to use.
        """
        if links is not None and any(each is not None for each in (aligner, corpus, encoder)):
            raise SmtError("given links need no aligner, corpus or encoder")
        if aligner is not None and corpus is not None:
            raise SmtError("a saved aligner is not trained again, so it takes no corpus")
        self._sides, self._has_reported = (_sentences(source), _sentences(target)), False
        if len(self._sides[0]) != len(self._sides[1]):
            sizes = [len(side) for side in self._sides]
            raise SmtError(f"the source has {sizes[0]:,} sentences but the target has {sizes[1]:,}")
        text = ParallelCorpus.from_lines(*self._sides)
        text = (
            aligner.tokenize(text)
            if aligner and aligner.tokenized_as
            else tokens_of(text, languages)
        )
        if links is None:
            if aligner is None:
                more = [] if corpus is None else [tokens_of(read_parallel(corpus), languages)]
                training = ParallelCorpus.join([text, *more])
                if encoder is None:
                    warn_if_few(len(training))
                aligner = Aligner.train(training, threads=threads)
            links = aligner.explain(text, threshold=_WEAKEST_LINK, encoder=encoder, threads=threads)
        if not isinstance(links, Alignment):
            links = (links if isinstance(links, Links) else Links.of(links)).ordered()
        self._words = LinkedWords.of(text, links)

    def __repr__(self) -> str:
        return f"<Projector of {len(self._words.source):,} pairs>"

    def tags(self, tags: Iterable[Sequence[str]]) -> list[list[str]]:
        """A label for each target token. BIO tags are carried as whole spans.

        Args:
            tags: For each source sentence, a label for each token.
        """
        source, target = self._words.source.sentences, self._words.target.sentences
        given = [listed(each, "a list of labels") for each in self._each_pair(tags, "labels")]
        for number, (length, own) in enumerate(zip(source.lengths.tolist(), given), 1):
            if len(own) != length:
                raise SmtError(f"sentence {number} has {length} tokens but {len(own)} labels")
        numbers = {tag: n for n, tag in enumerate(dict.fromkeys(chain(*given)))}
        for tag in numbers:
            expect(tag, str, "a label, which is a string")
        if bio.is_bio(numbers):
            found, scheme = self._carried([*map(bio.spans_of, given)]), bio.scheme_of(numbers)
            return [
                bio.tags_of(filter(None, spans), length, scheme)
                for length, spans in zip(target.lengths.tolist(), found)
            ]
        if not self._has_reported:
            self._report_unlinked()
        chosen = carry_tags(self._words, np.fromiter(map(numbers.get, chain(*given)), np.int32))
        names = dict(enumerate(numbers)) | {NO_LABEL: "_"}
        labels = [names[number] for number in chosen.tolist()]
        return [labels[start:end] for start, end in pairwise(target.offsets.tolist())]

    def spans(self, spans: Iterable[Iterable[tuple[int, int, str]]]) -> list[list[Span | None]]:
        """For each span in turn, its place in the target, or None if it could not be carried.

        Args:
            spans: For each source sentence, (start, end, label) in its characters or tokens.
        """
        source, target = self._sides
        in_tokens = [
            list(_in_tokens(own, source[pair], self._words.source[pair], pair + 1)) if own else []
            for pair, own in enumerate(map(list, self._each_pair(spans, "spans")))
        ]
        carried = self._carried(in_tokens)
        for pair, own in enumerate(carried):
            at = _places(target[pair], self._words.target[pair]) if own else []
            own[:] = [s and Span(at[s.start][0], at[s.end - 1][1], s.label) for s in own]
        return carried

    def _each_pair(self, values: Iterable[Iterable[object]], what: str) -> list[Any]:
        values = listed(values, f"a list of {what} for each sentence")
        if len(values) != (pairs := len(self._words.source)):
            raise SmtError(f"there are {pairs:,} sentences but {what} for {len(values):,}")
        return values

    def _report_unlinked(self) -> None:
        self._has_reported = True  # The same words lack links for every column.
        target = self._words.target
        words, offsets = target.sentences
        tokens = np.flatnonzero(np.bincount(self._words.ends()[1], minlength=len(words)) == 0)
        with Skipped("the target") as skipped:
            for word, pair in zip(
                target.vocabulary.decode(words[tokens]), owners_of(offsets, tokens)
            ):
                place = f"{word!r} in sentence {pair + 1}"
                skipped.add("words with no link, labelled by their form alone", place)

    def _carried(self, spans: list[list[Span]]) -> list[list[Span | None]]:
        carried = list(carry_spans(self._words, spans))
        common = common_words(self._words, spans, carried)
        with Skipped("the source") as skipped:
            for pair, found in enumerate(carried):
                for number, (start, end, _) in enumerate(spans[pair]):
                    if found[number] is None:
                        reason = "spans with no sure place in the target"
                    elif (pair, number) in common:
                        reason, found[number] = "names translated by common words", None
                    else:
                        continue
                    words = " ".join(self._words.source[pair][start:end])
                    skipped.add(f"{reason}, not carried", f"{words!r} in sentence {pair + 1}")
        return carried


def _sentences(side: Iterable[Sentence]) -> list[Sentence]:
    """A given word such as "5 000" stays one token."""
    return [
        each if isinstance(each, str) else [_GAP.sub("\xa0", word) or "_" for word in each]
        for each in listed(side, "a list of sentences")
    ]


def _places(sentence: Sentence, tokens: Sequence[str]) -> list[tuple[int, int]]:
    """Each token's start and end, in the units that this sentence's spans count."""
    if isinstance(sentence, str):
        return token_offsets(sentence, tokens)
    return list(pairwise(range(len(tokens) + 1)))


def _in_tokens(
    spans: Iterable[tuple[int, int, str]], sentence: Sentence, tokens: Sequence[str], number: int
) -> Iterator[Span]:
    """The tokens that each span touches. One of white space alone has none, and is not carried."""
    places = _places(sentence, tokens)
    for start, end, label in spans:
        if not 0 <= start <= end <= len(sentence):
            raise SmtError(f"the span {start}-{end} does not fit sentence {number}")
        own = [n for n, (first, last) in enumerate(places) if max(first, start) < min(last, end)]
        yield Span(own[0], own[-1] + 1, label) if own else Span(0, 0, label)
