"""`smt score`."""

from pathlib import Path

import typer

from smt.cli import options as shared
from smt.cli.options import argument, option, show, show_json

app = typer.Typer()


@app.command()
def score(
    hypotheses: Path = argument("HYP", "Translations, one a line."),
    references: list[Path] = argument("REF...", "References."),
    metric: list[str] | None = option(
        "NAME", "Only bleu, chrf or ter; repeat for two. TER is slow."
    ),
    encoding: str | None = shared.ENCODING,
    json: bool = shared.JSON,
    threads: int | None = shared.THREADS,
) -> None:
    """Score translations with sacreBLEU: BLEU, chrF and TER."""
    from smt.evaluate.translation import METRICS, score
    from smt.runtime.job import Job

    metrics, cores = metric or list(METRICS), Job.current(threads).threads
    scores = score(hypotheses, *references, metrics=metrics, encoding=encoding, processes=cores)
    if json:
        show_json(
            {each.name: {"score": each.score, "signature": each.signature} for each in scores}
        )
    else:
        for each in scores:
            show(f"{each.name:<6}{each.score:6.2f}  {each.signature}")
