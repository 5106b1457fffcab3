"""A comparison as one HTML file that works offline."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import jinja2
import numpy as np
from matplotlib.ticker import MaxNLocator

from smt.evaluate.alignment.aer import LinkScore, error_rate, link_errors, measures
from smt.evaluate.alignment.comparison import Comparison
from smt.evaluate.alignment.scores import RESAMPLES
from smt.evaluate.report.breakdown import Breakdown, Errors, precision_recall
from smt.evaluate.report.charts import Chart, Style
from smt.evaluate.systems import format_p_value
from smt.formats.links.links import Links, MarkedLinks
from smt.runtime.arrays import Array, Int64s
from smt.runtime.errors import expect
from smt.runtime.files.output import PathLike, open_output

MOST_PAIRS_SHOWN = 5000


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
    with open_output(path) as stream:
        page = templates.get_template("report.html").render(
            comparison=comparison,
            styles={system.name: Style.of(n) for n, system in enumerate(comparison.systems)},
            resamples=RESAMPLES,
            error_figures=list(_error_figures(comparison, errors)) if errors else [],
            training_figures=list(_training_figures(comparison)),
            words=[errors.mislinked_words(text, side) for side in (False, True) if errors and text],
            browser=_browser_data(comparison),
        )
        stream.write(page.encode(errors="replace"))


def _error_figures(comparison: Comparison, errors: Errors) -> Iterator[Chart]:
    def figure(title: str, caption: str, x_label: str, breakdown: Breakdown) -> Chart:
        chart = Chart(title, caption, breakdown)
        with chart.draw(x_label, "AER (%)") as axes:
            for system, rates in enumerate(breakdown.aer):
                axes.plot(breakdown.labels, rates, **Style.of(system).line)
            axes.set_ylim(bottom=0)
        return chart

    if comparison.text and comparison.corpus:
        caption = f"Words are counted in {len(comparison.corpus):,} sentence pairs."
        breakdown = errors.by_frequency(comparison.text, comparison.corpus)
        yield figure("Word frequency", caption, "Occurrences of the source word", breakdown)
    caption = "All links of a pair fall in one bin." if comparison.text else "Read off the links."
    yield figure("Sentence length", caption, "Words in the source sentence", errors.by_length())
    caption = "How far the gold moves along the source from one target word to the next."
    yield figure("Jump distance", caption, "Jump in the gold alignment", errors.by_jump())


def _training_figures(comparison: Comparison) -> Iterator[Chart]:
    trials = {n: system.trial for n, system in enumerate(comparison.systems) if system.trial}
    if not trials:
        return

    def by_iteration(chart: Chart, field: str, y_label: str) -> Chart:
        with chart.draw("Iteration", y_label) as axes:
            for system, trial in trials.items():
                values = [getattr(iteration, field) for iteration in trial.iterations]
                axes.plot(range(1, len(values) + 1), values, **Style.of(system).line)
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        return chart

    caption = "Of the training text, both ways. Smoothing lowers it, so it does not rank models."
    yield by_iteration(Chart("Likelihood", caption), "log_likelihood", "Log-likelihood per word")
    if comparison.gold:
        caption = "Models begin with simpler ones, so a drop often marks a new stage."
        yield by_iteration(Chart("AER by iteration", caption), "aer", "AER (%)")
        yield _trade_off(comparison, comparison.gold.marked)


def _trade_off(comparison: Comparison, gold: MarkedLinks) -> Chart:
    pairs = np.arange(min(gold.size, MOST_PAIRS_SHOWN))
    scores = [LinkScore(*measures(each.counts.sum(axis=0))) for each in comparison.gradings]
    caption = "Lines vary the threshold on the posterior. Points are the links as given."
    chart = Chart("Precision and recall", caption)
    with chart.draw("Recall (%)", "Precision (%)") as axes:
        for number, system in enumerate(comparison.systems):
            style, score = Style.of(number), scores[number]
            point = score.recall, score.precision
            axes.plot(*point, markersize=7, zorder=3, **style.line)
            if system.trial and comparison.text:
                posteriors = system.trial.posteriors(comparison.text, pairs)
                axes.plot(*precision_recall(*posteriors, gold.take(pairs)).T, color=style.colour)
        least = min(min(score.recall, score.precision) for score in scores)
        axes.set(xlim=(max(0, least - 15), 100), ylim=(max(0, least - 15), 100))
    return chart


def _pairs_shown(comparison: Comparison) -> Int64s:
    """All pairs or, of too many, those with the most errors or disputes."""
    counts = [link_errors(grading.counts) for grading in comparison.gradings]
    interest = np.sum(counts, axis=0) if counts else comparison.disputed
    return np.sort(np.argsort(-interest, kind="stable")[:MOST_PAIRS_SHOWN])


def _rows(links: Links, *more: Array) -> list[list[int]]:
    """For each pair, its links in one flat list: source, target, and then a value from `more`."""
    flat = np.stack([links.source, links.target, *more], axis=1).astype(np.int64)
    return [part.ravel().tolist() for part in np.split(flat, links.offsets[1:-1])]


def _browser_data(comparison: Comparison) -> dict[str, Any]:
    """What browser.js reads. Each list has an item for each pair shown."""
    pairs = _pairs_shown(comparison)
    systems = []
    for number, system in enumerate(comparison.systems):
        entry = {"name": system.name, "links": _rows(system.links.take(pairs))}
        entry |= Style.of(number)._asdict()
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
