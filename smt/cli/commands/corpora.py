"""`smt corpora`."""

from collections.abc import Sequence
from pathlib import Path

from smt.cli import options as shared
from smt.cli.options import Commands, argument, option, show, show_json

corpora = Commands("corpora", help="List and download public corpora.")


@corpora.command("list")
@shared.JSON
def list_(as_json: bool) -> None:
    """Show the catalogue, with each corpus's licence and credit."""
    from smt.text.corpora.catalogue import list_corpora

    if as_json:
        show_json([corpus._asdict() for corpus in list_corpora()])
        return
    for corpus in list_corpora():
        show(f"{corpus.name:15}{corpus.description} ({corpus.opus_name} {corpus.version})")
        show(f"{'':15}Licence: {corpus.licence}\n{'':15}Credit: {corpus.credit}")


@corpora.command()
@argument("names", "NAME...", str, "From the list, or from OPUS, such as Books:v1.", nargs=-1)
@option("--source LANG", str, "One language.", default="sv")
@option("--target LANG", str, "The other.", default="en")
@option("--output -o DIR", Path, "Keep them here, not in the cache.")
@option("--mirror URL", str, "A server to use in place of OPUS's.")
def fetch(
    names: Sequence[str], source: str, target: str, output: Path | None, mirror: str | None
) -> None:
    """Download corpora, and print their paths, which `smt train` takes."""
    from smt.text.corpora.catalogue import fetch_corpus, find_corpus

    for name in names:
        find_corpus(name)  # A misspelt name should not wait for the downloads before it.
    for name in names:
        show(str(fetch_corpus(name, source, target, output, mirror)))
