"""`smt atools`."""

from pathlib import Path
from typing import Annotated

import typer

from smt.cli.options import Encoding, Output, Threads

app = typer.Typer()


@app.command()
def atools(
    command: Annotated[
        str,
        typer.Option(
            "-c",
            "--command",
            metavar="NAME",
            help="For one file: convert, invert, display. For two: intersect, union, grow-diag, "
            "grow-diag-final, grow-diag-final-and, fmeasure.",
        ),
    ],
    first: Annotated[
        Path, typer.Option("-i", "--input_1", metavar="FILE", help="The forward links.")
    ],
    second: Annotated[
        Path | None,
        typer.Option("-j", "--input_2", metavar="FILE", help="The reverse links, or the gold."),
    ] = None,
    output: Output = None,
    encoding: Encoding = None,
    threads: Threads = None,
) -> None:
    """Merge, invert or score links, with the flags and output of fast_align's atools."""
    from smt.compat.atools import atools
    from smt.runtime.output import open_output

    with open_output(output, filter(None, [first, second])) as stream:
        for piece in atools(command, first, second, encoding=encoding, threads=threads):
            stream.write(piece)
            if output is None:
                stream.flush()
