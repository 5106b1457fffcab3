"""The entries of a glossary or a translation memory."""

from collections.abc import Iterator
from itertools import chain
from unicodedata import normalize

from smt.runtime.files.output import PathLike
from smt.text.corpora.bilingual import open_bilingual


def read_pairs(
    path: PathLike,
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
) -> Iterator[tuple[str, str]]:
    """A glossary's or a memory's pairs, less those that lack a side.

    Args:
        path, encoding: A bilingual file, and its encoding if not Unicode.
        source, target: The languages or columns to take, or None where the file says.
    """
    sides = open_bilingual(path, source, target, encoding)
    lines = (zip(*(block.decode().split("\n") for block in both)) for both in sides.blocks)
    for left, right in sides.texts or chain.from_iterable(lines):
        if left.strip() and right.strip():
            yield normalize("NFC", left.strip()), normalize("NFC", right.strip())
