"""Read documents as the sentence aligner needs them: sentences, their blocks and their times."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import regex

from smt.align.sentences.text import SideText
from smt.documents.document import Passage, ReadOptions, read_document
from smt.documents.files import Task, check_translatable
from smt.documents.formats.table import read_cell, table_of
from smt.documents.layout import lay_out
from smt.documents.pairing.arguments import is_named_text
from smt.documents.prose import has_letters
from smt.formats.folder import is_folder
from smt.formats.lines import name_of, read_blocks, read_whole
from smt.formats.skipped import Skipped
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.runtime.progress import track
from smt.text.corpus import Corpus
from smt.text.raw.boundaries import SentenceSplitter
from smt.text.vocabulary import Vocabulary

_MOST_ROLES = 30  # Rarer kinds of block count as one.
_WIDTHS = range(40, 141)  # In characters, at which text is hard-wrapped.
_FULL = 0.75  # The share of that width that a line fills before it wraps.
# A line's last character and the next one's first, in mid-sentence.
_RUNS_ON = regex.compile(r"[\w,\u2010-][\p{Ll}\p{Arabic}\p{Hebrew}]")
_LEAST_RUN_ON = 0.15  # The share of full lines that end so, in hard-wrapped text.
_HYPHENATED = regex.compile(r"(?<=\w)[\u2010\u00ad]\r?\n[ \t]*(?=\w)")  # As groff cuts a word.


class Text(NamedTuple):
    """One document."""

    name: str  # Within its folder.
    sentences: list[str]
    roles: Sequence[str | None] = ()  # Of the block that each sentence opens, if there are blocks.
    times: Sequence[tuple[float, float]] = ()


def read_texts(
    path: PathLike, documents: list[Task], language: str | None, encoding: str | None, lines: bool
) -> list[Text]:
    """The documents found at `path`. In a folder, one that cannot be read is passed over."""
    splitter, texts = SentenceSplitter(language), []
    with Skipped(name_of(path)) as skipped:
        for file, format, name in track(documents, f"Reading {name_of(path)}", len(documents)):
            try:
                if lines and (format == "text" or is_named_text(file)):
                    whole = b"".join(read_blocks(file, encoding)).decode()
                    texts.append(Text(str(name), [*map(str.strip, whole.split("\n")[:-1])]))
                else:
                    check_translatable(name_of(file), format, can_force=False)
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
        _, rows, _ = table_of(data, reading)
        passages: list[Passage] = []
        for cell in chain.from_iterable(rows):
            read_cell(cell, reading, passages)
        return passages
    if reading.format == "text" and _is_hard_wrapped(text := reading.text(data)):
        data = _HYPHENATED.sub("", text).encode()
        reading = replace(reading, paragraphs=True, encoding=None)
    return read_document(data, reading).passages


def _is_hard_wrapped(text: str) -> bool:
    """Whether lines end at one width, where many of them run on in mid-sentence."""
    lines = [line.rstrip() for line in text.split("\n")]
    width = int(np.quantile([len(line) for line in lines if line] or [0], 0.95))
    run_on = [
        bool(_RUNS_ON.match(line[-1] + after.lstrip()[0]))
        for line, after in pairwise(lines)
        if after and len(line) > _FULL * width
    ]
    return width in _WIDTHS and sum(run_on) > _LEAST_RUN_ON * len(run_on)


def _split(name: str, passages: list[Passage], splitter: SentenceSplitter) -> Text:
    found = [each for passage in passages for each in _sentences(passage, splitter)]
    sentences, roles, times = zip(*found) if found else ((), (), ())
    return Text(name, list(sentences), roles, times)


def _sentences(
    passage: Passage, splitter: SentenceSplitter
) -> Iterator[tuple[str, str | None, tuple[float, float]]]:
    """Each with the role of the block that it opens, and its share of the passage's time."""
    layout = lay_out(passage.source)
    text, literals = layout.text, str.maketrans(layout.literals(layout.whole()))
    begins, ends = passage.time or (math.nan, math.nan)
    opens: str | None = passage.role
    for start, end in splitter.spans(text):
        if has_letters(text[start:end]):
            pace = (ends - begins) / len(text)
            words = " ".join(text[start:end].translate(literals).split())
            yield words, opens, (begins + pace * start, begins + pace * end)
            opens = None


def corpus_of(texts: Sequence[Text]) -> Corpus:
    return Corpus.from_lines([*chain(*(text.sentences for text in texts))])


def sides_of(both: Sequence[Sequence[Text]], stems: Vocabulary) -> tuple[SideText, SideText]:
    """The source's documents end to end, and the target's."""
    roles = Counter(role for text in chain(*both) for role in text.roles if role is not None)
    kinds = {None: 0} | {role: n for n, (role, _) in enumerate(roles.most_common(_MOST_ROLES), 1)}

    def side_of(texts: Sequence[Text]) -> SideText:
        side = SideText.of(corpus_of(texts), stems)
        first = 0
        for text in texts:
            if text.roles:
                own = slice(first, first + len(text.sentences))
                side.openings[own] = [kinds.get(role, len(kinds)) for role in text.roles]
                side.times[own] = np.array(text.times)
            first += len(text.sentences)
        return side

    return side_of(both[0]), side_of(both[1])
