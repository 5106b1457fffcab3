"""Write a phrase-based translator as a Moses system.

Moses lacks our NNJM, class language model and OOV handling. They are left out, and the remaining
features get new weights.
"""

import copy
import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from smt.compat.moses_features import LM, PENALTIES, REORDERING, TABLE
from smt.decode.decoder import PHRASES, WORDS, Decoder
from smt.decode.features.distortion import DISTORTION, Distortion
from smt.decode.features.language_model import LANGUAGE_MODEL, LanguageModels
from smt.decode.features.nnjm import NnjmFeature
from smt.decode.features.reordering import Reordering
from smt.formats.links.pharaoh import format_links
from smt.formats.models.moses import Ini, IniFeature, format_ini, format_rows
from smt.formats.models.moses_escape import escape
from smt.lm.ngram.arpa import write_arpa
from smt.phrases.index import build_table
from smt.phrases.score import SCORES
from smt.phrases.table import ORIENTATIONS, PhraseTable, links_from_bits
from smt.phrases.words import SCORES as WORD_SCORES
from smt.runtime.arrays import ranges
from smt.runtime.errors import SmtError, expect, expect_list
from smt.runtime.files.output import PathLike, new_folder, open_output
from smt.runtime.job import Job
from smt.runtime.progress import track
from smt.system.options.entries import COPIED, RANK_WEIGHT
from smt.system.training.tuning import retuned
from smt.system.translator import Translator
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from smt.text.vocabulary import Vocabulary

log = logging.getLogger(__name__)

_WEIGHTS = {
    **dict(zip(SCORES, [1.0, 0.3, 1.0, 0.1])),
    WORDS: 1.7,
    PHRASES: 0.3,
    COPIED: -100.0,
    **RANK_WEIGHT,
    DISTORTION: 0.6,
    **dict(zip(ORIENTATIONS, [0.45, 0.2, 0.45, 0.45, 0.4, 0.8])),
    LANGUAGE_MODEL: 1.0,
}
_DISTORTION_LIMIT = 6
_PHRASES_AT_ONCE = 20_000


def export_moses(
    translator: Translator,
    folder: PathLike,
    *,
    dev: ParallelCorpus | None = None,
    sentences: Sequence[str] | None = None,
    threads: int | None = None,
) -> None:
    """Write a phrase-based translator as a Moses system.

    Args:
        translator: From `smt.train` or `smt.Translator.load`.
        folder: A new folder, for `moses.ini`, the tables and `lm.arpa`.
        dev: Held-out pairs to tune the exported weights on. Without them, the weights are fixed.
        sentences: Raw text to tokenise for Moses, as `input.txt`.
        threads: The number of threads; all cores by default.
    """
    expect(translator, Translator, "a translator, such as smt.Translator.load(folder)")
    expect(dev, ParallelCorpus | None, "dev as a corpus, such as smt.read_parallel(files)")
    expect_list(sentences or (), "a list of sentences")
    job = Job.current(threads)
    if translator.decoder.table.names == WORD_SCORES:
        raise SmtError("only a phrase-based system can be exported")
    if translator.decoder.feature(LanguageModels).models[LANGUAGE_MODEL].order < 2:
        raise SmtError("Moses cannot read a language model of order 1")
    if translator.course.now():
        log.warning("Moses gets none of the lessons; to keep them, train on them first")
    with new_folder(folder) as partial:
        plain = for_moses(translator, dev, job)
        source, target = _escaped(plain.reader.vocabulary.words), _escaped(plain.target.words)
        _write_tables(plain.decoder.table, source, target, partial)
        model = copy.copy(plain.decoder.feature(LanguageModels).models[LANGUAGE_MODEL])
        if not plain.reader.from_moses:
            model.vocabulary = _escaped(model.vocabulary.words)
        write_arpa(model, partial / "lm.arpa", job)
        ini = _ini(plain.decoder, Path(folder).resolve(), model.order)
        (partial / "moses.ini").write_bytes(format_ini(ini).encode())
        if sentences is not None:
            read = plain.reader.split(sentences, pretokenized=plain.splitter.unit == "words")
            lines = Corpus(_escaped(read.vocabulary.words), read.sentences).lines()
            (partial / "input.txt").write_bytes("".join(f"{line}\n" for line in lines).encode())


def for_moses(translator: Translator, dev: ParallelCorpus | None, job: Job) -> Translator:
    """The translator as Moses will run it."""
    decoder = translator.decoder
    if decoder.index:
        decoder = replace(decoder, table=build_table(decoder.index, job, whole=True), index=None)
    if decoder.feature(NnjmFeature).network:
        language = decoder.feature(LanguageModels)
        words = {LANGUAGE_MODEL: language.models[LANGUAGE_MODEL]}
        features = Distortion(), Reordering(), LanguageModels(words, language.tokens[:, :1].copy())
        decoder = Decoder.of(decoder.table, features, _WEIGHTS, _DISTORTION_LIMIT)
    plain = replace(translator, decoder=decoder, oov=None, reranker=None, origins=None, forms=None)
    return plain if dev is None else retuned(plain, dev, job, fixed=[COPIED])


def _escaped(words: Iterable[str]) -> Vocabulary:
    return Vocabulary(map(escape, words))


def _write_tables(table: PhraseTable, source: Vocabulary, target: Vocabulary, folder: Path) -> None:
    """Sorted by source, as Moses's binarisers need."""
    sources = np.array(list(Corpus(source, table.sources).lines()), object)
    order = np.array(sorted(range(len(sources)), key=list(sources + " |||").__getitem__), np.int64)
    counts = np.diff(table.offsets)
    with (
        open_output(folder / "phrase-table.gz") as phrase_table,
        open_output(folder / "reordering-table.gz") as reordering_table,
    ):
        for start in track(range(0, len(order), _PHRASES_AT_ONCE), "Writing phrases"):
            phrases = order[start : start + _PHRASES_AT_ONCE]
            entries = table.entries.take(ranges(table.offsets[phrases], counts[phrases]))
            left = np.repeat(sources[phrases], counts[phrases]).tolist()
            right = list(Corpus(target, entries.targets).lines())
            links = format_links(links_from_bits(entries.links, entries.offsets)).decode()
            phrase_table.write(format_rows(left, right, entries.features, links.splitlines()))
            reordering_table.write(format_rows(left, right, entries.reordering))


def _ini(decoder: Decoder, folder: Path, order: int) -> Ini:
    """Paths are absolute, since Moses may run anywhere, unless it could not parse them."""
    weights, names = decoder.weights, decoder.table.names
    where = Path() if any(mark in str(folder) for mark in " \t\n#=") else folder
    factors = {"input-factor": "0", "output-factor": "0"}
    table = factors | {
        "num-features": str(len(names)),
        "table-limit": str(np.diff(decoder.table.offsets).max(initial=20)),
        "path": str(where / "phrase-table.gz"),
    }
    reordering = factors | {
        "num-features": "6",
        "type": "wbe-msd-bidirectional-fe-allff",
        "path": str(where / "reordering-table.gz"),
    }
    language = {"factor": "0", "order": str(order), "path": str(where / "lm.arpa")}
    features = [
        IniFeature(kind, f"{kind}0", {}, [weights[name] / worth])
        for kind, (name, worth) in PENALTIES.items()
    ]
    features += [
        IniFeature(TABLE, "TranslationModel0", table, [weights[name] for name in names]),
        IniFeature(REORDERING, f"{REORDERING}0", reordering, [weights[n] for n in ORIENTATIONS]),
        IniFeature(LM, "LM0", language, [weights[LANGUAGE_MODEL]]),
    ]
    sections = {
        "input-factors": ["0"],
        "mapping": ["0 T 0"],
        "distortion-limit": [str(decoder.distortion_limit)],
        "max-phrase-length": [str(decoder.table.longest)],
    }
    return Ini(features, sections)
