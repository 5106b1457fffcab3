"""The characters that Moses reserves, and how its files write them."""

import re

_ESCAPES = {
    "&": "&amp;",
    "|": "&#124;",
    "<": "&lt;",
    ">": "&gt;",
    "'": "&apos;",
    '"': "&quot;",
    "[": "&#91;",
    "]": "&#93;",
}
_ESCAPE = str.maketrans(_ESCAPES)
_OLD_ESCAPES = {"&bar;": "|", "&bra;": "[", "&ket;": "]"}
_MEANINGS = {code: mark for mark, code in _ESCAPES.items()} | _OLD_ESCAPES
_ESCAPED = re.compile("|".join(_MEANINGS))


def escape(text: str) -> str:
    return text.translate(_ESCAPE)


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda code: _MEANINGS[code[0]], text)
