"""SRT and WebVTT. Only the lines under a timing line change; every other byte stays."""

import html
import re
from dataclasses import dataclass

from smt.documents.document import Document, Passage, ReadOptions
from smt.documents.formats.html_source import unescape
from smt.documents.nodes import Break, Close, Event, Mark, Node, Open, Wrap, nest
from smt.documents.prose import has_letters, one_line, plain_text, prose, render, split_out
from smt.formats.encoding import has_byte_order_mark
from smt.runtime.errors import SmtError

MAX_CUES = 8  # In one sentence.
MAX_PAUSE = 3.0  # Seconds between the cues of one sentence.

_TIME = r"((?:\d{1,9}:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,9})?)"
_TIMING = rf"[ \t]*{_TIME}[ \t]*[-–—]+>[ \t]*{_TIME}.*\n"
_LINE = rf"(?!(?:[ \t\ufeff]*\d+\s*\n)?{_TIMING})[ \t]*\S.*\n"
_BLANK_LINES = r"(?:[ \t]*\n)*+"
# WebVTT may have notes after a blank line. In SRT, all up to the next cue's number is text.
_VTT_CUE = re.compile(rf"^{_TIMING}((?:{_LINE})*)", re.MULTILINE)
_SRT_CUE = re.compile(rf"^{_TIMING}{_BLANK_LINES}((?:{_BLANK_LINES}{_LINE})*)", re.MULTILINE)
_BROKEN_TIMING = re.compile(rf"^(?!{_TIMING})[ \t]*\d[^\n>]*-->", re.MULTILINE)
_TAG = re.compile(r"<(?P<end>/?)(?P<name>[a-zA-Z]+)[^<>\n]*>|\{\\[^{}\n]*\}|<[\d:.]+>|(?P<line>\n)")
# A cue's position and speaker stay with the cue, not with its first word.
_FRAME = re.compile(r"((?:\{\\[^{}\n]*\}|<v[ .][^<>\n]*>(?!.*<v[ .]))*)(.*?)(\n?)", re.DOTALL)
_SENTENCE_END = re.compile(r"""[.!?…♪\])]["”’]?$""")
_EXAMPLE = "00:00:01,000 --> 00:00:02,000"
_SPEECH_DASHES = ("-", "–", "—")


@dataclass
class _Cue:
    span: tuple[int, int]
    start: float
    end: float
    before: str
    text: str
    after: str

    def words(self) -> str:
        return _TAG.sub(" ", self.text).strip()


def read_subtitles(data: bytes, reading: ReadOptions) -> Document:
    text, newline = reading.lines(data)
    ending = "" if text.endswith("\n") else "\n"
    text += ending
    is_vtt = text.lstrip().startswith("WEBVTT")
    cues = [_cue(match) for match in (_VTT_CUE if is_vtt else _SRT_CUE).finditer(text)]
    if broken := _BROKEN_TIMING.search(text):
        line = text.count("\n", 0, broken.start()) + 1
        raise SmtError(f"{reading.name}, line {line}: expected times like {_EXAMPLE}")
    if not cues and has_letters(text) and not is_vtt:
        raise SmtError(f"{reading.name} has no timing line like {_EXAMPLE}")
    groups = _sentences([cue for cue in cues if cue.words()])
    passages = [Passage(nest(_events(group, is_vtt))) for group in groups]

    def write() -> bytes:
        parts, done = [], 0
        for group, passage in zip(groups, passages):
            shown = ""
            for cue, nodes in zip(group, _by_cue(passage.target)):
                # With fewer words than cues, the last words stay on the screen.
                if plain_text(nodes).strip():
                    shown = render(nodes, _escape_vtt if is_vtt else _escape_srt)
                    shown = re.sub(r"\n\s*\n", "\n", shown).strip("\n")
                parts += [text[done : cue.span[0]], cue.before, shown or cue.text, cue.after]
                done = cue.span[1]
        whole = ("".join(parts) + text[done:]).removesuffix(ending).replace("\n", newline)
        # Some players read a file with no byte-order mark in the system's code page.
        return whole.encode("utf-8-sig" if has_byte_order_mark(data) else "utf-8")

    return Document(passages, write)


def _cue(match: re.Match[str]) -> _Cue:
    frame = _FRAME.fullmatch(match[3])
    assert frame is not None
    before, text, after = frame.groups()
    if "<v" in before and text.endswith("</v>"):
        text, after = text.removesuffix("</v>"), "</v>" + after
    return _Cue(match.span(3), _seconds(match[1]), _seconds(match[2]), before, text, after)


def _seconds(time: str) -> float:
    fields = reversed(time.replace(",", ".").split(":")[:3])
    return sum(float(field) * 60.0**power for power, field in enumerate(fields))


def _sentences(cues: list[_Cue]) -> list[list[_Cue]]:
    """Runs of cues that a sentence spans."""
    groups: list[list[_Cue]] = []
    for cue in cues:
        if not groups or len(groups[-1]) == MAX_CUES or not _joins(groups[-1][-1], cue):
            groups.append([])
        groups[-1].append(cue)
    return groups


def _joins(last: _Cue, cue: _Cue) -> bool:
    new_speaker = "<v" in cue.before and cue.before != last.before
    if new_speaker or cue.start - last.end > MAX_PAUSE:
        return False
    # Nordic subtitles show that a sentence goes on with a dash on each side of the cut.
    if last.text.endswith(_SPEECH_DASHES) and cue.text.startswith(_SPEECH_DASHES):
        kept, rest = last.text[:-1].rstrip(" "), cue.text[1:].lstrip(" ")
        if rest[:1].islower() and has_letters(kept.rpartition("\n")[2]):
            last.text, last.after = kept, last.text[len(kept) :] + last.after
            cue.before, cue.text = cue.before + cue.text.removesuffix(rest), rest
    before, after = last.words(), cue.words()
    ended = _SENTENCE_END.search(before[-2:]) or before.isupper() != after.isupper()
    return not ended and not after.startswith(_SPEECH_DASHES)


def _events(group: list[_Cue], is_vtt: bool) -> list[Event]:
    events: list[Event] = []
    for cue in group:
        new: list[Event] = []
        for event in split_out(cue.text, _TAG, _tag):
            if isinstance(event, str):
                new += prose(unescape(event) if is_vtt else event)
            else:
                new.append(event)
        if events:
            # Italics that go on in the next cue are one mark.
            last, first = events[-1], new[0]
            closed = f"<{last.key}>" if isinstance(last, Close) else None
            if isinstance(first, Open) and first.markup == closed:
                del events[-1], new[0]
            events.append(Wrap(None, required=True))
        events += new
    return events


def _tag(match: re.Match[str]) -> Event:
    if match["line"]:
        rest = _TAG.sub("", match.string[match.end() : match.end() + 200]).lstrip()
        turn = rest.startswith(_SPEECH_DASHES) or match.string.startswith("<v", match.end())
        return Break("\n") if turn else Wrap("\n")
    if match["name"]:
        return (Close if match["end"] else Open)(match["name"].lower(), match[0])
    return Mark(match[0])


def _by_cue(nodes: list[Node]) -> list[list[Node]]:
    """Cut at the ends of cues. A mark that runs over one is closed, and opened again."""
    cues: list[list[Node]] = [[]]
    for node in nodes:
        if isinstance(node, Wrap) and node.required:
            cues.append([])
        elif isinstance(node, Mark) and node.content:
            for number, part in enumerate(_by_cue(node.content)):
                cues += [[]] if number else []
                cues[-1] += [Mark(node.opening, node.closing, part)] if part else []
        else:
            cues[-1].append(node)
    return cues


def _escape_vtt(text: str) -> str:
    return html.escape(one_line(text), quote=False)


def _escape_srt(text: str) -> str:
    """SRT has no escapes, so text that would read as a tag gets look-alike brackets."""
    brackets = str.maketrans("<>{}", "‹›()")
    return _TAG.sub(lambda tag: tag[0].translate(brackets), one_line(text))
