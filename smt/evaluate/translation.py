"""BLEU, chrF and TER, from sacreBLEU."""

import logging
import signal
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from multiprocessing import Pool
from typing import Any, NamedTuple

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

_Part = Sequence[Sequence[str]]  # Some translations, and then each of their references.


class Score(NamedTuple):
    name: str
    score: float
    signature: str
    """sacreBLEU's record of its settings: scores compare only if their signatures do."""


def score_translations(
    hypotheses: Sequence[str],
    *references: Sequence[str],
    metrics: Sequence[str] = tuple(METRICS),
    processes: int = 1,
) -> list[Score]:
    """Score raw translations against one or more sets of references.

    sacreBLEU is plain Python, so more cores take more `processes`, as in `multiprocessing`.
    """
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
    parts = [
        [side[start : start + _LINES_AT_ONCE] for side in (hypotheses, *references)]
        for start in range(0, len(hypotheses), _LINES_AT_ONCE)
    ]
    kinds = [METRICS[name.lower()] for name in metrics]
    if (processes := min(processes, len(parts))) < 2:
        return [_scored(kind(), parts, map) for kind in kinds]
    with Pool(processes, _reset_signals) as pool:
        return [_scored(kind(), parts, pool.imap) for kind in kinds]


def _reset_signals() -> None:
    """The pool ends a worker by SIGTERM, which an inherited Python handler can sleep through."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.


def _statistics(kind: Any, part: _Part) -> Any:
    return kind()._extract_corpus_statistics(part[0], part[1:])


def _scored(metric: Any, parts: Sequence[_Part], each: Callable[..., Iterable[Any]]) -> Score:
    """`corpus_score`, in parts: it would hold every n-gram of the references, and use one core."""
    found = each(partial(_statistics, type(metric)), parts)
    rows = chain.from_iterable(track(found, f"Scoring by {type(metric).__name__}", len(parts)))
    result = metric._aggregate_and_compute(list(rows))
    metric.num_refs = len(parts[0]) - 1  # For the signature.
    return Score(result.name, result.score, str(metric.get_signature()))


def score(
    hypotheses: PathLike,
    *references: PathLike,
    metrics: Sequence[str] = tuple(METRICS),
    encoding: str | None = None,
    processes: int = 1,
) -> list[Score]:
    """`score_translations`, for files."""
    lines, *others = (list(read_lines(path, encoding)) for path in (hypotheses, *references))
    for path, other in zip(references, others):
        check_same_length(name_of(hypotheses), len(lines), name_of(path), len(other))
    return score_translations(lines, *others, metrics=metrics, processes=processes)
