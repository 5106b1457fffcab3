"""Raw text to tokens.

Each run of non-space characters is split on its own, so a corpus needs the regular expression
only once for each distinct run.
"""

import functools
from collections.abc import Iterator, Sequence

import numpy as np
import regex

from smt.runtime.errors import expect
from smt.text.corpus import Corpus
from smt.text.languages.lookup import language_named
from smt.text.raw.offsets import INVISIBLE
from smt.text.sentences import Sentences
from smt.text.vocabulary import UNKNOWN

# Different spellings of one mark, and marks that are not seen. Lengths may change.
_CANONICAL = str.maketrans(
    dict.fromkeys("“”„«»", '"') | dict.fromkeys("‘’´", "'") | dict.fromkeys(INVISIBLE)
)
_LETTER = r"[\p{L}\p{N}\p{M}_\u00ad\u200c\u200d]"
_ADDRESS = r"""
    (?:(?:https?|ftp)://|www\.) (?:[^\s<>"”“()\[\]\p{Co}]|\([^\s()\p{Co}]{0,200}\))+
    (?<![.,;:!?'’»])
  | [\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+
  | (?<![\w/<]) (?:[A-Za-z]:|~|\.{1,2})? (?:[/\\][\w.-]*\w){2,}/?   # /usr/bin  C:\Users\anna
  | ^\.\p{L}\w+ | \p{Lu}{2,}\.\p{Lu}{2,4}\b                      # .NET  README.TXT
"""
_TOKEN = rf"""
    (?P<address>{_ADDRESS})
  | (?:\p{{L}}{{1,3}}\.){{2,8}}(?!{_LETTER})           # t.ex.  U.S.
  | (?:(?!I)\p{{Lu}}|\L<abbreviations>)\.(?![.\p{{Ll}}\p{{N}}])  # J.  Mr.
  | (?:(?<![^(\[])[-−+](?=\d))? {_LETTER}+ (?:
        (?: [-'’´&]                                # EU-land  don't  R&D
          | [.:](?=[\p{{Ll}}\p{{N}}])                  # EU:s  3.5  example.com
          | (?<=\d)[,/](?=\d)                      # 3,5  1/2
        ) {_LETTER}+
    )*
  | </?[a-z]\w*/?> | %[sd]\b | \{{\w+\}}             # <b>  %s  {{name}}
  | \.{{2,}} | -{{2,}}
  | \p{{Co}}
  | (?![\s\x1c-\x1f\u200b\ufeff]) \X
"""


class Tokenizer:
    """Splits punctuation from words, but not inside numbers, addresses or abbreviations.

    A private-use character is always a token of its own, so callers can use it as a placeholder.
    """

    def __init__(self, language: str | None = None) -> None:
        self._language = language_named(language)
        self._abbreviations = self._language.abbreviations or {"etc"}
        self._pieces = functools.lru_cache(1 << 16)(lambda run: tuple(self._split_run(run)))
        self._code = language

    def __reduce__(self) -> tuple[type["Tokenizer"], tuple[str | None]]:
        """Without the cache, which cannot be pickled."""
        return Tokenizer, (self._code,)

    def split(self, line: str) -> list[str]:
        return [token for run in line.split() for token, _, _ in self.pieces(run)]

    def pieces(self, run: str) -> Sequence[tuple[str, int, int]]:
        """The tokens of a run without white space, each with its start and end."""
        if run.isalpha():
            return [(run, 0, len(run))]
        # Most others are a word and a mark, and the pattern would take ten times as long.
        word, mark, cut = run[:-1], run[-1], len(run) - 1
        if mark in ".,;:!?" and cut > 1 and word.isalpha() and word not in self._abbreviations:
            return [(word, 0, cut), (mark, cut, cut + 1)]
        return self._pieces(run)

    def tokenize(self, corpus: Corpus) -> Corpus:
        tokens = corpus.respelt(" ".join(self.split(run)) for run in corpus.vocabulary.words)
        return self._rejoin_genitives(tokens) if "'s" in self._language.enclitics else tokens

    def _rejoin_genitives(self, corpus: Corpus) -> Corpus:
        """Europarl and its descendants often write "the Commission' s"."""
        mark, letter = corpus.vocabulary.ids(["'", "s"])
        if min(mark, letter) == UNKNOWN:
            return corpus

        def rejoined(part: Sentences) -> Sentences:
            words, offsets = part
            stray = np.flatnonzero((words[:-1] == mark) & (words[1:] == letter)) + 1
            stray = stray[~np.isin(stray, offsets)]
            if len(stray):
                words[stray - 1] = corpus.vocabulary.add(["'s"])[0]
            return Sentences(np.delete(words, stray), offsets - np.searchsorted(stray, offsets))

        parts = (rejoined(part) for _, part in corpus.sentences.parts())
        return corpus.with_sentences(Sentences.join(parts))

    @functools.cached_property
    def _pattern(self) -> "regex.Pattern[str]":
        """Slow to compile, and translating never needs that of the target language."""
        return regex.compile(_TOKEN, regex.VERBOSE, abbreviations=self._abbreviations)

    def _split_run(self, run: str) -> Iterator[tuple[str, int, int]]:
        for match in self._pattern.finditer(run):
            start, end = match.span()
            if match["address"]:
                yield match[0], start, end
            elif token := match[0].translate(_CANONICAL):
                if cut := self._clitic_boundary(token):
                    yield token[:cut], start, start + cut
                    token, start = token[cut:], start + cut
                yield token, start, end

    def _clitic_boundary(self, token: str) -> int:
        lower = token.lower()
        if "'" in token:
            if lower.endswith(self._language.enclitics):
                return token.rindex("'")
            if lower.startswith(self._language.proclitics):
                return token.index("'") + 1
        return 0


tokenizer_for = functools.lru_cache(Tokenizer)


def tokenize(text: str, language: str | None = None) -> list[str]:
    """The tokens that `--tokenize` makes of a sentence. They keep their case.

    Args:
        text: Raw text.
        language: A code such as "sv", for that language's abbreviations and clitics.
    """
    expect(text, str, "one string")
    expect(language, str | None, "a language code")
    return tokenizer_for(language).tokenize(Corpus.from_lines([text]))[0]
