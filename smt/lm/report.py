"""Scores as text for people, or as JSON for programs. Both use base 10, as ARPA files do."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from smt.formats.models.arpa import STOP, spelling
from smt.formats.models.printing import PackedTexts, write_decimal, write_text
from smt.formats.scan import LINE_FEED
from smt.lm.evaluation import Perplexity, Scored, blocks_of
from smt.lm.model import LanguageModel, sentence_sums, with_stops
from smt.runtime.arrays import Bytes, Float32s, Int32s
from smt.runtime.jit.kernel import kernel
from smt.runtime.job import Job
from smt.text.corpus import Corpus
from smt.text.given import Text

_LN_10 = math.log(10)
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def perplexity_record(name: str, model: LanguageModel, result: Perplexity) -> dict[str, Any]:
    return {
        "model": name,
        "normalized": model.normalized,
        "perplexity": _finite(result.perplexity),
        "known_perplexity": _finite(result.known_perplexity),
        "cross_entropy": _finite(result.cross_entropy),
        "tokens": result.tokens,
        "unknown_tokens": result.unknown_tokens,
        "impossible_tokens": result.impossible_tokens,
    }


def perplexity_table(
    names: Sequence[str], models: Sequence[LanguageModel], results: Sequence[Perplexity]
) -> str:
    rows = [["model", "perplexity", "without unknown", "bits/token", "tokens", "unknown"]]
    notes = []
    for name, model, result in zip(names, models, results):
        figures = result.perplexity, result.known_perplexity, result.cross_entropy
        counts = result.tokens, result.unknown_tokens
        rows.append([name, *(f"{x:.4f}" for x in figures), *(f"{n:,}" for n in counts)])
        if not model.normalized:
            notes.append(f"{name}: stupid backoff gives scores, so these are no true perplexities")
        if result.impossible_tokens:
            notes.append(f"{name}: tokens with probability 0: {result.impossible_tokens:,}")
    if len({result.unknown_tokens for result in results}) > 1:
        notes.append(
            "The models know different words, so their figures are not strictly comparable"
        )
    first, *widths = (max(map(len, column)) for column in zip(*rows))
    lines = ("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows)
    return "\n".join([*lines, *notes])


def score_text(
    model: LanguageModel,
    text: Text | Iterable[bytes],
    *,
    words: bool = False,
    as_json: bool = False,
    threads: int | None = None,
) -> Iterator[bytes]:
    """The output of `smt lm score`, in blocks: log10 P, perplexity, tokens and unknown words.

    Args:
        model, text, threads: One model, and the rest as for `perplexities`.
        words: Add each token's score.
        as_json: Write JSON Lines.
    """
    job = Job.current(threads)
    return job.map(partial(_score_block, model, words, as_json), blocks_of(text))


def _score_block(model: LanguageModel, words: bool, as_json: bool, block: bytes) -> bytes:
    sentences, scores, is_unknown = Scored.of(model, block)
    totals, tokens = sentence_sums(scores, sentences), sentences.lengths + 1
    with np.errstate(over="ignore"):
        figures = [(totals / _LN_10).tolist(), np.exp(-totals / tokens).tolist()]
    counts = tokens.tolist(), sentence_sums(is_unknown, sentences).tolist()
    each = [_each_token(model, block, scores, as_json)] if words else []
    if as_json:
        name = b"log10_probability" if model.normalized else b"log10_score"
        line = b'{"' + name + b'": %b, "perplexity": %b, "tokens": %d, "unknown_tokens": %d'
        line += b', "words": [%b]]}\n' if words else b"}\n"
        figures = [[b"%r" % x if math.isfinite(x) else b"null" for x in xs] for xs in figures]
    else:
        line = b"%.4f\t%.4f\t%d\t%d" + (b"\t%b\n" if words else b"\n")
    return b"".join([line % row for row in zip(*figures, *counts, *each)])


def _each_token(model: LanguageModel, block: bytes, scores: Float32s, as_json: bool) -> list[bytes]:
    """For each line, its tokens and their scores. As JSON, the last pair is left open."""
    text = model.splitter.split(Corpus.from_blocks([block]))
    spelt = [*map(spelling, text.vocabulary.words), STOP]
    if as_json:
        between, decimals, impossible = "], ", 6, "null"
        labels = [f"{between}[{_as_json(word)}, " for word in spelt]
    else:
        between, decimals, impossible = " ", 4, "-inf"
        labels = [f"{between}{word} " for word in spelt]
    spellings = PackedTexts.of([*labels, impossible])
    tokens = with_stops(text.sentences, len(text.vocabulary))
    out = spellings.room(tokens, len(tokens))
    size = _write_tokens(spellings, len(text.vocabulary), tokens, scores, decimals, out)
    return [line[len(between) :] for line in out[:size].tobytes().split(b"\n")]


@kernel
def _write_tokens(
    labels: PackedTexts, stop: int, tokens: Int32s, scores: Float32s, decimals: int, out: Bytes
) -> int:
    """The label after STOP's stands for the score of an impossible token."""
    place = 0
    for each, token in enumerate(tokens):
        place = write_text(labels, token, out, place)
        if np.isinf(scores[each]):
            place = write_text(labels, stop + 1, out, place)
        else:
            place = write_decimal(scores[each] / _LN_10, decimals, out, place)
        out[place] = LINE_FEED
        place += token == stop
    return place


def _finite(value: float) -> float | None:
    """JSON has no infinity."""
    return value if math.isfinite(value) else None
