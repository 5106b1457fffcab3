"""Link two sides once, and carry any number of annotations across."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from smt.align.aligner import Aligner, tokens_of
from smt.align.encoder.model import Encoder
from smt.align.links import Alignment
from smt.formats.links.links import Links
from smt.formats.skipped import Skipped
from smt.labels import bio
from smt.labels.forms import Pair
from smt.labels.spans import Span, carry_spans, common_words
from smt.labels.tags import carry_tags
from smt.runtime.errors import SmtError, expect
from smt.runtime.files.output import PathLike
from smt.text.corpora.sources import read_parallel
from smt.text.given import Bitext, Sentence, listed
from smt.text.offsets import token_offsets
from smt.text.parallel import Languages, ParallelCorpus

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
        self._sides = _sentences(source), _sentences(target)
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
                aligner = Aligner.train(ParallelCorpus.join([text, *more]), threads=threads)
            links = aligner.explain(text, threshold=_WEAKEST_LINK, encoder=encoder, threads=threads)
        if not isinstance(links, Alignment):
            links = (links if isinstance(links, Links) else Links.of(links)).ordered()
            links = Alignment(
                links, np.ones(len(links.source), np.float32), np.zeros(0, np.float32)
            )
        self._pairs = _pairs(text, links)

    def __repr__(self) -> str:
        return f"<Projector of {len(self._pairs):,} pairs>"

    def tags(self, tags: Iterable[Sequence[str]]) -> list[list[str]]:
        """A label for each target token. BIO tags are carried as whole spans.

        Args:
            tags: For each source sentence, a label for each token.
        """
        given = [listed(each, "a list of labels") for each in self._each_pair(tags, "labels")]
        for number, (pair, own) in enumerate(zip(self._pairs, given), 1):
            if len(own) != len(pair.source):
                raise SmtError(
                    f"sentence {number} has {len(pair.source)} tokens but {len(own)} labels"
                )
        for tag in (kinds := set(chain(*given))):
            expect(tag, str, "a label, which is a string")
        if bio.is_bio(kinds):
            found, scheme = self._carried([*map(bio.spans_of, given)]), bio.scheme_of(kinds)
            return [
                bio.tags_of(filter(None, spans), len(pair.target), scheme)
                for pair, spans in zip(self._pairs, found)
            ]
        with Skipped("the target") as skipped:
            for number, (_, words, links) in enumerate(self._pairs, 1):
                for word in sorted({*range(len(words))} - {j for _, j, _ in links}):
                    place = f"{words[word]!r} in sentence {number}"
                    skipped.add("words with no link, labelled by their form alone", place)
        return carry_tags(self._pairs, given)

    def spans(self, spans: Iterable[Iterable[tuple[int, int, str]]]) -> list[list[Span | None]]:
        """For each span in turn, its place in the target, or None if it could not be carried.

        Args:
            spans: For each source sentence, (start, end, label) in its characters or tokens.
        """
        given = zip(self._each_pair(spans, "spans"), self._sides[0], self._pairs)
        in_tokens = [
            list(_in_tokens(own, sentence, pair.source, number))
            for number, (own, sentence, pair) in enumerate(given, 1)
        ]
        places = map(_places, self._sides[1], (pair.target for pair in self._pairs))
        return [
            [span and Span(at[span.start][0], at[span.end - 1][1], span.label) for span in own]
            for own, at in zip(self._carried(in_tokens), places)
        ]

    def _each_pair(self, values: Iterable[Iterable[object]], what: str) -> list[Any]:
        values = listed(values, f"a list of {what} for each sentence")
        if len(values) != len(self._pairs):
            raise SmtError(
                f"there are {len(self._pairs):,} sentences but {what} for {len(values):,}"
            )
        return values

    def _carried(self, spans: list[list[Span]]) -> list[list[Span | None]]:
        carried = list(carry_spans(self._pairs, spans))
        common = common_words(self._pairs, spans, carried)
        with Skipped("the source") as skipped:
            for sentence, (pair, found) in enumerate(zip(self._pairs, carried)):
                for number, (start, end, _) in enumerate(spans[sentence]):
                    place = f"{' '.join(pair.source[start:end])!r} in sentence {sentence + 1}"
                    if found[number] is None:
                        skipped.add("spans with no sure place in the target, not carried", place)
                    elif (sentence, number) in common:
                        skipped.add("names translated by common words, not carried", place)
                        found[number] = None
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


def _pairs(text: ParallelCorpus, found: Alignment) -> list[Pair]:
    if len(found.links) != len(text):
        raise SmtError(f"there are {len(text):,} sentences but links for {len(found.links):,}")
    pairs, confidences = [], iter(found.confidences.tolist())
    for number, ((source, target), links) in enumerate(zip(text, found.links), 1):
        for i, j in links:
            if i >= len(source) or j >= len(target):
                raise SmtError(
                    f"the link {i}-{j} does not fit sentence {number}, which has {len(source)} "
                    f"source and {len(target)} target tokens; positions count from 0"
                )
        weighted = ((i, j, next(confidences)) for i, j in links)
        pairs.append(Pair(source, target, [link for link in weighted if link[2] > 0]))
    return pairs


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
