"""Word documents."""

import re
from dataclasses import replace
from functools import partial

from smt.documents.document import Document, ReadOptions
from smt.documents.formats.ooxml.controls import add_bound_values, add_choices
from smt.documents.formats.ooxml.drawings import add_drawings, add_properties
from smt.documents.formats.ooxml.package import Package, beside
from smt.documents.formats.ooxml.paragraphs import Paragraphs
from smt.documents.formats.ooxml.proofing import set_direction, set_language
from smt.documents.nodes import Literal, nest
from smt.documents.prose import render, split_out
from smt.formats.xml import Element, xml_text
from smt.runtime.errors import SmtError

_LEVEL = re.compile(r"%\d(?:\W*%\d)*")  # In a list's label, as in "Kapitel %1.%2".


def read_docx(data: bytes, reading: ReadOptions) -> Document:
    package = Package(data, reading)
    if not package.parts_of("document"):
        raise SmtError(f"{reading.name} is not a Word document: it has no word/document.xml")
    roots = [root for root in package.parts.values() if "wordprocessingml" in root.tag]
    for root in roots:
        set_language(root, reading)
        paragraphs = Paragraphs(package, root).add_all()
        package.edits.append(partial(set_direction, root, paragraphs, reading))
        add_choices(package, root)
        for element in root.iter(beside(root, "tblCaption"), beside(root, "tblDescription")):
            package.add_text(element, beside(root, "val"))
        for link in root.iter(beside(root, "hyperlink")):
            package.add_text(link, beside(root, "tooltip"))
        for label in root.iter(beside(root, "lvlText")):
            _add_list_label(package, label)
    add_drawings(package, package.add_text)
    add_bound_values(package, roots, done=add_properties(package))
    _add_chart_data(package)
    return package.document()


def _add_list_label(package: Package, label: Element) -> None:
    """A single letter is a bullet, in a font of symbols."""
    key = beside(label, "val")
    if re.search(r"[^\W\d_]{2}", text := label.get(key, "")):
        nodes = nest(split_out(text, _LEVEL, lambda number: Literal(number[0])))
        package.add(nodes, lambda target: label.set(key, xml_text(render(target))))


def _add_chart_data(package: Package) -> None:
    """Once a chart is edited, it takes its labels anew from the workbook inside it."""
    for chart in package.parts_of("chartSpace"):
        for _, _, file in package.related(chart):
            if file.endswith(".xlsx") and file not in package.embedded:
                from smt.documents.formats.ooxml.xlsx import read_xlsx

                reading = replace(package.reading, name=file, format="xlsx", columns=())
                try:
                    package.embedded[file] = read_xlsx(package.files[file], reading)
                except SmtError:
                    continue  # It is then reported with the other embedded objects.
