"""XLIFF 1.2 and 2: the segments that await translation are filled, and marked for review."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from smt.documents.document import Document, ReadOptions
from smt.documents.formats.catalogues.xliff_content import read_source
from smt.documents.formats.catalogues.xliff_targets import Work, write_targets
from smt.documents.prose import has_letters
from smt.formats.bitext.xliff import UNITS, XliffSegment, segments_in, sides_of, words_of
from smt.formats.bitext.xliff_states import State, is_locked
from smt.formats.xml import Element, line_of, local_name, parse_xml, serialize_xml
from smt.runtime.errors import SmtError


def read_xliff(data: bytes, reading: ReadOptions) -> Document:
    root = parse_xml(data, reading.name, reading.encoding, embeds=True)
    if local_name(root) != "xliff":
        raise SmtError(f"{reading.name} is not XLIFF: it starts with <{local_name(root)}>")
    if (inner := root.find(".//{*}mrk[@mtype='seg']//{*}mrk[@mtype='seg']")) is not None:
        raise SmtError(f"{reading.name}, line {line_of(inner)}: a segment lies inside another")
    units = root.iter(*(f"{{*}}{tag}" for tag in UNITS))
    segments = [segment for unit in units for segment in segments_in(unit)]
    _count_unmarked_text(segments, reading)
    work = [
        Work(segment, read_source(segment, reading), replaced)
        for segment, replaced in _untranslated(list(_editable(segments, reading)), reading)
    ]

    def write() -> bytes:
        write_targets(work, reading.target_language)
        return serialize_xml(root)

    passages = [passage for each in work for passage in each.source.passages]
    return Document(passages, write, has_notes=True)


def _editable(segments: list[XliffSegment], reading: ReadOptions) -> Iterator[XliffSegment]:
    """The segments that may be changed. Each `file` names its own languages."""
    languages = [segment.languages() for segment in segments]
    wanted = [pair for pair in dict.fromkeys(languages) if reading.is_target(pair[1])]
    if languages and not wanted:
        reading.check_target(languages[0][1])
    # Many files give a default for the source language, so it only chooses among `file`s.
    wanted = [pair for pair in wanted if pair[0] and reading.is_source(pair[0])] or wanted
    for segment, pair in zip(segments, languages):
        if pair not in wanted:
            _pass_over(segment, "segments in other languages", reading)
        elif not _has_text(segment) or is_locked(segment.record):
            _pass_over(segment, 'segments that are locked or marked translate="no"', reading)
        else:
            yield segment


def _has_text(segment: XliffSegment) -> bool:
    """In version 2, a marker can overrule its unit's translate="no"."""
    return segment.is_text() or segment.source.find(".//*[@translate='yes']") is not None


def _untranslated(
    segments: list[XliffSegment], reading: ReadOptions
) -> Iterator[tuple[XliffSegment, str]]:
    """Those that await translation, each with the text that it will lose."""
    sides = [(words_of(each.source), words_of(each.target), each.state) for each in segments]
    # Some tools start each target as a copy, and give no state. But "OK" may translate "OK".
    is_copy = Counter(
        source == target
        for source, target, state in sides
        if state is State.UNSTATED and has_letters(target)
    )
    unsure = {State.NEW, State.DRAFT}  # The states in which a copy is no translation.
    if is_copy[True] > is_copy[False]:
        unsure.add(State.UNSTATED)
    for segment, (source, target, state) in zip(segments, sides):
        if not source:  # Codes alone are copied.
            if len(segment.source) and _is_blank(segment.target):
                yield segment, ""
        elif not target or (target == source and state in unsure and has_letters(source)):
            yield segment, ""
        elif state is State.NEW and not segment.mark:  # A mark has no state of its own.
            yield segment, "" if target == source else target
        elif target == source and state is State.UNSTATED:
            _pass_over(segment, "targets that repeat their source", reading)
        elif has_letters(source):
            reading.skipped.add("segments that were translated already")


def _is_blank(target: Element | None) -> bool:
    return target is None or not (len(target) or words_of(target))


def _count_unmarked_text(segments: list[XliffSegment], reading: ReadOptions) -> None:
    marked = (segment for segment in segments if segment.mark)
    for element, group in groupby(marked, lambda segment: segment.element):
        inside = "".join(words_of(segment.source) for segment in group)
        if sum(map(str.isalpha, words_of(sides_of(element)[0]))) > sum(map(str.isalpha, inside)):
            reading.skipped.add("words between segments, left as they are", line_of(element))


def _pass_over(segment: XliffSegment, kind: str, reading: ReadOptions) -> None:
    if has_letters(words_of(segment.source)):
        reading.skipped.add(f"{kind}, left as they are", line_of(segment.source))
