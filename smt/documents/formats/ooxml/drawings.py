"""What Word and Excel files have in common: shapes, charts, SmartArt, alt texts and properties."""

import re
from collections.abc import Callable

from lxml import etree

from smt.documents.formats.ooxml.package import Package, beside
from smt.documents.formats.ooxml.runs import RichText
from smt.documents.nodes import Node
from smt.documents.prose import has_letters
from smt.formats.xml import Element, local_name
from smt.text.languages.locales import locale_of, new_direction

_DRAWING = (
    "{http://schemas.openxmlformats.org/drawingml/2006/main}",
    "{http://purl.oclc.org/ooxml/drawingml/main}",
)
_VML = "{urn:schemas-microsoft-com:vml}"
_TEXT_ATTRIBUTES = {
    "{*}docPr": ("title", "descr"),
    "{*}cNvPr": ("title", "descr"),
    "{*}hlinkClick": ("tooltip",),
    "{*}prSet": ("phldrT",),  # The prompt in an empty SmartArt shape.
    _VML + "textpath": ("string",),  # WordArt and watermarks.
    **{_VML + shape: ("alt",) for shape in ("shape", "group", "rect", "roundrect", "oval")},
}
_ATTRIBUTES_OF = {tag.rpartition("}")[2]: keys for tag, keys in _TEXT_ATTRIBUTES.items()}
_PROPERTIES = ("{*}title", "{*}subject", "{*}description", "{*}keywords", "{*}category")
_FILE_NAME = re.compile(r".*\.(?:png|jpe?g|gif|bmp|svg|[ew]mf|tiff?|pdf)", re.IGNORECASE)


def add_drawings(package: Package, add_label: Callable[[Element], None]) -> None:
    """`add_label` is given each copy that a chart or a text box keeps of a cell's text."""
    for root in package.parts.values():
        # A SmartArt layout has sample text, which is never shown.
        if local_name(root) in ("layoutDef", "worksheet", "sst"):
            continue
        for paragraph in root.iter(*(namespace + "p" for namespace in _DRAWING)):
            if any(has_letters(text.text or "") for text in paragraph.iterfind("{*}r/{*}t")):
                _add_paragraph(package, RichText(paragraph))
            for linked in paragraph.iterfind("{*}fld[@type='TxLink']/{*}t"):
                add_label(linked)
        for element in root.iter(*_TEXT_ATTRIBUTES):
            for key in _ATTRIBUTES_OF[local_name(element)]:
                if not _FILE_NAME.fullmatch(element.get(key, "")):
                    package.add_text(element, key)
    for chart in package.parts_of("chartSpace").values():
        _add_chart(package, chart, add_label)


def _add_paragraph(package: Package, text: RichText) -> None:
    reading, paragraph = package.reading, text.holder

    def write(nodes: list[Node]) -> None:
        text.write(nodes)
        if locale := locale_of(reading.target_language):
            for properties in paragraph.iterfind(".//*[@lang]"):
                properties.set("lang", locale.tag)
        if direction := new_direction(reading.source_language, reading.target_language):
            if local_name(paragraph[0]) != "pPr":
                paragraph.insert(0, etree.Element(beside(paragraph, "pPr")))
            paragraph[0].set("rtl", str(int(direction == "rtl")))

    package.add(text.nodes, write)


def _add_chart(package: Package, chart: Element, add_label: Callable[[Element], None]) -> None:
    for texts in chart.iter("{*}tx", "{*}cat", "{*}xVal", "{*}strDim", "{*}datalabelsRange"):
        if next(texts.iterchildren("{*}numRef", "{*}numLit"), None) is not None:
            continue
        from_cells = texts.find(".//{*}f") is not None
        # The newer kinds of chart have their text in the points themselves.
        for text in texts.iter("{*}v", "{*}pt"):
            (add_label if from_cells else package.add_text)(text)
    for name in chart.iterfind(".//{*}trendline/{*}name"):
        package.add_text(name)


def add_properties(package: Package) -> list[Element]:
    """The title, subject and the like, which are returned. Names of people stay."""
    found: list[Element] = []
    for root in package.parts_of("coreProperties").values():
        found += root.iterchildren(*_PROPERTIES)
        for language in root.iterchildren("{*}language"):
            if locale := locale_of(package.reading.target_language):
                language.text = locale.tag
    for element in found:
        package.add_text(element)
    return found
