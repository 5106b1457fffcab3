"""Carry the labels of one file to another: all of `smt project`."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from smt.align.aligner import Aligner, tokens_of
from smt.align.encoder.model import Encoder
from smt.formats.lines import name_of, read_text, whole_lines
from smt.formats.links.files import read_alignments
from smt.labels.columns import Columns
from smt.labels.projection import Projector
from smt.labels.records import Records
from smt.runtime.errors import SmtError, expect_list
from smt.runtime.files.output import PathLike, check_output, is_standard_stream, open_output
from smt.text.corpora.sources import Corpora
from smt.text.parallel import ParallelCorpus
from smt.text.raw.offsets import token_offsets

_OBJECT = re.compile(r'\s*\{\s*"[^\t]*:')
_ARRAY = re.compile(r'\s*\[\s*\{\s*"')


def project_files(
    labelled: PathLike,
    translated: PathLike,
    output: PathLike | None = None,
    *,
    columns: Sequence[str] = (),
    links: PathLike | None = None,
    load: PathLike | None = None,
    more: Sequence[PathLike] = (),
    encoder: Encoder | PathLike | None = None,
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
) -> None:
    """Write the translated file with the labels of the other.

    Args:
        labelled, translated: CoNLL-U, BIO columns or JSON Lines, sentence for sentence.
        output: The file to write, or None for standard output.
        columns: What to carry: CoNLL-U's names, numbers from 1, or JSON keys.
        links: A file of links, in place of aligning.
        load: A saved aligner, in place of training one.
        more: The files of further parallel text to train on.
        encoder: A pretrained encoder to guide the aligner, or its name.
        source, target: The languages, for the tokeniser and for bilingual files in `more`.
        encoding: That of the files, if not Unicode.
        threads: How many to use.
    """
    expect_list(columns, "a list of columns")
    expect_list(more, "a list of files")
    inputs = [labelled, translated, *more, *filter(None, [links, load])]
    if sum(map(is_standard_stream, inputs)) > 1:
        raise SmtError("only one file can come from standard input")
    check_output(output, inputs)
    given, wanted = _lines(labelled, encoding), _lines(translated, encoding)
    link = partial(
        Projector,
        links=read_alignments(links, encoding).links if links else None,
        aligner=Aligner.load(load) if load else None,
        corpus=Corpora([], more, (source, target), encoding).read() if more else None,
        encoder=encoder,
        languages=(source, target),
        threads=threads,
    )
    names = name_of(labelled), name_of(translated)
    if _is_json(given):
        records = Records(given, names[0])
        if not any(map(str.strip, wanted[len(records) :])):  # An editor's blank lines.
            del wanted[len(records) :]
        translations = Records(wanted, names[1], plain=not _is_json(wanted))
        lines = _project_records(records, translations, columns, link)
    elif _is_json(wanted):
        raise SmtError(f"{names[1]} is JSON Lines, so {names[0]} must be too")
    else:
        labels = Columns(given, names[0])
        words = _target_columns(wanted, names[1], len(labels.text), target)
        lines = _project_columns(labels, words, columns, link)
    with open_output(output, inputs) as stream:
        # JSON can hold half of a surrogate pair, which goes back as the escape that it came as.
        stream.writelines(f"{line}\n".encode(errors="backslashreplace") for line in lines)


def _lines(path: PathLike, encoding: str | None) -> list[str]:
    """Not normalised, since spans count the characters as they are written."""
    text = "".join(whole_lines(read_text(path, encoding), name_of(path), normalize=False))
    if not text.strip():
        raise SmtError(f"{name_of(path)} is empty")
    if _ARRAY.match(text):
        raise SmtError(f"{name_of(path)} is one JSON array; give JSON Lines, an object to a line")
    return text[:-1].split("\n")


def _is_json(lines: list[str]) -> bool:
    return bool(_OBJECT.match(next(filter(str.strip, lines))))


def _target_columns(lines: list[str], name: str, sentences: int, language: str | None) -> Columns:
    """The file's own or, if each line is the raw translation of a sentence, its tokens."""
    if any("\t" in line for line in lines):
        return Columns(lines, name)
    raw = [line for line in lines if line.strip()]
    if len(raw) == sentences and raw == lines[:sentences]:
        return Columns([*_a_token_a_line(raw, language)], name)
    try:
        return Columns(lines, name)
    except SmtError as error:
        raise SmtError(
            f"{error}, or the source's {sentences:,} sentences a line each with no blank line "
            f"among them, where this file has {len(raw):,} lines of text"
        ) from None


def _a_token_a_line(sentences: list[str], language: str | None) -> Iterator[str]:
    """Tokens are spelt as they were written: the tokeniser straightens quotation marks."""
    text = ParallelCorpus.from_lines([""] * len(sentences), sentences)
    for line, tokens in zip(sentences, tokens_of(text, (None, language)).target):
        yield from (line[start:end] for start, end in token_offsets(line, tokens))
        yield ""


def _project_columns(
    source: Columns, target: Columns, names: Sequence[str], link: Callable[..., Projector]
) -> list[str]:
    columns = sorted({*map(source.find, names)}) or [source.find(None)]
    labels = [source.labels(column) for column in columns]
    projector = link(source.text, target.text)
    for column, own in zip(columns, labels):
        target.put(source, column, projector.tags(own))
    return target.lines()


def _project_records(
    source: Records, target: Records, names: Sequence[str], link: Callable[..., Projector]
) -> list[str]:
    keys = [*map(source.find, names)] or [source.find(None)]
    if spans := {key: source.spans(key) for key in keys if source.holds_spans(key)}:
        projector = link(source.texts(), target.texts())
        for key, own in spans.items():
            target.put_spans(source, key, projector.spans(own))
    if tags := {key: source.strings(key) for key in keys if key not in spans}:
        projector = link(source.strings("tokens"), target.strings("tokens"))
        for key, labels in tags.items():
            target.put(key, projector.tags(labels))
    return target.lines()
