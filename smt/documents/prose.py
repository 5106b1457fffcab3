"""Text to nodes, and nodes to text."""

import re
from collections.abc import Callable, Iterable, Iterator

from smt.documents.nodes import NO_SPACE, Break, Event, Literal, Mark, Node, Wrap, nest

ADDRESS = (
    r"""\b(?:(?:https?|ftp|file)://|www\.|mailto:)(?:[^\s<>"”“()\[\]]|\([^\s()]{0,200}\))+"""
    r"""(?<![.,;:!?'’»*_~])|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"""
)
PLACEHOLDER = r"\{\{ ?[\w.]+ ?\}\}|\{[\w.]+\}|(?<!\d)%(?:\d\$)?[sd]\b"
_KEPT = re.compile(f"{ADDRESS}|{PLACEHOLDER}")
_MAY_BE_KEPT = re.compile(r"[/@{%]|www\.")


def split_out(
    text: str, pattern: re.Pattern[str], make: Callable[[re.Match[str]], Event]
) -> Iterator[Event]:
    """The text, with each match replaced by what `make` gives for it."""
    done = 0
    for match in pattern.finditer(text):
        if match.start() > done:
            yield text[done : match.start()]
        yield make(match)
        done = match.end()
    if done < len(text):
        yield text[done:]


def prose(text: str) -> list[Node]:
    """Running text, in which addresses and unmistakable placeholders are kept as they are."""
    if _MAY_BE_KEPT.search(text):
        return nest(split_out(text, _KEPT, lambda kept: Literal(kept[0])))
    return [text]


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def render(nodes: Iterable[Node], escape: Callable[[str], str] = str) -> str:
    """The nodes as source code, for formats whose markup is text."""
    parts = []
    for node in nodes:
        if isinstance(node, str):
            parts.append(escape(node))
        elif isinstance(node, Mark):
            parts.append(f"{node.opening}{render(node.content, escape)}{node.closing}")
        elif isinstance(node, Literal) and node.markup is None:
            parts.append(escape(node.text))
        else:
            parts.append(str(node.markup))
    return "".join(parts)


def plain_text(nodes: Iterable[Node]) -> str:
    """The words alone."""
    parts = []
    for node in nodes:
        if isinstance(node, Mark):
            parts.append(plain_text(node.content))
        elif isinstance(node, Break | Wrap):
            parts.append("" if node is NO_SPACE else " ")
        else:
            parts.append(node if isinstance(node, str) else node.text)
    return "".join(parts)


def one_line(text: str) -> str:
    """Line ends as spaces: a translation memory's text may have them where a format cannot."""
    return text.replace("\r\n", " ").replace("\n", " ")
