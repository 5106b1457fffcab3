"""`smt corpora`."""

from pathlib import Path

import typer

from smt.cli import options as shared
from smt.cli.options import argument, option, show, show_json

app = typer.Typer(name="corpora", help="List and download public corpora.", no_args_is_help=True)


@app.command("list")
def list_(json: bool = shared.JSON) -> None:
    """Show the catalogue, with each corpus's licence and credit."""
    from smt.text.corpora.catalogue import list_corpora

    if json:
        show_json([corpus._asdict() for corpus in list_corpora()])
        return
    for corpus in list_corpora():
        show(f"{corpus.name:15}{corpus.description} ({corpus.opus_name} {corpus.version})")
        show(f"{'':15}Licence: {corpus.licence}\n{'':15}Credit: {corpus.credit}")


@app.command()
def fetch(
    names: list[str] = argument("NAME...", "From the list, or from OPUS, such as Books:v1."),
    source: str = option("LANG", "One language.", "sv"),
    target: str = option("LANG", "The other.", "en"),
    output: Path | None = option("--output -o DIR", "Keep them here, not in the cache."),
    mirror: str | None = option("URL", "A server to use in place of OPUS's."),
) -> None:
    """Download corpora, and print their paths, which `smt train` takes."""
    from smt.text.corpora.catalogue import fetch_corpus, find_corpus

    for name in names:
        find_corpus(name)  # A misspelt name should not wait for the downloads before it.
    for name in names:
        show(str(fetch_corpus(name, source, target, output, mirror)))
