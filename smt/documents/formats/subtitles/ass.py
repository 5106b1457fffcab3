"""ASS and SSA subtitles. Only the text of `Dialogue` lines changes."""

import re
from collections.abc import Iterator

from smt.documents.document import Document, ReadOptions
from smt.documents.formats.subtitles.cues import Cue, Script, seconds
from smt.documents.nodes import Break, Close, Event, Literal, Mark, Open, Wrap
from smt.documents.prose import has_letters, split_out
from smt.runtime.errors import SmtError

OVERRIDE = r"\{\\[^{}\n]*\}"

_USUAL_FIELDS = "layer start end style name marginl marginr marginv effect text"
_VOICE_FIELDS = "layer", "style", "name", "actor", "effect"
_LINE = re.compile(r"^[ \t]*(Format|Dialogue)[ \t]*:(.*)", re.MULTILINE | re.IGNORECASE)
_SECTION = re.compile(r"^[ \t]*\[(?:Script Info|Events)\]", re.MULTILINE | re.IGNORECASE)
_TIME = re.compile(r"-?\d{1,9}:\d{1,9}:\d{1,9}(?:[.:]\d{1,9})?")
# From `\p1` to `\p0`, the text is a shape's outline. Braces with no backslash hold a comment.
_DRAWING = r"\{(?=[^{}]*\\p0*[1-9](?![^{}]*\\p0+\b))[^{}]*\}(?:[^{]|\{(?![^{}]*\\p0+\b))*+"
_MARKUP = re.compile(
    rf"(?P<line>\\[Nn])|(?P<drawing>{_DRAWING})|(?P<sign>\\[{{}}])|\{{[^{{}}]*\}}|(?P<brace>[{{}}])"
)
_SWITCH = re.compile(r"\{\\([ibus])(\d*)\}")
_PLACED = re.compile(r"\\(?:pos|move)\s*\(")
_ESCAPES = str.maketrans({"{": "(", "}": ")", "\N{NO-BREAK SPACE}": r"\h"})


def read_ass(data: bytes, reading: ReadOptions) -> Document:
    script = Script(data, reading)
    if has_letters(script.text) and not (_SECTION.search(script.text) or _LINE.search(script.text)):
        raise SmtError(f"{reading.name} is not ASS or SSA: it has no [Events] section")
    return script.document(_cues(script, reading), lambda text: text.translate(_ESCAPES))


def _cues(script: Script, reading: ReadOptions) -> Iterator[Cue]:
    names = _USUAL_FIELDS.split()
    for match in _LINE.finditer(script.text):
        if match[1].lower() == "format":
            listed = [name.strip().lower() for name in match[2].split(",")]
            names = listed if "text" in listed else names  # Styles have a format too.
            continue
        line = script.line_at(match.start())
        values = match[2].split(",", len(names) - 1)
        fields = dict(zip(names, map(str.strip, values)))
        times = fields.get("start", ""), fields.get("end", "")
        if len(values) < len(names) or names[-1] != "text" or not all(map(_TIME.fullmatch, times)):
            raise SmtError(
                f"{reading.name}, line {line}: expected the fields {', '.join(names)}, "
                "with times like 0:00:01.50 and the text last"
            )
        text = values[-1]
        if fields.get("effect") == "fx" and " " not in _MARKUP.sub("", text).strip():
            reading.skipped.add("syllables drawn by a karaoke template, left as they are", line)
            continue
        events = [
            each.replace(r"\h", "\N{NO-BREAK SPACE}") if isinstance(each, str) else each
            for each in split_out(text, _MARKUP, _event)
        ]
        yield Cue(
            (match.end() - len(text), match.end()),
            line,
            seconds(times[0]),
            seconds(times[1]),
            events,
            voice=[fields.get(name) for name in _VOICE_FIELDS],
            alone=_PLACED.search(text) is not None,  # A sign, not speech.
        )


def _event(match: re.Match[str]) -> Event:
    if match["line"]:
        return Wrap(match[0])
    if match["drawing"]:
        return Break(match[0])
    return (
        Literal(match[0], match[0]) if match["sign"] or match["brace"] else override_event(match[0])
    )


def override_event(block: str) -> Event:
    """A switch such as `{\\i1}` marks words, up to its `{\\i0}`. Other blocks are points."""
    if switch := _SWITCH.fullmatch(block):
        return (Open if switch[2].strip("0") else Close)(f"\\{switch[1]}", block)
    return Mark(block)
