"""OmegaT's glossaries: a term, its translation and perhaps a note, between tabs."""

from collections.abc import Iterable, Sequence

from smt.formats.bitext.units import SOURCE, TARGET, Units

_WORDS_A_TERM = 3  # At most, on average. Sentences are longer, and a third cell is then a slip.


def is_omegat(text: str) -> bool:
    """OmegaT starts the file with a comment, in its user's language, that names the encoding."""
    line = text.lstrip().partition("\n")[0]
    return line.startswith("#") and ("-*- coding" in line or "Glossary in tab-separated" in line)


def has_some_notes(rows: Sequence[Sequence[str]]) -> bool:
    """Whether these are terms, of which only some have a note. A table's rows are equally wide."""
    # R leaves its row numbers without a heading, and so has two widths too.
    if {*map(len, rows)} != {2, 3} or any(row[0].strip('"').isdigit() for row in rows):
        return False
    lengths = [len(term.split()) for row in rows for term in row[:2]]
    return sum(lengths) <= _WORDS_A_TERM * len(lengths)


def omegat_units(blocks: Iterable[str]) -> Units:
    lines = (line for block in blocks for line in block[:-1].split("\n"))
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return Units((dict(zip((SOURCE, TARGET), row)) for row in rows), SOURCE)
