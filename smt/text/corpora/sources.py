"""The corpora that a command was given, in whatever form they come.

Two files are the sides of a corpus, and one is a bilingual file. `more` adds corpora: each is a
bilingual file, or two entries in a row such as `news.sv` and `news.en`. `source` and `target` name
languages or columns. Pairs stay in step with the input's lines, empty ones included.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, cast
from unicodedata import normalize

from smt.formats.in_step import in_step
from smt.formats.lines import extension_of, name_of, read_blocks
from smt.runtime.errors import SmtError
from smt.runtime.output import PathLike, is_standard_stream
from smt.text.corpora.bilingual import (
    EXTENSIONS,
    BlockPair,
    Sides,
    is_regular,
    open_bilingual,
    read_language,
)
from smt.text.corpus import Corpus
from smt.text.given import Bitext, Sentence, Text, files_or_sides, is_file
from smt.text.labels import code_of
from smt.text.languages import language_of
from smt.text.parallel import Languages, ParallelCorpus
from smt.text.sentences import GrowingSentences
from smt.text.vocabulary import Vocabulary

Group = tuple[PathLike, ...]
FilesOrCorpus = Sequence[PathLike] | ParallelCorpus


def read_parallel(
    *files: Bitext,
    more: Sequence[PathLike] = (),
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
) -> ParallelCorpus:
    """All the corpora, end to end, split at white space.

    Args:
        files: A parallel corpus, in any form.
        more: The files of further corpora.
        source, target: The languages or columns to take from bilingual files.
        encoding: That of the files, if not Unicode.
    """
    parts = read_corpora(files_or_corpus(files, encoding), more, (source, target), encoding)
    return ParallelCorpus.join([corpus for _, corpus in parts])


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


def read_corpora(
    files: FilesOrCorpus, more: Sequence[PathLike], languages: Languages, encoding: str | None
) -> list[tuple[str, ParallelCorpus]]:
    """Each corpus on its own, with its name for messages."""
    groups, languages = _plan(files, more, *languages, encoding)
    parts = [("the corpus", files)] if isinstance(files, ParallelCorpus) else []
    return parts + [
        (" and ".join(map(name_of, group)), _read(group, languages, encoding)) for group in groups
    ]


def stream_parallel(
    files: Sequence[PathLike],
    *,
    more: Sequence[PathLike] = (),
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
) -> Iterator[BlockPair]:
    """Blocks of clean lines, as many on each side. A pipe yields what has come."""
    groups, languages = _plan(files, more, source, target, encoding)
    return chain.from_iterable(_open(group, languages, encoding).blocks for group in groups)


def read_pairs(
    path: PathLike,
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
) -> Iterator[tuple[str, str]]:
    """A glossary's or a memory's pairs, less those that lack a side.

    Args:
        path, encoding: A bilingual file, and its encoding if not Unicode.
        source, target: The languages or columns to take, or None where the file says.
    """
    sides = open_bilingual(path, source, target, encoding)
    lines = (zip(*(block.decode().split("\n") for block in both)) for both in sides.blocks)
    for left, right in sides.texts or chain.from_iterable(lines):
        if left.strip() and right.strip():
            yield normalize("NFC", left.strip()), normalize("NFC", right.strip())


def languages_of(
    files: FilesOrCorpus,
    *,
    more: Sequence[PathLike] = (),
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
) -> Languages:
    """The language codes that the options or else the files give. No pipe is read."""
    _, (left, right) = _plan(files, more, source, target, encoding, always=True)
    return code_of(left), code_of(right)


def stream_monolingual(
    path: PathLike, language: str | None = None, encoding: str | None = None
) -> Iterator[bytes]:
    """Blocks of clean lines: a plain file's, or those of one language of a bilingual format."""
    if extension_of(path) in EXTENSIONS:
        return read_language(path, language, encoding)
    return read_blocks(path, encoding)


def read_monolingual(
    text: Text, language: str | None = None, encoding: str | None = None
) -> Corpus:
    if is_file(text):
        return Corpus.from_blocks(stream_monolingual(text, language, encoding))
    return text if isinstance(text, Corpus) else Corpus.from_lines(cast(Iterable[Sentence], text))


def _plan(
    files: FilesOrCorpus,
    more: Sequence[PathLike],
    source: str | None,
    target: str | None,
    encoding: str | None,
    always: bool = False,
) -> tuple[list[Group], Languages]:
    """Group the files, and settle one direction for them all: the first that any of them gives."""
    if not all(isinstance(label, str | None) for label in (source, target)):
        raise TypeError("`source` and `target` name languages; give the text before them, unnamed")
    if isinstance(files, ParallelCorpus):
        return _plan([], more, source, target, encoding, always) if more else ([], (source, target))
    if sum(map(is_standard_stream, [*files, *more])) > 1:
        raise SmtError("only one file can come from standard input")
    two_sides = len(files) == 2 and not _are_two_corpora(*files)
    groups = ([tuple(files)] if two_sides else _paired(files)) + _paired(more)
    if not groups:
        raise SmtError("no corpus: give its two sides, or one bilingual file")
    if (source and target) or (len(groups) == 1 and not always):
        return groups, (source, target)
    for group in groups:
        if len(group) == 1 and not is_regular(group[0]):
            continue
        try:
            sides = _open(group, (source, target), encoding)
        except SmtError:
            continue  # Another corpus may settle it; if none does, reading reports this.
        if sides.source or sides.target:
            return groups, (source or sides.source, target or sides.target)
    return groups, (source, target)


def _are_two_corpora(first: PathLike, second: PathLike) -> bool:
    return extension_of(first) in EXTENSIONS or extension_of(second) in EXTENSIONS


def _paired(files: Sequence[PathLike]) -> list[Group]:
    """A file named for a language pairs with the next; any other stands alone."""
    groups: list[Group] = []
    for path in files:
        waiting = groups and len(groups[-1]) == 1 and language_of(groups[-1][0])
        if waiting and language_of(path):
            groups[-1] += (path,)
        else:
            groups.append((path,))
    return groups


def _in_order(group: Group, languages: Languages) -> Group:
    """Two sides with the source first, where their extensions say which that is."""
    left, right = map(language_of, group)
    source, target = map(code_of, languages)
    backwards = left != right and ((source and source == right) or (target and target == left))
    return group[::-1] if backwards else group


def _open(group: Group, languages: Languages, encoding: str | None) -> Sides:
    if len(group) == 1:
        return open_bilingual(group[0], *languages, encoding)
    left, right = _in_order(group, languages)
    streams = [read_blocks(left, encoding), read_blocks(right, encoding)]
    blocks = in_step(streams, [name_of(left), name_of(right)])
    return Sides(language_of(left), language_of(right), blocks)


def _read(group: Group, languages: Languages, encoding: str | None) -> ParallelCorpus:
    if len(group) == 2:
        left, right = _in_order(group, languages)
        return ParallelCorpus.read(left, right, encoding)
    vocabularies = Vocabulary(), Vocabulary()
    sides = GrowingSentences(), GrowingSentences()
    for blocks in _open(group, languages, encoding).blocks:
        for vocabulary, sentences, block in zip(vocabularies, sides, blocks):
            sentences.append(vocabulary.encode(block, grow=True))
    return ParallelCorpus(*map(Corpus, vocabularies, map(GrowingSentences.finish, sides)))
