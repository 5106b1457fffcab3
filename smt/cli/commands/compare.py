"""`smt compare` and `smt show`."""

from pathlib import Path
from typing import Annotated

import typer

from smt.cli.options import (
    Encoding,
    Json,
    MoreCorpora,
    Output,
    SourceLanguage,
    TargetLanguage,
    Threads,
)
from smt.runtime.errors import SmtError

app = typer.Typer()

_FORMATS = "i-j links, NAACL, GIZA++ A3.final or TSV"
LinksFile = Annotated[Path, typer.Argument(metavar="LINKS", help=f"{_FORMATS}.")]
Gold = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="The right links; i?j or ipj marks a possible one."),
]
Text = Annotated[
    tuple[Path, Path] | None,
    typer.Option(
        metavar="SRC TGT", help="The tokenised sentences. Links are checked against them."
    ),
]
Start = Annotated[
    int | None,
    typer.Option(min=1, metavar="LINE", help="Where the gold's pairs begin in longer files."),
]
OneBased = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="This input counts positions from 1.")
]
Reversed = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="This input has the target first.")
]


@app.command()
def compare(
    links: Annotated[
        list[Path] | None,
        typer.Argument(metavar="LINKS...", help=f"A file for each system: {_FORMATS}."),
    ] = None,
    gold: Gold = None,
    text: Text = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a report with a sentence browser.")
    ] = None,
    models: Annotated[
        str | None,
        typer.Option(metavar="NAME,...", help="Train these models of smt align, or all."),
    ] = None,
    train: Annotated[
        tuple[Path, Path] | None,
        typer.Option(metavar="SRC TGT", help="A corpus to train on. --text is joined to it."),
    ] = None,
    corpus: MoreCorpora = None,
    source: SourceLanguage = None,
    target: TargetLanguage = None,
    start: Start = None,
    one_based: OneBased = None,
    reversed: Reversed = None,
    nulls: Annotated[
        bool, typer.Option("--nulls", help="Score NAACL and GIZA++ links to NULL like any other.")
    ] = False,
    as_json: Json = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    by_pair: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write CSV with a row for each pair.")
    ] = None,
    output: Output = None,
    encoding: Encoding = None,
    threads: Threads = None,
) -> None:
    """Score word alignments against gold links, or against each other."""
    from smt.evaluate.alignment.compare import compare_links, score_files
    from smt.evaluate.report.tables import write_by_pair, write_summary
    from smt.formats.lines import extension_of
    from smt.runtime.output import check_outputs

    if as_json and as_csv:
        raise SmtError("choose one of --json and --csv")
    form = "json" if as_json else "csv" if as_csv else extension_of(output or "")
    if form in ("html", "htm"):
        raise SmtError(f"-o takes the table; for the report, give --html {output}")
    links, names = links or [], (models or "").replace(",", " ").split()
    if gold is None and len(links) == 1 and not (names or html):
        raise SmtError("give --gold, or a second file of links to compare this one with")
    inputs = [*links, *filter(None, [gold]), *(text or ()), *(train or ()), *(corpus or [])]
    check_outputs([output, *filter(None, [html, by_pair])], inputs)
    if gold and not any([text, html, by_pair, names, start, one_based, reversed, nulls]):
        write_summary(score_files(links, gold, encoding=encoding, threads=threads), output, form)
        return
    training = None
    if train or corpus:
        from smt.text.corpora.sources import read_parallel

        training = read_parallel(
            train or (), more=corpus or (), source=source, target=target, encoding=encoding
        )
    comparison = compare_links(
        links,
        gold=gold,
        text=text,
        corpus=training,
        models=names,
        start=start,
        one_based=one_based or [],
        reversed=reversed or [],
        nulls=nulls,
        encoding=encoding,
        threads=threads,
    )
    write_summary(comparison, output, form)
    if by_pair:
        write_by_pair(comparison, by_pair)
    if html:
        from smt.evaluate.report.html import write_report

        write_report(comparison, html)


@app.command()
def show(
    links: LinksFile,
    pair: Annotated[int, typer.Option(metavar="N", help="The pair's line, from 1.")] = 1,
    text: Text = None,
    gold: Gold = None,
    start: Start = None,
    one_based: OneBased = None,
    reversed: Reversed = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write here; as SVG if it ends .svg."),
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Draw one sentence pair's links as a grid."""
    from smt.evaluate.alignment.compare import compare_links
    from smt.formats.lines import extension_of
    from smt.runtime.output import open_output

    with open_output(output, filter(None, [links, gold, *(text or ())])) as stream:
        grid = compare_links(
            [links],
            gold=gold,
            text=text,
            start=start,
            one_based=one_based or [],
            reversed=reversed or [],
            encoding=encoding,
        ).grid(pair)
        stream.write(f"{grid.svg() if extension_of(output or '') == 'svg' else grid}\n".encode())
