"""How commands declare options, the options that several share, and how results are printed."""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from smt.runtime.errors import SmtError

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
COUNT, NATURAL = click.IntRange(1), click.IntRange(0)


class Commands(click.Group):
    """Lists its commands in the order given, with summaries that wrap and do not end in dots."""

    def add_command(self, cmd: click.Command, name: str | None = None) -> None:
        cmd.short_help = cmd.help
        super().add_command(cmd, name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # Click would exit with 1, as after a failure.
            sys.exit(130)


class _Option(click.Option):
    def get_help_extra(self, ctx: click.Context) -> click.types.OptionHelpExtra:
        """Bounds are left out of the help: the message for a bad value gives them."""
        return {"required": "required"} if self.required else {}


def argument(name: str, usage: str, type: Any, help: str, **settings: Any) -> Decorator:
    """A positional argument, which is required unless its `usage` is in brackets."""
    required = not usage.startswith("[")
    return click.argument(name, metavar=usage, type=type, help=help, required=required, **settings)


def option(
    usage: str, type: Any, help: str, default: object = None, name: str = "", **settings: Any
) -> Decorator:
    """An option, from its `usage`, such as `--output -o FILE`. `name` is that of its parameter."""
    names = [word for word in usage.split() if word.startswith("-")]
    metavar = " ".join(usage.split()[len(names) :]) or None
    if default is not None:
        help += f"  [default: {default}]"
    if not settings.get("multiple"):
        settings |= {"multiple": True, "callback": partial(_only_value, default)}
    names += name.split()
    return click.option(*names, cls=_Option, metavar=metavar, type=type, help=help, **settings)


def _only_value(default: object, _: click.Context, option: click.Option, values: Any) -> object:
    """Of an option that is repeated, Click would keep the last value and drop the others."""
    if len(distinct := dict.fromkeys(values)) > 1:
        shown = (" ".join(map(str, each)) if option.nargs > 1 else each for each in distinct)
        got = " and ".join(f"'{each}'" for each in shown)
        raise SmtError(f"{'/'.join(option.opts)} can be given only once, but got {got}")
    return values[0] if values else default


def flag(usage: str, help: str, name: str = "") -> Decorator:
    return click.option(*usage.split(), *name.split(), is_flag=True, help=help)


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Without the options that were not given, so that the defaults of the API apply."""
    return {name: value for name, value in options.items() if value not in (None, ())}


CORPUS_FILES = argument(
    "files",
    "[SRC TGT | FILE]",
    Path,
    "The two sides of a corpus, a folder, or one bilingual file: source ||| target, TSV, CSV, "
    "XLSX, JSON, Parquet, TMX, PO, XLIFF or an OPUS zip.",
    nargs=-1,
)
MORE_CORPORA = option(
    "--corpus FILE",
    Path,
    "Another corpus: a bilingual file, or two sides as --corpus a.sv --corpus a.en.",
    multiple=True,
    name="more",
)
OUTPUT = option("--output -o FILE", Path, "Write here, not to standard output.")
MODEL_OUTPUT = option("--output -o MODEL", Path, "The folder to save the model in.", required=True)
DEV = option("--dev SRC TGT", Path, "Held-out pairs to tune the weights on.", nargs=2)
ENCODING = option(
    "--encoding [FILE=]NAME",
    str,
    "The encoding of input that is not UTF-8: latin-1 for all files, or '*.sv=latin-1'.",
)
ENCODER = option(
    "--encoder NAME",
    str,
    "Link words with a pretrained encoder too: a folder, or a model on Hugging Face.",
)
THREADS = option("--threads N", COUNT, "Threads to use.  [default: all cores]")
MEMORY = option("--memory SIZE", str, "Memory to use, such as 4G.  [default: 75% of what there is]")
SCHEDULER = option("--scheduler ADDRESS", str, "Work on the Dask cluster at this address.")
GLOSSARY = option(
    "--glossary FILE", Path, "A bilingual file of terms to use; repeatable.", multiple=True
)
TM = option(
    "--tm FILE",
    Path,
    "A translation memory; or a document, and then its translation.",
    multiple=True,
)
JSON = flag("--json", "Print JSON, for programs to read.", name="as_json")
TOKENIZE = flag("--tokenize", "The input is raw text: split punctuation from words.")
SOURCE = option("--source LANG", str, "The source language, such as sv.")
TARGET = option("--target LANG", str, "The target language, such as en.")


def show(text: str) -> None:
    """Print a line of results as UTF-8, whatever the locale."""
    sys.stdout.buffer.write(f"{text}\n".encode(errors="surrogateescape"))
    sys.stdout.buffer.flush()


def show_json(value: Any) -> None:
    show(json.dumps(value, ensure_ascii=False))
