"""`smt.pair`: from documents and their translations to groups of sentences."""

import logging
import os
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from smt.align.encoder.model import Encoder
from smt.align.sentences.aligner import SentenceAligner
from smt.align.sentences.collection import align_collection
from smt.align.sentences.lattice import Path
from smt.align.sentences.meaning import Encodable
from smt.documents.pairing.arguments import names_of
from smt.documents.pairing.names import documents_of, languages_marked, partners_by_name
from smt.documents.pairing.result import Group, Pairing
from smt.documents.pairing.texts import Text, corpus_of, read_texts, sides_of
from smt.formats.folder import is_folder
from smt.formats.lines import name_of
from smt.runtime.arrays import offsets_of
from smt.runtime.errors import SmtError, expect
from smt.runtime.files.output import PathLike
from smt.runtime.job import Job
from smt.text.corpora.direction import identified, reads_backwards
from smt.text.languages.labels import code_of
from smt.text.parallel import Languages
from smt.text.raw.characters import split_characters
from smt.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from smt.documents.pairing.lending import Lender

log = logging.getLogger(__name__)

_SAMPLED = 200  # Sentences, to tell their language.


def pair(
    original: PathLike,
    translation: PathLike,
    *,
    lines: bool = False,
    model: "Lender | None" = None,
    encoder: Encoder | PathLike | None = None,
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
) -> Pairing:
    """Find which sentences of a document translate which of another.

    Args:
        original, translation: Two documents, or two folders of them.
        lines: Take each line of a plain text file for one sentence.
        model: A translator or a word aligner, or the folder of one, that lends its words.
        encoder: An `Encoder` or its name, for a second opinion on doubtful groups.
        source, target: The language codes. By default the names or the text give them.
        encoding: That of the files, if not Unicode.
        threads: How many to use.
    """
    paths = [original, translation]
    for path in paths:
        expect(path, str | os.PathLike, "the path of a document or a folder")
    job = Job.current(threads)
    paths, both, languages = _read(paths, (code_of(source), code_of(target)), encoding, lines)
    name = names_of(paths)
    stems = Vocabulary()
    sides = sides_of(both, stems)
    lent = []
    if model is not None:
        from smt.documents.pairing.lending import lent_stems

        lent = [lent_stems(model, sides, stems)]
    encodable = None
    if encoder is not None:
        written = [split_characters(corpus_of(texts)) for texts in both]
        encodable = Encodable(Encoder.of(encoder), written)
    bounds = [offsets_of(np.array([len(text.sentences) for text in texts])) for texts in both]
    named = [(0, 0)]
    if any(map(is_folder, paths)):
        named = partners_by_name([[text.name for text in texts] for texts in both], languages)
    aligned = align_collection(SentenceAligner(sides, stems, job, lent, encodable), bounds, named)
    if not aligned:
        raise SmtError(f"the texts of {name} do not seem to be translations of each other")
    groups = [
        group
        for (left, right), found in sorted(aligned.items())
        for group in _groups(
            both[0][left], both[1][right], found, (bounds[0][left], bounds[1][right])
        )
    ]
    alone = [
        [text.name for n, text in enumerate(texts) if n not in paired]
        for texts, paired in zip(both, map(set, zip(*aligned)))
    ]
    for path, names in zip(paths, alone):
        if names:
            log.warning(f"{name_of(path)}: files without a partner: {', '.join(names)}")
    pairing = Pairing(groups, languages, alone[0], alone[1])
    log.info(f"{name}: {pairing.summary()}")
    return pairing


def _read(
    paths: list[PathLike], wanted: Languages, encoding: str | None, lines: bool
) -> tuple[list[PathLike], list[list[Text]], Languages]:
    """Both sides, turned round if they are in the `wanted` languages the other way."""
    marked = languages_marked(*paths)
    if any(code and code == mark for code, mark in zip(wanted, marked[::-1])):
        paths, marked = paths[::-1], marked[::-1]
    codes = wanted[0] or marked[0], wanted[1] or marked[1]
    sides = zip(paths, documents_of(paths, codes), codes)
    both = [read_texts(*side, encoding, lines) for side in sides]
    samples = list(map(_sample, both))
    if not all(marked) and reads_backwards(zip(*samples), wanted, names_of(paths)):
        paths, both, samples = paths[::-1], both[::-1], samples[::-1]
    source, target = (code or identified(sample) for code, sample in zip(codes, samples))
    return paths, both, codes if source == target else (source, target)


def _sample(texts: Sequence[Text]) -> list[str]:
    sentences = [*chain(*(text.sentences for text in texts))]
    return sentences[:: len(sentences) // _SAMPLED + 1]


def _groups(source: Text, target: Text, found: Path, origin: Sequence[int]) -> Iterator[Group]:
    starts, stops = ((each - origin).tolist() for each in found.groups)
    for (i, j), (i_end, j_end), confidence in zip(starts, stops, found.confidences.tolist()):
        texts = " ".join(source.sentences[i:i_end]), " ".join(target.sentences[j:j_end])
        yield Group(source.name, target.name, range(i, i_end), range(j, j_end), *texts, confidence)
