"""What a program's message holds besides prose: placeholders, tags, options and a shortcut key."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence

from smt.documents.document import Passage
from smt.documents.formats.catalogues.format_flags import (
    PRINTF,
    Syntax,
    format_flags,
    syntax_of,
    takes_next_argument,
)
from smt.documents.nodes import Break, Close, Event, Literal, Mark, Node, Open, Wrap, nest
from smt.documents.prose import copies_in, plain_text, render, spliced, split_out, whole_copies

_PRINTF = (
    r"%(?:\d+\$|\([^()\s]*\))?[-+#0'I_^]*+(?:\*(?:\d+\$)?|\d+)?(?:\.(?:\*(?:\d+\$)?|\d+)?)?"
    r"(?:<PRI\w+>|(?:hh|ll|[hlLqjztEO])?[a-zA-Z@%])|%\d+|% \d*(?:\.\d+)?l*[df]\b"
)
_BRACES = r"[$%]?\{(?:[^{}]|\{[^{}]*\}){0,300}\}"
# Flags are often missing or wrong, so these are kept in any message.
_VARIABLE = rf"{_PRINTF}|{_BRACES}|\$\([\w.-]+\)|\$\w+\$?|&#?\w+;"
# In prose a dash may open a line of dialogue, but in a message it always opens an option.
_OPTION = r"(?<![\w-])--?[a-zA-Z][\w-]*"
_NAMED_VALUE = r"(?<![^\s(]):[a-z]\w+"  # Laravel's `:name`.
# React's libraries number their tags: `<0>here</0>`.
_TAG = r"<(?P<end>/?)(?P<name>[a-zA-Z][\w:-]*|\d+(?=/?>))(?:\s[^<>]*)?/?>"
# Markup around words that is no tag: a Markdown link, and WordPress's `%1$sour terms%2$s`.
_PAIR = re.compile(
    r"(\[)([^\[\]\n]+)(\]\((?:https?:|mailto:|[/%{$])[^()\s]{0,2000}\))"
    r"|(?<![^\s(])(%(?:\d\$)?s)([^\W\d_]{2}[\w ,.!?’-]*+)(?<! )(%(?:\d\$)?s)(?![\w%/])"
)
_WRAP = r"(?<=[\w,])[ ]?\n[ \t]*+(?=[^\W\dA-ZÅÄÖ_])"
# Android's and Java's resources spell a line feed `\n`. Before a small letter it may be in a path.
_GAP = r"(?<![ ])[ ]{2,}+(?!\n)|[\0-\x08\x0b-\x1f]|(?:\\r)?\\n(?![a-zåäö])"
_MAY_BE_SPECIAL = re.compile(r"[\0-\x1f<%{}$&~'\\\[-]|  |:[a-z]")
# ICU's `{n, plural, one {# file} other {# files}}` and Java's `{0,choice,1#a file|1<{0} files}`.
# Each case is translated on its own.
_ICU = r"\{\s*[\w.]+\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\s*\d+)?"
_CASE = r"\s*=?[\w-]+\s*\{"
_LIMIT = r"\s*-?[\d.∞]+\s*[#<≤]"
_JAVA = rf"\{{\d+\s*,\s*choice\s*,{_LIMIT}"
_CHOICE = re.compile(f"{_ICU}|{_JAVA}")
_CHOICE_SYNTAX = re.compile(
    rf"(?P<frame>{_ICU}{_CASE}|{_JAVA}|\|{_LIMIT}|\}}(?:{_CASE}|\s*\}})?)"
    r"|\{\{[^{}]*\}\}|\{[^{}]*\}|#"
)
_SURE_PRINTF = re.compile(r"%(?!20)(?:\d+\$|\(\w+\))?[\d.l]*[sdf@]")  # %20 is an address's space.
_TAKES_NEXT_ARGUMENT = re.compile(r"%(?![%(]|\d+\$|\d+\Z)|\{(?:[:!][^{}]*)?\}")
# `_Open`, `&File` or `Sa~ve`, but not `file_name`, `LC_ALL`, `R&D` or `&amp;`.
_SHORTCUT = re.compile(r"(?<![^\s(])(?:[A-ZÅÄÖ][a-zåäö]*(?=.[a-zåäö]))?([_&~])(?!\w+[;_])[^\W\d_]")
_SHORTCUT_SIGN = re.compile("[_&~]")
_LONGEST_LABEL = 60
_SIGNS = re.compile("[%{}<&$~']")
# Java unquotes a choice's case once or twice, by what else it holds, so look-alikes are safer.
_CHOICE_ESCAPES = [("'", "’"), ("{", "("), ("}", ")"), ("<", "‹")]
_XML_ESCAPES = (("&", "&amp;"), ("<", "&lt;"))

Flags = tuple[str, ...]


class Message:
    """A message without XML inline codes: a PO entry, or a plain XLIFF source.

    `flags` are gettext's, such as `c-format`.
    """

    def __init__(self, text: str, flags: Sequence[str] = (), context: str = "") -> None:
        self._flags = format_flags(flags)
        self._shortcut = _Shortcut(text, syntax_of(self._flags))
        nodes = nest(message_events(self._shortcut.label, flags=self._flags))
        self.passage = Passage(nodes, spelling=text, context=context)

    def placeholders(self) -> list[str]:
        variable = f"{syntax_of(self._flags).directive}|{_VARIABLE}"
        return sorted(re.findall(variable, self.passage.spelling))

    def translated(self) -> str:
        nodes = self._shortcut.restored(self.passage.target)
        return render(nodes, escaper(self.passage.spelling, self._flags))


def escaper(message: str, flags: Flags = (), tags: bool = True) -> Callable[[str], str]:
    """Escapes the signs that translation adds, lest they become placeholders or `tags`."""

    def escape(text: str) -> str:
        for sign, escaped in _escapes(message, flags, tags) if _SIGNS.search(text) else ():
            text = re.sub(sign, escaped, text)
        return text

    return escape


@functools.lru_cache(1)
def _escapes(message: str, flags: Flags, tags: bool) -> list[tuple[str, str]]:
    syntax = PRINTF if not flags and _SURE_PRINTF.search(message) else syntax_of(flags)
    escapes = [*(_XML_ESCAPES if tags and "</" in message else ()), *syntax.escapes]
    if has_choices(message):
        if "java-format" in flags:
            escapes = _CHOICE_ESCAPES
        message = _CHOICE_SYNTAX.sub(" ", message)
    # A sign that the message itself has bare is written as the message wrote it.
    bare = _special(flags).sub(" ", message)
    return [(sign, escaped) for sign, escaped in escapes if not re.search(sign, bare)]


def message_events(text: str, choices: bool | None = None, flags: Flags = ()) -> Iterator[Event]:
    """For a part of a message, `choices` says whether the whole of it `has_choices`."""
    if not (has_choices(text) if choices is None else choices):
        yield from _special_events(text, flags) if _MAY_BE_SPECIAL.search(text) else [text]
        return
    for part in split_out(text, _CHOICE_SYNTAX, _choice_event):
        yield from _special_events(part, flags) if isinstance(part, str) else [part]


def _special_events(text: str, flags: Flags) -> Iterator[Event]:
    # A directive that takes the next argument depends on all before it, as Java's `%<s` does.
    directive, special = syntax_of(flags).directive, _special(flags)
    in_order = bool(flags) and any(map(takes_next_argument, re.findall(directive, text)))

    def literal(kept: str) -> Literal:
        if flags and re.search(directive, kept):
            return Literal(kept, kept, ordered=in_order)
        return Literal(kept, kept, ordered=_TAKES_NEXT_ARGUMENT.search(kept) is not None)

    closed = set(re.findall(r"</([\w:-]+)>", text)) if "</" in text else set()

    def event(match: re.Match[str]) -> Event:
        return _markup(match, closed) or literal(match[0])

    for part in _with_pairs(text) if _PAIR.search(text) else [text]:
        if isinstance(part, str):
            yield from whole_copies(split_out(part, special, event), literal)
        else:
            yield part


def _with_pairs(text: str) -> Iterator[Event]:
    done, in_turn = 0, len(_TAKES_NEXT_ARGUMENT.findall(text))
    for pair in _PAIR.finditer(text):
        opening, words, closing = filter(None, pair.groups())
        yield text[done : pair.start()]
        # Where arguments are taken in turn, no other may move across the pair's.
        if 0 < len(_TAKES_NEXT_ARGUMENT.findall(opening + closing)) < in_turn:
            yield from (Break(opening), words, Break(closing))
        else:
            yield from (Open(opening, opening), words, Close(opening, closing))
        done = pair.end()
    yield text[done:]


@functools.lru_cache(1 << 6)
def _special(flags: Flags) -> re.Pattern[str]:
    own = syntax_of(flags)
    variable = f"(?!{own.apostrophe})(?:{own.directive}|(?!{own.frame})(?:{_VARIABLE}))"
    # One that ends a plain word, as in `%d file%s`, stays in place, and the word is translated.
    ending = rf"(?<=[a-zåäö]{{3}}){variable}(?![.,:;!?)]*+\S)"
    # A variable and the text joined to it (`--size=%dk`, `%s/%s.conf`), less quotes and full stops.
    joined = (
        rf"(?<![\w/=.-])(?![^\W\d_]++{ending})[\w/=.-]*+{variable}"
        rf"(?:[\w/=:.,#+-]*?{variable}|[/=.]?\w+)*"
    )
    percentage = rf"(?:(?<![\w.,])(?<!\d\s)\d+|{variable}) %%(?!\w)"  # No word may part `50 %%`.
    return re.compile(
        f"(?P<tag>{_TAG})|(?P<wrap>{_WRAP})|(?P<apostrophe>{own.apostrophe})|{percentage}"
        f"|{joined}|(?P<ending>{ending})|{variable}|(?P<gap>{_GAP}|{own.frame})|{_OPTION}|{_NAMED_VALUE}"
    )


def has_choices(message: str) -> bool:
    return _CHOICE.search(message) is not None


def _choice_event(match: re.Match[str]) -> Event:
    return Break(match[0]) if match["frame"] else Literal(match[0], match[0])


def _markup(match: re.Match[str], closed: set[str]) -> Event | None:
    """`closed` holds the names of the tags that have an end tag."""
    text = match[0]
    if match["tag"]:
        if match["name"] in closed:
            return (Close if match["end"] else Open)(match["name"], text)
        return Break(text) if match["name"].lower() in ("br", "nl") else Literal(text, text)
    if match["wrap"]:
        return Wrap(text)
    if match["gap"] or match["ending"]:
        return Break(text)
    return "'" if match["apostrophe"] else None


class _Shortcut:
    """A menu label's access key: taken out, and put back on the same letter or else the first."""

    def __init__(self, message: str, syntax: Syntax) -> None:
        may_have = len(message) <= _LONGEST_LABEL and _SHORTCUT_SIGN.search(message)
        found = list(_SHORTCUT.finditer(message)) if may_have else []
        found = [each for each in found if each[1] not in dict(syntax.escapes)]  # Lisp's `~a`.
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
    return "".join(spliced(text, [(at, " " * (at[1] - at[0])) for at in copies_in(text)]))
