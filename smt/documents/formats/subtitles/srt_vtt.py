"""SRT and WebVTT. Only the lines under a timing line change."""

import html
import re
from collections.abc import Iterator
from functools import partial

from smt.documents.document import Document, ReadOptions
from smt.documents.formats.subtitles.ass import OVERRIDE, override_event
from smt.documents.formats.subtitles.cues import Cue, Script, seconds
from smt.documents.formats.web.html_source import unescape
from smt.documents.nodes import Break, Close, Event, Literal, Mark, Open, Wrap
from smt.documents.prose import has_letters, split_out
from smt.runtime.errors import SmtError

_EXAMPLE = "00:00:01,000 --> 00:00:02,000"
_TIME = r"(?:\d{1,9}:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,9})?"
_TIMING = rf"[ \t]*(-?{_TIME})[ \t]*[-–—]+>[ \t]*(-?{_TIME}).*"
_BROKEN_TIMING = re.compile(rf"^(?!{_TIMING})[ \t]*\d[^\n>]*-->", re.MULTILINE)
# A cue's text is all that follows its times, up to the next cue's number or name, or a note.
_NEXT_CUE = rf"(?:[ \t\ufeff]*\d+[^\S\n]*\n(?:[^\S\n]*\n){{0,9}})?{_TIMING}"
_NEXT_BLOCK = rf"[^\S\n]*\n(?:.*\n{_TIMING}|(?:NOTE|STYLE|REGION|WEBVTT)(?!\S))"
_SRT_CUE = re.compile(rf"^{_TIMING}(?P<text>(?:\n(?!{_NEXT_CUE}).*)*+)", re.MULTILINE)
_VTT_CUE = re.compile(
    rf"^{_TIMING}(?P<text>(?:\n[ \t]+$)?(?:\n(?!{_NEXT_CUE}|{_NEXT_BLOCK}).*)*+)", re.MULTILINE
)
_VTT_LANGUAGE = re.compile(r"\A(\s*WEBVTT(?:.*\n(?!\n))*?Language: *)[\w-]+")
# A WebVTT track may also hold data for a script, or pictures for the seek bar.
_DATA = re.compile(r'\[?\s*\{\s*"|\S+#xywh=')

_WORD_TIME = re.compile(r"<[\d:.]+>")
_TAG = rf"<(?P<end>/?)(?P<name>[a-zA-Z]++)[^<>\n]*>|{_WORD_TIME.pattern}"
# Ruby text spells out a word's sound, so it goes with the tags.
_VTT_MARKUP = re.compile(rf"(?P<line>\n)|<rt\b[^<>]*>[^<\n]*(?:</rt>)?|{OVERRIDE}|{_TAG}")
# A tag has a known name, a setting or an end. Other words in angle brackets, as in `<laughs>`,
# are a note for the deaf.
_IS_TAG = (
    r"(?=<(?:(?i:[ibusp]|em|strong|font|su[bp]|rt) *>|(?:[vc]|lang)\b|\d|[^<>\n]*[=/]"
    r"|(?P<closed>\w++)(?s:.){0,500}?</(?P=closed)>))"
)
# SRT has no specification, and players also take what other formats left in it.
_SRT_MARKUP = re.compile(
    r"(?P<line>\n|\\N|(?i:<br ?/?>))|&#?\w+;"
    rf"|{OVERRIDE}|\{{/?[ibu]\}}|\{{[a-zA-Z]:[^{{}}\n]*\}}|{_IS_TAG}(?:{_TAG})"
)
_LOOK_ALIKES = str.maketrans("<>{}", "‹›()")
_VOICE = re.compile(r"<v[ .][^<>\n]*>")


def read_srt_vtt(data: bytes, reading: ReadOptions) -> Document:
    script = Script(data, reading)
    if broken := _BROKEN_TIMING.search(script.text):
        line = script.line_at(broken.start())
        raise SmtError(f"{reading.name}, line {line}: expected times like {_EXAMPLE}")
    if script.text.lstrip().startswith("WEBVTT"):
        if language := reading.target_language:
            script.text = _VTT_LANGUAGE.sub(lambda top: top[1] + language, script.text)
        return script.document(_cues(script, reading, is_vtt=True), _escape_vtt)
    first = _SRT_CUE.search(script.text)
    if first is None and has_letters(script.text):
        raise SmtError(f"{reading.name} has no timing line like {_EXAMPLE}")
    if first and has_letters(script.text[: first.start()]):
        reading.skipped.add("text above the first cue, left as it is", 1)
    return script.document(_cues(script, reading, is_vtt=False), _escape_srt)


def _cues(script: Script, reading: ReadOptions, is_vtt: bool) -> Iterator[Cue]:
    cues, markup = (_VTT_CUE, _VTT_MARKUP) if is_vtt else (_SRT_CUE, _SRT_MARKUP)
    voice = None
    for match in cues.finditer(script.text):
        text = match["text"].strip()
        start = match.end("text") - len(match["text"].lstrip())
        line = script.line_at(start)
        if is_vtt and _DATA.match(text):
            reading.skipped.add("cues that hold data, left as they are", line)
            continue
        events = split_out(text, markup, partial(_event, bool(_WORD_TIME.search(text))))
        if is_vtt:
            events = (unescape(each) if isinstance(each, str) else each for each in events)
        voice = _VOICE.findall(text) or voice
        span = start, start + len(text)
        yield Cue(span, line, seconds(match[1]), seconds(match[2]), list(events), voice)


def _event(is_timed: bool, match: re.Match[str]) -> Event:
    """Where words have times, tags go with the times, which must keep their order."""
    markup = match[0]
    if match["line"]:
        return Wrap(markup)
    if markup.startswith("&"):
        return Literal(markup, markup)
    if markup.startswith("{"):
        return override_event(markup)
    name = (match["name"] or "").lower()
    if name == "v":
        return Break(markup)
    if not name or is_timed:
        return Mark(markup)
    return (Close if match["end"] else Open)(name, markup)


def _escape_vtt(text: str) -> str:
    return html.escape(text, quote=False)


def _escape_srt(text: str) -> str:
    """SRT has no escapes, so text that would read as a tag gets look-alike brackets."""
    if "<" not in text and "{" not in text:
        return text
    return _SRT_MARKUP.sub(lambda tag: tag[0].translate(_LOOK_ALIKES), text)
