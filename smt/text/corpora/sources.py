"""The corpora that a command was given, in whatever form they come."""

import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple, cast

from smt.formats.folder import is_folder
from smt.formats.lines import as_written, is_regular, name_of
from smt.formats.skipped import Skipped
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike, is_standard_stream
from smt.text.corpora.bilingual import (
    holds_pairs,
    is_bilingual,
    open_bilingual,
    open_sides,
    probing,
    read_language,
)
from smt.text.corpora.folders import languages_in
from smt.text.corpora.pairs import pairs_in
from smt.text.corpora.sides import BlockPair, Sides, only_language
from smt.text.corpus import Corpus
from smt.text.given import Bitext, Sentence, Text, files_or_sides, is_file
from smt.text.languages.labels import NoSides, code_of
from smt.text.languages.lookup import language_of
from smt.text.parallel import Languages, ParallelCorpus

Group = tuple[PathLike, ...]
FilesOrCorpus = Sequence[PathLike] | ParallelCorpus


class Corpora(NamedTuple):
    """Parallel corpora to be read. Pairs stay in step with the input's lines, empty ones included.

    Two files are the sides of a corpus, and one is a bilingual file. `more` adds corpora: each is a
    bilingual file, or two entries in a row such as `news.sv` and `news.en`.
    """

    first: FilesOrCorpus
    more: Sequence[PathLike] = ()
    labels: Languages = (None, None)  # The languages or columns to take as source and target.
    encoding: str | None = None
    raw: bool = False  # Take the text, not the tokens, of a file that has both, as CoNLL-U does.
    originals: deque[tuple[str, str]] | None = None  # Gains each pair that is read, as written.

    def read(self) -> ParallelCorpus:
        """All the corpora, end to end."""
        return ParallelCorpus.join([corpus for _, corpus in self.read_each()])

    def read_each(self) -> list[tuple[str, ParallelCorpus]]:
        """Each corpus on its own, with its name for messages."""
        groups, labels = self._plan()
        parts = [("the corpus", self.first)] if isinstance(self.first, ParallelCorpus) else []
        for group in groups:
            parts.append((" and ".join(map(name_of, group)), self._read(group, labels)))
        return parts

    def stream(self) -> Iterator[ParallelCorpus]:
        """The files, a block of lines at a time. A pipe yields what has come."""
        groups, labels = self._plan()
        blocks = chain.from_iterable(self._blocks(group, labels) for group in groups)
        return (ParallelCorpus.from_blocks([both]) for both in blocks)

    def pairs(self) -> Iterator[tuple[str, str]]:
        """The files' pairs, as `read_pairs` gives them."""
        groups, labels = self._plan()
        for group in groups:
            yield from pairs_in(self._open(group, labels), " and ".join(map(name_of, group)))

    def languages(self) -> Languages:
        """The codes that the labels or else the files give. No pipe is read."""
        _, (source, target) = self._plan(always=True)
        return code_of(source), code_of(target)

    def _plan(self, always: bool = False) -> tuple[list[Group], Languages]:
        """Group the files, and settle one direction for all: the first that any of them gives."""
        files, more, (source, target), encoding, *_ = self
        if not all(isinstance(label, str | None) for label in self.labels):
            raise TypeError(
                "`source` and `target` name languages; give the text before them, unnamed"
            )
        if isinstance(files, ParallelCorpus):
            return self._replace(first=[])._plan(always) if more else ([], self.labels)
        groups = _grouped(files, more, encoding)
        if (source and target) or (len(groups) == 1 and not always):
            return groups, self.labels
        for group in groups:
            if len(group) == 1 and not (is_regular(group[0]) or is_folder(group[0])):
                continue
            with probing():  # Another corpus may settle it; if none does, reading fails.
                sides = self._open(group, self.labels)
                if sides.source or sides.target:
                    return groups, (source or sides.source, target or sides.target)
        return groups, self.labels

    def _open(self, group: Group, languages: Languages) -> Sides:
        if len(group) == 1:
            return open_bilingual(group[0], *languages, self.encoding, self.raw)
        left, right = _in_order(group, languages)
        return open_sides(left, right, self.encoding, self.raw)

    def _read(self, group: Group, languages: Languages) -> ParallelCorpus:
        if len(group) == 2 and self.originals is None:
            left, right = _in_order(group, languages)
            return ParallelCorpus.read(left, right, self.encoding, self.raw)
        return ParallelCorpus.from_blocks(self._blocks(group, languages))

    def _blocks(self, group: Group, languages: Languages) -> Iterator[BlockPair]:
        def opened() -> Iterator[BlockPair]:
            yield from self._open(group, languages).blocks

        if self.originals is None:
            yield from opened()
            return
        for both in as_written(opened()):
            left, right = (block.decode() for block in both)
            self.originals.extend(zip(left.split("\n")[:-1], right.split("\n")[:-1]))
            yield tuple(unicodedata.normalize("NFC", side).encode() for side in (left, right))


def read_parallel(
    *files: Bitext,
    more: Sequence[PathLike] = (),
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
    raw: bool = False,
) -> ParallelCorpus:
    """All the corpora, end to end, split at white space.

    Args:
        files: A parallel corpus, in any form.
        more: The files of further corpora.
        source, target: The languages or columns to take from bilingual files.
        encoding: That of the files, if not Unicode.
        raw: Take the text, not the tokens, of a file that has both, as CoNLL-U does.
    """
    return Corpora(files_or_corpus(files, encoding), more, (source, target), encoding, raw).read()


def files_or_corpus(given: Sequence[Any], encoding: str | None = None) -> FilesOrCorpus:
    """Sort out the arguments that stand for a parallel corpus. Files are left to be read."""
    if len(given) == 1 and not is_file(given[0]):
        if isinstance(given[0], ParallelCorpus):
            return given[0]
        given = files_or_sides(given[0])
    if all(map(is_file, given)):
        return given
    if len(given) != 2:
        raise TypeError(f"expected two lists of sentences, source and target, not {len(given)}")
    return ParallelCorpus(*(read_monolingual(side, None, encoding) for side in given))


def stream_monolingual(
    path: PathLike, language: str | None = None, encoding: str | None = None, raw: bool = False
) -> Iterator[bytes]:
    """Blocks of clean lines: a plain file's, or those of one language of any corpus or folder."""
    if is_folder(path):
        return _stream_folder(path, language, encoding, raw)
    if is_regular(path) and is_bilingual(path) and not holds_pairs(path, encoding):
        raise SmtError(
            f"{name_of(path)} has lines of source ||| target, where the text of one language is "
            "wanted; give one side as a file of its own"
        )
    return read_language(path, language, encoding, raw)


def _stream_folder(
    folder: PathLike, language: str | None, encoding: str | None, raw: bool
) -> Iterator[bytes]:
    with Skipped(name_of(folder)) as skipped:
        files = languages_in(folder, skipped)
        named = sorted(filter(None, {*files.values()}))
        # Where some files name their language, one that does not is a README or the like.
        wanted = code_of(language) or only_language(named, None, name_of(folder)) if named else None
        for file, its in files.items():
            with suppress(NoSides):
                if its == wanted or holds_pairs(file, encoding):
                    yield from read_language(file, language, encoding, raw)
                    continue
            place = file.relative_to(folder).as_posix()
            skipped.add("files of other kinds or languages, passed over", place)


def read_monolingual(
    text: Text, language: str | None = None, encoding: str | None = None, raw: bool = False
) -> Corpus:
    if is_file(text):
        return Corpus.from_blocks(stream_monolingual(text, language, encoding, raw))
    return text if isinstance(text, Corpus) else Corpus.from_lines(cast(Iterable[Sentence], text))


def _grouped(
    files: Sequence[PathLike], more: Sequence[PathLike], encoding: str | None
) -> list[Group]:
    if sum(map(is_standard_stream, [*files, *more])) > 1:
        raise SmtError("only one file can come from standard input")
    if not (files or more):
        raise SmtError("no corpus: give its two sides, or one bilingual file")
    if len(files) == 2 and not any(holds_pairs(path, encoding) for path in files):
        return [tuple(files), *_paired(more, encoding)]
    return _paired(files, encoding) + _paired(more, encoding)


def _paired(files: Sequence[PathLike], encoding: str | None) -> list[Group]:
    """A file named for a language pairs with the next; any other stands alone."""
    groups: list[Group] = []
    waiting = False
    for path in files:
        is_side = bool(language_of(path)) and not holds_pairs(path, encoding)
        if waiting and is_side:
            groups[-1] += (path,)
        else:
            groups.append((path,))
        waiting = is_side and not waiting
    return groups


def _in_order(group: Group, languages: Languages) -> Group:
    """Two sides with the source first, where their extensions say which that is."""
    left, right = map(language_of, group)
    source, target = map(code_of, languages)
    backwards = left != right and ((source and source == right) or (target and target == left))
    return group[::-1] if backwards else group
