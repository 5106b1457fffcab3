"""BLEU, chrF and TER, from sacreBLEU."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from sacrebleu.metrics import BLEU, CHRF, TER

from smt.formats.in_step import check_same_length
from smt.formats.lines import name_of, read_lines
from smt.runtime.errors import SmtError
from smt.runtime.output import PathLike
from smt.runtime.progress import track

log = logging.getLogger(__name__)

METRICS = {"bleu": BLEU, "chrf": CHRF, "ter": TER}
MAX_TER_WORDS = 500  # Its time grows faster than the square of a line's length.
_LINES_AT_ONCE = 50


class Score(NamedTuple):
    name: str
    score: float
    signature: str
    """sacreBLEU's record of its settings: scores compare only if their signatures do."""


def score_translations(
    hypotheses: Sequence[str], *references: Sequence[str], metrics: Sequence[str] = tuple(METRICS)
) -> list[Score]:
    """Score raw translations against one or more sets of references."""
    for name in metrics:
        if name.lower() not in METRICS:
            raise SmtError(f"unknown metric {name!r}; choose from {', '.join(METRICS)}")
    if not hypotheses or not references:
        raise SmtError("nothing to score: give translations and their references")
    if any(isinstance(lines, str) for lines in (hypotheses, *references)):
        raise TypeError("expected lists of sentences, not one string")
    for lines in references:
        check_same_length("the translation", len(hypotheses), "the reference", len(lines))
    longest = max(len(line.split()) for lines in (hypotheses, *references) for line in lines)
    if longest > MAX_TER_WORDS and "ter" in map(str.lower, metrics):
        raise SmtError(
            f"a line has {longest:,} words, and TER takes at most {MAX_TER_WORDS}; "
            "give --metric bleu --metric chrf"
        )
    if 2 * sum(line.endswith(" .") for line in hypotheses) > max(len(hypotheses), 100):
        log.info("The translation looks tokenised; published scores are of raw text")
    return [_scored(name.lower(), hypotheses, references) for name in metrics]


def _scored(name: str, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> Score:
    """`corpus_score`, in parts: it would hold every n-gram of the references, and show no bar."""
    metric, statistics = METRICS[name](), []
    starts = range(0, len(hypotheses), _LINES_AT_ONCE)
    for start in track(starts, f"Scoring by {name.upper()}", len(starts)):
        part, *others = (side[start : start + _LINES_AT_ONCE] for side in (hypotheses, *references))
        statistics += metric._extract_corpus_statistics(part, others)
    result = metric._aggregate_and_compute(statistics)
    return Score(result.name, result.score, str(metric.get_signature()))


def score(
    hypotheses: PathLike,
    *references: PathLike,
    metrics: Sequence[str] = tuple(METRICS),
    encoding: str | None = None,
) -> list[Score]:
    """`score_translations`, for files."""
    lines, *others = (list(read_lines(path, encoding)) for path in (hypotheses, *references))
    for path, other in zip(references, others):
        check_same_length(name_of(hypotheses), len(lines), name_of(path), len(other))
    return score_translations(lines, *others, metrics=metrics)
