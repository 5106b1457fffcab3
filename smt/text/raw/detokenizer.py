"""Tokens to properly spaced and quoted text."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import regex

from smt.text.corpus import Corpus
from smt.text.languages.lookup import language_named
from smt.text.raw.tokens import Tokens

_CLOSING = regex.compile(r"[\p{Terminal_Punctuation}\p{Pe}%…]|\.\.\.")
_OPENING = regex.compile(r"[\p{Ps}¿¡]")
# These touch their neighbours as they did in the source; failing that, as given here.
_SYMBOLS = dict.fromkeys("+=*@&<>|~^\\×™®", (False, False))
_SYMBOLS |= {"/": (True, True), "°": (True, False), "#": (False, True)}
_VOWEL_SOUND = regex.compile(r"[ai]|e(?![uw])|o(?!nc?e)|un(?!i|an)")
_CONSONANT_SOUND = regex.compile(r"[b-df-gj-np-tv-wyz][a-z]")
_CURRENCIES = frozenset("$£€¥")
_QUOTED_WORDS = 12  # How far ahead a closing mark is looked for.


class Exact(NamedTuple):
    """How to print a token of a protected span, in place of the usual rules."""

    text: str  # Its letters, or "" if they are to be cased like any word's.
    joined: bool = False  # No space comes before it.
    after_word: bool = False  # Nor, if this, where a word does.
    before_word: bool = False  # No space comes between it and a word after it.


class Detokenizer:
    def __init__(self, language: str | None = None) -> None:
        self._language = language_named(language)

    def joined(self, corpus: Corpus, sources: Sequence[str], exact: Mapping[int, Exact]) -> Tokens:
        """The tokens as they are printed. `exact` is by place, counted through all the lines.

        A symbol touches its neighbours where it did in its line of the `sources`, as in "Ctrl+B".
        """
        language, letters, (words, offsets) = self._language, corpus.letters, corpus.sentences
        left, right = letters.among(".,"), np.zeros(len(words), np.bool_)  # What each touches.
        unusual = ~(letters.all(str.isalpha) | left) | letters.among([*language.articles, "C", "F"])
        unusual[list(exact)] = True
        places = np.flatnonzero(unusual)
        # An empty token follows each line.
        spellings = np.array([*corpus.vocabulary.words, ""], object)
        tokens = spellings[np.insert(words, offsets[1:], -1)].tolist()
        open_quotes: set[tuple[int, str]] = set()
        printed = []
        for place, line in zip(places.tolist(), corpus.sentences.owners[places].tolist()):
            at, source = place + line, sources[line]
            before, token, after = tokens[at - 1], tokens[at], tokens[at + 1]
            own = exact.get(place)
            if token in language.articles and not ((own and own.text) or f" {token} " in source):
                token = _article(token, after)
            if own:
                left[place] = own.joined or (own.after_word and before[-1:].isalnum())
                right[place] = own.before_word and after[:1].isalnum()
            elif token in ('"', "'"):
                ahead = [*takewhile(bool, tokens[at + 1 : at + _QUOTED_WORDS])]
                opens = (line, token) not in open_quotes and _opens(before, token, ahead)
                (open_quotes.add if opens else open_quotes.discard)((line, token))
                left[place], right[place] = not opens, opens
                token = language.quotes[not opens] if token == '"' else token
            else:
                left[place], right[place] = self._touches(before, token, after, source)
            printed.append(token)
        return Tokens.joined(corpus.replaced(places, printed), left | np.roll(right, 1))

    def _touches(self, before: str, token: str, after: str, source: str) -> tuple[bool, bool]:
        """Whether a token touches each of its neighbours."""
        if token.isalpha():
            return token in ("C", "F") and before == "°", False
        if token in _SYMBOLS or token[0] + token[-1] == "<>":
            return _touching(token, source) or _SYMBOLS.get(token, (False, False))
        if token in _CURRENCIES:
            return False, after[:1].isdigit()
        if token == "–" and before and after:
            joins = (before[-1] + after[0]).isdigit() or _touching(token, source) == (True, True)
            return joins, joins
        if _OPENING.fullmatch(token):
            return (_touching(token, source) or (False, False))[0], True
        lower, language = token.lower(), self._language
        closes = bool(_CLOSING.fullmatch(token)) or lower in language.enclitics
        return closes, lower in language.proclitics


def _touching(token: str, source: str) -> tuple[bool, bool] | None:
    """Whether a token always touches what comes before it in the source, and what comes after."""
    if token not in source:
        return None
    return f" {token}" not in f" {source}", f"{token} " not in f"{source} "


def _article(article: str, word: str) -> str:
    """English "a" or "an". A language model cannot tell before a word that it has not seen."""
    if _VOWEL_SOUND.match(word) and word not in ("and", "or", "is", "in", "of", "are", "as", "on"):
        return article[0] + "n"
    return article[0] if _CONSONANT_SOUND.match(word) else article


def _opens(before: str, mark: str, ahead: list[str]) -> bool:
    """Whether a quotation mark that closes nothing starts a quotation."""
    if not ahead or ahead[0] in (".", ","):
        return False
    # An apostrophe after an s is a genitive: "the Members' vote".
    return not (mark == "'" and before.endswith("s")) or "'" in ahead[1:]
