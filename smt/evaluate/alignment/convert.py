"""Rewrite word alignments in another format: what `smt convert` calls."""

import logging
import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack

import numpy as np

from smt.evaluate.alignment.checks import Excerpt, as_aligned, check_fit
from smt.evaluate.alignment.linked_text import LinkedText, TextInput
from smt.evaluate.alignment.matching import rows_of, shared_numbers
from smt.formats.lines import extension_of
from smt.formats.links.alignments import Alignments
from smt.formats.links.files import format_columns, read_alignments
from smt.formats.links.naacl import format_naacl, format_naacl_text
from smt.formats.links.pharaoh import format_links
from smt.runtime.arrays import Int64s
from smt.runtime.errors import SmtError, expect_choice, expect_list
from smt.runtime.files.output import PathLike, check_outputs, open_output
from smt.runtime.job import Job
from smt.text.corpus import Corpus

log = logging.getLogger(__name__)

FORMATS = ("links", "naacl", "tsv")
_BY_EXTENSION = {"naacl": "naacl", "wa": "naacl", "tsv": "tsv"}
_NOT_WRITTEN = {"csv", "json", "jsonl", "xlsx"}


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
    """Rewrite a file of links in another format.

    Args:
        path: The file: `i-j` links, NAACL, RWTH, GIZA++ A3.final, TSV or JSON Lines.
        output: The file to write, or None for standard output.
        to: "links", "naacl" or "tsv". By default the output's extension decides.
        text: The sentences: a source and a target file, a bilingual one, or a `ParallelCorpus`.
        write_text: Two files to write the sentences to.
        one_based, reversed: Whether the input counts from 1, and whether it has the target first.
        encoding: That of input that is not UTF-8, as for `--encoding`.
    """
    expect_list(write_text or (), "two files for write_text")
    to = to or _format_named_by(output)
    expect_choice(to, "format", FORMATS)
    outputs = [output, *(write_text or ())]
    texts = [text] if isinstance(text, str | os.PathLike) else text
    check_outputs(outputs, [path, *(texts if isinstance(texts, Sequence) else ())])
    file = read_alignments(path, encoding, job=Job.current()).mended(one_based, reversed)
    sentences = LinkedText.read(text, encoding) if text is not None else LinkedText.inside(file)
    if sentences is None and (to == "tsv" or write_text):
        raise SmtError(f"{file.name} holds no sentences; give them with --text SRC TGT")
    if sentences:
        numbers = shared_numbers([file, sentences])
    elif to == "naacl" and file.numbers is not None:
        numbers = file.numbers
    else:
        numbers = _every_number(file)
    excerpt = Excerpt.of(file, rows_of(file, numbers))
    if sentences:
        sentences = as_aligned(sentences, np.arange(len(numbers)), [excerpt])
        check_fit(excerpt, sentences.extents()[: len(numbers)], only_file=True)
    file = excerpt.pairs
    if file.nulls and to != "naacl":
        log.info(f"Left out {len(file.nulls.sure):,} links to NULL, which only NAACL can hold")
    sides = (sentences.corpus.source, sentences.corpus.target) if sentences else ()
    with ExitStack() as stack:
        for each, pieces in zip(outputs, _contents(to, file, numbers, sides)):
            stack.enter_context(open_output(each)).writelines(pieces)


def _format_named_by(output: PathLike | None) -> str:
    extension = extension_of(output or "")
    if extension in _NOT_WRITTEN:
        raise SmtError(f"links cannot be written as .{extension}; write .links, .naacl or .tsv")
    return _BY_EXTENSION.get(extension, "links")


def _contents(
    form: str, file: Alignments, numbers: Int64s, sides: Sequence[Corpus]
) -> list[Iterable[bytes]]:
    """The file of links, and then that of each side."""
    if form == "naacl":
        texts = (format_naacl_text(side.lines(), numbers) for side in sides)
        return [format_naacl(file, numbers), *texts]
    links = format_links(*file.marked)
    texts = ((f"{line}\n".encode() for line in side.lines()) for side in sides)
    if form == "links":
        return [[links], *texts]
    rows = zip(*(side.lines() for side in sides), links.decode().splitlines())
    return [format_columns(rows), *texts]


def _every_number(file: Alignments) -> Int64s:
    """The pairs to write without text. If numbers count from 1, gaps are pairs with no links."""
    if file.numbers is None:
        return np.arange(1, file.size + 1)
    if file.numbers[0] >= 1 and file.numbers[-1] < 2 * file.size + 2:
        return np.arange(1, file.numbers[-1] + 1)
    log.info(
        f"Writing a line for each of the {file.size:,} sentences that have links; with --text, "
        "there is one for every sentence"
    )
    return file.numbers
