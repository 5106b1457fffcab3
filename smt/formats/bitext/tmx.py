"""TMX translation memories, versions 1.1 to 1.4."""

from collections.abc import Iterable
from itertools import chain
from typing import BinaryIO

from lxml import etree

from smt.formats.bitext.units import Units
from smt.formats.xml import XML_LANG, Element, local_name, prose_of, stream_xml, xml_text
from smt.runtime.output import PathLike

_CODES = frozenset(["bpt", "ept", "it", "ph", "ut"])


def read_tmx(path: PathLike, encoding: str | None = None) -> Units:
    elements = stream_xml(path, ["header", "tu"], encoding)
    first = next(elements, None)
    if first is None:
        return Units(iter([]))
    source = first.get("srclang", "*all*")
    rows = (_unit(each) for each in chain([first], elements) if local_name(each) == "tu")
    return Units(rows, None if source == "*all*" else source)


def _unit(element: Element) -> dict[str, str]:
    unit: dict[str, str] = {}
    for segment in element.iter("{*}seg"):
        variant = next(segment.iterancestors())
        if language := variant.get(XML_LANG) or variant.get("lang"):
            unit.setdefault(language, prose_of(segment, _CODES))
    return unit


def write_tmx(stream: BinaryIO, pairs: Iterable[tuple[str, str]], source: str, target: str) -> None:
    root = etree.Element("tmx", version="1.4")
    header = {
        "creationtool": "smt",
        "creationtoolversion": "1",
        "segtype": "sentence",
        "o-tmf": "smt",
        "adminlang": "en",
        "srclang": source,
        "datatype": "plaintext",
    }
    etree.SubElement(root, "header", header)
    body = etree.SubElement(root, "body")
    for pair in pairs:
        unit = etree.SubElement(body, "tu", creationid="MT!")  # The usual mark of machine output.
        for language, text in zip((source, target), pair):
            variant = etree.SubElement(unit, "tuv", {XML_LANG: language})
            etree.SubElement(variant, "seg").text = xml_text(text)
    stream.write(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))
