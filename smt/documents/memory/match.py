"""Fit a memory's entry to a sentence: its codes give way to the document's own markup."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, islice
from unicodedata import normalize

from smt.formats.bitext.units import Code, Content, Segment
from smt.system.translation import Span, Translation

_TOKEN = re.compile(r"\w+(?:(?<=\d)(?:[.,:]\d+|\s\d{3}\b))*|\S")  # No markup may land in a number.

Label = tuple[str, int]  # A code's name, and which of that name it is.
Token = tuple[str, Label | None]  # With the innermost pair of codes around it.
Entry = tuple[Content, str]  # The source's content, if it has codes, and the target.


def fitted(
    entry: Entry, sentence: str, literals: dict[str, str], markup: list[str]
) -> Translation | None:
    """The entry's target with the sentence's own leaves, unless it would lose one.

    `markup` has the sentence's character for each of the source's codes that stand alone.
    """
    source, target = entry
    content = target.content if isinstance(target, Segment) else ()
    if markup:
        if (placed := _reordered(markup, lone_codes(source), lone_codes(content))) is None:
            return None
        if "\n" in markup:  # Then each line feed is taken for a break.
            content = [x.replace("\n", " ") if isinstance(x, str) else x for x in content]
        target = filled(content, placed).strip(" ")
    for placeholder, text in sorted(literals.items(), key=lambda item: -len(item[1])):
        if text not in target:
            return None
        word = re.search(rf"(?<!\w){re.escape(text)}(?!\w)", target) if text else None
        start = word.start() if word else 0  # A key such as "a" may stand inside an earlier word.
        target = target[:start] + target[start:].replace(text, placeholder, 1)
    texts = sentence, str(target)
    left: Mapping[Span, Token]
    right: Mapping[Span, Token]
    if source and content:
        spellings = literals | dict.fromkeys(markup, "")
        pairs = list(_pairs_around(source)), list(_pairs_around(content))
        shared = set(pairs[0]) & set(pairs[1])
        left, right = (
            dict(_tokens(text, (each if each in shared else None for each in around), spellings))
            for text, around in zip(texts, pairs)
        )
    else:
        left, right = ({at.span(): (at[0], None) for at in _TOKEN.finditer(text)} for text in texts)
    links = _guess_links(list(left.values()), list(right.values()))
    return Translation(texts[1], 0.0, {"memory": 1.0}, list(left), list(right), links, [])


def lone_codes(content: Content) -> list[Label]:
    """The codes that stand alone, such as images and line breaks."""
    seen: Counter[str] = Counter()
    return [_label(each, seen) for each in content if isinstance(each, Code) and each.stands_alone]


def filled(content: Content, fillers: Iterable[str]) -> str:
    """The text, with a filler for each code that stands alone."""
    rest = iter(fillers)
    return "".join(
        next(rest) if isinstance(each, Code) and each.stands_alone else _words(each)
        for each in content
    )


def _words(part: str | Code) -> str:
    text = part if isinstance(part, str) else part.text if part.role == "protected" else ""
    return normalize("NFC", text)


def _label(code: Code, seen: Counter[str]) -> Label:
    seen[code.name] += 1
    return code.name, seen[code.name]


def _reordered(markup: list[str], source: list[Label], target: list[Label]) -> list[str] | None:
    """The markup for each of the target's codes: by name, or else in order."""
    if not len(markup) == len(source) <= len(target):
        return None
    by_label, wanted = dict(zip(source, markup)), set(target)
    spare = (each for label, each in by_label.items() if label not in wanted)
    return [by_label.get(label) or next(spare, " ") for label in target]


def _pairs_around(content: Content) -> Iterator[Label | None]:
    """For each character but white space, the innermost pair of codes around it."""
    seen: Counter[str] = Counter()
    opened: list[Label | None] = [None]
    for each in content:
        if isinstance(each, Code) and each.role == "start":
            opened.append(_label(each, seen))
        elif isinstance(each, Code) and each.role == "end":
            opened.pop()
        else:
            yield from opened[-1:] * _width(_words(each))


def _width(text: str) -> int:
    return sum(map(len, text.split()))


def _tokens(
    text: str, pairs: Iterator[Label | None], spellings: dict[str, str]
) -> Iterator[tuple[Span, Token]]:
    """Words and signs, cut where a pair of codes starts or ends."""
    for word in _TOKEN.finditer(text):
        start = word.start()
        if word[0] in spellings:
            around = list(islice(pairs, _width(spellings[word[0]])))[:1]
        else:
            around = [None if sign.isspace() else next(pairs, None) for sign in word[0]]
        for pair, run in groupby(around + [None] * (len(word[0]) - len(around))):
            end = start + len(list(run))
            yield (start, end), (text[start:end], pair)
            start = end


def _guess_links(source: list[Token], target: list[Token]) -> list[tuple[int, int]]:
    """A memory has no word links. Within each pair of codes: equal tokens, else the diagonal."""
    counts = Counter(source), Counter(target)
    anchors = {
        token: n for n, token in enumerate(source) if counts[0][token] == counts[1][token] == 1
    }
    links = [(anchors[token], n) for n, token in enumerate(target) if token in anchors]
    anchored: dict[Label | None, list[int]] = {
        pair: [n] for (_, pair), n in anchors.items() if pair
    }
    others: dict[Label | None, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, tokens in enumerate((source, target)):
        for n, token in enumerate(tokens):
            if token not in anchors:
                others[token[1]][side].append(n)
    for pair, (left, right) in others.items():
        if left := left or anchored.get(pair, []):
            scale = len(left) / max(len(right), 1)
            links += [(left[int((k + 0.5) * scale)], n) for k, n in enumerate(right)]
    return links
