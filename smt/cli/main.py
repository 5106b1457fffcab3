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
from typing import cast

import click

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
from smt.cli.options import Commands
from smt.runtime.errors import SmtError


@click.group(
    cls=Commands,
    epilog="Start with smt demo. Each command explains itself: smt train --help.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="smt %(version)s")
def app() -> None:
    """Statistical machine translation: align words, model language, translate."""


for command in (
    *(translation.demo, translation.train, translation.translate),
    *(learning.learn, learning.lessons, learning.forget),
    *(serve.serve, pair.pair, score.score, align.align, project.project),
    *(compare.compare, compare.show, compare.convert),
    *(lm.lm, corpora.corpora),
    *(moses.import_, moses.export, fast_align.fast_align, fast_align.atools),
):
    app.add_command(command)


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
    _stand_in_for_closed_streams()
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
    # Importing Numba makes many objects and no garbage; collecting them costs a tenth of a second.
    gc.set_threshold(1_000_000)
    succeeded = Event()
    atexit.register(_leave_quickly, succeeded)  # The first to be registered is the last to run.
    try:
        run()
    except SystemExit as ending:
        if ending.code:
            with suppress(OSError):  # Or Python would report output that failed a second time.
                sys.stdout.close()
            raise
    succeeded.set()


def _stand_in_for_closed_streams() -> None:
    """Input and output fail if used. With no stderr, `print` would mix messages into results."""
    sys.stdin = sys.stdin or os.fdopen(os.open(os.devnull, os.O_WRONLY))
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="replace")


def _leave_quickly(succeeded: Event) -> None:
    """Python would take a twentieth of a second to free each of Numba's objects."""
    if succeeded.is_set():
        with suppress(OSError):  # Python reports it, when it tries again.
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(0)
