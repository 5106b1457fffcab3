"""Tell Word the translation's language and direction. It would underline every word otherwise."""

import copy

import regex
from lxml import etree

from smt.documents.document import ReadOptions
from smt.documents.formats.ooxml.package import beside
from smt.documents.formats.ooxml.runs import PRESERVE
from smt.formats.xml import Element, local_name
from smt.text.languages.locales import locale_of, new_direction

_EAST_ASIAN = {"ja", "ko", "zh"}
# The schema fixes the order of properties. These are the ones that follow each new one.
_AFTER_BIDI = """
    adjustRightInd snapToGrid spacing ind contextualSpacing mirrorIndents suppressOverlap jc
    textDirection textAlignment textboxTightWrap outlineLvl divId cnfStyle rPr sectPr pPrChange
"""
_AFTER_RTL = "cs em lang eastAsianLayout specVanish oMath rPrChange"
_LEFT_TO_RIGHT = regex.compile(r"(\p{bc=L}(?:[^\p{bc=R}\p{bc=AL}]*\p{bc=L})?)")


def set_language(root: Element, reading: ReadOptions) -> None:
    """Word keeps three languages: for right-to-left scripts, East Asian ones, and the rest."""
    if (locale := locale_of(reading.target_language)) is None:
        return
    val, bidi, east_asia = keys = [beside(root, key) for key in ("val", "bidi", "eastAsia")]
    own = bidi if locale.right_to_left else east_asia if locale.tag[:2] in _EAST_ASIAN else val
    default = root.find("{*}docDefaults//{*}lang")
    for language in root.iter(beside(root, "lang")):
        if language is default or any(reading.is_source(language.get(key, "")) for key in keys):
            language.set(val, locale.tag)
            language.set(own, locale.tag)


def set_direction(root: Element, paragraphs: list[Element], reading: ReadOptions) -> None:
    direction = new_direction(reading.source_language, reading.target_language)
    if direction == "ltr":
        etree.strip_elements(root, beside(root, "bidi"), beside(root, "rtl"), with_tail=False)
    elif direction == "rtl":
        # Such text has settings of its own for bold, italics and size.
        for setting in list(root.iter(*(beside(root, name) for name in ("b", "i", "sz")))):
            if next(setting.itersiblings(f"{setting.tag}Cs"), None) is None:
                setting.addnext(twin := copy.copy(setting))
                twin.tag += "Cs"
        for paragraph in paragraphs:
            _switch_on(paragraph, "pPr", "bidi", _AFTER_BIDI)
        for run in list(root.iter(beside(root, "r"))):
            _turn(run)


def _turn(run: Element) -> None:
    """Mark a run as right-to-left, but for its stretches in other scripts, which get their own."""
    contents = [child for child in run if local_name(child) != "rPr"]
    if not any(local_name(child) == "t" for child in contents):
        return
    for child in contents:
        run.remove(child)
    for child in contents:
        pieces = _LEFT_TO_RIGHT.split(child.text or "") if local_name(child) == "t" else [None]
        for number, text in enumerate(pieces):
            if text == "":
                continue
            run.addprevious(new := copy.deepcopy(run))
            if text is None:
                new.append(child)
            else:
                etree.SubElement(new, child.tag, PRESERVE).text = text
            if number % 2 == 0:
                _switch_on(new, "rPr", "rtl", _AFTER_RTL)
    if (parent := run.getparent()) is not None:
        parent.remove(run)


def _switch_on(element: Element, group: str, name: str, followers: str) -> None:
    if (properties := element.find(beside(element, group))) is None:
        element.insert(0, properties := etree.Element(beside(element, group)))
    for old in properties.findall(beside(element, name)):
        properties.remove(old)
    later = (n for n, each in enumerate(properties) if local_name(each) in followers.split())
    properties.insert(next(later, len(properties)), etree.Element(beside(element, name)))
