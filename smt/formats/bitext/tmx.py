"""TMX translation memories, versions 1.1 to 1.4."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import BinaryIO, NamedTuple

from lxml import etree

from smt.formats.bitext.inline import located, segment_of
from smt.formats.bitext.units import DRAFT, Units, with_drafts_marked
from smt.formats.xml import XML_LANG, Element, local_name, stream_xml, xml_text
from smt.runtime.files.output import PathLike

CONTEXT = "x-context"
# Ours, and those that OmegaT gives to a translation that is not the default one.
_CONTEXTS = CONTEXT, "path", "id", "prev", "next"
# OmegaT writes its codes as text: <f0>, </f0> and <br1/>. HTML's headings only look like them.
_NAME = r"(?!h[1-6]>)[a-z]+\d+"
_OMEGAT_TAGS = re.compile(f"<(?:(?P<start>{_NAME})|/(?P<end>{_NAME})|(?P<alone>{_NAME})/)>")


class TmxUnit(NamedTuple):
    """A translation unit, to be written."""

    source: str
    target: str
    by_machine: bool = False
    properties: Sequence[tuple[str, str]] = ()
    notes: Sequence[str] = ()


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
    properties: dict[str | None, str | None] = {}
    context = ""
    for child in element:
        if language := child.get(XML_LANG) or child.get("lang"):
            for segment in child:
                if local_name(segment) == "seg" and language not in unit:
                    unit[language] = segment_of(segment, _OMEGAT_TAGS, context)
        elif local_name(child) == "prop":  # A unit's properties come before its texts.
            properties[child.get("type")] = child.text
            context = next(filter(None, map(properties.get, _CONTEXTS)), "")
    return located(with_drafts_marked(unit, properties.get(f"x-{DRAFT}")), element)


def write_tmx(stream: BinaryIO, units: Iterable[TmxUnit], source: str, target: str) -> None:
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
    for unit in units:
        element = etree.SubElement(body, "tu")
        if unit.by_machine:
            element.set("creationid", "MT!")  # The usual mark of machine output.
        for kind, value in unit.properties:
            etree.SubElement(element, "prop", type=kind).text = xml_text(value)
        for note in unit.notes:
            etree.SubElement(element, "note").text = xml_text(note)
        for language, text in ((source, unit.source), (target, unit.target)):
            variant = etree.SubElement(element, "tuv", {XML_LANG: language})
            etree.SubElement(variant, "seg").text = xml_text(text)
    stream.write(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))
