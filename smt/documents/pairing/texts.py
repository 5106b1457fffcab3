"""Read documents as the sentence aligner needs them: sentences, their blocks and their times."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from smt.align.sentences.text import Side
from smt.documents.document import Passage, ReadOptions
from smt.documents.files import check_translatable, documents_in
from smt.documents.formats.table import read_cell
from smt.documents.layout import lay_out
from smt.documents.nodes import Literal
from smt.documents.prose import has_letters
from smt.documents.reading import read_document
from smt.documents.sentences import SentenceSplitter
from smt.formats.folder import is_folder
from smt.formats.lines import name_of, read_blocks, read_whole
from smt.formats.skipped import Skipped
from smt.formats.table import dialect_of
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.runtime.progress import track
from smt.text.corpus import Corpus
from smt.text.vocabulary import Vocabulary

_MOST_ROLES = 30  # Rarer kinds of block count as one.
_RUNS_ON = re.compile(r"[\w,][ \t\r]*\n[ \t]*[^\W\d_]")
_WIDEST_WRAPPED = 140  # Characters.


class Text(NamedTuple):
    """One document."""

    name: str  # Within its folder.
    sentences: list[str]
    roles: Sequence[str | None] = ()  # Of the block that each sentence opens, if there are blocks.
    times: Sequence[tuple[float, float]] = ()


def read_texts(
    path: PathLike, language: str | None, encoding: str | None, lines: bool
) -> list[Text]:
    """A document, or those in a folder. There, one that cannot be read is named and passed over."""
    splitter, texts = SentenceSplitter(language), []
    documents = list(documents_in(path, None, language))
    with Skipped(name_of(path)) as skipped:
        for file, format, name in track(documents, f"Reading {name_of(path)}", len(documents)):
            try:
                check_translatable(name_of(file), format)
                if lines and format == "text":
                    whole = b"".join(read_blocks(file, encoding)).decode()
                    texts.append(Text(str(name), [*map(str.strip, whole.split("\n")[:-1])]))
                else:
                    reading = ReadOptions(name_of(file), format, encoding=encoding)
                    texts.append(_split(str(name), _passages(read_whole(file), reading), splitter))
            except SmtError as error:
                if not is_folder(path):
                    raise
                skipped.add("files that cannot be read", str(error))
    if not any(any(text.sentences) for text in texts):
        raise SmtError(f"found no text in {name_of(path)}")
    return texts


def _passages(data: bytes, reading: ReadOptions) -> list[Passage]:
    if reading.format in ("csv", "tsv"):  # Every cell, since the two files' headings differ.
        text = reading.text(data)
        rows = dialect_of(text, "\t" if reading.format == "tsv" else ",").rows([text], reading.name)
        passages: list[Passage] = []
        for cell in chain.from_iterable(rows):
            read_cell(cell, reading, passages)
        return passages
    if reading.format == "text":
        reading = replace(reading, paragraphs=_is_hard_wrapped(reading.text(data)))
    return read_document(data, reading).passages


def _is_hard_wrapped(text: str) -> bool:
    """Whether the lines are short, and many run on into the next."""
    lines = [line for line in text.split("\n") if line.strip()]
    run_on = sum(found[0][-1].islower() for found in _RUNS_ON.finditer(text))
    too_wide = sum(len(line) > _WIDEST_WRAPPED for line in lines)
    return 4 * run_on > len(lines) > 20 * too_wide


def _split(name: str, passages: list[Passage], splitter: SentenceSplitter) -> Text:
    found = [each for passage in passages for each in _sentences(passage, splitter)]
    sentences, roles, times = zip(*found) if found else ((), (), ())
    return Text(name, list(sentences), roles, times)


def _sentences(
    passage: Passage, splitter: SentenceSplitter
) -> Iterator[tuple[str, str | None, tuple[float, float]]]:
    text, leaves, _ = lay_out(passage.source)
    literals = {ord(text[n]): leaf.text for n, leaf in leaves.items() if isinstance(leaf, Literal)}
    (begins, ends), role = passage.time or (math.nan, math.nan), passage.role
    opens: str | None = role
    for start, end in splitter.spans(text):
        if has_letters(text[start:end]):
            pace = (ends - begins) / len(text)
            words = " ".join(text[start:end].translate(literals).split())
            yield words, opens, (begins + pace * start, begins + pace * end)
            opens = None


def sides_of(both: Sequence[Sequence[Text]], stems: Vocabulary) -> tuple[Side, Side]:
    """The source's documents end to end, and the target's."""
    roles = Counter(role for text in chain(*both) for role in text.roles if role is not None)
    kinds = {None: 0} | {role: n for n, (role, _) in enumerate(roles.most_common(_MOST_ROLES), 1)}

    def side_of(texts: Sequence[Text]) -> Side:
        side = Side.of(Corpus.from_lines([*chain(*(text.sentences for text in texts))]), stems)
        first = 0
        for text in texts:
            if text.roles:
                own = slice(first, first + len(text.sentences))
                side.openings[own] = [kinds.get(role, len(kinds)) for role in text.roles]
                side.times[own] = np.array(text.times)
            first += len(text.sentences)
        return side

    return side_of(both[0]), side_of(both[1])
