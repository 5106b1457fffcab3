"""`smt score`."""

from pathlib import Path
from typing import Annotated

import typer

from smt.cli.options import Encoding, Json, Threads, show, show_json

app = typer.Typer()


@app.command()
def score(
    hypotheses: Annotated[Path, typer.Argument(metavar="HYP", help="Translations, one a line.")],
    references: Annotated[list[Path], typer.Argument(metavar="REF...", help="References.")],
    metric: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only bleu, chrf or ter; repeat for two. TER is slow."),
    ] = None,
    encoding: Encoding = None,
    json: Json = False,
    threads: Threads = None,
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
