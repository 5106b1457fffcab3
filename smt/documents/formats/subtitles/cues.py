"""What subtitle formats share: a sentence is gathered from its cues, and spread back over them."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, cast

import regex

from smt.documents.document import Document, Passage, ReadOptions
from smt.documents.nodes import Break, Event, Literal, Mark, Node, Wrap, nest
from smt.documents.prose import one_line, prose, render, spliced, split_out
from smt.formats.encoding import has_byte_order_mark
from smt.formats.skipped import Skipped
from smt.text.languages.lookup import language_named

MAX_CUES = 8  # In one sentence.
MAX_PAUSE = 3.0  # Seconds between the cues of one sentence.

_NEXT_CUE = "\0"  # Marks the end of a cue in a run's text.
_DASHES = ("-", "–", "—")
_ENDED = re.compile(r"""[.!?…。！？؟।♪♫#\])>]["”’»]?$""")
_NEW_TURN = regex.compile(r"[-–—♪♫#(\[<]|>>|\p{Lu}[\p{L}\d.]*+(?: [\p{Lu}\d#.]+){0,2}:(?!\S)")
_CAPITALISED = regex.compile(r"\W{0,3}(\p{Lu}\w*)")
_NAME = regex.compile(r"\p{Ll} (\p{Lu}\w*)")
_SIGNS = (
    r"[♪♫]+|#(?<!\S#)(?!\S)"  # Music.
    r"|[\[\]]|\((?<!\w,? \()|\)(?<!\w,? \([^()]{0,200}\))"  # Notes, such as "(sighs)".
    r"|<(?=\p{L}[^<>]*>)|>(?<=<\p{L}[^<>]{0,200}>)"  # Or "<sighs>".
    r"|[-–—](?<=[.!?…] .)(?!\d)|[-–—]{1,2}$"  # A second speaker on one line, and speech cut short.
)
# In a line of capitals, only a single word is taken for a speaker's name.
_SPEAKER = r"\p{Lu}[\p{Lu}\d.'-]++(?:(?: [\p{Lu}\d#.]+){1,2}(?=:\s*$|:.*\p{Ll}))?:(?!\S)"
_MAY_HOLD_SIGN = re.compile(r"[-–—♪♫#\[\]():<…]|\.\.")
_IN_LINE = regex.compile(_SIGNS)
_FROM_LINE_START = regex.compile(
    rf"^[-–—>\s]*+\K(?:(?P<speaker>{_SPEAKER})|\p{{Lu}}\p{{Ll}}+\K:(?!\S))"
    rf"|^\s*+[-–—](?=[^\s\d\p{{Lu}}])|^\s*+(?:\.\.\.|…)(?=\w)|{_SIGNS}"
)

Escape = Callable[[str], str]  # Spells words as the format must have them.


@dataclass(slots=True)
class Cue:
    """In `events`, a line's end is a `Wrap`, and what surely ends a sentence is a `Break`."""

    span: tuple[int, int]  # Of its text, in the file.
    line: int
    start: float  # In seconds.
    end: float
    events: list[Event]
    voice: object = None  # A sentence goes on only in a cue with the same one.
    alone: bool = False  # It shares no sentence with another cue.
    by_line: bool = False  # Nor do its lines with each other.
    words: list[str] = field(init=False)  # Those before, between and after its wraps and breaks.
    lines: list[str] = field(init=False)  # The same, less the empty ones.

    def __post_init__(self) -> None:
        words, has_tags = [""], False
        for event in self.events:
            if isinstance(event, str | Literal):
                words[-1] += event if isinstance(event, str) else event.text
            elif isinstance(event, Wrap | Break):
                words.append("")
            else:
                has_tags = True
        self.words = [" ".join(each.split()) for each in words]
        self.lines = list(filter(None, self.words))
        # A word's time, or a change of colour, would mean something else in another cue.
        self.alone |= has_tags and _has_point(_framed(nest(self.events))[1])


class _Seam(NamedTuple):
    """The end of a cue or a line, at which marks are closed and then opened again."""

    markup: str
    before: str = ""
    after: str = ""


class Script:
    """A subtitle file, as text with line feeds alone."""

    def __init__(self, data: bytes, reading: ReadOptions) -> None:
        self.text, self._newline = reading.lines(data)
        # Some players read a file with no byte-order mark in the system's code page.
        self._encoding = "utf-8-sig" if has_byte_order_mark(data) else "utf-8"
        self._reading = reading
        self._line, self._counted = 1, 0

    def line_at(self, place: int) -> int:
        """Places must be asked for in order."""
        self._line += self.text.count("\n", self._counted, place)
        self._counted = place
        return self._line

    def document(self, cues: Iterable[Cue], escape: Escape) -> Document:
        worded = [cue for cue in cues if cue.lines]
        flow = _Flow(worded, self._reading.source_language)
        runs = [
            _Run(group, flow, self._reading.skipped, escape) for group in flow.sentences(worded)
        ]

        def write() -> bytes:
            edits = ((cue.span, text) for run in runs for cue, text in zip(run.cues, run.texts()))
            whole = "".join(spliced(self.text, edits))
            return whole.replace("\n", self._newline).encode(self._encoding)

        return Document([run.passage for run in runs], write)


def seconds(time: str) -> float:
    """Of a time such as `01:02:03,5` or `02:03.5`."""
    total = 0.0
    for part in time.lstrip("-").replace(",", ".").split(":")[:3]:
        total = 60 * total + float(part)
    return -total if time.startswith("-") else total


class _Flow:
    """Tells where a sentence goes on. Captions and lyrics have no full stops, so case decides."""

    def __init__(self, cues: list[Cue], language: str | None) -> None:
        self._language = language_named(language)
        self._names = set(_NAME.findall("\n".join(line for cue in cues for line in cue.lines)))

    def sentences(self, cues: list[Cue]) -> list[list[Cue]]:
        """Runs of cues that a sentence spans."""
        for last, cue in pairwise(cues):
            # Rolling captions show a line again, and it must then read the same.
            if cue.lines[0] in last.lines and cue.lines != last.lines:
                last.by_line = cue.by_line = True
            if cue.lines[0] in last.lines or cue.lines[0].startswith(f"{last.lines[0]} "):
                last.alone = cue.alone = True
        groups: list[list[Cue]] = []
        for cue in cues:
            if not groups or len(groups[-1]) == MAX_CUES or not self._joins(groups[-1][-1], cue):
                groups.append([])
            groups[-1].append(cue)
        return groups

    def _joins(self, last: Cue, cue: Cue) -> bool:
        follows = last.start < cue.start <= last.end + MAX_PAUSE
        if last.alone or cue.alone or last.voice != cue.voice or not follows:
            return False
        before, after = last.lines[-1], cue.lines[0]
        return _is_dashed(before, after) or self._goes_on(before, after, by_default=False)

    def wraps(self, before: str, after: str) -> bool:
        """Whether a sentence may go on in the cue's next line."""
        # The sentence splitter knows a full stop from an abbreviation's.
        is_stop = before.endswith((".", "?")) and not _NEW_TURN.match(after)
        return is_stop or self._goes_on(before, after, by_default=True)

    def _goes_on(self, before: str, after: str, by_default: bool) -> bool:
        if _ENDED.search(before[-2:]) or _NEW_TURN.match(after):
            return False
        if before.isupper() or after.isupper():
            return before.isupper() == after.isupper() or before.endswith(",") or after[0].isdigit()
        capitalised = _CAPITALISED.match(after)
        if not capitalised or capitalised[1] in self._names or before.endswith(","):
            return True
        if capitalised[1].lower() in self._language.function_words:
            return False
        last = before.rpartition(" ")[2]
        return by_default or last in self._language.function_words


def _is_dashed(before: str, after: str) -> bool:
    """Nordic subtitles show that a sentence goes on with a dash on each side of the cut."""
    is_cut = before.endswith(_DASHES) and after.startswith(_DASHES)
    return is_cut and before[:-1].rstrip(" ,")[-1:].isalnum() and after[1:].lstrip()[:1].islower()


class _Run:
    """Cues that are translated as one passage, with a required wrap between each two."""

    def __init__(self, cues: list[Cue], flow: _Flow, skipped: Skipped, escape: Escape) -> None:
        self.cues, self._escape = cues, escape
        self._frames: list[tuple[list[Node], list[Node]]] = []
        seams = [_seam(last, cue) for last, cue in pairwise(cues)]
        nodes: list[Node] = []
        for cue, seam in zip(cues, [*seams, None]):
            before, own, after = _framed(nest(_parted(cue, flow, skipped, escape)))
            self._frames.append((before, after))
            nodes += [*own, Wrap(seam, required=True)] if seam else own
        self.passage = Passage(
            _merged(nodes) if len(nodes) > 2 else nodes, time=(cues[0].start, cues[-1].end)
        )

    def texts(self) -> Iterator[str]:
        """The translation of each cue."""

        def escape(text: str) -> str:
            return self._escape(one_line(text))

        texts = "".join(_written(self.passage.target, escape)).split(_NEXT_CUE)
        worded = "".join(_wording(self.passage.target)).split(_NEXT_CUE) if texts[1:] else texts
        shown = ""
        for (before, after), text, words in zip(self._frames, texts, worded):
            # With fewer words than cues, the last words stay on the screen.
            shown = text if words.strip() or not shown else shown
            yield render(before, escape) + shown + render(after, escape)


def _seam(last: Cue, cue: Cue) -> _Seam:
    """The seam between two cues. Any continuation dashes move from their text into it."""
    if not _is_dashed(last.lines[-1], cue.lines[0]):
        return _Seam(_NEXT_CUE)
    return _Seam(_NEXT_CUE, _cut_dash(last.events, -1), _cut_dash(cue.events, 0))


def _cut_dash(events: list[Event], side: int) -> str:
    """Remove and return the dash and its spaces, at the text's start (`side` 0) or end (-1)."""
    texts = [(n, each) for n, each in enumerate(events) if isinstance(each, str) and each.strip()]
    place, text = texts[side]
    if side:
        events[place] = kept = text.rstrip()[:-1].rstrip()
        return text[len(kept) :]
    events[place] = kept = text.lstrip()[1:].lstrip()
    return text.removesuffix(kept)


def _parted(cue: Cue, flow: _Flow, skipped: Skipped, escape: Escape) -> Iterator[Event]:
    """The cue's events, with a break at each sign and line's end that must stay where it is."""

    def sign(match: re.Match[str]) -> Break:
        if match.lastgroup == "speaker":
            skipped.add("speakers' names, left as they are", cue.line)
        return Break(escape(match[0]))

    neighbours, signs = pairwise(cue.words), _FROM_LINE_START
    for event in cue.events:
        if isinstance(event, Wrap | Break):
            before, after = next(neighbours)
            is_soft = before and after and not cue.by_line and flow.wraps(before, after)
            yield event if is_soft else Break(event.markup)
            signs = _FROM_LINE_START
        elif isinstance(event, str) and event:
            if _MAY_HOLD_SIGN.search(event):
                for part in split_out(event, cast("re.Pattern[str]", signs), sign):
                    yield from prose(part) if isinstance(part, str) else [part]
            else:
                yield from prose(event)
            signs = _IN_LINE if event.strip("-–— ") else signs
        else:
            yield event


def _framed(nodes: list[Node]) -> tuple[list[Node], list[Node], list[Node]]:
    """(before, words, after). A position, a speaker or an empty line stays with its cue."""
    if len(nodes) == 1:
        return [], nodes, []
    inner = [n for n, node in enumerate(nodes) if not _is_frame(node)] or [0]
    return nodes[: inner[0]], nodes[inner[0] : inner[-1] + 1], nodes[inner[-1] + 1 :]


def _is_frame(node: Node) -> bool:
    if isinstance(node, Mark):
        return not node.content
    return node.isspace() if isinstance(node, str) else not isinstance(node, Literal)


def _has_point(nodes: list[Node]) -> bool:
    marks = (node for node in nodes if isinstance(node, Mark))
    return any(not mark.content or _has_point(mark.content) for mark in marks)


def _merged(nodes: list[Node]) -> list[Node]:
    """Italics that go on in the next line or cue are one mark."""
    merged: list[Node] = []
    for node in nodes:
        match [*merged[-2:], node]:
            case [
                Mark(content=[_, *_]) as first,
                Wrap() as wrap,
                Mark(content=[_, *_]) as second,
            ] if first.opening == second.opening:
                wrap.markup = _Seam(wrap.markup) if isinstance(wrap.markup, str) else wrap.markup
                first.content += [merged.pop(), *second.content]
            case _:
                merged.append(node)
    for node in merged:
        if isinstance(node, Mark):
            node.content = _merged(node.content)
    return merged


def _written(
    nodes: list[Node], escape: Escape, opened: str = "", closed: str = ""
) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, Mark):
            yield node.opening
            yield from _written(node.content, escape, opened + node.opening, node.closing + closed)
            yield node.closing
        elif isinstance(node, Wrap) and isinstance(seam := node.markup, _Seam):
            yield from (seam.before, closed, seam.markup, opened, seam.after)
        else:
            yield escape(node) if isinstance(node, str) else render([node], escape)


def _wording(nodes: list[Node]) -> Iterator[str]:
    """The words and the ends of cues."""
    for node in nodes:
        if isinstance(node, Mark):
            yield from _wording(node.content)
        elif isinstance(node, Wrap | Break):
            yield _NEXT_CUE if isinstance(node, Wrap) and node.required else ""
        else:
            yield node if isinstance(node, str) else node.text
