"""`smt corpora`."""

from pathlib import Path
from typing import Annotated

import typer

from smt.cli.options import Json, show, show_json

app = typer.Typer()
corpora = typer.Typer(help="List and download public corpora.", no_args_is_help=True)
app.add_typer(corpora, name="corpora")


@corpora.command("list")
def list_(json: Json = False) -> None:
    """Show the catalogue, with each corpus's licence and credit."""
    from smt.text.corpora.catalogue import list_corpora

    if json:
        show_json([corpus._asdict() for corpus in list_corpora()])
        return
    for corpus in list_corpora():
        show(f"{corpus.name:15}{corpus.description} ({corpus.opus_name} {corpus.version})")
        show(f"{'':15}Licence: {corpus.licence}\n{'':15}Credit: {corpus.credit}")


@corpora.command()
def fetch(
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME...", help="From the list, or from OPUS, such as Books:v1."),
    ],
    source: Annotated[str, typer.Option(metavar="LANG", help="One language.")] = "sv",
    target: Annotated[str, typer.Option(metavar="LANG", help="The other.")] = "en",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="Keep them here, not in the cache."),
    ] = None,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="A server to use in place of OPUS's.")
    ] = None,
) -> None:
    """Download corpora, and print their paths, which `smt train` takes."""
    from smt.text.corpora.catalogue import fetch_corpus, find_corpus

    for name in names:
        find_corpus(name)  # A misspelt name should not wait for the downloads before it.
    for name in names:
        show(str(fetch_corpus(name, source, target, output, mirror)))
