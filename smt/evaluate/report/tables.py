"""A comparison as text for the terminal, as CSV, and as JSON."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any

from smt.evaluate.alignment.aer import LinkScore, error_rate
from smt.evaluate.alignment.comparison import Comparison
from smt.evaluate.alignment.scores import Iteration, Scores, SystemScore
from smt.evaluate.systems import aligned, format_p_value, printable
from smt.formats.table import Dialect, as_text
from smt.runtime.errors import expect
from smt.runtime.files.output import PathLike, open_output


def _subject(outcome: Scores | Comparison) -> Scores | Comparison:
    """The scores where there are any. Otherwise the summary is of agreement."""
    expect(outcome, Scores | Comparison, "what compare_links or score_files returns")
    return outcome if isinstance(outcome, Scores) else outcome.scores or outcome


def write_summary(outcome: Scores | Comparison, path: PathLike | None, form: str) -> None:
    """Write the summary as "json", as "csv", or else as text."""
    summary = {"json": _json_summary, "csv": _csv_summary}.get(form, text_summary)(outcome)
    with open_output(path) as stream:
        stream.write(f"{summary.rstrip()}\n".encode(errors="replace"))


def text_summary(outcome: Scores | Comparison) -> str:
    """The table that `smt compare` prints.

    Args:
        outcome: What `compare_links` or `score_files` returned.
    """
    subject = _subject(outcome)
    lines = _scores(subject) if isinstance(subject, Scores) else _agreement(subject)
    return "\n".join(map(printable, lines))


def _scores(scores: Scores) -> Iterator[str]:
    rows = [["System", "Precision", "Recall", "F1", "AER", "95% interval", "p", "Seconds"]]
    for result in scores.results:
        figures = [f"{figure:.2f}" for figure in result.score]
        interval = f"{result.low.aer:.2f} to {result.high.aer:.2f}"
        p_value = format_p_value(result.p_value) if len(scores.results) > 1 else ""
        rows.append([result.name, *figures, interval, p_value, _seconds(result.seconds)])
    yield from aligned(rows)
    yield ""
    yield f"Percentages over {scores.pairs:,} sentence pairs. The interval is for AER."
    if len(scores.results) > 1:
        yield "p is from a paired test of AER against the best system."


def _agreement(comparison: Comparison) -> Iterator[str]:
    rows = [["System", "Links", *(system.name for system in comparison.systems), "Seconds"]]
    for system, shares in zip(comparison.systems, comparison.agreement):
        figures = [f"{len(system.links.source):,}", *(f"{share:.2f}" for share in shares)]
        rows.append([system.name, *figures, _seconds(system.seconds)])
    yield from aligned(rows)
    yield ""
    yield f"The percentage of links that two systems share, over {len(comparison.numbers):,} pairs."
    if pairs := comparison.most_disputed():
        yield from ("", "They differ most on:")
    for pair in pairs:
        yield f"Pair {comparison.numbers[pair]}, {comparison.disputed[pair]} links in dispute"
        yield from (f"  {sentence}" for sentence in comparison.sentences(pair) if sentence)


def _seconds(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds:.2f}"


def _json_summary(outcome: Scores | Comparison) -> str:
    subject = _subject(outcome)
    summary: dict[str, Any]
    if isinstance(subject, Scores):
        gold = {"sure": subject.sure, "possible": subject.possible}
        summary = {"pairs": subject.pairs, "gold": gold, "systems": _records(subject)}
    else:
        summary = {"pairs": len(subject.numbers), "systems": _records(subject)}
        summary["most_disputed"] = [
            {"pair": int(subject.numbers[pair]), "disputed": int(subject.disputed[pair])}
            | (dict(zip(("source", "target"), subject.sentences(pair))) if subject.text else {})
            for pair in subject.most_disputed()
        ]
    return json.dumps(summary, ensure_ascii=False)


def _csv_summary(outcome: Scores | Comparison) -> str:
    records = _records(_subject(outcome))
    fields = [key for key in records[0] if key not in ("agreement", "iterations")]
    rows = ([*map(each.get, fields), *each.get("agreement", {}).values()] for each in records)
    return _csv([[*fields, *records[0].get("agreement", {})], *rows])


def _records(subject: Scores | Comparison) -> list[dict[str, Any]]:
    """For each system: its scores or, without gold, its agreement with each other one."""
    if isinstance(subject, Scores):
        return [_score_record(each) | _iterations(each.iterations) for each in subject.results]
    names = [system.name for system in subject.systems]
    return [
        {"name": system.name, "links": len(system.links.source), "seconds": system.seconds}
        | {"agreement": dict(zip(names, shares))}
        | _iterations(system.trial.iterations if system.trial else ())
        for system, shares in zip(subject.systems, subject.agreement.tolist())
    ]


def _score_record(result: SystemScore) -> dict[str, Any]:
    record: dict[str, Any] = {"name": result.name}
    for measure, score, low, high in zip(LinkScore._fields, result.score, result.low, result.high):
        record |= {measure: score, f"{measure}_low": low, f"{measure}_high": high}
    return record | {"p_value": result.p_value, "links": result.links, "seconds": result.seconds}


def _iterations(iterations: Sequence[Iteration]) -> dict[str, Any]:
    return {"iterations": [each._asdict() for each in iterations]} if iterations else {}


def write_by_pair(comparison: Comparison, path: PathLike) -> None:
    """CSV with a row for each pair: its text, its links in dispute, and each system's AER."""
    columns: dict[str, Iterable[object]] = {"pair": comparison.numbers.tolist()}
    for side in "source", "target":
        columns[side] = getattr(comparison.text, side).lines() if comparison.text else repeat("")
    columns["disputed"] = comparison.disputed.tolist()
    for system, grading in zip(comparison.systems, comparison.gradings):
        columns[f"aer {system.name}"] = error_rate(grading.counts).tolist()
    with open_output(path) as stream:
        stream.write(_csv(chain([columns], zip(*columns.values()))).encode())


def _csv(rows: Iterable[Iterable[object]]) -> str:
    return Dialect(",", quoted=True).format([*map(_cell, row)] for row in rows)


def _cell(value: object) -> str:
    if isinstance(value, str):
        return as_text(printable(value))
    return "" if value is None else f"{value:.4f}" if isinstance(value, float) else str(value)
