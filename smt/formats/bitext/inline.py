"""The inline codes of XLIFF, TMX and TBX, which stand for another format's markup."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import cast

from lxml import etree

from smt.formats.bitext.units import Code, Content, Role, Segment
from smt.formats.xml import Element, line_of, local_name

_CONTAINERS = frozenset(["g", "pc", "mrk", "hi"])
_STARTS = frozenset(["bpt", "bx", "sc", "sm"])
_ENDS = frozenset(["ept", "ex", "ec", "em"])
_PLACEHOLDERS = frozenset(["ph", "x", "ut", "cp"])
_CODES = _STARTS | _ENDS | _PLACEHOLDERS | {"it"}

_TAG = re.compile(r"<(?P<end>/?)(?P<name>[\w:-]+)(?:\s[^<>]*)?(?<!/)>")
_ANGULAR = re.compile(r"(?:START|(?P<end>CLOSE))_(?P<name>\w+?)(?:_\d+)?")
# What ends a line: an HTML tag, a type of code, or one of Angular's names.
_BREAK = re.compile(
    r"(?:</?|x-)(?:br|hr|p|div|li|[uod]l|d[td]|t[rdh]|h[1-6])(?:[\s/>]|\Z)"
    r"|(?:xlf:)?[lpc]b\Z|LINE_BREAK|(?:START|CLOSE)_BLOCK_"
)
_JOINS_NEXT_WORD = "([{«“‘/-"


def segment_of(element: Element, tags: re.Pattern[str] | None, context: str = "") -> str:
    """One side of a row: a `Segment` if it has codes or a context."""
    text = element.text or ""
    if not len(element) and not (tags and tags.search(text)):
        return Segment(text, context) if context else text
    content = content_of(element, tags)
    detached = [each if isinstance(each, str) else each.detached() for each in content]
    return Segment(text_of(content), context, detached)


def located(row: dict[str, str], element: Element) -> dict[str, str]:
    """A row that lacks a side gets its line, so that it can be named."""
    if len(row) > 1 and all(row.values()):
        return row
    sides = {key: text if isinstance(text, Segment) else Segment(text) for key, text in row.items()}
    for each in sides.values():
        each.line = line_of(element)
    return dict(sides)


def content_of(element: Element, tags: re.Pattern[str] | None = None) -> Content:
    """Its texts and codes, with tracked changes accepted. Starts and ends are properly nested.

    `tags` finds codes that a tool writes as text, and has a group for each of their roles.
    """
    if not len(element) and not (tags and tags.search(element.text or "")):
        return [element.text or ""]
    return _paired(list(_flattened(element, tags)))


def text_of(content: Content) -> str:
    """The words alone. A code that stands alone parts them, but one of a pair may be inside one."""
    texts: list[str] = []
    parted = False
    for each in content:
        if isinstance(each, Code) and each.role != "protected":
            parted = parted or each.stands_alone
        elif text := each if isinstance(each, str) else each.text:
            if parted and texts:
                if texts[-1][-1] == " ":
                    text = text.removeprefix(" ")
                elif text[0].isalnum() and texts[-1][-1] not in _JOINS_NEXT_WORD + "\n\t":
                    text = " " + text
            texts += [text] if text else []
            parted = False
    return "".join(texts)


def is_container(code: Code) -> bool:
    """Whether the start and the end are one element, around its content."""
    return not isinstance(code.markup, str) and local_name(code.markup) not in _CODES


def _flattened(element: Element, tags: re.Pattern[str] | None) -> Iterator[str | Code]:
    yield from _split(element.text, tags, element)
    for child in element:
        name = local_name(child)
        if isinstance(child, etree._Entity):
            yield Code("protected", markup=child, text=child.text or "")
        elif not name or (change := _tracked_change(child)) == "del":
            pass
        elif change == "ins":
            yield from _flattened(child, tags)
        elif name in _CODES or not (name in _CONTAINERS or child.text or len(child)):
            yield _code(child, name, element)
        elif child.get("translate") == "no" or child.get("mtype") == "protected":
            yield Code("protected", markup=child, text=text_of(content_of(child)))
        else:
            start = Code("start", _first(child, "id", "x", "mid") or name, child, key=(child, ""))
            is_block = child.get("mtype") == "seg" or _BREAK.match(child.get("dispStart", ""))
            cut = [Code("break")] if is_block else []
            yield from (*cut, start, *_flattened(child, tags), start._replace(role="end"), *cut)
        yield from _split(child.tail, tags, element)


def _split(text: str | None, tags: re.Pattern[str] | None, parent: Element) -> Iterator[str | Code]:
    done = 0
    for tag in tags.finditer(text) if tags and text else ():
        role = cast(Role, tag.lastgroup)
        yield tag.string[done : tag.start()]
        yield Code(role, tag[role], tag[0], tag[0], (parent, tag[role]))
        done = tag.end()
    if text:
        yield text[done:]


def _tracked_change(element: Element) -> str | None:
    """A change that Trados or memoQ has tracked: "ins" or "del"."""
    kind = element.get("mtype", "")
    if kind.startswith("x-sdl-"):
        return {"added": "ins", "deleted": "del"}.get(kind.rpartition("-")[2])
    return element.get("{MQXliff}tctype")


def _code(element: Element, tag: str, parent: Element) -> Code:
    text = _first(element, "equiv-text", "equiv") or element.text or ""
    name = _first(element, "id", "x", "i") or text
    pair = _first(element, "rid", "startRef", "i", "id")
    # Tools differ in where they show the markup that a code stands for.
    hints = [text, name, *filter(None, map(element.get, ("disp", "x", "ctype", "type", "subType")))]
    role: Role = "alone"
    if any(map(_BREAK.match, hints)):
        role = "break"
    elif tag in _STARTS or element.get("pos") in ("open", "begin"):
        role = "start"
    elif tag in _ENDS or tag == "it":
        role = "end"
    elif half := _ANGULAR.fullmatch(name) or next(filter(None, map(_TAG.fullmatch, hints)), None):
        role, pair = "end" if half["end"] else "start", half["name"].lower()
    return Code(
        role, name, element, text, (parent, pair), element.get("canReorder", "yes") != "yes"
    )


def _first(element: Element, *attributes: str) -> str:
    return next(filter(None, map(element.get, attributes)), "")


def _paired(content: list[str | Code]) -> Content:
    """Only siblings pair, and no pair crosses another. The rest get other roles."""
    codes = {place: each for place, each in enumerate(content) if isinstance(each, Code)}
    single = {place: code for place, code in codes.items() if code.role in ("start", "end")}
    opened: list[int] = []
    waiting: dict[object, list[int]] = defaultdict(list)
    for place, code in list(single.items()):
        if code.role == "start":
            opened.append(place)
            waiting[code.key].append(place)
        elif waiting[code.key]:
            start = waiting[code.key][-1]
            while opened and opened[-1] >= start:
                waiting[codes[opened.pop()].key].pop()
            del single[start], single[place]
    halves = Counter((code.key[1], code.role) for code in single.values())
    for place, code in single.items():
        if halves[code.key[1], "start"] and halves[code.key[1], "end"]:
            content[place] = code._replace(role="alone", ordered=True)
        elif isinstance(code.markup, str) or local_name(code.markup) not in _PLACEHOLDERS:
            content[place] = code._replace(role="point")
        else:
            content[place] = code._replace(role="alone")
    return content
