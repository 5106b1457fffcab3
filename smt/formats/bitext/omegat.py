"""OmegaT's glossaries: a term, its translation and perhaps a note, between tabs."""

from collections.abc import Iterable

from smt.formats.bitext.units import SOURCE, TARGET, Units


def is_omegat(text: str) -> bool:
    """OmegaT starts the file with a comment, in its user's language, that names the encoding."""
    line = text.lstrip().partition("\n")[0]
    return line.startswith("#") and ("-*- coding" in line or "Glossary in tab-separated" in line)


def omegat_units(blocks: Iterable[str]) -> Units:
    lines = (line for block in blocks for line in block[:-1].split("\n"))
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return Units((dict(zip((SOURCE, TARGET), row)) for row in rows), SOURCE)
