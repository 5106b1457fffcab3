"""Make room in an XLIFF file for targets and notes, where its schema wants them."""

import copy
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lxml import etree

from smt.formats.bitext.xliff import XliffSegment, marks_in, sides_of
from smt.formats.bitext.xliff_states import mark_for_review
from smt.formats.xml import Element, local_name, xml_text
from smt.system.translation import Match

_AUTHOR = "smt"
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class Report(NamedTuple):
    """On a segment that has been filled."""

    segment: XliffSegment
    note: str
    matches: list[Match]


def start_targets(segments: Sequence[XliffSegment], language: str | None) -> Iterator[Element]:
    """An empty target for each of these segments of one `trans-unit` or `segment`."""
    element = segments[0].element
    target = _target_of(element)
    marks = marks_in(target)
    if any(each.mark and each.mark not in marks for each in segments):
        # The target is laid out like the source, and keeps the sentences that it has.
        _copy_content(sides_of(element)[0], target)
        for key, mark in marks_in(target).items():
            _copy_content(marks.get(key), mark)
        marks = marks_in(target)
    is_version_1 = element is segments[0].unit
    holder, attribute = ("file", "target-language") if is_version_1 else ("xliff", "trgLang")
    for each in element.iterancestors(f"{{*}}{holder}"):
        each.set(attribute, each.get(attribute) or language or "und")
    for segment in segments:
        mark_for_review(element, segment.record, target)
        place = marks[segment.mark] if segment.mark else target
        _copy_content(None, place)
        yield place


def finish_unit(unit: Element, reports: Sequence[Report]) -> None:
    """Give each filled segment its note, in place of ours from an earlier run."""
    if local_name(unit) == "trans-unit":
        _write_note(unit, reports)
        _write_matches(unit, reports)
        return
    _write_notes(unit, {each.segment.element: each.note for each in reports})
    # What lies between segments may hold the other half of a pair of codes.
    for ignorable in unit.iterchildren("{*}ignorable"):
        source, target = sides_of(ignorable)
        if source is not None and target is None:
            _copy_content(source, _target_of(ignorable))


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


def _write_note(unit: Element, reports: Sequence[Report]) -> None:
    note = unit.find(f"{{*}}note[@from='{_AUTHOR}']")
    if note is None:
        note = _add_after(_target_of(unit), "note", {"from": _AUTHOR, "annotates": "target"})
    is_cut = len(marks_in(sides_of(unit)[0])) > 1
    texts = (
        f"segment {at.mark[0]}: {text}" if at.mark and is_cut else text for at, text, _ in reports
    )
    note.text = xml_text("\n".join(texts))


def _write_matches(unit: Element, reports: Sequence[Report]) -> None:
    """As alternatives, which CAT tools show beside the segment."""
    for segment, _, matches in reports:
        marked = {"mid": segment.mark[0]} if segment.mark else {}
        for earlier in unit.findall(f"{{*}}alt-trans[@origin='{_AUTHOR}']"):
            if earlier.get("mid") == marked.get("mid"):
                earlier.getprevious().tail = earlier.tail  # type: ignore[union-attr]
                unit.remove(earlier)
        for percent, *sides in matches:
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
            note.text = f"segment {number}: " * (len(segments) > 1) + xml_text(notes[segment])


def _beside(element: Element, tag: str, attributes: dict[str, str] | None = None) -> Element:
    """A new element in the same namespace."""
    return element.makeelement(etree.QName(etree.QName(element).namespace, tag), attributes)


def _add_after(element: Element, tag: str, attributes: dict[str, str] | None = None) -> Element:
    """A new sibling, indented like the first."""
    element.addnext(new := _beside(element, tag, attributes))
    new.tail, element.tail = element.tail, next(element.iterancestors()).text
    return new
