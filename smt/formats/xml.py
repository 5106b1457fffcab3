"""XML through lxml, which here fetches nothing and expands no entities.

libxml2 sets the limits: 256 levels of nesting and 10 MB in one text node.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any, cast

from lxml import etree

from smt.formats.encoding import decode
from smt.formats.lines import chunks_of, name_of, open_input
from smt.formats.skipped import Skipped
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike

Element = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTROLS = bytes(number for number in range(32) if _NOT_XML.match(chr(number)))
_LINE_ENDS = 0x0B, 0x0C
_CHARACTER = re.compile(rb"&#(?:x([\da-fA-F]{1,8})|(\d{1,8}));|[%b]" % _CONTROLS)
_CUT_REFERENCE = re.compile(rb"&#?\w*\Z")
_LONGEST_REFERENCE = 12
_DECLARATION = re.compile(rb"""<\?xml[^<>]*\sencoding\s*=\s*["']([\w.-]+)""")
_MAX_DEPTH = 256
_TOO_DEEP = etree.XPath("/".join("*" * _MAX_DEPTH))


def local_name(element: Element) -> str:
    """The tag without its namespace; empty for a comment or an entity."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def line_of(element: Element) -> int | None:
    return cast(int | None, element.sourceline)


def parse_xml(data: bytes, name: str, encoding: str | None = None, embeds: bool = False) -> Element:
    """A format that `embeds` whole files, as XLIFF does, may have texts of any length."""
    parser = etree.XMLParser(strip_cdata=False, **_options(embeds))
    with _reporting(name):
        root = etree.fromstring(b"".join(_recoded([data], name, encoding)), parser)
    return _shallow(root, name) if embeds else root


def stream_xml(
    path: PathLike, tags: list[str], encoding: str | None = None, embeds: bool = False
) -> Iterator[Element]:
    """Each element with one of these tags once it is complete. Earlier ones are freed."""
    parser = etree.XMLPullParser(tag=[f"{{*}}{tag}" for tag in tags], **_options(embeds))
    name = name_of(path)
    with open_input(path) as stream, _reporting(name), Skipped(name) as skipped:
        for chunk in _legal(_recoded(chunks_of(stream), name, encoding), skipped):
            parser.feed(chunk)
            for _, element in parser.read_events():
                assert isinstance(element, Element)
                yield _shallow(element, name) if embeds else element
                while (earlier := element.getprevious()) is not None:
                    if (parent := element.getparent()) is None:
                        break
                    parent.remove(earlier)
        parser.close()


def serialize_xml(root: Element) -> bytes:
    xml = etree.tostring(root.getroottree(), encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}\n'.encode()


def xml_text(text: str) -> str:
    """The text with a space for each control character that XML cannot hold."""
    return _NOT_XML.sub(" ", text)


def _options(embeds: bool) -> dict[str, Any]:
    return {
        "encoding": "utf-8",
        "resolve_entities": False,
        "no_network": True,
        "load_dtd": False,
        # Before 2.11, libxml2 would also lift its limit on the growth of entities.
        "huge_tree": embeds and etree.LIBXML_VERSION >= (2, 11),
    }


def _shallow(element: Element, name: str) -> Element:
    """With its limit on texts, libxml2 lifts that on nesting."""
    if any(map(len, element)) and _TOO_DEEP(element):
        raise SmtError(f"{name}: elements are nested over {_MAX_DEPTH} deep")
    return element


def _legal(chunks: Iterable[bytes], skipped: Skipped) -> Iterator[bytes]:
    """Less the characters that XML forbids, which tools export from Word's text all the same."""
    line, held = 1, b""
    for chunk in chunks:
        chunk, held = held + chunk, b""
        if cut := _CUT_REFERENCE.search(chunk, max(len(chunk) - _LONGEST_REFERENCE, 0)):
            chunk, held = chunk[: cut.start()], cut[0]
        done = 0
        if b"&#" in chunk or len(chunk.translate(None, _CONTROLS)) < len(chunk):
            for found in _CHARACTER.finditer(chunk):
                number = int(found[1], 16) if found[1] else int(found[2] or found[0][0])
                if number > sys.maxunicode or _NOT_XML.match(chr(number)):
                    line += chunk.count(b"\n", done, found.start())
                    skipped.add("characters that XML forbids, left out", line)
                    yield chunk[done : found.start()] + b" " * (number in _LINE_ENDS)
                    done = found.end()
        line += chunk.count(b"\n", done)
        yield chunk[done:]
    yield held


def _recoded(chunks: Iterable[bytes], name: str, encoding: str | None) -> Iterable[bytes]:
    chunks = iter(chunks)
    first = next(chunks, b"")
    declared = match[1].decode() if (match := _DECLARATION.match(first)) else None
    return map(str.encode, decode(chain([first], chunks), name, encoding, declared))


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        problem = " ".join(str(error.msg).split())
        raise SmtError(f"{name} is not well-formed XML: {problem}") from None
