"""A comparison as one HTML file that works offline."""

from dataclasses import replace
from itertools import cycle
from typing import Any

import jinja2
import numpy as np

from smt.evaluate.alignment.aer import error_rate, link_errors
from smt.evaluate.alignment.comparison import Comparison
from smt.evaluate.alignment.scores import RESAMPLES
from smt.evaluate.report.breakdown import Errors
from smt.evaluate.report.charts import error_charts, training_charts
from smt.evaluate.systems import format_p_value
from smt.formats.links.links import Links
from smt.runtime.arrays import Array, Int64s
from smt.runtime.errors import expect
from smt.runtime.files.output import PathLike, open_output

MOST_PAIRS_SHOWN = 5000

# Six of Okabe and Ito's colours, which colour-blind readers can tell apart, and two more. All show
# on light and on dark paper. Each system has a shape too: an SVG path about the origin.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8860d0", "#808080")
_OUTLINES = (
    "M-1 0a1 1 0 0 0 2 0a1 1 0 0 0-2 0",
    "M-.9-.9h1.8v1.8h-1.8z",
    "M0-1.1 1.1 1h-2.2z",
    "M0-1.2 1.2 0 0 1.2-1.2 0z",
    "M0 1.1 1.1-1h-2.2z",
    "M-.4-1.1h.8v.7h.7v.8h-.7v.7h-.8v-.7h-.7v-.8h.7z",
    "M1.1 0-1 1.1v-2.2z",
    "M-1.1 0 1 1.1v-2.2z",
    "M0-1.2.7 0 0 1.2-.7 0z",
)


def write_report(comparison: Comparison, path: PathLike) -> None:
    """Write the scores, charts of the errors, and a browser of the sentence pairs.

    Args:
        comparison: What `compare_links` returned.
        path: The HTML file to write.
    """
    expect(comparison, Comparison, "a Comparison, as compare_links returns")
    if comparison.scores:  # The best comes first in every legend, as in the table.
        by_name = {system.name: system for system in comparison.systems}
        ranked = [by_name[result.name] for result in comparison.scores.results]
        comparison = replace(comparison, systems=ranked)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("smt.evaluate.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"p_value": format_p_value, "count": "{:,}".format}
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    errors = Errors(comparison, comparison.gold.marked) if comparison.gold else None
    text = comparison.text
    styles = {
        system.name: {"colour": colour, "outline": outline}
        for system, colour, outline in zip(comparison.systems, cycle(_COLOURS), cycle(_OUTLINES))
    }
    with open_output(path) as stream:
        page = templates.get_template("report.html").render(
            comparison=comparison,
            styles=styles,
            resamples=RESAMPLES,
            error_charts=list(error_charts(comparison, errors)) if errors else [],
            training_charts=list(training_charts(comparison)),
            words=[errors.mislinked_words(text, side) for side in (False, True) if errors and text],
            browser=_browser_data(comparison, styles),
        )
        stream.write(page.encode(errors="replace"))


def _pairs_shown(comparison: Comparison) -> Int64s:
    """All pairs or, of too many, those with the most errors or disputes."""
    counts = [link_errors(grading.counts) for grading in comparison.gradings]
    interest = np.sum(counts, axis=0) if counts else comparison.disputed
    return np.sort(np.argsort(-interest, kind="stable")[:MOST_PAIRS_SHOWN])


def _rows(links: Links, *more: Array) -> list[list[int]]:
    """For each pair, its links in one flat list: source, target, and then a value from `more`."""
    flat = np.stack([links.source, links.target, *more], axis=1).astype(np.int64)
    return [part.ravel().tolist() for part in np.split(flat, links.offsets[1:-1])]


def _browser_data(comparison: Comparison, styles: dict[str, dict[str, str]]) -> dict[str, Any]:
    """What browser.js reads. Each list has an item for each pair shown."""
    pairs = _pairs_shown(comparison)
    systems = []
    for number, system in enumerate(comparison.systems):
        entry = {"name": system.name, "links": _rows(system.links.take(pairs))}
        entry |= styles[system.name]
        if comparison.gradings:
            counts = comparison.gradings[number].counts[pairs]
            entry["errors"] = link_errors(counts).tolist()
            entry["aer"] = error_rate(counts).round(1).tolist()
        if system.trial and comparison.text:
            links, posteriors = system.trial.posteriors(comparison.text, pairs)
            entry["posteriors"] = _rows(links, np.rint(100 * posteriors))
        systems.append(entry)
    tokens = [comparison.tokens(pair) for pair in pairs.tolist()]
    return {
        "numbers": comparison.numbers[pairs].tolist(),
        "total": len(comparison.numbers),
        "first": int(comparison.numbers.min()),
        "last": int(comparison.numbers.max()),
        "hasText": comparison.text is not None,
        "source": [" ".join(source) for source, _ in tokens],
        "target": [" ".join(target) for _, target in tokens],
        "disputed": comparison.disputed[pairs].tolist(),
        "gold": _rows(*comparison.gold.marked.take(pairs)) if comparison.gold else None,
        "systems": systems,
    }
