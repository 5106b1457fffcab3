"""Rewrite word alignments in another format: what `smt convert` calls."""

import logging
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from smt.evaluate.linked_text import Text, TextInput, check_fit
from smt.evaluate.matching import rows_of
from smt.formats.alignments import Alignments
from smt.formats.lines import extension_of
from smt.formats.link_files import format_columns, read_alignments
from smt.formats.link_lines import format_links
from smt.formats.naacl import format_naacl, format_naacl_text
from smt.runtime.arrays import Int64s
from smt.runtime.errors import SmtError
from smt.runtime.output import PathLike, open_output

log = logging.getLogger(__name__)

FORMATS = ("links", "naacl", "tsv")
_BY_EXTENSION = {"naacl": "naacl", "wa": "naacl", "tsv": "tsv"}


def convert_links(
    path: PathLike,
    output: PathLike | None = None,
    *,
    to: str | None = None,
    text: TextInput | None = None,
    write_text: tuple[PathLike, PathLike] | None = None,
    one_based: bool = False,
    reversed: bool = False,
    encoding: str | None = None,
) -> None:
    """Write the links at `path` in one of `FORMATS`, by default the one that `output` is named for.

    `write_text` names two files for the sentences.
    """
    to = to or _BY_EXTENSION.get(extension_of(output or ""), "links")
    if to not in FORMATS:
        raise SmtError(f"unknown format {to!r}; choose from {', '.join(FORMATS)}")
    outputs = [output, *(write_text or ())]
    if len({Path(each or "-").resolve() for each in outputs}) < len(outputs):
        raise SmtError("the links and the two sides of the text each need a file of their own")
    file = read_alignments(path, encoding).mended(one_based, reversed)
    sentences = Text.read(text, encoding) if text is not None else Text.inside(file)
    if sentences is None and (to == "tsv" or write_text):
        raise SmtError(f"{file.name} holds no sentences; give them with --text SRC TGT")
    numbers = _numbers(file, sentences, keep_gaps=to == "naacl")
    rows = rows_of(file, numbers) if file.size and len(numbers) else np.full(len(numbers), -1)
    if sentences:
        check_fit(file, rows, sentences.extents())
    file = file.take(rows)
    if file.nulls and to != "naacl":
        log.info(
            f"Left out {len(file.nulls.sure):,} links to NULL, which only NAACL files can hold"
        )

    sides = (sentences.corpus.source, sentences.corpus.target) if sentences else ()
    contents: list[Iterable[bytes]]
    if to == "naacl":
        contents = [format_naacl(file, numbers)]
        contents += [format_naacl_text(side.lines(), numbers) for side in sides]
    else:
        contents = [[format_links(*file.marked)]]
        contents += [(f"{line}\n".encode() for line in side.lines()) for side in sides]
    if to == "tsv":
        cells = format_links(*file.marked).decode().split("\n")
        contents[0] = format_columns(zip(*(side.lines() for side in sides), cells))
    inputs = [path, *(text if isinstance(text, tuple) else ())]
    with ExitStack() as stack:
        streams = [stack.enter_context(open_output(each, inputs)) for each in outputs]
        for stream, pieces in zip(streams, contents):
            stream.writelines(pieces)


def _numbers(file: Alignments, text: Text | None, keep_gaps: bool) -> Int64s:
    """The number of each pair to write: one for each line of the text, if there is one."""
    if text:
        numbers = text.numbers if text.numbers is not None else np.arange(1, text.size + 1)
        if file.numbers is None:
            if file.size < text.size or file.links.lengths[text.size :].any():
                raise SmtError(
                    f"{file.name} has {file.size:,} lines, for the {text.size:,} of {text.name}"
                )
        elif len(missing := np.setdiff1d(file.numbers, numbers)):
            if file.size != text.size or text.numbers is not None:
                raise SmtError(f"there is no sentence {missing[0]} in {text.name}")
            return file.numbers
        return numbers
    if file.numbers is None or not file.size:
        return np.arange(1, file.size + 1)
    if keep_gaps:
        return file.numbers
    if file.numbers[0] >= 1 and file.numbers[-1] < 2 * file.size + 2:
        return np.arange(1, file.numbers[-1] + 1)
    log.info(
        f"Writing a line for each of the {file.size:,} sentences that have links; with --text, "
        "there is one for every sentence"
    )
    return file.numbers
