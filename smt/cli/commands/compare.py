"""`smt compare`, `smt show` and `smt convert`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from smt.cli import options as shared
from smt.cli.options import COUNT, argument, flag, given, option
from smt.runtime.errors import SmtError

_FORMATS = "i-j links, NAACL, RWTH, GIZA++ A3.final, TSV or JSON Lines"
_LINKS = argument("links", "LINKS", Path, f"{_FORMATS}.")
_GOLD = option("--gold FILE", Path, "The right links; i?j or ipj marks a possible one.")
_TEXT = option(
    "--text SRC TGT",
    Path,
    "The sentences, or one bilingual file. Links are checked against them.",
    nargs=2,
)
_START = option("--start LINE", COUNT, "Where the gold's pairs begin in longer files.")
_ONE_BASED = option("--one-based FILE", Path, "This input counts positions from 1.", multiple=True)
_REVERSED = option("--reversed FILE", Path, "This input has the target first.", multiple=True)
_SKIP_MISFITS = flag("--skip-misfits", "Leave out pairs whose gold links are out of range.")


class _TakesText(click.Command):
    """Click's options take a fixed number of values, so a bilingual `--text` is named twice."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        args = [
            part for a in args for part in (a.split("=", 1) if a.startswith("--text=") else [a])
        ]
        if "--text" in args[:-1]:
            from smt.formats.lines import is_regular
            from smt.text.corpora.bilingual import is_bilingual

            at = args.index("--text") + 1
            first, following = [*args, "--"][at : at + 2]
            is_last = following.startswith("-") and following != "-"
            is_alone = is_bilingual(first) if is_regular(first) else is_last
            if is_alone and following != first:
                args = [*args[:at], first, *args[at:]]
        return super().parse_args(ctx, args)


@click.command(cls=_TakesText)
@argument("links", "[LINKS...]", Path, f"A file for each system: {_FORMATS}.", nargs=-1)
@_GOLD
@_TEXT
@option("--html FILE", Path, "Write a report with a sentence browser.")
@option("--models NAME,...", str, "Train these models of smt align, or all.")
@option("--encoder NAME", str, "Compare the default model with this encoder too.")
@option("--train SRC TGT", Path, "A corpus to train on. --text is joined to it.", nargs=2)
@shared.MORE_CORPORA
@shared.SOURCE
@shared.TARGET
@_START
@_ONE_BASED
@_REVERSED
@flag("--nulls", "Score NAACL and GIZA++ links to NULL like any other.")
@_SKIP_MISFITS
@shared.JSON
@flag("--csv", "Print CSV.", name="as_csv")
@option("--by-pair FILE", Path, "Write CSV with a row for each pair.")
@shared.OUTPUT
@shared.ENCODING
@shared.THREADS
def compare(
    links: Sequence[Path],
    html: Path | None,
    models: str | None,
    train: tuple[Path, Path] | None,
    more: Sequence[Path],
    source: str | None,
    target: str | None,
    as_json: bool,
    as_csv: bool,
    by_pair: Path | None,
    output: Path | None,
    **reading: Any,
) -> None:
    """Score word alignments against gold links, or against each other."""
    from smt.evaluate.alignment.compare import compare_links, score_files
    from smt.evaluate.report.tables import write_by_pair, write_summary
    from smt.formats.lines import extension_of
    from smt.runtime.files.output import check_outputs

    if as_json and as_csv:
        raise SmtError("choose one of --json and --csv")
    form = "json" if as_json else "csv" if as_csv else extension_of(output or "")
    if form in ("html", "htm"):
        raise SmtError(f"-o takes the table; for the report, give --html {output}")
    gold, text, encoding = reading["gold"], reading["text"], reading["encoding"]
    names = (models or "").replace(",", " ").split()
    trains = names or reading["encoder"]
    if gold is None and len(links) == 1 and not (trains or html):
        raise SmtError("give --gold, or a second file of links to compare this one with")
    inputs = [*links, *filter(None, [gold]), *(text or ()), *(train or ()), *more]
    check_outputs([output, *filter(None, [html, by_pair])], inputs)
    details = map(reading.get, ["start", "one_based", "reversed", "nulls", "skip_misfits"])
    if gold and not any([text, html, by_pair, trains, train, more, *details]):
        scores = score_files(links, gold, encoding=encoding, threads=reading["threads"])
        write_summary(scores, output, form)
        return
    training = None
    if train or more:
        from smt.text.corpora.sources import read_parallel

        training = read_parallel(
            train or (), more=more, source=source, target=target, encoding=encoding
        )
    comparison = compare_links(links, corpus=training, models=names, **given(reading))
    write_summary(comparison, output, form)
    if by_pair:
        write_by_pair(comparison, by_pair)
    if html:
        from smt.evaluate.report.html import write_report

        write_report(comparison, html)


@click.command(cls=_TakesText)
@_LINKS
@option("--pair N", int, "The pair's line, from 1.", default=1)
@_TEXT
@_GOLD
@_START
@_ONE_BASED
@_REVERSED
@_SKIP_MISFITS
@option("--output -o FILE", Path, "Write here; as SVG if it ends .svg.")
@shared.ENCODING
def show(links: Path, pair: int, output: Path | None, **reading: Any) -> None:
    """Draw one sentence pair's links as a grid."""
    from smt.evaluate.alignment.compare import compare_links
    from smt.formats.lines import extension_of
    from smt.runtime.files.output import open_output

    if extension_of(output or "") in ("png", "jpg", "jpeg", "gif", "pdf"):
        raise click.BadParameter("a picture can only be written as .svg", param_hint="--output")
    with open_output(
        output, filter(None, [links, reading["gold"], *(reading["text"] or ())])
    ) as stream:
        grid = compare_links([links], **given(reading)).grid(pair)
        stream.write(f"{grid.svg() if extension_of(output or '') == 'svg' else grid}\n".encode())


@click.command(cls=_TakesText)
@_LINKS
@shared.OUTPUT
@option(
    "--to FORMAT", str, "links, naacl or tsv.  [default: by the output's extension, else links]"
)
@_TEXT
@option("--write-text SRC TGT", Path, "Also write the sentences, to these two files.", nargs=2)
@flag("--one-based", "LINKS counts positions from 1.")
@flag("--reversed", "LINKS has the target first.")
@shared.ENCODING
def convert(links: Path, **options: Any) -> None:
    """Rewrite word alignments as i-j links, NAACL or TSV."""
    from smt.evaluate.alignment.convert import convert_links

    convert_links(links, **given(options))
