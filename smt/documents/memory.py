"""A translation memory: sentences with approved translations."""

import re
from collections import Counter
from collections.abc import Iterable
from unicodedata import normalize

from smt.runtime.errors import expect, expect_list
from smt.system.translation import Span, Translation

_TOKEN = re.compile(r"\w+|\S")


class Memory:
    """A translation memory. A match is exact, apart from white space.

    Args:
        pairs: (source, target) strings, as `smt.read_pairs` gives. A source's last entry counts.
    """

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        expect_list(pairs, wanted := "(source, target) pairs, as smt.read_pairs gives them")
        self._targets: dict[str, str] = {}
        for pair in pairs:
            expect(pair, (tuple, list), wanted)
            source, target = pair
            self._targets[_key(source)] = target

    def __repr__(self) -> str:
        return f"Memory(entries={len(self._targets)})"

    def verbatim(self, text: str) -> str | None:
        """The translation of the whole `text`, with the same white space around it."""
        target = self._targets.get(_key(normalize("NFC", text)))
        return None if target is None else text.replace(text.strip(), target, 1)

    def find(self, sentence: str, literals: dict[str, str]) -> Translation | None:
        """`literals` gives the text that each placeholder in the sentence stands for."""
        spelt = sentence.translate(str.maketrans(literals)) if literals else sentence
        target = self._targets.get(_key(spelt))
        if target is None:
            return None
        for placeholder, text in sorted(literals.items(), key=lambda item: -len(item[1])):
            if not text or text not in target:
                return None
            target = target.replace(text, placeholder, 1)
        source_spans, target_spans = _spans(sentence), _spans(target)
        links = _guess_links(_TOKEN.findall(sentence), _TOKEN.findall(target))
        return Translation(target, 0.0, {"memory": 1.0}, source_spans, target_spans, links, [])


def _key(text: str) -> str:
    return " ".join(text.split())


def _spans(text: str) -> list[Span]:
    return [token.span() for token in _TOKEN.finditer(text)]


def _guess_links(source: list[str], target: list[str]) -> list[tuple[int, int]]:
    """A memory has no word links, so marks follow equal tokens, and otherwise the diagonal."""
    counts = Counter(source), Counter(target)
    anchors = {
        token: n for n, token in enumerate(source) if counts[0][token] == counts[1][token] == 1
    }
    links = [(anchors[token], n) for n, token in enumerate(target) if token in anchors]
    left, right = (
        [n for n, token in enumerate(side) if token not in anchors] for side in (source, target)
    )
    if left:
        links += [(left[int((k + 0.5) * len(left) / len(right))], n) for k, n in enumerate(right)]
    return links
