"""How commands declare options, the options that several share, and how results are printed."""

import json
import sys
from typing import Any

import typer


def argument(metavar: str, help: str, default: object = ...) -> Any:
    """A positional argument. Without a default, it is required."""
    return typer.Argument(default, metavar=metavar, help=help)


def option(usage: str, help: str, default: object = None, min: int | None = None) -> Any:
    """An option, from its `usage`: `--output -o FILE`, or `FILE` to name it after its parameter.

    A default of `...` makes it required.
    """
    names = [word for word in usage.split() if word.startswith("-")]
    metavar = " ".join(usage.split()[len(names) :]) or None
    return typer.Option(default, *names, metavar=metavar, help=help, min=min)


def flag(names: str, help: str) -> Any:
    return option(names, help, False)


def given(arguments: dict[str, Any], but: str) -> dict[str, Any]:
    """A command's `locals()`, taken on its first line, as keywords for the API call behind it.

    Those named in `but` are left out, and so are options not given: the API's defaults apply.
    """
    kept = (name for name in arguments if name not in but.split())
    return {name: arguments[name] for name in kept if arguments[name] is not None}


CORPUS_FILES = argument(
    "SRC TGT | FILE",
    "The two sides of a corpus, a folder, or one bilingual file: source ||| target, TSV, CSV, "
    "XLSX, JSON, Parquet, TMX, PO, XLIFF or an OPUS zip.",
    None,
)
MORE_CORPORA = option(
    "--corpus FILE",
    "Another corpus: a bilingual file, or two sides as --corpus a.sv --corpus a.en.",
)
OUTPUT = option("--output -o FILE", "Write here, not to standard output.")
MODEL_OUTPUT = option("--output -o MODEL", "The folder to save the model in.", ...)
DEV = option("SRC TGT", "Held-out pairs to tune the weights on.")
ENCODING = option(
    "[FILE=]NAME",
    "The encoding of input that is not UTF-8: latin-1 for all files, or '*.sv=latin-1'.",
)
ENCODER = option(
    "NAME", "Link words with a pretrained encoder too: a folder, or a model on Hugging Face."
)
THREADS = option("N", "Threads to use.  [default: all cores]", min=1)
MEMORY = option("SIZE", "Memory to use, such as 4G.  [default: 75% of what there is]")
SCHEDULER = option("ADDRESS", "Work on the Dask cluster at this address.")
GLOSSARY = option("FILE", "A bilingual file of terms to use; repeatable.")
TM = option("FILE", "A translation memory; or a document, and then its translation.")
JSON = flag("--json", "Print JSON, for programs to read.")
TOKENIZE = flag("--tokenize", "The input is raw text: split punctuation from words.")
SOURCE = option("LANG", "The source language, such as sv.")
TARGET = option("LANG", "The target language, such as en.")


def show(text: str) -> None:
    """Print a line of results as UTF-8, whatever the locale."""
    sys.stdout.buffer.write(f"{text}\n".encode(errors="surrogateescape"))
    sys.stdout.buffer.flush()


def show_json(value: Any) -> None:
    show(json.dumps(value, ensure_ascii=False))
