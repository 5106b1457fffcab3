"""`smt compare`, `smt show` and `smt convert`."""

from pathlib import Path

import typer

from smt.cli import options as shared
from smt.cli.options import argument, flag, given, option
from smt.runtime.errors import SmtError

app = typer.Typer()

_FORMATS = "i-j links, NAACL, RWTH, GIZA++ A3.final, TSV or JSON Lines"
_LINKS = argument("LINKS", f"{_FORMATS}.")
_GOLD = option("FILE", "The right links; i?j or ipj marks a possible one.")
_TEXT = option("SRC TGT", "The sentences, or one bilingual file. Links are checked against them.")
_START = option("LINE", "Where the gold's pairs begin in longer files.", min=1)
_ONE_BASED = option("FILE", "This input counts positions from 1.")
_REVERSED = option("FILE", "This input has the target first.")
_SKIP_MISFITS = flag("--skip-misfits", "Leave out pairs whose gold links are out of range.")


@app.command()
def compare(
    links: list[Path] | None = argument("LINKS...", f"A file for each system: {_FORMATS}.", None),
    gold: Path | None = _GOLD,
    text: tuple[Path, Path] | None = _TEXT,
    html: Path | None = option("FILE", "Write a report with a sentence browser."),
    models: str | None = option("NAME,...", "Train these models of smt align, or all."),
    encoder: str | None = option("NAME", "Compare the default model with this encoder too."),
    train: tuple[Path, Path] | None = option(
        "SRC TGT", "A corpus to train on. --text is joined to it."
    ),
    corpus: list[Path] | None = shared.MORE_CORPORA,
    source: str | None = shared.SOURCE,
    target: str | None = shared.TARGET,
    start: int | None = _START,
    one_based: list[Path] | None = _ONE_BASED,
    reversed: list[Path] | None = _REVERSED,
    nulls: bool = flag("--nulls", "Score NAACL and GIZA++ links to NULL like any other."),
    skip_misfits: bool = _SKIP_MISFITS,
    as_json: bool = shared.JSON,
    as_csv: bool = flag("--csv", "Print CSV."),
    by_pair: Path | None = option("FILE", "Write CSV with a row for each pair."),
    output: Path | None = shared.OUTPUT,
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
) -> None:
    """Score word alignments against gold links, or against each other."""
    reading = given(
        locals(), but="links html models train corpus source target as_json as_csv by_pair output"
    )
    from smt.evaluate.alignment.compare import compare_links, score_files
    from smt.evaluate.report.tables import write_by_pair, write_summary
    from smt.formats.lines import extension_of
    from smt.runtime.files.output import check_outputs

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
    if gold and not any(
        [text, html, by_pair, names, start, one_based, reversed, nulls, skip_misfits]
    ):
        write_summary(score_files(links, gold, encoding=encoding, threads=threads), output, form)
        return
    training = None
    if train or corpus:
        from smt.text.corpora.sources import read_parallel

        training = read_parallel(
            train or (), more=corpus or (), source=source, target=target, encoding=encoding
        )
    comparison = compare_links(links, corpus=training, models=names, **reading)
    write_summary(comparison, output, form)
    if by_pair:
        write_by_pair(comparison, by_pair)
    if html:
        from smt.evaluate.report.html import write_report

        write_report(comparison, html)


@app.command()
def show(
    links: Path = _LINKS,
    pair: int = option("N", "The pair's line, from 1.", 1),
    text: tuple[Path, Path] | None = _TEXT,
    gold: Path | None = _GOLD,
    start: int | None = _START,
    one_based: list[Path] | None = _ONE_BASED,
    reversed: list[Path] | None = _REVERSED,
    skip_misfits: bool = _SKIP_MISFITS,
    output: Path | None = option("--output -o FILE", "Write here; as SVG if it ends .svg."),
    encoding: str | None = shared.ENCODING,
) -> None:
    """Draw one sentence pair's links as a grid."""
    reading = given(locals(), but="links pair output")
    from smt.evaluate.alignment.compare import compare_links
    from smt.formats.lines import extension_of
    from smt.runtime.files.output import open_output

    with open_output(output, filter(None, [links, gold, *(text or ())])) as stream:
        grid = compare_links([links], **reading).grid(pair)
        stream.write(f"{grid.svg() if extension_of(output or '') == 'svg' else grid}\n".encode())


@app.command()
def convert(
    links: Path = _LINKS,
    output: Path | None = shared.OUTPUT,
    to: str | None = option(
        "FORMAT", "links, naacl or tsv.  [default: by the output's extension, else links]"
    ),
    text: tuple[Path, Path] | None = _TEXT,
    write_text: tuple[Path, Path] | None = option(
        "SRC TGT", "Also write the sentences, to these two files."
    ),
    one_based: bool = flag("--one-based", "LINKS counts positions from 1."),
    reversed: bool = flag("--reversed", "LINKS has the target first."),
    encoding: str | None = shared.ENCODING,
) -> None:
    """Rewrite word alignments as i-j links, NAACL or TSV."""
    options = given(locals(), but="links")
    from smt.evaluate.alignment.convert import convert_links

    convert_links(links, **options)
