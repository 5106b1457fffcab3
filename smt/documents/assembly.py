"""Put a passage together again from the translations of its sentences."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from smt.documents.layout import Layout, Leaf
from smt.documents.nodes import NO_SPACE, Break, Literal, Wrap
from smt.documents.projection import SourcePart, project
from smt.documents.prose import spliced
from smt.system.translation import Draft, Span, Translation

_SPACE = re.compile(" ")
_LINE_FEED = re.compile("\n")
_PAUSE_BONUS = 8  # A line would rather end at punctuation, if that is within so many characters.


class MisplacedLiteral(Exception):
    """A translation lost or doubled a placeholder, or swapped two that must keep their order."""


def assemble(
    source: Layout, sentences: Sequence[tuple[Span, Translation]]
) -> tuple[Layout, list[SourcePart]]:
    """The target, and where each part of the source went. What lies between sentences is copied."""
    parts: list[str] = []
    pieces: list[SourcePart] = []
    leaves: dict[int, Leaf] = {}
    positions = list(source.leaves)
    size = 0
    for start, end, translation in _cover(source.text, sentences):
        text = source.text[start:end]
        if own := positions[bisect_left(positions, start) : bisect_left(positions, end)]:
            found = {position - start: source.leaves[position] for position in own}
            if translation is not None:
                text, found = _carry(text, found, translation)
            leaves |= {size + position: leaf for position, leaf in found.items()}
        elif translation is not None:
            text = translation.text
        pieces.append(SourcePart(start, end, size, translation))
        parts.append(text)
        size += len(text)
    target = "".join(parts)
    marks = source.marks and project(source.text, target, pieces, source.marks)
    return Layout(target, leaves, marks), pieces


def joined(text: str, sentences: Sequence[tuple[Span, Draft]]) -> str:
    """What `assemble` makes of a text with no markup, in a fraction of the time."""
    return "".join(spliced(text, [(span, draft.text) for span, draft in sentences if draft.text]))


def _cover(
    text: str, sentences: Sequence[tuple[Span, Translation]]
) -> Iterator[tuple[int, int, Translation | None]]:
    done = 0
    for (start, end), translation in sentences:
        # A sentence that came back the same, or not at all, is copied.
        if translation.text and translation.text != text[start:end]:
            if done < start:
                yield done, start, None
            yield start, end, translation
            done = end
    if done < len(text):
        yield done, len(text), None


def _carry(
    sentence: str, leaves: dict[int, Leaf], translation: Translation
) -> tuple[str, dict[int, Leaf]]:
    """The translated text, and the places in it of the sentence's leaves."""
    text = translation.text
    carried: dict[int, Leaf] = {}
    last_ordered = -1
    for position, leaf in leaves.items():
        if isinstance(leaf, Literal):
            place = text.find(sentence[position])
            if text.count(sentence[position]) != 1 or (leaf.ordered and place < last_ordered):
                raise MisplacedLiteral
            carried[place] = leaf
            last_ordered = place if leaf.ordered else last_ordered
    remembered = "memory" in translation.features
    if remembered:  # Only the memory's sentences run across breaks.
        breaks = (leaf for leaf in leaves.values() if isinstance(leaf, Break))
        carried |= zip((feed.start() for feed in _LINE_FEED.finditer(text)), breaks)
    elif carried:
        placeholders = {text[place] for place in carried}
        carried |= dict.fromkeys(_added_spaces(sentence, translation, placeholders), NO_SPACE)
    wraps = {
        position: leaf
        for position, leaf in leaves.items()
        if isinstance(leaf, Wrap) and (leaf.required or not remembered)
    }
    if wraps:
        spaces = [space.start() for space in _SPACE.finditer(text) if space.start() not in carried]
        if len(spaces) < len(wraps):
            wraps = {position: wrap for position, wrap in wraps.items() if wrap.required}
            missing = max(len(wraps) - len(spaces), 0)
            spaces += range(len(text), len(text) + missing)
            text += " " * missing
        ideals = [position * len(text) / len(sentence) for position in wraps]
        carried |= zip(_spread(text, spaces, ideals), wraps.values())
    return text, carried


def _spread(text: str, spaces: list[int], ideals: list[float]) -> Iterator[int]:
    """Choose a space near each ideal position, in order, leaving enough for the later ones."""
    low = 0
    for done, ideal in enumerate(ideals):
        high = len(spaces) - (len(ideals) - done - 1)
        near = bisect_left(spaces, ideal, low, high)
        costs = {
            n: abs(spaces[n] - ideal) - _PAUSE_BONUS * (text[spaces[n] - 1] in ",;:.!?")
            for n in range(max(low, near - 3), min(high, near + 3))
        }
        low = min(costs, key=costs.__getitem__) + 1
        yield spaces[low - 1]


def _added_spaces(sentence: str, translation: Translation, placeholders: set[str]) -> Iterator[int]:
    """Spaces that detokenising put into a word that holds a literal, as in `x`-filen or %s/%s."""
    text, spans, source_spans = translation.text, translation.target_spans, translation.source_spans
    target_of = dict(translation.links)
    words = [sentence[start:end] for start, end in source_spans]
    for token, (left, right) in enumerate(pairwise(source_spans)):
        if left[1] != right[0] or token not in target_of or token + 1 not in target_of:
            continue
        first, second = spans[target_of[token]], spans[target_of[token + 1]]
        if first[1] + 1 != second[0] or text[first[1]] != " ":
            continue
        same = words[token] == text[slice(*first)], words[token + 1] == text[slice(*second)]
        beside_literal = words[token] in placeholders or words[token + 1] in placeholders
        after_hyphen = words[token] == "-" and words[token - 1] in placeholders
        if (beside_literal and all(same)) or (after_hyphen and same[0]):
            yield first[1]
