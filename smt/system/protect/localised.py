"""The parts of code that software itself translates: names of keys and of a sheet's functions."""

import re
from collections.abc import Container, Iterator

from smt.system.protect.span import Protected
from smt.text.languages.lookup import language_named

# "SUMMA" in "=SUMMA(A1:B2)", or the whole of "HEX.TILL.OKT" or "Tabell3".
_NAME = re.compile(
    r"(?<![\w.])[A-ZÀ-Þ]{3}[A-ZÀ-Þ\d.]*+(?=\()|^(?:[A-ZÀ-Þ]{3,}(?:\.[A-ZÀ-Þ]+)+|[A-ZÀ-Þ][a-zß-ÿ]{3,}\d)$"
)


_WORD = re.compile("[A-ZÀ-Þ][a-zß-ÿ]+")


class Localised:
    def __init__(self, source: str | None, target: str | None, learnt: Container[str]) -> None:
        self._keys = dict(zip(*(language_named(code).wording.keys for code in (source, target))))
        self._learnt = learnt

    def spans(self, text: str, offset: int) -> Iterator[Protected]:
        """For something to copy. A name that the model has learnt as it stands is left to it."""
        keys = _WORD.sub(lambda key: self._keys.get(key[0], key[0]), text) if "+" in text else text
        if keys != text:
            yield Protected(offset, offset + len(text), "value", (keys, text))
            return
        cuts = [cut for name in _NAME.finditer(text) if self._knows(name[0]) for cut in name.span()]
        for start, end in zip([0, *cuts[1::2]], [*cuts[::2], len(text)]):
            if start < end:
                yield Protected(offset + start, offset + end, "copy", (text[start:end],))

    def _knows(self, name: str) -> bool:
        return name in self._learnt or all(part in self._learnt for part in name.split("."))
