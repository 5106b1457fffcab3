"""A translation memory: sentences with approved translations."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from unicodedata import normalize

from smt.documents.memory.index import Index
from smt.documents.memory.match import Entry, filled, fitted, lone_codes
from smt.documents.prose import has_letters
from smt.formats.bitext.units import Segment
from smt.runtime.errors import expect, expect_integer, expect_list
from smt.system.translation import Match, Translation

_CODE = " \ufffc "  # In a key, a code that stands alone.
_IN = "\x04"  # Between a context and a key. With nothing before it, any context.
_MOST_LITERALS_TRIED = 5


class Memory:
    """A translation memory. An exact match may differ in white space and inline markup.

    Args:
        pairs: (source, target) strings, as `smt.read_pairs` gives. Of a source's entries, the
            last in the same context counts, or else the last with no context, or else the last.
        fuzzy: The least similarity, in percent, of a match to repair. 100 takes only exact ones.
    """

    def __init__(self, pairs: Iterable[tuple[str, str]], *, fuzzy: int = 50) -> None:
        expect_integer(fuzzy, "the least similarity of a fuzzy match", 1, 100)
        self.fuzzy = fuzzy
        expect_list(pairs, wanted := "(source, target) pairs, as smt.read_pairs gives them")
        self._entries: dict[str, Entry] = {}
        self._less_codes: dict[str, Entry] = {}  # For text that lacks an entry's images or breaks.
        for pair in pairs:
            expect(pair, (tuple, list), wanted)
            source, target = pair
            if isinstance(source, Segment):
                self._add(source, target)
            else:
                self._entries[_key(source)] = (), target

    def _add(self, source: Segment, target: str) -> None:
        entry, key = (source.content, target), _key(source)
        prefixes = (source.context + _IN, _IN) if source.context else ("",)
        if codes := lone_codes(source.content):
            self._less_codes |= {prefix + key: entry for prefix in prefixes}
            key = _key(filled(source.content, [_CODE] * len(codes)))
        self._entries |= {prefix + key: entry for prefix in prefixes}

    def __repr__(self) -> str:
        return f"Memory(entries={sum(not key.startswith(_IN) for key in self._entries)})"

    @property
    def has_codes(self) -> bool:
        """Whether any entry has a code that stands alone, such as a line break."""
        return bool(self._less_codes)

    def verbatim(self, text: str, context: str = "") -> str | None:
        """The translation of the whole `text`, as the entry spells it."""
        entry = self._entry(normalize("NFC", text), context)
        return None if entry is None else entry[1]

    def find(self, sentence: str, leaves: dict[int, str], context: str = "") -> Translation | None:
        """`leaves` gives the place of each literal and break, and any text that it stands for."""
        for codes in self._choices(leaves):
            spellings = leaves | dict.fromkeys(codes, _CODE)
            spelt = (
                "".join(map(spellings.get, range(len(sentence)), sentence)) if leaves else sentence
            )
            if entry := self._entry(spelt, context):
                literals = {sentence[n]: text for n, text in leaves.items() if n not in codes}
                markup = [sentence[place] for place in sorted(codes)]
                if found := fitted(entry, sentence, literals, markup):
                    return found
        return None

    def similar(self, sentences: Sequence[str]) -> list[list[Match]]:
        """Each sentence's fuzzy match, if it has one, and then entries that help to repair it."""
        if not sentences:
            return []
        keys, index = self._indexed
        return [
            [self._match(percent, keys[entry]) for percent, entry in found]
            for found in index.similar([normalize("NFC", each) for each in sentences], self.fuzzy)
        ]

    @cached_property
    def _indexed(self) -> tuple[list[str], Index]:
        """Made when a sentence first lacks an exact match."""
        worded = (key for key, (_, target) in self._entries.items() if has_letters(target))
        keys = [key for key in worded if key.find(_IN) < 1]
        return keys, Index(keys)

    def _match(self, percent: int, key: str) -> Match:
        source = _key(key.removeprefix(_IN).replace(_CODE.strip(), ""))
        return Match(min(percent, 99), source, _key(normalize("NFC", self._entries[key][1])))

    def _entry(self, text: str, context: str) -> Entry | None:
        key = _key(text)
        for prefix in (context + _IN, "", _IN) if context else ("", _IN):
            if entry := self._entries.get(prefix + key) or self._less_codes.get(prefix + key):
                return entry
        return None

    def _choices(self, leaves: dict[int, str]) -> Iterator[set[int]]:
        """The leaves that an entry may have as codes. It may spell out those that have a text."""
        silent = {place for place, text in leaves.items() if not text}
        if self.has_codes:
            others = [place for place in leaves if place not in silent]
            is_few = len(others) <= _MOST_LITERALS_TRIED
            for size in range(len(others) + 1) if is_few else (0, len(others)):
                yield from map(silent.union, combinations(others, size))
        elif not silent:
            yield silent


def _key(text: str) -> str:
    return " ".join(text.split())
