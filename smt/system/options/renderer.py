"""Cut a protected span's renderings into target tokens, and say how to print them again."""

from functools import lru_cache

from smt.system.protect.span import Kind, Protected
from smt.system.protect.values.lexicon import lexicon_for
from smt.text.detokenizer import Exact
from smt.text.tokenizer import tokenizer_for


class Renderer:
    def __init__(self, target: str | None) -> None:
        self._tokenizer, self._target = tokenizer_for(target), target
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
                    plain = plain and token not in lexicon_for(self._target).units.symbols.by_first
                    words.append(token)
                    pieces.append(Exact("" if plain else run[start:end], joined=start > 0))
            found.setdefault(tuple(words), pieces)
        return found
