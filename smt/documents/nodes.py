"""The nodes that every format's prose is reduced to: text, and four kinds of inline markup."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from smt.runtime.errors import SmtError

MAX_DEPTH = 100


class Unreadable(SmtError):
    """A fault in a document, found by code that does not know the file's name."""


@dataclass(slots=True)
class Mark:
    """Markup around words, such as a link. With no content it is a point, such as a footnote."""

    opening: Any
    closing: Any = ""
    content: list["Node"] = field(default_factory=list)
    raised: bool = False  # Set as a superscript.


@dataclass(slots=True)
class Literal:
    """A span that moves like a word and is copied unchanged: code, an image, `%s`."""

    text: str
    markup: Any = None  # What to write for it, if that is more than its text.
    ordered: bool = False  # Must keep its order among ordered literals, as printf arguments do.


@dataclass(slots=True)
class Break:
    """Markup that ends a sentence, such as `<br>`."""

    markup: Any


@dataclass(slots=True)
class Wrap:
    """A soft line break. It moves to a space at the same relative place in the translation."""

    markup: Any
    required: bool = False  # Kept even if the translation has too few spaces for it.


NO_SPACE = Wrap("")  # Stands for a space that is not to be written.

Node = str | Mark | Literal | Break | Wrap


class Open(NamedTuple):
    """A start tag, before `nest` has found its end."""

    key: object
    markup: Any
    raised: bool = False


class Close(NamedTuple):
    key: object
    markup: Any


Event = Node | Open | Close


def nest(events: Iterable[Event]) -> list[Node]:
    """Pair start and end tags into marks. A tag that has no partner becomes a point."""
    items: list[Any] = []
    waiting: dict[object, list[int]] = {}
    for event in events:
        if type(event) is Close:
            starts = waiting.get(event.key)
            if not starts:
                items.append(Mark(event.markup))
                continue
            start = starts.pop()
            for inner in items[start + 1 :]:
                if type(inner) is Open:
                    waiting[inner.key].pop()
            content = _unclosed_as_points(items[start + 1 :])
            items[start:] = [Mark(items[start].markup, event.markup, content, items[start].raised)]
        else:
            if type(event) is Open:
                waiting.setdefault(event.key, []).append(len(items))
            items.append(event)
    if waiting:  # There was a start tag.
        items = _unclosed_as_points(items)
        _check_nesting(items, 0)
    return items


def _unclosed_as_points(items: list[Any]) -> list[Node]:
    return [Mark(item.markup) if type(item) is Open else item for item in items]


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise Unreadable(f"inline markup is nested over {MAX_DEPTH} deep")


def _check_nesting(nodes: list[Node], depth: int) -> None:
    check_depth(depth)
    for node in nodes:
        if type(node) is Mark and node.content:
            _check_nesting(node.content, depth + 1)
