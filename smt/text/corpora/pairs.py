"""The entries of a glossary or a translation memory."""

from collections.abc import Iterator
from unicodedata import normalize

from smt.formats.bitext.units import Segment
from smt.formats.lines import name_of
from smt.formats.skipped import Skipped
from smt.runtime.files.output import PathLike
from smt.text.corpora.bilingual import open_bilingual
from smt.text.corpora.sides import Sides


def read_pairs(
    path: PathLike,
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
) -> Iterator[tuple[str, str]]:
    """A glossary's or a memory's pairs, less those that lack a side, which a warning counts.

    The strings remember their contexts and inline codes, for a `Memory` to use.

    Args:
        path, encoding: A bilingual file, and its encoding if not Unicode.
        source, target: The languages or columns to take, or None where the file says.
    """
    yield from pairs_in(open_bilingual(path, source, target, encoding), name_of(path))


def pairs_in(sides: Sides, name: str) -> Iterator[tuple[str, str]]:
    with Skipped(name) as skipped:
        for number, (left, right) in enumerate(sides.texts, 1):
            if left.strip() and right.strip():
                yield _tidied(left), _tidied(right)
            elif left.strip() or right.strip():
                line = getattr(left, "line", None) or getattr(right, "line", None)
                kind = "entries with a side missing or unfinished, left out"
                skipped.add(kind, line or f"entry {number}")


def _tidied(side: str) -> str:
    text = normalize("NFC", side.strip())
    return type(side)(text, side.context, side.content) if isinstance(side, Segment) else text
