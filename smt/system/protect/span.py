"""The one notion of a protected span, for plain text and every document format."""

from functools import lru_cache
from typing import Literal, NamedTuple

from smt.text.detokenizer import Exact
from smt.text.tokenizer import tokenizer_for

Kind = Literal["copy", "value", "name", "term"]
LONGEST_SPAN = 7  # Tokens that a span should have at most, as a phrase does.


class Protected(NamedTuple):
    """The search places it and chooses one of its renderings, but can never respell it."""

    start: int  # In characters or, once the text is cut up, in tokens.
    end: int
    kind: Kind
    renderings: tuple[str, ...]  # As they are to be printed, the best first.
    doubt: str = ""  # Why a reader should check it, if there is a reason.


class Renderer:
    """Cuts renderings into target tokens."""

    def __init__(self, target: str | None) -> None:
        self._tokenizer = tokenizer_for(target)
        self._cut = lru_cache(1 << 14)(self._cut_anew)

    def spellings(self, span: Protected, pretokenized: bool) -> dict[tuple[str, ...], list[Exact]]:
        """Each rendering's tokens, and how to print them."""
        return self._cut(span.kind, span.renderings, pretokenized)

    def _cut_anew(
        self, kind: Kind, renderings: tuple[str, ...], pretokenized: bool
    ) -> dict[tuple[str, ...], list[Exact]]:
        found: dict[tuple[str, ...], list[Exact]] = {}
        for rendering in renderings:
            words, pieces = [], []
            for run in rendering.split():
                whole = [(run, 0, len(run))]
                cut = whole if kind == "copy" or pretokenized else self._tokenizer.pieces(run)
                for token, start, end in cut or whole:
                    plain = kind in ("value", "term") and token.replace("-", "").isalpha()
                    words.append(token)
                    pieces.append(Exact("" if plain else run[start:end], joined=start > 0))
            found.setdefault(tuple(words), pieces)
        return found
