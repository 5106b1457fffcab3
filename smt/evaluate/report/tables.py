"""A comparison as text for the terminal, as CSV, and as JSON."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any

from rich.cells import cell_len

from smt.evaluate.alignment.aer import LinkScore, error_rate
from smt.evaluate.alignment.comparison import Comparison
from smt.evaluate.alignment.scores import Iteration, Result, Scores
from smt.evaluate.grid import printable
from smt.formats.table import Dialect, as_text
from smt.runtime.output import PathLike, open_output


def format_p_value(p_value: float | None) -> str:
    if p_value is None:
        return "best"
    return "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def _subject(outcome: Scores | Comparison) -> Scores | Comparison:
    """The scores where there are any. Otherwise the summary is of agreement."""
    return outcome if isinstance(outcome, Scores) else outcome.scores or outcome


def write_summary(outcome: Scores | Comparison, path: PathLike | None, form: str) -> None:
    """Write the summary as "json", as "csv", or else as text."""
    if form == "json":
        summary = json.dumps(json_summary(outcome), ensure_ascii=False)
    else:
        summary = csv_summary(outcome) if form == "csv" else text_summary(outcome)
    with open_output(path) as stream:
        stream.write(f"{summary.rstrip()}\n".encode(errors="replace"))


def text_summary(outcome: Scores | Comparison) -> str:
    """The tables that `smt compare` prints."""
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
    yield from _aligned(rows)
    yield ""
    yield f"Percentages over {scores.pairs:,} sentence pairs. The interval is for AER."
    if len(scores.results) > 1:
        yield "p is from a paired test of AER against the best system."


def _agreement(comparison: Comparison) -> Iterator[str]:
    rows = [["System", "Links", *(system.name for system in comparison.systems), "Seconds"]]
    for system, shares in zip(comparison.systems, comparison.agreement):
        figures = [f"{len(system.links.source):,}", *(f"{share:.2f}" for share in shares)]
        rows.append([system.name, *figures, _seconds(system.seconds)])
    yield from _aligned(rows)
    yield ""
    yield f"The percentage of links that two systems share, over {len(comparison.numbers):,} pairs."
    if pairs := comparison.most_disputed():
        yield from ("", "They differ most on:")
    for pair in pairs:
        yield f"Pair {comparison.numbers[pair]}, {comparison.disputed[pair]} links in dispute"
        yield from (f"  {sentence}" for sentence in comparison.sentences(pair) if sentence)


def _seconds(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds:.2f}"


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    """Names to the left and figures to the right. A column with only a heading is left out."""
    columns = [column for column in zip(*rows) if any(column[1:])]
    widths = [max(map(cell_len, column)) for column in columns]
    for name, *figures in zip(*columns):
        cells = (" " * (width - cell_len(cell)) + cell for cell, width in zip(figures, widths[1:]))
        yield "  ".join([name + " " * (widths[0] - cell_len(name)), *cells]).rstrip()


def json_summary(outcome: Scores | Comparison) -> dict[str, Any]:
    """The figures of `smt compare --json`."""
    comparison = _subject(outcome)
    if isinstance(comparison, Scores):
        results, pairs, sure, possible = comparison
        records = [_score_record(result) | _iterations(result.iterations) for result in results]
        return {"pairs": pairs, "gold": {"sure": sure, "possible": possible}, "systems": records}
    summary: dict[str, Any] = {"pairs": len(comparison.numbers)}
    systems = {system.name: system for system in comparison.systems}
    summary["systems"] = [
        {"name": name, "links": len(system.links.source), "seconds": system.seconds}
        | {"agreement": dict(zip(systems, shares))}
        | _iterations(system.trial.iterations if system.trial else ())
        for (name, system), shares in zip(systems.items(), comparison.agreement.tolist())
    ]
    summary["most_disputed"] = [
        {"pair": int(comparison.numbers[pair]), "disputed": int(comparison.disputed[pair])}
        | (dict(zip(("source", "target"), comparison.sentences(pair))) if comparison.text else {})
        for pair in comparison.most_disputed()
    ]
    return summary


def _score_record(result: Result) -> dict[str, Any]:
    record: dict[str, Any] = {"name": result.name}
    for measure, score, low, high in zip(LinkScore._fields, result.score, result.low, result.high):
        record |= {measure: score, f"{measure}_low": low, f"{measure}_high": high}
    return record | {"p_value": result.p_value, "links": result.links, "seconds": result.seconds}


def _iterations(iterations: Sequence[Iteration]) -> dict[str, Any]:
    return {"iterations": [each._asdict() for each in iterations]} if iterations else {}


def csv_summary(outcome: Scores | Comparison) -> str:
    """A row for each system: its scores or, without gold, its agreement with each other one."""
    comparison = _subject(outcome)
    if isinstance(comparison, Scores):
        records = [_score_record(result) for result in comparison.results]
        return _csv([records[0], *(record.values() for record in records)])
    header = ["name", "links", "seconds", *(system.name for system in comparison.systems)]
    rows = (
        [system.name, len(system.links.source), system.seconds, *shares]
        for system, shares in zip(comparison.systems, comparison.agreement.tolist())
    )
    return _csv([header, *rows])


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
