"""Write an XLIFF file's targets and notes, where its schema wants them."""

import copy
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from smt.documents.formats.catalogues.xliff_content import SourceContent
from smt.formats.bitext.xliff import XliffSegment, marks_in, sides_of
from smt.formats.bitext.xliff_states import mark_for_review
from smt.formats.xml import Element, local_name, xml_text
from smt.system.translation import Match

_AUTHOR = "smt"
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class Work(NamedTuple):
    """A segment to fill."""

    segment: XliffSegment
    source: SourceContent
    replaced: str  # What the target said, unless that was a copy of the source.

    def note(self) -> str:
        passages = self.source.passages
        worded = [each for each in passages if each.assessment and each.assessment.source]
        lines = [line for passage in worded or passages[:1] for line in passage.notes()]
        if self.replaced:
            lines.append(f"replaces “{self.replaced}”")
        return xml_text("\n".join(dict.fromkeys(lines)))

    def matches(self) -> list[Match]:
        assessments = (passage.assessment for passage in self.source.passages)
        return [match for each in assessments if each for match in each.matches]


def write_targets(work: list[Work], language: str | None) -> None:
    """Fill each segment, and give it a note in place of ours from an earlier run."""
    for element, group in groupby(work, lambda each: each.segment.element):
        _fill(element, list(group), language)
    for unit, (*own,) in groupby(work, lambda each: each.segment.unit):
        if local_name(unit) == "trans-unit":
            _write_note(unit, own)
            _write_matches(unit, own)
            continue
        _write_notes(unit, {each.segment.element: each.note() for each in own})
        # What lies between segments may hold the other half of a pair of codes.
        for ignorable in unit.iterchildren("{*}ignorable"):
            source, target = sides_of(ignorable)
            if source is not None and target is None:
                _copy_content(source, _target_of(ignorable))


def _fill(element: Element, work: list[Work], language: str | None) -> None:
    """`element` is a `trans-unit` or a `segment`."""
    target = _target_of(element)
    marks = marks_in(target)
    if any(segment.mark and segment.mark not in marks for segment, _, _ in work):
        # The target is laid out like the source, and keeps the sentences that it has.
        _copy_content(sides_of(element)[0], target)
        for key, mark in marks_in(target).items():
            _copy_content(marks.get(key), mark)
        marks = marks_in(target)
    is_version_1 = local_name(element) == "trans-unit"
    holder, attribute = ("file", "target-language") if is_version_1 else ("xliff", "trgLang")
    for each in element.iterancestors(f"{{*}}{holder}"):
        each.set(attribute, each.get(attribute) or language or "und")
    for segment, source, _ in work:
        mark_for_review(element, segment.record, target)
        place = marks[segment.mark] if segment.mark else target
        _copy_content(None, place)
        source.fill(place)


def _target_of(element: Element) -> Element:
    if (target := sides_of(element)[1]) is None:
        source = list(element.iterchildren("{*}source", "{*}seg-source"))[-1]
        target = _add_after(source, "target")
        if space := source.get(_XML_SPACE):
            target.set(_XML_SPACE, space)
    return target


def _copy_content(source: Element | None, target: Element) -> None:
    target.text = None if source is None else source.text
    target[:] = [] if source is None else list(map(copy.deepcopy, source))


def _write_note(unit: Element, work: list[Work]) -> None:
    note = unit.find(f"{{*}}note[@from='{_AUTHOR}']")
    if note is None:
        note = _add_after(_target_of(unit), "note", {"from": _AUTHOR, "annotates": "target"})
    is_cut = len(marks_in(sides_of(unit)[0])) > 1
    labels = [f"segment {at.mark[0]}: " if at.mark and is_cut else "" for at, _, _ in work]
    note.text = "\n".join(label + each.note() for label, each in zip(labels, work))


def _write_matches(unit: Element, work: list[Work]) -> None:
    """As alternatives, which CAT tools show beside the segment."""
    for each in work:
        marked = {"mid": each.segment.mark[0]} if each.segment.mark else {}
        for earlier in list(unit.iterchildren("{*}alt-trans")):
            if earlier.get("origin") == _AUTHOR and earlier.get("mid") == marked.get("mid"):
                earlier.getprevious().tail = earlier.tail  # type: ignore[union-attr]
                unit.remove(earlier)
        for percent, *sides in each.matches():
            attributes = {**marked, "match-quality": f"{percent}%", "origin": _AUTHOR}
            last = list(unit.iterchildren("{*}note", "{*}alt-trans"))[-1]
            alternative = _add_after(last, "alt-trans", attributes)
            for tag, text in zip(("source", "target"), sides):
                alternative.append(side := _beside(unit, tag))
                side.text = xml_text(text)


def _write_notes(unit: Element, notes: dict[Element, str]) -> None:
    """In version 2 only a unit has notes, so each of ours names its segment by number."""
    holder = unit.find("{*}notes")
    if holder is None:
        # The schema puts notes after other namespaces' elements, and before these.
        following = next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable"))
        following.addprevious(holder := _beside(following, "notes"))
        holder.tail = unit.text
    earlier = {note.get("category"): note for note in holder.iterchildren("{*}note")}
    segments = list(unit.iterchildren("{*}segment"))
    for number, segment in enumerate(segments, 1):
        if segment in notes:
            category = f"{_AUTHOR}:segment-{number}"
            if (note := earlier.get(category)) is None:
                note = _beside(holder, "note", {"category": category, "appliesTo": "target"})
                holder.append(note)
            note.text = f"segment {number}: " * (len(segments) > 1) + notes[segment]


def _beside(element: Element, tag: str, attributes: dict[str, str] | None = None) -> Element:
    """A new element in the same namespace."""
    return element.makeelement(etree.QName(etree.QName(element).namespace, tag), attributes)


def _add_after(element: Element, tag: str, attributes: dict[str, str] | None = None) -> Element:
    """A new sibling, indented like the first."""
    element.addnext(new := _beside(element, tag, attributes))
    new.tail, element.tail = element.tail, next(element.iterancestors()).text
    return new
