"""Score one system's translations, or compare several: what `smt score` calls."""

import logging
import signal
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from multiprocessing import Pool
from typing import NamedTuple

import numpy as np

from smt.evaluate.metrics import METRICS, Metric, Texts
from smt.evaluate.significance import RESAMPLES, SEED, TranslationScores, estimate
from smt.evaluate.systems import by_name
from smt.formats.in_step import check_same_length
from smt.formats.lines import name_of
from smt.runtime.arrays import Array
from smt.runtime.errors import SmtError, expect, expect_list
from smt.runtime.files.output import PathLike
from smt.runtime.progress import track
from smt.text.given import Text, is_file, line_of, listed

log = logging.getLogger(__name__)

MAX_TER_WORDS = 500  # Its time grows faster than the square of a line's length.
_LINES_AT_ONCE = 100
_PARTS_FOR_A_PROCESS = 20  # Fewer take less time than starting it.

_Named = tuple[str, list[str]]  # A text's name in messages, and its lines.
_Part = tuple[Sequence[Metric], Texts, Texts]  # With some lines of each system and reference.


class Score(NamedTuple):
    name: str
    score: float
    signature: str  # sacreBLEU's record of its settings. Scores compare only if these are equal.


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
        processes: The most to use. Tokenising is plain Python, so threads would not help.
    """
    for lines in (hypotheses, *references):
        expect_list(lines, "lists of sentences")
        for line in lines:
            expect(line, str, "a string for each sentence, and an argument for each reference list")
    return score(hypotheses, *references, metrics=metrics, processes=processes)


def score(
    hypotheses: Text,
    *references: Text,
    metrics: Sequence[str] = tuple(METRICS),
    encoding: str | None = None,
    processes: int = 1,
) -> list[Score]:
    """BLEU, chrF and TER of raw translations, as sacreBLEU gives them.

    Args:
        hypotheses: The translations: a file, or sentences.
        references: One or more such texts, each with a reference for every translation.
        metrics, processes: Those of `score_translations`.
        encoding: That of the files, if not Unicode.
    """
    counted = _count({"the translation": hypotheses}, references, metrics, encoding, processes)
    return [
        Score(each.name, float(each.score(counts[0].sum(axis=0))), each.signature(len(references)))
        for each, counts in counted.items()
    ]


def compare_translations(
    systems: Sequence[PathLike] | Mapping[str, Text],
    *references: Text,
    metrics: Sequence[str] = tuple(METRICS),
    encoding: str | None = None,
    processes: int = 1,
) -> TranslationScores:
    """Score several systems, with 95% intervals and a paired bootstrap test against the best.

    The result prints as a table. Its `systems[name]["BLEU"]` has `score`, `low`, `high` and
    `p_value`, and `as_dict()` gives what `smt score --json` prints.

    Args:
        systems: A list of files, or a mapping from names to files or sentences.
        references, metrics, encoding, processes: Those of `smt.score`.
    """
    named = systems if isinstance(systems, Mapping) else by_name(systems)
    counted = _count(named, references, metrics, encoding, processes)
    columns = {metric.name: estimate(metric, counts) for metric, counts in counted.items()}
    rows = {name: dict(zip(columns, row)) for name, *row in zip(named, *columns.values())}
    first = next(iter(counted))
    order = sorted(rows, key=lambda n: rows[n][first.name].score, reverse=not first.lower_is_better)
    return TranslationScores(
        {name: rows[name] for name in order},
        {each.name: each.signature(len(references), bs=RESAMPLES, seed=SEED) for each in counted},
        counted[first].shape[1],
        len(references),
    )


def _count(
    systems: Mapping[str, Text],
    references: Sequence[Text],
    names: Sequence[str],
    encoding: str | None,
    processes: int,
) -> dict[Metric, Array]:
    """Each metric's counts, as [system, line, count]."""
    metrics = _metrics(names)
    outputs = [_read(name, text, encoding) for name, text in systems.items()]
    wanted = [_read("the reference", text, encoding) for text in references]
    _drop_blank_tails([lines for _, lines in (*outputs, *wanted)])
    _check(outputs, wanted, metrics)

    def part(start: int) -> _Part:
        texts = [lines[start : start + _LINES_AT_ONCE] for _, lines in (*outputs, *wanted)]
        return metrics, texts[: len(outputs)], texts[len(outputs) :]

    parts = [*map(part, range(0, len(wanted[0][1]), _LINES_AT_ONCE))]

    def gather(each: Callable[..., Iterable[list[Array]]]) -> dict[Metric, Array]:
        found = zip(*track(each(_count_part, parts), "Scoring", len(parts)))
        return {metric: np.concatenate(own, axis=1) for metric, own in zip(metrics, found)}

    if sys.platform == "win32":  # It waits on at most 63 handles, and the pool needs a few.
        processes = min(processes, 60)
    if (processes := min(processes, len(parts) * len(outputs) // _PARTS_FOR_A_PROCESS)) < 2:
        return gather(map)
    with Pool(processes, _reset_signals) as pool:
        return gather(pool.imap)


def _count_part(part: _Part) -> list[Array]:
    metrics, systems, references = part
    return [metric.counts(systems, references) for metric in metrics]


def _reset_signals() -> None:
    """The pool ends a worker by SIGTERM, which an inherited Python handler can sleep through."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.


def _metrics(names: Sequence[str]) -> list[Metric]:
    expect_list(names, 'a list of metrics, such as ["bleu"]')
    for name in names or [""]:
        if name.lower() not in METRICS:
            raise SmtError(f"unknown metric {name!r}; choose from {', '.join(METRICS)}")
    return [METRICS[name] for name in dict.fromkeys(map(str.lower, names))]


def _read(name: str, text: Text, encoding: str | None) -> _Named:
    if is_file(text):
        from smt.text.corpora.bilingual import read_language

        blocks = read_language(text, None, encoding, raw=True)
        return name_of(text), [line for block in blocks for line in block[:-1].decode().split("\n")]
    return name, [*map(line_of, listed(text, "a file or a list of sentences"))]


def _drop_blank_tails(texts: list[list[str]]) -> None:
    """Blank lines past the end of the shortest text are an editor's, not translations."""
    shortest = min(map(len, texts), default=0)
    for lines in texts:
        if not any(map(str.strip, lines[shortest:])):
            del lines[shortest:]


def _check(outputs: list[_Named], references: list[_Named], metrics: list[Metric]) -> None:
    for name, lines in outputs:
        for other_name, other in references:
            check_same_length(name, len(lines), other_name, len(other))
        if 2 * sum(line.endswith(" .") for line in lines) > max(len(lines), 100):
            log.info(f"{name} looks tokenised; published scores are of raw text")
    if not (outputs and references and references[0][1]):
        raise SmtError("nothing to score: give translations and their references")
    for name, lines in (*outputs, *references) if METRICS["ter"] in metrics else ():
        for number, line in enumerate(lines, 1):
            if (words := len(line.split())) > MAX_TER_WORDS:
                raise SmtError(
                    f"{name}, line {number} has {words:,} words, and TER takes at most "
                    f"{MAX_TER_WORDS}; give --metric bleu --metric chrf"
                )
