"""An HTML file's bytes as source text, cut into tags and the text between them.

The cuts follow the HTML standard's tokeniser. Parsers that build a tree cannot give back the
source as it was written, and `html.parser`, which can, takes as long as translating.
"""

import re
from html import unescape

import webencodings

from smt.documents.reading import Reading
from smt.formats.encoding import encoding_of, has_byte_order_mark

_CHARSET = re.compile(
    rb"""<!--.*?-->|(?:<\?xml[^<>]*\sencoding"""
    rb"""|<meta(?:"[^"<>]*"|'[^'<>]*'|[^"'<>])*?[\s/](?:content\s*=\s*["']?\w+/[\w+]+\s*;\s*)?charset)"""
    rb"""\s*=\s*["']?([\w-]+)""",
    re.IGNORECASE | re.DOTALL,
)
_CODE = r"\{\{[^{}]*\}\}|\{%[^{}]*%\}|\{#[^{}]*#\}|\$\{[^{}]*\}"
_SERVER_CODE = r"<%(?:(?!<%)[\s\S])*?%>|<\?(?:php\b|=)(?:(?!<\?)[\s\S])*?\?>"
# Inside a template's code, noncharacters stand in for the signs that would be taken for HTML.
_HIDE = str.maketrans("<>&\"'", "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4")
_SHOW = {hidden: sign for sign, hidden in _HIDE.items()}
_HIDDEN = re.compile("[\ufdd0-\ufdd4]")
_TEMPLATE = re.compile(f"{_CODE}|{_SERVER_CODE}")
HIDDEN_TEMPLATE = _CODE + "|" + _SERVER_CODE.translate(_HIDE)

_ATTRIBUTES = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+"""
# The text before a tag, the tag, its slash if it is an end tag, and its name. A script's content
# goes with its start tag. As in a browser, what never ends takes the rest of the file.
TOKEN = re.compile(
    r"((?:[^<]++|<(?![a-zA-Z/!?]))*+)("
    r"<(/?)((?<!/)(?i:(script|style))(?![^\s/>])|[a-zA-Z][^\s/>]*+)"
    rf"{_ATTRIBUTES}>?(?(5)(?:(?<!/>).*?(?=</(?i:\5)[\s/>]|\Z))?)"
    r"|<!--(?:-?>|.*?(?:--!?>|\Z))|<!\[CDATA\[.*?(?:\]\]>|\Z)|<[^>]*+>?|\Z)",
    re.ASCII | re.DOTALL,
)
ATTRIBUTE = re.compile(r"""(?<=[\s"'/])([^\s/>="']++)\s*+=\s*+("[^"]*"|'[^']*'|[^\s>]*)""")
_UNQUOTED_SLASH = re.compile(r"""=[^\s"'=]*/>""")


def attributes_of(tag: str) -> dict[str, str]:
    """Those that have a value."""
    pairs = ATTRIBUTE.findall(tag)
    return {key.lower(): unescape(text[1:-1] if text[:1] in "\"'" else text) for key, text in pairs}


def closes_itself(tag: str) -> bool:
    """As `<a/>` does, but not `<a href=folder/>`."""
    return tag.endswith("/>") and not _UNQUOTED_SLASH.search(tag)


def read_source(data: bytes, reading: Reading) -> tuple[str, str]:
    """The page with its templates' signs hidden, and the encoding to write it in.

    That is the one that it came in, so that what the page says of it stays true.
    """
    declared = _declared(data)
    written = encoding_of(reading.name, reading.encoding) or declared
    if has_byte_order_mark(data) or "utf-16" in (written or "").lower():
        written = "utf-8-sig"
    written = written or ("ascii" if data.isascii() else "utf-8")
    text = reading.text(data, declared)
    return _TEMPLATE.sub(lambda code: code[0].translate(_HIDE), text), written


def shown(text: str) -> str:
    """The text with its templates as they were written."""
    return text.translate(_SHOW) if _HIDDEN.search(text) else text


def _declared(data: bytes) -> str | None:
    label = next(filter(None, _CHARSET.findall(data[:4096])), b"").decode()
    known = webencodings.lookup(label)
    if known is None or known.name in ("replacement", "x-user-defined"):
        return None
    return str(known.codec_info.name)
