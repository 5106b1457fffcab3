"""The `smt` command.

Each command's module imports the library inside its function, which keeps `--help` quick.
"""

import atexit
import gc
import logging
import os
import signal
import sys
from contextlib import suppress
from io import TextIOWrapper
from threading import Event
from typing import Annotated, cast

import typer

from smt import __version__
from smt.cli.commands import (
    align,
    compare,
    corpora,
    fast_align,
    learning,
    lm,
    moses,
    pair,
    project,
    score,
    serve,
    translation,
)
from smt.cli.options import show
from smt.cli.usage import use_own_commands
from smt.runtime.errors import SmtError

app = typer.Typer(
    epilog="Start with smt demo. Each command explains itself: smt train --help.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for module in (
    translation,
    learning,
    serve,
    pair,
    score,
    align,
    project,
    compare,
    lm,
    corpora,
    moses,
    fast_align,
):
    app.add_typer(module.app)
use_own_commands(app)


def _show_version(asked: bool) -> None:
    if asked:
        show(f"smt {__version__}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_show_version, help="Print the version and exit.")


@app.callback()
def _before_any_command(version: Annotated[bool, _VERSION] = False) -> None:
    """Statistical machine translation: align words, model language, translate."""


def run(arguments: list[str] | None = None) -> None:
    """Run a command. A user's mistake exits with status 2 and one message."""
    try:
        app(arguments, prog_name="smt")
    except SmtError as error:
        message = str(error)
    except OSError as error:
        file = error.filename2 or error.filename  # Of a rename, the name that the user gave.
        message = f"{file}: {error.strerror}" if file else str(error)
    except MemoryError:
        message = "out of memory"
    print(f"smt: {message}", file=sys.stderr)
    sys.exit(2)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up on each call, because a progress bar replaces the stream while it shows.
        print(self.format(record), file=sys.stderr)


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # In such a locale, Python cannot spell the words and file names among the arguments.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if sys.platform == "win32":  # Its pipes would be in a code page that lacks most letters.
        for stream in sys.stdout, sys.stderr:
            cast(TextIOWrapper, stream).reconfigure(encoding="utf-8", errors="backslashreplace")
    log = logging.getLogger("smt")
    log.addHandler(_Messages())
    log.setLevel(logging.INFO)
    # Unwinding, unlike dying, removes half-written files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # OpenBLAS would start spinning threads that compete with ours.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Typer's Pydantic would read the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Importing Numba makes many objects and no garbage; collecting them costs a tenth of a second.
    gc.set_threshold(1_000_000)
    succeeded = Event()
    atexit.register(_leave_quickly, succeeded)  # The first to be registered is the last to run.
    try:
        run()
    except SystemExit as ending:
        if ending.code:
            raise
    succeeded.set()


def _leave_quickly(succeeded: Event) -> None:
    """Python would take a twentieth of a second to free each of Numba's objects."""
    if succeeded.is_set():
        with suppress(OSError):  # Python reports it, when it tries again.
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(0)
