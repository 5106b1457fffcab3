"""Train a translator from files: corpora, and documents beside their translations."""

from collections.abc import Sequence
from typing import Any, cast

from smt.align.encoder.model import Encoder
from smt.documents.pairing.arguments import documents_apart, names_of
from smt.formats.lines import name_of
from smt.lm.loading import load_language_model
from smt.lm.model import LanguageModel
from smt.runtime.files.output import PathLike
from smt.system.training.pipeline import Align, System, check_choices, train_translator
from smt.system.translator import Translator
from smt.text.corpora.left_out import Parts, joined
from smt.text.corpora.sources import Corpora, files_or_corpus, read_monolingual, read_parallel
from smt.text.corpus import Corpus
from smt.text.given import Bitext, Text, is_file, listed
from smt.text.languages.labels import code_of
from smt.text.parallel import Languages, ParallelCorpus


def train(
    *files: Bitext,
    corpora: PathLike | Sequence[PathLike] = (),
    dev: Bitext | None = None,
    in_domain: PathLike | None = None,
    mono: PathLike | Sequence[Text] = (),
    dictionary: PathLike | Sequence[PathLike] = (),
    system: System = "phrase",
    aligner: str | Align | None = None,
    encoder: Encoder | PathLike | None = None,
    lm: PathLike | LanguageModel | None = None,
    rescore: PathLike | LanguageModel | None = None,
    source: str | None = None,
    target: str | None = None,
    pretokenized: bool = False,
    encoding: str | None = None,
    threads: int | None = None,
) -> Translator:
    """Train a translator, and tune its weights.

    Args:
        files: A parallel corpus, in any form, or two documents or folders as for `pair`.
        corpora: The files of further corpora, or further documents, each before its translation.
        dev: A parallel corpus to tune on. Without it, some pairs are held out meanwhile.
        in_domain: In place of `dev`, a file of the corpus that resembles the job.
        mono: A list of texts in the target language, for the language model.
        dictionary: Bilingual files of words and their translations, taken as evidence.
        system, aligner, pretokenized, threads: Those of `train_translator`.
        encoder: That of `train_translator`, and of `pair` for documents.
        lm, rescore: Those of `train_translator`, or the paths of stored models.
        source, target: The language codes, or the columns to take from bilingual files.
        encoding: That of the files, if not Unicode.
    """
    check_choices(system, aligner)
    encoder = None if encoder is None else Encoder.of(encoder)
    raw, first = not pretokenized, files_or_corpus(files, encoding)
    given = Corpora(first, _listed(corpora), (source, target), encoding, raw)
    corpus, parts, languages = _read(given, encoder, threads)
    source, target = source or languages[0], target or languages[1]
    lm, rescore = (
        load_language_model(model, encoding, threads)
        if is_file(model)
        else cast(LanguageModel | None, model)
        for model in (lm, rescore)
    )
    has_dev = bool(dev) or isinstance(dev, ParallelCorpus)  # An empty corpus is an error.
    dev_files = files_or_corpus([dev], encoding) if has_dev else ()
    for_dev = Corpora(dev_files, (), (source, target), encoding, raw)
    dev_corpus, dev_parts, _ = _read(for_dev, encoder, threads) if has_dev else (None, (), None)
    entries = Corpora((), _listed(dictionary), (source, target), encoding, raw)
    return train_translator(
        corpus,
        dev=dev_corpus,
        in_domain=None if in_domain is None else name_of(in_domain),
        mono=[read_monolingual(each, target, encoding, raw) for each in _listed(mono)],
        dictionaries=entries.read_each() if entries.more else (),
        system=system,
        aligner=aligner,
        encoder=encoder,
        lm=lm,
        rescore=rescore,
        languages=languages,
        pretokenized=pretokenized,
        threads=threads,
        parts=parts,
        dev_parts=dev_parts,
    )


def _read(
    given: Corpora, encoder: Encoder | None, threads: int | None
) -> tuple[ParallelCorpus, Parts, Languages]:
    """The corpora and then the documents, all in the direction of the first that gives one."""
    more, documents = documents_apart(given.more, given.encoding)
    if not isinstance(given.first, ParallelCorpus):
        first, leading = documents_apart(given.first, given.encoding)
        given, documents = given._replace(first=first), leading + documents
    given, named = given._replace(more=more), []
    if not documents or isinstance(given.first, ParallelCorpus) or given.first or given.more:
        (source, target), named = given.languages(), given.read_each()
    else:
        source, target = map(code_of, given.labels)
    for paths in documents:
        from smt.documents.pairing.pairing import pair

        found = pair(
            *paths,
            encoder=encoder,
            source=source,
            target=target,
            encoding=given.encoding,
            threads=threads,
        )
        source, target = source or found.languages[0], target or found.languages[1]
        named.append((names_of(paths), read_parallel(found.pairs())))
    corpus, parts = joined(named)
    first_paired = len(parts) - len(documents)
    parts = [part._replace(is_paired=n >= first_paired) for n, part in enumerate(parts)]
    return corpus, parts, (source, target)


def _listed(texts: Any) -> list[Any]:
    return (
        [texts] if is_file(texts) or isinstance(texts, Corpus) else listed(texts, "a list of texts")
    )
