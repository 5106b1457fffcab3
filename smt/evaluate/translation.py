"""BLEU, chrF and TER, as sacreBLEU scores them.

Its `corpus_score` uses one core and holds every n-gram of the references. So each metric is taken
here in two steps: statistics for a few lines at a time, and one score from their sum.
"""

import logging
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from multiprocessing import Pool
from typing import Any, NamedTuple

from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.metrics.helpers import extract_all_char_ngrams
from sacrebleu.utils import sum_of_lists

from smt.formats.in_step import check_same_length
from smt.formats.lines import name_of, read_lines
from smt.runtime.errors import SmtError, expect, expect_list
from smt.runtime.progress import track
from smt.text.given import Text, is_file, line_of, listed

log = logging.getLogger(__name__)

MAX_TER_WORDS = 500  # Its time grows faster than the square of a line's length.
_LINES_AT_ONCE = 50

_Part = Sequence[Sequence[str]]  # Some translations, and then each of their references.
_Statistics = list[float]


class Score(NamedTuple):
    name: str
    score: float
    signature: str  # sacreBLEU's record of its settings. Scores compare only if these are equal.


def _bleu_statistics(part: _Part) -> list[_Statistics]:
    found = BLEU().corpus_score(part[0], part[1:])
    return [[*found.counts, *found.totals, found.sys_len, found.ref_len]]


def _bleu(sums: _Statistics) -> float:
    return float(BLEU.compute_bleu(sums[:4], sums[4:8], *sums[8:], smooth_method="exp").score)


def _chrf_statistics(part: _Part) -> list[_Statistics]:
    """Each line's counts against its best reference. sacreBLEU's chrF does not expose its own."""
    rows = []
    for lines in zip(*part):
        own, *others = (extract_all_char_ngrams(line, CHRF.CHAR_ORDER) for line in lines)
        rows.append(max(([*chain(*map(_overlap, own, other))] for other in others), key=_chrf))
    return rows


def _overlap(given: Counter[str], wanted: Counter[str]) -> _Statistics:
    shared = sum(min(count, wanted[ngram]) for ngram, count in given.items() if ngram in wanted)
    return [given.total() if wanted else 0, wanted.total(), shared]


def _chrf(sums: _Statistics) -> float:
    """(1 + β²) P R / (β² P + R), with P and R averaged over the n-gram orders (Popović 2015)."""
    orders = zip(sums[::3], sums[1::3], sums[2::3])
    shares = [[shared / given, shared / wanted] for given, wanted, shared in orders if shared]
    if not shares:
        return 0.0
    count = sum(map(bool, sums[::3]))  # The orders that both texts are long enough for.
    precision, recall = (total / count for total in sum_of_lists(shares))
    weight = CHRF.BETA**2
    return 100 * float((1 + weight) * precision * recall / (weight * precision + recall))


def _ter_statistics(part: _Part) -> list[_Statistics]:
    found = map(TER().sentence_score, part[0], zip(*part[1:]))
    return [[line.num_edits, line.ref_length] for line in found]


def _ter(sums: _Statistics) -> float:
    edits, words = sums
    return 100 * (edits / words) if words else 100.0 * (edits > 0)


METRICS = {
    "bleu": (BLEU, _bleu_statistics, _bleu),
    "chrf": (CHRF, _chrf_statistics, _chrf),
    "ter": (TER, _ter_statistics, _ter),
}


def score_translations(
    hypotheses: Sequence[str],
    *references: Sequence[str],
    metrics: Sequence[str] = tuple(METRICS),
    processes: int = 1,
) -> list[Score]:
    """Score raw translations against one or more sets of references.

    Args:
        hypotheses: The translations, a string for each line.
        references: A list of as many strings, for each set of references.
        metrics: Any of "bleu", "chrf" and "ter".
        processes: How many to use. sacreBLEU is plain Python, so threads would not help.
    """
    expect_list(metrics, 'a list of metrics, such as ["bleu"]')
    for lines in (hypotheses, *references):
        expect_list(lines, "lists of sentences")
        for line in lines:
            expect(line, str, "a string for each sentence, and an argument for each reference list")
    for name in metrics:
        if name.lower() not in METRICS:
            raise SmtError(f"unknown metric {name!r}; choose from {', '.join(METRICS)}")
    if not hypotheses or not references:
        raise SmtError("nothing to score: give translations and their references")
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
    if sys.platform == "win32":  # It waits on at most 63 handles, and the pool needs a few.
        processes = min(processes, 60)
    if (processes := min(processes, len(parts))) < 2:
        return [_scored(name, parts, map) for name in metrics]
    with Pool(processes, _reset_signals) as pool:
        return [_scored(name, parts, pool.imap) for name in metrics]


def _reset_signals() -> None:
    """The pool ends a worker by SIGTERM, which an inherited Python handler can sleep through."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.


def _scored(name: str, parts: Sequence[_Part], each: Callable[..., Iterable[Any]]) -> Score:
    kind, statistics, score_of = METRICS[name.lower()]
    found = track(each(statistics, parts), f"Scoring by {kind.__name__}", len(parts))
    value = score_of(sum_of_lists(list(chain.from_iterable(found))))
    metric = kind()  # Scoring one blank line gives the metric's name, and completes its signature.
    name = metric.corpus_score([""], [[""]] * (len(parts[0]) - 1)).name
    return Score(name, value, str(metric.get_signature()))


def score(
    hypotheses: Text,
    *references: Text,
    metrics: Sequence[str] = tuple(METRICS),
    encoding: str | None = None,
    processes: int = 1,
) -> list[Score]:
    """BLEU, chrF and TER of raw translations, from sacreBLEU.

    Args:
        hypotheses: The translations: a file, or sentences.
        references: One or more such texts, each with a reference for every translation.
        metrics, processes: Those of `score_translations`.
        encoding: That of the files, if not Unicode.
    """

    def read(text: Text, name: str) -> tuple[str, list[str]]:
        if is_file(text):
            return name_of(text), list(read_lines(text, encoding))
        return name, [*map(line_of, listed(text, "a file or a list of sentences"))]

    name, lines = read(hypotheses, "the translation")
    others = [read(text, "the reference") for text in references]
    for other_name, other in others:
        check_same_length(name, len(lines), other_name, len(other))
    texts = (other for _, other in others)
    return score_translations(lines, *texts, metrics=metrics, processes=processes)
