"""What comparisons of alignments and of translations share: systems' names, and the table."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.cells import cell_len

from smt.runtime.errors import SmtError, expect, expect_list
from smt.runtime.files.output import PathLike

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def by_name(paths: Sequence[PathLike]) -> dict[str, PathLike]:
    """Each file by its own name or, if two share one, by its path."""
    expect_list(paths, "a list of files")
    for path in paths:
        expect(path, str | os.PathLike, "files, or a mapping from names to systems' outputs")
    for names in [Path(path).name for path in paths], [os.fspath(path) for path in paths]:
        if len(set(names)) == len(paths):
            return dict(zip(names, paths))
    raise SmtError(f"{max(names, key=names.count)} is given twice")


def printable(text: str) -> str:
    """The text without the control characters that a terminal would obey and XML forbids."""
    return _UNPRINTABLE.sub("\ufffd", text)


def format_p_value(p_value: float | None) -> str:
    if p_value is None:
        return "best"
    return "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def aligned(rows: list[list[str]]) -> Iterator[str]:
    """Names to the left and figures to the right. A column with only a heading is left out."""
    columns = [column for column in zip(*rows) if any(column[1:])]
    widths = [max(map(cell_len, column)) for column in columns]
    for name, *figures in zip(*columns):
        cells = (" " * (width - cell_len(cell)) + cell for cell, width in zip(figures, widths[1:]))
        yield "  ".join([name + " " * (widths[0] - cell_len(name)), *cells]).rstrip()
