"""Some lines' tokens, each with its place in the text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count, pairwise
from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Int32s, Int64s, offsets_of, ranges
from smt.text.corpus import Corpus
from smt.text.sentences import Sentences
from smt.text.tokenizer import Tokenizer
from smt.text.vocabulary import Vocabulary

_IS_SPACE = np.zeros(0x3002, np.bool_)  # By code point. None is later than U+3000.
_IS_SPACE[
    [n for n in chain(range(0xA1), [0x1680, 0x3000], range(0x2000, 0x2060)) if chr(n).isspace()]
] = True
_WHOLE = "\0"  # Marks a run that is not to be split.


class Tokens(NamedTuple):
    text: str  # The lines, each with a line feed after it.
    line_starts: Int64s
    corpus: Corpus
    starts: Int64s  # [token]: its place in `text`.
    ends: Int64s

    @classmethod
    def of(
        cls,
        lines: Sequence[str],
        tokenizer: Tokenizer,
        cuts: Sequence[int] = (),
        whole: Sequence[tuple[int, int]] = (),
    ) -> "Tokens":
        """No token crosses one of the `cuts`, and the `whole` stretches between them are tokens."""
        text = "\n".join([*lines, ""])
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        space, cut = _IS_SPACE.take(codes, mode="clip"), np.zeros(len(codes) + 1, np.bool_)
        for start, end in whole:
            space[start:end] = False
        cut[list(cuts)] = True
        starts = np.flatnonzero(~space & (np.roll(space, 1) | cut[:-1]))
        ends = np.flatnonzero(~space & (np.roll(space, -1) | cut[1:])) + 1
        runs = list(map(text.__getitem__, map(slice, starts.tolist(), ends.tolist())))
        for run in np.searchsorted(starts, [start for start, _ in whole]).tolist():
            runs[run] = _WHOLE + runs[run]
        distinct, numbers = _numbered(runs)
        pieces = [
            _as_one(run[1:]) if run[0] == _WHOLE else tokenizer.pieces(run) for run in distinct
        ]
        words, firsts, lasts = list(zip(*chain(*pieces))) or ((), (), ())
        sizes = np.array([*map(len, pieces)], np.int64)
        taken = ranges(offsets_of(sizes)[numbers], sizes[numbers])
        origins = np.repeat(starts, sizes[numbers])
        starts, ends = (origins + np.array(each, np.int64)[taken] for each in (firsts, lasts))
        spellings, ids = _numbered(words)
        return cls._placed(lines, spellings, ids[taken], starts, ends)

    @classmethod
    def given(cls, lines: Sequence[str], tokens: Iterable[tuple[str, int, int]]) -> "Tokens":
        """Each token comes with its start and end in `text`."""
        words, starts, ends = list(zip(*tokens)) or ((), (), ())
        return cls._placed(lines, *_numbered(words), *np.array([starts, ends], np.int64))

    @classmethod
    def _placed(
        cls, lines: Sequence[str], words: list[str], ids: Int32s, starts: Int64s, ends: Int64s
    ) -> "Tokens":
        line_starts = offsets_of(np.array([len(line) + 1 for line in lines], np.int64))
        corpus = Corpus(Vocabulary(words), Sentences(ids, np.searchsorted(starts, line_starts)))
        return cls("\n".join([*lines, ""]), line_starts, corpus, starts, ends)

    @property
    def lines(self) -> list[str]:
        return [self.text[start : end - 1] for start, end in pairwise(self.line_starts.tolist())]

    def spans(self) -> list[tuple[int, int]]:
        """Where each token starts and ends in its own line."""
        shifts = np.repeat(self.line_starts[:-1], self.corpus.sentences.lengths)
        return list(zip((self.starts - shifts).tolist(), (self.ends - shifts).tolist()))

    def following(self, token: int) -> str:
        """The next token, or nothing at the end of a line."""
        words = self.corpus.sentences.words[token + 1 : token + 2]
        is_last = not len(words) or "\n" in self.text[self.ends[token] : self.starts[token + 1]]
        return "" if is_last else self.corpus.vocabulary.decode(words)[0]

    def between(self, start: int, stop: int) -> str:
        """The text of tokens `start` to `stop`."""
        return self.text[self.starts[start] : self.ends[stop - 1]]


def _numbered(items: Iterable[str]) -> tuple[list[str], Int32s]:
    """The distinct items, and each item's place among them."""
    places: dict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(places.__getitem__, items), np.int32)
    return list(places), numbers


def _as_one(run: str) -> Sequence[tuple[str, int, int]]:
    return [("\N{NO-BREAK SPACE}".join(run.split()), 0, len(run))]
