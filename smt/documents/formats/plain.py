"""Plain text, read block by block so that a pipe is answered as its lines arrive."""

import re
from collections.abc import Iterable, Iterator

from smt.documents.document import Document, Passage, ReadOptions
from smt.documents.nodes import Break, Node, Wrap
from smt.documents.prose import one_line, render
from smt.formats.lines import whole_lines

_LINE_END = re.compile(r"(\r?\n)")
# A line end within a paragraph: text lies on both sides, and no list item or rule follows.
_WRAP = re.compile(r"(?<=\S)([ \t]*\r?\n[ \t]*+)(?![-–*•#>]+ |\(?\d{1,3}[.)] |[^\w\n]*\n)(?=\S)")
_PARAGRAPH_END = re.compile(r"(\r?\n(?:[ \t]*\r?\n)+|\r?\n\Z)")
_UP_TO_BLANK_LINE = re.compile(r".*^[ \t\r]*\n", re.DOTALL | re.MULTILINE)


def read_plain(data: bytes, reading: ReadOptions) -> Document:
    blocks = _blocks([reading.text(data)], reading.name)
    return plain_document("".join(blocks), reading.paragraphs)


def stream_plain(pieces: Iterable[str], name: str, paragraphs: bool) -> Iterator[Document]:
    blocks = _blocks(pieces, name)
    for block in _whole_paragraphs(blocks) if paragraphs else blocks:
        yield plain_document(block, paragraphs)


def _blocks(pieces: Iterable[str], name: str) -> Iterator[str]:
    # `whole_lines` takes one CR from each line's end, and here the endings must stay.
    doubled = (piece.replace("\r", "\r\r") if "\n" in piece else piece for piece in pieces)
    return (block.replace("\r\r", "\r") for block in whole_lines(doubled, name))


def _whole_paragraphs(blocks: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    for block in blocks:
        if complete := _UP_TO_BLANK_LINE.match(block):
            yield "".join([*held, complete[0]])
            held, block = [], block[complete.end() :]
        held.append(block)
    if rest := "".join(held):
        yield rest


def plain_document(block: str, paragraphs: bool) -> Document:
    """A block of whole lines, each with its ending."""
    parts = (_PARAGRAPH_END if paragraphs else _LINE_END).split(block)
    texts, endings = parts[:-1:2], parts[1::2]
    passages = [Passage(_wrapped(text) if paragraphs else [text]) for text in texts]

    def write() -> bytes:
        lines = (render(each.target, one_line) + end for each, end in zip(passages, endings))
        return "".join(lines).encode()

    return Document(passages, write)


def _wrapped(paragraph: str) -> list[Node]:
    nodes: list[Node] = []
    for number, part in enumerate(_WRAP.split(paragraph + "\n")):
        if number % 2:
            nodes.append(Wrap(part, required=True))
        else:
            nodes += (Break(each) if "\n" in each else each for each in _LINE_END.split(part))
    return nodes[:-2]
