"""Spans written as a tag for each token: IOB1, IOB2, BIOES and BILOU."""

import re
from collections.abc import Iterable, Sequence

from smt.labels.spans import Span

_TAG = re.compile(r"O|[BIESLU](-.+)?")


def is_bio(tags: Iterable[str]) -> bool:
    kinds = set(tags)
    return all(map(_TAG.fullmatch, kinds))


def scheme_of(tags: Iterable[str]) -> str:
    """The letters for a span's first, inner, last and only token. IOB1 is written as IOB2."""
    letters = {tag[0] for tag in tags}
    return "BILU" if letters & {*"LU"} else "BIES" if letters & {*"ES"} else "BIIB"


def spans_of(tags: Sequence[str]) -> list[Span]:
    """An inner tag that continues nothing starts a span, as in IOB1."""
    spans: list[Span] = []
    for place, tag in enumerate(tags):
        is_open = place and tags[place - 1][0] in "BI" and tags[place - 1][1:] == tag[1:]
        if is_open and tag[0] in "IEL":
            spans[-1] = spans[-1]._replace(end=place + 1)
        elif tag != "O":
            spans.append(Span(place, place + 1, tag[2:]))
    return spans


def tags_of(spans: Iterable[Span], length: int, scheme: str) -> list[str]:
    first, inner, last, only = tuple(scheme)
    tags = ["O"] * length
    for start, end, label in spans:
        letters = only if end - start == 1 else first + inner * (end - start - 2) + last
        tags[start:end] = (f"{letter}-{label}" if label else letter for letter in letters)
    return tags
