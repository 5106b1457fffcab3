"""What a program's message holds besides prose: placeholders, tags, options and a shortcut key."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence

from smt.documents.document import Passage
from smt.documents.nodes import Break, Close, Event, Literal, Mark, Node, Open, Wrap, nest
from smt.documents.prose import copies_in, plain_text, render, split_out, whole_copies

_PRINTF = (
    r"%(?:\d+\$|\([^()\s]*\))?[-+#0'I_^]*+(?:\*(?:\d+\$)?|\d+)?(?:\.(?:\*(?:\d+\$)?|\d+)?)?"
    r"(?:<PRI\w+>|(?:hh|ll|[hlLqjztEO])?[a-zA-Z@%])|%\d+|% \d*(?:\.\d+)?l*[df]\b"
)
_BRACES = r"[$%]?\{(?:[^{}]|\{[^{}]*\}){0,300}\}"
_VARIABLE = rf"{_PRINTF}|{_BRACES}|\$\([\w.-]+\)|\$\w+\$?|&#?\w+;"
# A variable and the text joined to it (`--size=%dk`, `%s/%s.conf`), less quotes and full stops.
_JOINED = rf"(?<![\w/=.-])[\w/=.-]*+(?:{_VARIABLE})(?:[\w/=:.,#+-]*?(?:{_VARIABLE})|[/=.]?\w+)*"
# In prose a dash may open a line of dialogue, but in a message it always opens an option.
_OPTION = r"(?<![\w-])--?[a-zA-Z][\w-]*"
_SPECIAL = re.compile(
    r"(?P<tag><(?P<end>/?)(?P<name>[a-zA-Z][\w:-]*)(?:\s[^<>]*)?/?>)"
    r"|(?P<wrap>(?<=[\w,])[ ]?\n[ \t]*+(?=[^\W\dA-ZÅÄÖ_]))"
    r"|(?P<gap>(?<![ ])[ ]{2,}+(?!\n)|[\0-\x08\x0b-\x1f])"
    rf"|{_JOINED}|{_VARIABLE}|{_OPTION}"
)
_MAY_BE_SPECIAL = re.compile(r"[\0-\x1f<%{$&-]|  ")
# ICU's `{n, plural, one {# file} other {# files}}`. Each case is translated on its own.
_CASE = r"\s*=?[\w-]+\s*\{"
_CHOICE = re.compile(r"\{\s*[\w.]+\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\s*\d+)?")
_CHOICE_SYNTAX = re.compile(
    rf"(?P<frame>{_CHOICE.pattern}{_CASE}|\}}(?:{_CASE}|\s*\}}))"
    r"|\{\{[^{}]*\}\}|\{[^{}]*\}|#"
)
_SURE_PRINTF = re.compile(r"%(?:\d+\$|\(\w+\))?[\d.l]*[sdf@]")
_TAKES_NEXT_ARGUMENT = re.compile(r"%(?![%(]|\d+\$|\d+\Z)|\{(?:[:!][^{}]*)?\}")
# `_Open`, `&File` or `Sa~ve`, but not `file_name`, `LC_ALL`, `R&D` or `&amp;`.
_SHORTCUT = re.compile(r"(?<![^\s(])(?:[A-ZÅÄÖ][a-zåäö]*(?=.[a-zåäö]))?([_&~])(?!\w+[;_])[^\W\d_]")
_LONGEST_LABEL = 60
_SIGNS = re.compile("[%{}<&]")


class Message:
    """A message without XML inline codes: a PO entry, or a plain XLIFF source."""

    def __init__(self, text: str) -> None:
        self._shortcut = _Shortcut(text)
        self.passage = Passage(nest(message_events(self._shortcut.label)), spelling=text)

    def translated(self, flags: Sequence[str] = ()) -> str:
        nodes = self._shortcut.restored(self.passage.target)
        return render(nodes, escaper(self.passage.spelling, flags))


def escaper(message: str, flags: Sequence[str] = ()) -> Callable[[str], str]:
    """Escapes any %, brace, < or & that translation adds, lest it become a placeholder or tag.

    `flags` are gettext's, such as `c-format`.
    """
    return lambda text: text.translate(_escapes(message, *flags)) if _SIGNS.search(text) else text


@functools.lru_cache(1)
def _escapes(message: str, *flags: str) -> dict[int, str]:
    formats = [flag for flag in flags if flag.endswith("-format")]
    escapes = {"&": "&amp;", "<": "&lt;"} if "</" in message else {}
    used = [flag for flag in formats if not flag.startswith("no-")]
    if any("brace" in flag for flag in used):
        escapes |= {"{": "{{", "}": "}}"}
    elif used or (not formats and _SURE_PRINTF.search(message)):
        escapes |= {"%": "%%"}
    # A sign that the message itself has bare is written as the message wrote it.
    bare = "".join(event for event in message_events(message) if isinstance(event, str))
    return {ord(sign): escape for sign, escape in escapes.items() if sign not in bare}


def message_events(text: str, choices: bool | None = None) -> Iterator[Event]:
    """For a part of a message, `choices` says whether the whole of it `has_choices`."""
    if not (has_choices(text) if choices is None else choices):
        yield from _special_events(text) if _MAY_BE_SPECIAL.search(text) else [text]
        return
    for part in split_out(text, _CHOICE_SYNTAX, _choice_event):
        yield from _special_events(part) if isinstance(part, str) else [part]


def _special_events(text: str) -> Iterator[Event]:
    return whole_copies(split_out(text, _SPECIAL, _event), _literal)


def has_choices(message: str) -> bool:
    return _CHOICE.search(message) is not None


def _choice_event(match: re.Match[str]) -> Event:
    return Break(match[0]) if match["frame"] else Literal(match[0], match[0])


@functools.lru_cache(1)
def _closed_tags(message: str) -> set[str]:
    return set(re.findall(r"</([\w:-]+)>", message))


def _event(match: re.Match[str]) -> Event:
    text = match[0]
    if match["tag"]:
        if match["name"] in _closed_tags(match.string):
            return (Close if match["end"] else Open)(match["name"], text)
        return Break(text) if match["name"].lower() == "br" else Literal(text, text)
    if match["wrap"]:
        return Wrap(text)
    if match["gap"]:
        return Break(text)
    return _literal(text)


def _literal(text: str) -> Literal:
    return Literal(text, text, ordered=_TAKES_NEXT_ARGUMENT.search(text) is not None)


class _Shortcut:
    """A menu label's access key: taken out, and put back on the same letter or else the first."""

    def __init__(self, message: str) -> None:
        found = list(_SHORTCUT.finditer(message)) if len(message) <= _LONGEST_LABEL else []
        self._sign, self._place = (found[0][1], found[0].start(1)) if len(found) == 1 else ("", 0)
        self._message = message
        self.label = message[: self._place] + message[self._place + len(self._sign) :]

    def restored(self, nodes: list[Node]) -> list[Node]:
        if not self._sign:
            return nodes
        if plain_text(nodes) == self.label:
            return [Mark(self._message)]
        if self._sign not in self.label:
            # The tokeniser parts `~Open`, so a model may have learnt the sign as a word.
            stray = re.compile(r"^& " if self._sign == "&" else rf"(?<!\S){self._sign} ")
            nodes = [stray.sub("", node) if isinstance(node, str) else node for node in nodes]
        key = re.escape(self.label[self._place])
        for pattern in (rf"(?i)\b{key}", rf"(?i){key}", r"[^\W\d_]"):
            for number, node in enumerate(nodes):
                if isinstance(node, str) and (letter := re.search(pattern, _less_copies(node))):
                    before, after = node[: letter.start()], node[letter.start() :]
                    return [*nodes[:number], before, Mark(self._sign), after, *nodes[number + 1 :]]
        return nodes


def _less_copies(text: str) -> str:
    """With spaces over addresses and the like, which a shortcut's sign would break."""
    for start, end in copies_in(text):
        text = text[:start] + " " * (end - start) + text[end:]
    return text
