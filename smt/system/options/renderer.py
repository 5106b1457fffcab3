"""Cut a protected span's renderings into target tokens, and say how to print them again."""

from functools import lru_cache

from smt.system.protect.span import Kind
from smt.system.protect.values.notation import notation_of
from smt.text.raw.detokenizer import Exact
from smt.text.raw.tokenizer import tokenizer_for


@lru_cache(1 << 14)
def tokenized(
    renderings: tuple[str, ...], kind: Kind, language: str | None, pretokenized: bool = False
) -> dict[tuple[str, ...], list[Exact]]:
    """Each rendering's tokens, and how to print them."""
    found: dict[tuple[str, ...], list[Exact]] = {}
    for rendering in renderings:
        words, pieces = [], []
        for run in rendering.split():
            cut = [] if kind == "copy" or pretokenized else tokenizer_for(language).pieces(run)
            for token, start, end in cut or [(run, 0, len(run))]:
                plain = kind in ("value", "term") and token.replace("-", "").isalpha()
                plain = plain and token not in notation_of(language).units.symbols.by_first
                words.append(token)
                pieces.append(Exact("" if plain else run[start:end], joined=start > 0))
        found.setdefault(tuple(words), pieces)
    return found
