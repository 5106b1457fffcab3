"""An HTML file's bytes as source text, cut into its tags and the text between them."""

import html
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import webencodings

from smt.documents.document import ReadOptions
from smt.documents.nodes import Unreadable
from smt.formats.encoding import encoding_of, has_byte_order_mark

if TYPE_CHECKING:
    from turbohtml import Token

_CHARSET = re.compile(
    rb"""<!--.*?-->|(?:<\?xml[^<>]*\sencoding"""
    rb"""|<meta(?:"[^"<>]*"|'[^'<>]*'|[^"'<>])*?[\s/](?:content\s*=\s*["']?\w+/[\w+]+\s*;\s*)?charset)"""
    rb"""\s*=\s*["']?([\w-]+)""",
    re.IGNORECASE | re.DOTALL,
)
_CODE = r"\{\{[^{}]*\}\}|\{%[^{}]*%\}|\{#[^{}]*#\}|\$\{[^{}]*\}"
_SERVER_CODE = (
    r"<%(?:(?!<%)[\s\S])*?%>|<\?(?:php\b|=)(?:(?!<\?)[\s\S])*?\?>"
    r"|<!\[CDATA\[(?:(?!<!\[|</script)[\s\S])*?\]\]>"
)
# Inside a template's code, noncharacters stand in for the signs that would be taken for HTML.
_HIDE = str.maketrans("<>&\"'", "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4")
_SHOW = {hidden: sign for sign, hidden in _HIDE.items()}
_HIDDEN = re.compile("[\ufdd0-\ufdd4]")
_ENDLESS_NUMBER = re.compile(r"&#\d{100,};?")
_TEMPLATE = re.compile(f"{_CODE}|{_SERVER_CODE}")
HIDDEN_TEMPLATE = _CODE + "|" + _SERVER_CODE.translate(_HIDE)

# A browser skips over fallback content, and in XHTML `<script/>` is empty. The tokeniser would
# take what follows these tags for raw text, so it is shown them under another name.
_NOT_RAW = re.compile(
    r"(</?)(?=no(?:script|frames|embed)|iframe|(?<!/)(?:script|style|title|textarea)\b[^<>]*/>)\w",
    re.IGNORECASE,
)


def tags_of(text: str) -> Iterator[tuple[str, str, "Token | None"]]:
    """Each tag or comment as it was written, after the text before it. The last is empty."""
    from turbohtml import tokenize  # Markdown and tables seldom need it.

    one_line = text.replace("\n", " ").replace("\r", " ")  # So that columns are positions.
    done = 0
    for token in tokenize(_NOT_RAW.sub(r"\1x", one_line), capture_source=True):
        if source := token.source:
            start = token.col
            yield text[done:start], text[start : (done := start + len(source))], token
    yield text[done:], "", None


def read_source(data: bytes, reading: ReadOptions) -> tuple[str, str]:
    """The page, and its encoding, which the output keeps."""
    declared = _declared(data)
    written = encoding_of(reading.name, reading.encoding) or declared
    if has_byte_order_mark(data) or "utf-16" in (written or "").lower():
        written = "utf-8-sig"
    written = written or ("ascii" if data.isascii() else "utf-8")
    return reading.text(data, declared), written


def masked(text: str) -> str:
    """With the signs in its template code hidden from the tokeniser."""
    if reserved := _HIDDEN.search(text):
        raise Unreadable(f"its HTML holds U+{ord(reserved[0]):X}, which is not a character")
    return _TEMPLATE.sub(lambda code: code[0].translate(_HIDE), text)


def unescape(text: str) -> str:
    """Python refuses a number of thousands of digits, where a browser shows a question mark."""
    return html.unescape(_ENDLESS_NUMBER.sub("\ufffd", text)) if "&" in text else text


def shown(text: str) -> str:
    """The inverse of `masked`."""
    return text.translate(_SHOW) if _HIDDEN.search(text) else text


def _declared(data: bytes) -> str | None:
    label = next(filter(None, _CHARSET.findall(data[:4096])), b"").decode()
    known = webencodings.lookup(label)
    if known is None or known.name in ("replacement", "x-user-defined"):
        return None
    return str(known.codec_info.name)
