"""Tokens to properly spaced and quoted text."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import regex

from smt.text.languages.lookup import language_named

_CLOSING = regex.compile(r"[\p{Terminal_Punctuation}\p{Pe}%…]|\.\.\.")
_OPENING = regex.compile(r"[\p{Ps}¿¡]")
# These touch their neighbours as they did in the source; failing that, as given here.
_SYMBOLS = dict.fromkeys("+=*@&<>|~^\\×™®", (False, False))
_SYMBOLS |= {"/": (True, True), "°": (True, False), "#": (False, True)}
_VOWEL_SOUND = regex.compile(r"[ai]|e(?![uw])|o(?!nc?e)|un(?!i|an)")
_CONSONANT_SOUND = regex.compile(r"[b-df-gj-np-tv-wyz][a-z]")
_CURRENCIES = frozenset("$£€¥")


class Exact(NamedTuple):
    """How to print a token of a protected span, in place of the usual rules."""

    text: str  # Its letters, or "" if they are to be cased like any word's.
    joined: bool = False  # No space comes before it.
    after_word: bool = False  # Nor, if this, where a word does.
    before_word: bool = False  # No space comes between it and a word after it.


class Detokenizer:
    def __init__(self, language: str | None = None) -> None:
        self._language = language_named(language)

    def spaced(
        self, tokens: list[str], source: str = "", exact: Mapping[int, Exact] = MappingProxyType({})
    ) -> list[str]:
        """Each token as it is printed, with any space before it. Joined, they are the text.

        A symbol touches its neighbours where it did in the `source` line, as in "Ctrl+B".
        """
        language = self._language
        pieces = []
        open_quotes: set[str] = set()
        attach = True
        for place, token in enumerate(tokens):
            attach_next = False
            if token in language.articles and place + 1 < len(tokens):
                is_fixed = (place in exact and exact[place].text) or f" {token} " in source
                token = token if is_fixed else _article(token, tokens[place + 1])
            if place in exact:
                _, joined, after_word, before_word = exact[place]
                attach = attach or joined or (after_word and tokens[place - 1][-1].isalnum())
                attach_next = before_word and "".join(tokens[place + 1 : place + 2])[:1].isalnum()
            elif token.isalpha():
                attach = attach or (token in ("C", "F") and tokens[place - 1] == "°")
            elif token in ('"', "'"):
                opens = token not in open_quotes and _opens(tokens, place)
                (open_quotes.add if opens else open_quotes.discard)(token)
                attach, attach_next = attach or not opens, opens
                token = language.quotes[not opens] if token == '"' else token
            elif token in _SYMBOLS or token[0] + token[-1] == "<>":
                before, attach_next = _touching(token, source) or _SYMBOLS.get(
                    token, (False, False)
                )
                attach = attach or before
            elif token in _CURRENCIES:
                attach_next = "".join(tokens[place + 1 : place + 2])[:1].isdigit()
            elif token == "–" and 0 < place < len(tokens) - 1:
                attach_next = tokens[place - 1][-1].isdigit() and tokens[place + 1][0].isdigit()
                attach_next |= _touching(token, source) == (True, True)
                attach = attach or attach_next
            else:
                lower = token.lower()
                attach = attach or bool(_CLOSING.fullmatch(token)) or lower in language.enclitics
                attach_next = lower in language.proclitics
                if _OPENING.fullmatch(token):
                    attach, attach_next = attach or any((_touching(token, source) or ())[:1]), True
            pieces.append(token if attach else " " + token)
            attach = attach_next
        return pieces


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


def _opens(tokens: list[str], place: int) -> bool:
    """Whether a quotation mark that closes nothing starts a quotation."""
    if place + 1 == len(tokens) or tokens[place + 1] in (".", ","):
        return False
    # An apostrophe after an s is a genitive: "the Members' vote".
    return not (tokens[place] == "'" and place > 0 and tokens[place - 1].endswith("s")) or (
        "'" in tokens[place + 2 : place + 12]
    )
