"""Rich text as Office stores it: a row of runs, each with its own formatting."""

import copy
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from smt.documents.formats.ooxml.package import beside
from smt.documents.nodes import Break, Close, Event, Literal, Mark, Node, Open, nest
from smt.documents.prose import plain_text, prose
from smt.formats.xml import Element, local_name, xml_text

PRESERVE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}

_PROOFING = {"lang", "altLang", "dirty", "err", "smtClean"}  # These do not show.
_OFF = {"0", "false", "none", "noStrike"}


class RunStyle:
    """A run's `rPr`, if it has one."""

    __slots__ = ("properties",)

    def __init__(self, properties: Element | None) -> None:
        self.properties = properties

    def key(self) -> tuple[object, ...]:
        """Equal for styles that look the same."""
        if self.properties is None:
            return ()
        own = [pair for pair in self.properties.items() if pair[0] not in _PROOFING]
        inside = (e for e in self.properties.iterdescendants() if local_name(e) not in _PROOFING)
        return (*own, *((each.tag, *each.items()) for each in inside))

    def settings(self) -> dict[str, str]:
        """Word and Excel give each setting an element, and drawings give it an attribute."""
        if self.properties is None:
            return {}
        inside = {local_name(each): "".join(map(str, each.values())) for each in self.properties}
        return inside | {str(key): str(value) for key, value in self.properties.items()}

    def new_run(self, parent: Element, tag: str) -> Element:
        run = etree.SubElement(parent, tag)
        if self.properties is not None:
            run.append(copy.deepcopy(self.properties))
        return run


class Run(NamedTuple):
    text: str
    style: RunStyle


def styled(items: list[Run | Event], words: Callable[[Run], list[Node]]) -> list[Event]:
    """The commonest style marks the whole, and each stretch in another is a mark inside it."""
    merged: list[tuple[object, Run | Event]] = []
    sizes: Counter[object] = Counter()
    styles: dict[object, RunStyle] = {}
    for key, group in groupby(items, lambda item: item.style.key() if type(item) is Run else None):
        if key is None:
            merged += ((None, item) for item in group)
        else:
            runs = [each for each in group if type(each) is Run]
            merged.append((key, run := Run("".join(each.text for each in runs), runs[0].style)))
            sizes[key] += len(run.text)
            styles.setdefault(key, run.style)
    usual = max(sizes, key=lambda key: sizes[key] * _base_weight(styles[key]), default=None)
    events: list[Event] = []
    for look, item in merged:
        if not isinstance(item, Run):
            events.append(item)
        elif look == usual:
            events += words(item)
        elif _is_raised(item.style.settings()) and (sign := item.text.rstrip()):
            # The space after a note's number is often raised with it.
            events.append(Mark(item.style, None, words(Run(sign, item.style)), raised=True))
            events += filter(None, [item.text[len(sign) :]])
        else:
            events.append(Mark(item.style, None, words(item)))
    return [Open(usual, styles[usual]), *events, Close(usual, None)] if styles else events


def _base_weight(style: RunStyle) -> float:
    """A style's weight in the vote for the base style, which added words and spaces take."""
    settings = style.settings()
    names = {name for name, value in settings.items() if value not in _OFF}
    if names & {"u", "strike", "highlight", "hlinkClick"} or _is_raised(settings):
        return 0.01
    return 0.3 if names & {"b", "i"} else 1.0


def _is_raised(settings: dict[str, str]) -> bool:
    lift = settings.get("baseline") or settings.get("position", "0")
    by_style = settings.get("rStyle", "").endswith("noteReference")
    return settings.get("vertAlign") == "superscript" or lift[:1] not in "0-" or by_style


class RichText:
    """A drawing's paragraph, or a workbook's string. Their runs hold text and nothing else."""

    def __init__(self, holder: Element, decode: Callable[[str], str] = str) -> None:
        self.holder = holder
        self._children = [each for each in holder if local_name(each) in ("t", "r", "br", "fld")]
        items = [_item(child, decode) for child in self._children]
        self.nodes = nest(styled(items, lambda run: prose(run.text)))

    def write(self, nodes: list[Node], encode: Callable[[str], str] = xml_text) -> None:
        holder = self.holder
        # Phonetic guides point into the old text.
        after = [each for each in self._children[-1].itersiblings() if local_name(each) != "rPh"]
        del holder[holder.index(self._children[0]) :]
        is_drawing = local_name(holder) == "p"
        for piece in _pieces(nodes, RunStyle(None)):
            if isinstance(piece, Run):
                run = piece.style.new_run(holder, beside(holder, "r"))
                text = etree.SubElement(run, beside(holder, "t"), {} if is_drawing else PRESERVE)
                text.text = encode(piece.text)
            else:
                holder.append(piece)
        holder.extend(after)


def _item(child: Element, decode: Callable[[str], str]) -> Run | Event:
    match local_name(child):
        case "br":
            return Break(child)
        case "fld":
            return Literal(child.findtext("{*}t") or "", child)
        case "t":
            return Run(decode(child.text or ""), RunStyle(None))
    return Run(decode(child.findtext("{*}t") or ""), RunStyle(child.find("{*}rPr")))


def _pieces(nodes: list[Node], style: RunStyle) -> Iterator[Run | Element]:
    for node in nodes:
        if isinstance(node, Mark):
            yield from _pieces(node.content, node.opening)
        elif not isinstance(node, str) and etree.iselement(node.markup):
            yield node.markup
        elif text := plain_text([node]):
            yield Run(text, style)
