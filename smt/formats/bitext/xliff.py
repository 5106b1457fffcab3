"""XLIFF 1.2 and 2: the segments of a unit, and the file as a corpus."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from smt.formats.bitext.inline import content_of, located, segment_of, text_of
from smt.formats.bitext.units import SOURCE, TARGET, Units
from smt.formats.bitext.xliff_states import PHRASE, SDL, State, state_of, tool_of
from smt.formats.xml import Element, local_name, stream_xml
from smt.runtime.files.output import PathLike

UNITS = "trans-unit", "unit"
# Phrase writes its codes as text: {1}, and {b>bold<b}.
_PHRASE_TAGS = re.compile(r"\{(?P<start>[\w^]+)>|<(?P<end>[\w^]+)\}|\{(?P<alone>\d+|j)\}")

MarkId = tuple[str, int]  # A `mid`, and which of that `mid` it is, since some files repeat them.


class XliffSegment(NamedTuple):
    """A `segment` of version 2, or a `trans-unit` of version 1 or a sentence marked in it."""

    unit: Element  # The `unit` or `trans-unit`.
    element: Element  # The `segment` or `trans-unit`.
    source: Element
    target: Element | None
    record: Element  # What holds its state.
    tool: str | None
    state: State
    mark: MarkId | None = None

    @property
    def tags(self) -> re.Pattern[str] | None:
        return _PHRASE_TAGS if self.tool == PHRASE else None

    def inherited(self, attribute: str) -> str | None:
        """The nearest value of an attribute, here or further out."""
        element: Element | None = self.element
        while element is not None and (value := element.get(attribute)) is None:
            element = element.getparent()
        return value

    def languages(self) -> tuple[str | None, str | None]:
        if self.element is self.unit:
            return self.inherited("source-language"), self.inherited("target-language")
        return self.inherited("srcLang"), self.inherited("trgLang")

    def is_text(self) -> bool:
        """Whether it is meant to be translated. A converted catalogue has its header in a unit."""
        is_header = self.element.get("restype") == "x-gettext-domain-header"
        return not is_header and self.inherited("translate") != "no"

    def context(self) -> str:
        """The message's key. A number, or a CAT tool's id, only counts the segments."""
        unit = self.unit
        key = "" if self.tool else unit.get("id", "")
        return unit.get("resname") or unit.get("name") or ("" if key.isdecimal() else key)


def sides_of(element: Element) -> tuple[Element | None, Element | None]:
    """The source, as a tool has cut it into sentences if one has, and the target."""
    source = target = None
    for child in element:
        if (name := local_name(child)) == "target":
            target = child
        elif name in ("source", "seg-source") and (child.text or len(child)):
            source = child
    return source, target


def words_of(element: Element | None) -> str:
    return "" if element is None else " ".join(text_of(content_of(element)).split())


def marks_in(element: Element | None) -> dict[MarkId, Element]:
    """The sentences that are marked in a source or target, at any depth."""
    marks: dict[MarkId, Element] = {}
    if element is not None and len(element):
        seen: Counter[str] = Counter()
        for mark in element.iter("{*}mrk"):
            if mark.get("mtype") == "seg":
                seen[mid := mark.get("mid", "")] += 1
                marks[mid, seen[mid]] = mark
    return marks


def segments_in(unit: Element) -> Iterator[XliffSegment]:
    for element in unit.iterchildren("{*}segment") if local_name(unit) == "unit" else [unit]:
        source, target = sides_of(element)
        if source is None:
            continue
        sources, targets = marks_in(source), marks_in(target)
        if not sources or (not targets and words_of(target)):
            tool = tool_of(element)
            state = state_of(element, tool, target)
            yield XliffSegment(unit, element, source, target, element, tool, state)
            continue
        # Trados numbers the halves of a split segment "1 a" and "1 b", and escapes that in `mid`.
        records = {
            each.get("id", "").replace(" ", "_x0020_"): each
            for each in element.iterfind(f"{SDL}seg-defs/{SDL}seg")
        }
        for key, mark in sources.items():
            tool = tool_of(record := records.get(key[0], element))
            state = state_of(record, tool, target)
            yield XliffSegment(unit, element, mark, targets.get(key), record, tool, state, key)


def read_xliff(path: PathLike, encoding: str | None = None) -> Units:
    # Naming the groups lets the stream free them too.
    elements = stream_xml(path, [*UNITS, "group"], encoding, embeds=True)
    units = (each for each in elements if local_name(each) in UNITS)
    rows = filter(None, map(_row, chain.from_iterable(map(segments_in, units))))
    first = next(rows, None)
    return Units(chain([first], rows), next(iter(first))) if first else Units(rows)


def _row(segment: XliffSegment) -> dict[str, str] | None:
    target = ""
    if segment.target is not None and segment.state in (State.DONE, State.UNSTATED):
        target = segment_of(segment.target, segment.tags)
    if not (target.strip() or segment.is_text()):
        return None
    source_language, target_language = segment.languages()
    if target_language == source_language:
        target_language = None
    source = segment_of(segment.source, segment.tags, segment.context())
    return located(
        {source_language or SOURCE: source, target_language or TARGET: target}, segment.source
    )
