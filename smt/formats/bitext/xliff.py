"""XLIFF 1.2 and 2: the segments, their languages, and how a target is marked for review."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from lxml import etree

from smt.formats.bitext.units import SOURCE, TARGET, Units
from smt.formats.xml import Element, local_name, prose_of, stream_xml, xml_text
from smt.runtime.files.output import PathLike

CODES = frozenset(["bpt", "ept", "it", "ph"])
_SEGMENTS = ["trans-unit", "segment"]
_UNREVIEWED = ("new", "needs-translation", "needs-review-translation")
_MACHINE_MADE = "smt:needs-review"
_AUTHOR = "smt"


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
            target = _add_after(before, "target")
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


def write_notes(notes: Mapping[Segment, str]) -> None:
    """Give each filled segment its note, in place of ours from an earlier run."""
    for segment, text in notes.items():
        if segment.is_version_1:
            note = segment.element.find(f"{{*}}note[@from='{_AUTHOR}']")
            if note is None:
                target = next(segment.element.iterchildren("{*}target"))
                note = _add_after(target, "note", {"from": _AUTHOR, "annotates": "target"})
            note.text = xml_text(text)
    for unit in dict.fromkeys(each.element.getparent() for each in notes if not each.is_version_1):
        if unit is not None:
            _write_unit_notes(unit, notes)


def _write_unit_notes(unit: Element, notes: Mapping[Segment, str]) -> None:
    """In version 2 only a unit has notes, so each of ours names its segment by number."""
    holder = unit.find("{*}notes")
    if holder is None:
        # The schema puts notes after other namespaces' elements, and before these.
        following = next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable"))
        following.addprevious(holder := _beside(following, "notes"))
        holder.tail = unit.text
    earlier = {note.get("category"): note for note in holder.iterchildren("{*}note")}
    segments = list(map(Segment, unit.iterchildren("{*}segment")))
    for number, segment in enumerate(segments, 1):
        if segment in notes:
            category = f"{_AUTHOR}:segment-{number}"
            if (note := earlier.get(category)) is None:
                note = _beside(holder, "note", {"category": category, "appliesTo": "target"})
                holder.append(note)
            note.text = f"segment {number}: " * (len(segments) > 1) + xml_text(notes[segment])


def _beside(element: Element, tag: str, attributes: dict[str, str] | None = None) -> Element:
    """A new element in the same namespace."""
    return element.makeelement(etree.QName(etree.QName(element).namespace, tag), attributes)


def _add_after(element: Element, tag: str, attributes: dict[str, str] | None = None) -> Element:
    """A new sibling, indented like the first."""
    element.addnext(new := _beside(element, tag, attributes))
    new.tail, element.tail = element.tail, next(element.iterancestors()).text
    return new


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
