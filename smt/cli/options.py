"""Options that mean the same on every command, and the two ways to print a result."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

CorpusFiles = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="SRC TGT | FILE",
        help="The two sides of a corpus, or one bilingual file: source ||| target, TSV, CSV, "
        "JSON Lines, TMX, PO, XLIFF or an OPUS zip.",
        show_default=False,
    ),
]
MoreCorpora = Annotated[
    list[Path] | None,
    typer.Option(
        "--corpus",
        metavar="FILE",
        help="Another corpus: a bilingual file, or two sides as --corpus a.sv --corpus a.en.",
    ),
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output."),
]
ModelOutput = Annotated[
    Path, typer.Option("--output", "-o", metavar="MODEL", help="The folder to save the model in.")
]
DevFiles = Annotated[
    tuple[Path, Path] | None,
    typer.Option("--dev", metavar="SRC TGT", help="Held-out pairs to tune the weights on."),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="[FILE=]NAME",
        help="The encoding of input that is not UTF-8: latin-1 for all files, or '*.sv=latin-1'.",
    ),
]
Threads = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Threads to use.  [default: all cores]")
]
Memory = Annotated[
    str | None,
    typer.Option(
        metavar="SIZE", help="Memory to use, such as 4G.  [default: 75% of what there is]"
    ),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on the Dask cluster at this address.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs to read.")]
Tokenize = Annotated[
    bool, typer.Option("--tokenize", help="The input is raw text: split punctuation from words.")
]
SourceLanguage = Annotated[
    str | None, typer.Option("--source", metavar="LANG", help="The source language, such as sv.")
]
TargetLanguage = Annotated[
    str | None, typer.Option("--target", metavar="LANG", help="The target language, such as en.")
]


def show(text: str) -> None:
    """Print a line of results as UTF-8, whatever the locale."""
    sys.stdout.buffer.write(f"{text}\n".encode(errors="surrogateescape"))
    sys.stdout.buffer.flush()


def show_json(value: Any) -> None:
    show(json.dumps(value, ensure_ascii=False))
