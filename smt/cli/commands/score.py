"""`smt score`."""

import logging
from collections.abc import Sequence
from pathlib import Path

import click

from smt.cli import options as shared
from smt.cli.options import argument, option, show, show_json
from smt.runtime.errors import SmtError

log = logging.getLogger(__name__)


@click.command()
@argument(
    "files",
    "HYP REF... | HYP...",
    Path,
    "Translations, one a line, and then their references. With --ref, a file for each system.",
    nargs=-1,
)
@option(
    "--ref FILE", Path, "Compare the systems against this reference; repeatable.", multiple=True
)
@option("--metric NAME", str, "Only bleu, chrf or ter; repeat for two.", multiple=True)
@shared.ENCODING
@shared.JSON
@shared.THREADS
def score(
    files: Sequence[Path],
    ref: Sequence[Path],
    metric: Sequence[str],
    encoding: str | None,
    as_json: bool,
    threads: int | None,
) -> None:
    """Score or compare translations by sacreBLEU's BLEU, chrF and TER."""
    from smt.evaluate.metrics import METRICS
    from smt.evaluate.translation import compare_translations, score
    from smt.runtime.job import Job

    metrics, cores = metric or list(METRICS), Job.current(threads).threads
    if ref:
        table = compare_translations(
            files, *ref, metrics=metrics, encoding=encoding, processes=cores
        )
        return show_json(table.as_dict()) if as_json else show(str(table))
    output, *references = files
    if not references:
        raise SmtError(f"give a reference too: smt score {output} REF")
    scores = score(output, *references, metrics=metrics, encoding=encoding, processes=cores)
    if len(references) > 1:
        log.info(
            f"Scored {output} against {len(references)} references: "
            f"{', '.join(map(str, references))}. To compare systems instead: "
            f"smt score {' '.join(map(str, files[:-1]))} --ref {files[-1]}"
        )
    if as_json:
        return show_json(
            {name: {"score": value, "signature": used} for name, value, used in scores}
        )
    return show("\n".join(f"{name:<6}{value:6.2f}  {used}" for name, value, used in scores))
