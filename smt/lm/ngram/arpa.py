"""Backoff models from ARPA files, and to them.

With `with_splitter`, a first-line comment carries how the model splits text. The file of a Moses
system goes without: its tokens are Moses's own.
"""

import logging
import math
from functools import partial

import numpy as np

from smt.formats.models import arpa
from smt.formats.models.arpa import MARKERS, ArpaBlock, ArpaEntries, ArpaFormatter, ArpaReader
from smt.lm.ngram.index import Located, NgramIndex, Weights
from smt.lm.ngram.layout import lay_out
from smt.lm.ngram.levels import MAX_ORDER, Level
from smt.lm.ngram.listing import Listing, map_ngrams
from smt.lm.ngram.model import NgramModel
from smt.runtime.arrays import Bytes, Int32s
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike, open_output
from smt.runtime.jit.kernel import kernel
from smt.runtime.job import Job
from smt.runtime.memory import keep_freed_blocks
from smt.runtime.progress import track
from smt.text.splitter import CHARACTERS, WORDS
from smt.text.vocabulary import Vocabulary, WordIndex, find_word

log = logging.getLogger(__name__)

UNLISTED_UNKNOWN = -100 * math.log(10)  # As in KenLM.

_SPLITS_INTO = "# smt splits text into"  # Then the splitter's unit, and any language.
_MOST_CONTINUATIONS = 32  # Of an n-gram, on average, that a header is believed about.


def read_arpa(
    path: PathLike, encoding: str | None, job: Job, with_splitter: bool = False
) -> NgramModel:
    keep_freed_blocks()
    reader = ArpaReader(path, encoding)
    vocabulary, levels = _read_levels(reader, job)
    model = NgramModel(vocabulary, WORDS, *lay_out(levels, job))
    comment = reader.first_line if with_splitter else ""
    if comment == f"{_SPLITS_INTO} characters":
        model.splitter = CHARACTERS
    elif comment.startswith(tokens := f"{_SPLITS_INTO} tokens"):
        model.expect_raw_text(comment.removeprefix(tokens).strip() or None)
    return model


def _read_levels(reader: ArpaReader, job: Job) -> tuple[Vocabulary, list[Level]]:
    if len(reader.sizes) > MAX_ORDER:
        raise SmtError(f"{reader.name} has order {len(reader.sizes)}; the limit is {MAX_ORDER}")
    chunks = list(reader.section(1))
    written = Vocabulary(MARKERS)
    for chunk in chunks:
        spans = reader.parse(chunk).spans[:, 0].tolist()
        written.add(chunk.text[start:end].decode() for start, end in spans)
    vocabulary, ids = _model_ids(written)
    size = len(vocabulary) + len(MARKERS)
    index, weights = NgramIndex(size), Weights()
    locate = partial(_locate, reader, written.table, ids, index)
    repeats = 0
    for order, declared in enumerate(reader.sizes, 1):
        if order > 1:
            size = min(declared, _MOST_CONTINUATIONS * size, 1 << 25)
            index.add_order(size)
        weights.reserve(order, size)
        size = 0
        section = job.map(locate, chunks if order == 1 else reader.section(order))
        for entries, located in track(section, f"Reading {order}-grams"):
            numbers = index.add(located)
            repeats += weights.set(order, numbers, entries.log_probabilities, entries.backoffs)
            size += len(numbers)
        reader.close_section(order, size)
    _supply_markers(reader.name, weights, len(vocabulary))
    if repeats:  # Unicode normalisation can make two spellings one.
        log.warning("%s repeats %d n-grams; the likelier entries count", reader.name, repeats)
    return vocabulary, weights.levels(index.finish())


def _supply_markers(name: str, weights: Weights, unknown: int) -> None:
    """Toolkits leave markers out. STOP is then scored as an unknown word, as IRSTLM does."""
    markers = np.arange(unknown, unknown + len(MARKERS), dtype=np.int32)
    unknown_score, stop_score = weights.unigram(unknown), weights.unigram(unknown + 1)
    if unknown_score is None:
        log.warning("%s has no <unk>, so unknown words get log10 P = -100", name)
        unknown_score = UNLISTED_UNKNOWN
    if stop_score is None:
        log.warning("%s has no </s>, so a sentence's end is scored as an unknown word", name)
        stop_score = unknown_score
    scores = np.array([unknown_score, stop_score, -np.inf], np.float32)
    weights.set(1, markers, scores, np.zeros_like(scores))


def _model_ids(written: Vocabulary) -> tuple[Vocabulary, Int32s]:
    """The ordinary words among these spellings, and the model's id for each spelling."""
    markers = {marker: number for number, marker in enumerate(MARKERS)} | {"<UNK>": 0}
    ordinary = np.array([word not in markers for word in written.words])
    vocabulary, ids = Vocabulary(), np.empty(len(written), np.int32)
    ids[ordinary] = vocabulary.add(arpa.word_spelt(w) for w in written.words if w not in markers)
    ids[~ordinary] = [len(vocabulary) + markers[word] for word in written.words if word in markers]
    return vocabulary, ids


def _locate(
    reader: ArpaReader, written: WordIndex, ids: Int32s, index: NgramIndex, chunk: ArpaBlock
) -> tuple[ArpaEntries, Located]:
    entries = reader.parse(chunk)
    spans = entries.spans.reshape(-1, 2)
    words = np.empty(len(spans), np.int32)
    if (failed := _look_up(written, ids, entries.text, spans, words)) < len(spans):
        start, end = spans[failed]
        word = chunk.text[start:end].decode()
        raise reader.error(reader.line_at(chunk, start), f"{word[:80]!r} is not among the 1-grams")
    return entries, index.locate(words.reshape(-1, chunk.order))


@kernel
def _look_up(written: WordIndex, ids: Int32s, text: Bytes, spans: Int32s, words: Int32s) -> int:
    for each in range(len(words)):
        word = find_word(written, text, spans[each, 0], spans[each, 1])
        if word < 0:
            return each
        words[each] = ids[np.uint32(word)]
    return len(words)


def write_arpa(model: NgramModel, path: PathLike, job: Job, with_splitter: bool = False) -> None:
    if model.order == 1:
        log.warning("KenLM and Moses's KENLM cannot read a model of order 1; they need bigrams")
    formatter = ArpaFormatter(model.vocabulary.words)

    def lines(listing: Listing) -> Bytes:
        rows, log_probabilities, backoffs = listing
        top = rows.shape[1] == model.order
        return formatter.lines(rows, log_probabilities, backoffs[:0] if top else backoffs)

    unit, language = model.splitter.unit, model.splitter.language
    comment = f"{_SPLITS_INTO} {unit} {language or ''}" if with_splitter and unit != "words" else ""
    headings = [arpa.heading(order) for order in range(model.order, 0, -1)]
    with open_output(path) as out:
        out.write(arpa.header(model.sizes, comment))
        for order, text in track(map_ngrams(lines, model, job), "Writing"):
            if len(headings) > model.order - order:
                out.write(headings.pop())
            out.write(text.data)
        out.write(b"".join([*reversed(headings), arpa.FOOTER]))  # The top orders may be empty.
