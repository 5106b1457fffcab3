"""`smt convert`."""

from pathlib import Path
from typing import Annotated

import typer

from smt.cli.commands.compare import LinksFile, Text
from smt.cli.options import Encoding, Output

app = typer.Typer()


@app.command()
def convert(
    links: LinksFile,
    output: Output = None,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help="links, naacl or tsv.  [default: by the output's extension, else links]",
        ),
    ] = None,
    text: Text = None,
    write_text: Annotated[
        tuple[Path, Path] | None,
        typer.Option(metavar="SRC TGT", help="Also write the sentences, to these two files."),
    ] = None,
    one_based: Annotated[
        bool, typer.Option("--one-based", help="LINKS counts positions from 1.")
    ] = False,
    reversed: Annotated[
        bool, typer.Option("--reversed", help="LINKS has the target first.")
    ] = False,
    encoding: Encoding = None,
) -> None:
    """Rewrite word alignments as i-j links, NAACL or TSV."""
    from smt.evaluate.alignment.convert import convert_links

    convert_links(
        links,
        output,
        to=to,
        text=text,
        write_text=write_text,
        one_based=one_based,
        reversed=reversed,
        encoding=encoding,
    )
