"""XML through lxml, which here fetches nothing and expands no entities.

libxml2 sets the limits: 256 levels of nesting and 10 MB in one text node.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from lxml import etree

from smt.formats.encoding import decode
from smt.formats.lines import chunks_of, name_of, open_input
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike

Element = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DECLARATION = re.compile(rb"""<\?xml[^<>]*\sencoding\s*=\s*["']([\w.-]+)""")
_OPTIONS: dict[str, Any] = {
    "encoding": "utf-8",
    "resolve_entities": False,
    "no_network": True,
    "load_dtd": False,
}


def local_name(element: Element) -> str:
    """The tag without its namespace; empty for a comment or an entity."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def parse_xml(data: bytes, name: str, encoding: str | None = None) -> Element:
    parser = etree.XMLParser(strip_cdata=False, **_OPTIONS)
    with _reporting(name):
        return etree.fromstring(b"".join(_recoded([data], name, encoding)), parser)


def stream_xml(path: PathLike, tags: list[str], encoding: str | None = None) -> Iterator[Element]:
    """Each element with one of these tags once it is complete. Earlier ones are freed."""
    parser = etree.XMLPullParser(tag=[f"{{*}}{tag}" for tag in tags], **_OPTIONS)
    with open_input(path) as stream, _reporting(name_of(path)):
        for chunk in _recoded(chunks_of(stream), name_of(path), encoding):
            parser.feed(chunk)
            for _, element in parser.read_events():
                assert isinstance(element, Element)
                yield element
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


def prose_of(element: Element, codes: frozenset[str]) -> str:
    """The text inside an element, less that of `codes`, which hold another format's tags."""
    if not len(element):
        return element.text or ""
    parts = [element.text or ""]
    for child in element:
        if isinstance(child, etree._Entity):
            parts.append(child.text or "")
        elif local_name(child) and local_name(child) not in codes:
            parts.append(prose_of(child, codes))
        parts.append(child.tail or "")
    return "".join(parts)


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
