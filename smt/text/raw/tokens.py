"""Some lines' tokens, each with its place in the text."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Bools, Int32s, Int64s, offsets_of, ranges
from smt.text.corpus import Corpus
from smt.text.letters import Letters, code_points, text_of
from smt.text.raw.tokenizer import Tokenizer
from smt.text.sentences import Sentences
from smt.text.vocabulary import Vocabulary

# By code point. None is later than U+3000.
_IS_SPACE = np.char.isspace(np.arange(0x3002, dtype=np.uint32).view("U1"))
_WHOLE = "\0"  # Marks a run that is not to be split.
_NO_BREAK = "\N{NO-BREAK SPACE}"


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
        runs, starts = _runs("\n".join([*lines, ""]), cuts, whole)
        spellings, letters = list(runs.vocabulary.words), Letters(runs.vocabulary)
        # Only a distinct run that is not a plain word needs the tokeniser.
        unusual = np.flatnonzero(~letters.all(str.isalpha))
        pieces = [_pieces(spellings[run], tokenizer) for run in unusual.tolist()]
        for run, own in zip(unusual.tolist(), pieces):
            spellings[run] = " ".join([token for token, _, _ in own])
        split = Corpus.from_blocks(["\n".join([*spellings, ""]).encode()])

        sizes, offsets = split.sentences.lengths, split.sentences.offsets
        firsts, lasts = np.zeros(offsets[-1], np.int64), np.repeat(letters.lengths, sizes)
        places = ranges(offsets[unusual], sizes[unusual])
        _, firsts[places], lasts[places] = list(zip(*chain(*pieces))) or ((), (), ())
        sizes = sizes[runs.sentences.words]
        taken, origins = ranges(offsets[runs.sentences.words], sizes), np.repeat(starts, sizes)
        edges = origins + firsts[taken], origins + lasts[taken]
        return cls._placed(lines, split.vocabulary, split.sentences.words[taken], *edges)

    @classmethod
    def given(cls, lines: Sequence[str], tokens: Iterable[tuple[str, int, int]]) -> "Tokens":
        """Each token comes with its start and end in `text`."""
        words, starts, ends = list(zip(*tokens)) or ((), (), ())
        vocabulary, edges = Vocabulary(), np.array([starts, ends], np.int64)
        return cls._placed(lines, vocabulary, vocabulary.add(words), *edges)

    @classmethod
    def joined(cls, corpus: Corpus, touching: Bools) -> "Tokens":
        """Written out, with a space before each token that is not `touching` the one before."""
        sentences, lengths = corpus.sentences, corpus.letters.lengths
        written = offsets_of(lengths + (~touching & (sentences.places > 0)))
        line_starts = written[sentences.offsets] + np.arange(len(sentences.offsets))
        ends = written[1:] + sentences.owners
        codes = np.full(line_starts[-1], ord(" "))
        codes[line_starts[1:] - 1] = ord("\n")
        codes[ranges(ends - lengths, lengths)] = corpus.letters.codes()
        return cls(text_of(codes), line_starts, corpus, ends - lengths, ends)

    @classmethod
    def _placed(
        cls, lines: Sequence[str], words: Vocabulary, ids: Int32s, starts: Int64s, ends: Int64s
    ) -> "Tokens":
        line_starts = offsets_of(np.array([len(line) + 1 for line in lines], np.int64))
        corpus = Corpus(words, Sentences(ids, np.searchsorted(starts, line_starts)))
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


def _runs(
    text: str, cuts: Sequence[int], whole: Sequence[tuple[int, int]]
) -> tuple[Corpus, Int64s]:
    """What lies between spaces and cuts, all as one sentence; and where each run starts."""
    codes = code_points(text)
    space, cut = _IS_SPACE.take(codes, mode="clip"), np.zeros(len(codes) + 1, np.bool_)
    codes = np.where(space, ord(_NO_BREAK), codes)
    firsts, ends = np.array(whole, np.int64).reshape(-1, 2).T
    space[ranges(firsts, ends - firsts)] = False
    cut[list(cuts)] = True
    codes[space] = ord(" ")
    marks = np.repeat([ord(" "), ord(_WHOLE)], [len(cuts), len(firsts)])
    parted = text_of(np.insert(codes, [*cuts, *firsts], marks))
    starts = np.flatnonzero(~space & (np.roll(space, 1) | cut[:-1]))
    return Corpus.from_blocks([parted.encode()]), starts


def _pieces(run: str, tokenizer: Tokenizer) -> Sequence[tuple[str, int, int]]:
    if run[0] == _WHOLE:
        return [(_NO_BREAK.join(run[1:].split()), 0, len(run) - 1)]
    return tokenizer.pieces(run)
