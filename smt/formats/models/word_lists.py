"""Lists of words: alone, with their counts, or with their parts of speech."""

import re

from smt.formats.lines import name_of, read_lines
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike

_FIELD = re.compile(r"\S+", re.ASCII)


def read_words(path: PathLike, encoding: str | None = None) -> list[str]:
    """Words between any white space. If every line is a word and a count, counts are left out."""
    rows = [row for line in read_lines(path, encoding) if (row := _FIELD.findall(line))]
    if not rows:
        raise SmtError(f"{name_of(path)} has no words")
    # `uniq -c` also counts the empty lines, and that count stands alone.
    counted = [row for row in rows if len(row) > 1 or not row[0].isdigit()]
    if counted and len(counted) >= len(rows) - 1:
        for word, count in (0, 1), (1, 0):
            if all(len(row) == 2 and row[count].isdigit() for row in counted):
                return [row[word] for row in counted]
    return [word for row in rows for word in row]


def read_tags(path: PathLike, encoding: str | None = None) -> dict[str, str]:
    """A word and its tag on each line. A word that is listed twice keeps its first tag."""
    tags: dict[str, str] = {}
    for number, line in enumerate(read_lines(path, encoding), 1):
        cells = line.split("\t") if "\t" in line else _FIELD.findall(line)
        row = [cell.strip() for cell in cells if cell.strip()]
        if len(row) == 2:
            tags.setdefault(*row)
        elif row:
            raise SmtError(
                f"{name_of(path)}, line {number}: expected a word and a tag, "
                "with a tab or a space between them"
            )
    if not tags:
        raise SmtError(f"{name_of(path)} has no words")
    return tags
