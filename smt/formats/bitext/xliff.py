"""XLIFF 1.2 and 2: the segments, their languages, and how a target is marked for review."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from lxml import etree

from smt.formats.bitext.units import SOURCE, TARGET, Units
from smt.formats.xml import Element, local_name, prose_of, stream_xml
from smt.runtime.output import PathLike

CODES = frozenset(["bpt", "ept", "it", "ph"])
_SEGMENTS = ["trans-unit", "segment"]
_UNREVIEWED = ("new", "needs-translation", "needs-review-translation")
_MACHINE_MADE = "smt:needs-review"


class Segment(NamedTuple):
    """A `trans-unit` of version 1 or a `segment` of version 2."""

    element: Element

    @property
    def is_version_1(self) -> bool:
        return local_name(self.element) == "trans-unit"

    def side(self, tag: str) -> Element | None:
        return next(self.element.iterchildren(f"{{*}}{tag}"), None)

    def inherited(self, attribute: str) -> str | None:
        """The nearest value of an attribute, here or further out."""
        element: Element | None = self.element
        while element is not None and element.get(attribute) is None:
            element = element.getparent()
        return None if element is None else element.get(attribute)

    def languages(self) -> tuple[str | None, str | None]:
        if self.is_version_1:
            return self.inherited("source-language"), self.inherited("target-language")
        return self.inherited("srcLang"), self.inherited("trgLang")

    def awaits_review(self) -> bool:
        target = self.side("target")
        state = None if target is None else target.get("state")
        return state in _UNREVIEWED or self.element.get("subState") == _MACHINE_MADE

    def start_target(self, language: str | None) -> Element:
        """An empty target, in its place after the source, marked as a machine's work."""
        target = self.side("target")
        if target is None:
            before = list(self.element.iterchildren("{*}source", "{*}seg-source"))[-1]
            target = self.element.makeelement(etree.QName(etree.QName(before).namespace, "target"))
            before.addnext(target)
            target.tail, before.tail = before.tail, self.element.text
        target.text = None
        del target[:]
        if self.is_version_1:
            target.set("state", "needs-review-translation")
            target.set("state-qualifier", "mt-suggestion")
            self.element.attrib.pop("approved", "")
        else:
            self.element.set("state", "translated")
            self.element.set("subState", _MACHINE_MADE)
        holder, key = ("file", "target-language") if self.is_version_1 else ("xliff", "trgLang")
        for element in self.element.iterancestors(f"{{*}}{holder}"):
            element.set(key, element.get(key) or language or "und")
        return target


def segments_of(root: Element) -> Iterator[Segment]:
    return map(Segment, root.iter(*(f"{{*}}{tag}" for tag in _SEGMENTS)))


def read_xliff(path: PathLike, encoding: str | None = None) -> Units:
    # Naming the elements around the segments lets the stream free them too.
    elements = stream_xml(path, [*_SEGMENTS, "unit"], encoding)
    rows = (_unit(Segment(each)) for each in elements if local_name(each) in _SEGMENTS)
    first = next(rows, None)
    return Units(chain([first], rows), next(iter(first))) if first else Units(rows)


def _unit(segment: Segment) -> dict[str, str]:
    source_language, target_language = segment.languages()
    if target_language == source_language:
        target_language = None
    source, target = segment.side("source"), segment.side("target")
    usable = target is not None and not segment.awaits_review()
    return {
        source_language or SOURCE: "" if source is None else prose_of(source, CODES),
        target_language or TARGET: prose_of(target, CODES) if usable and target is not None else "",
    }
