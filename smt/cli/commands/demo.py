"""`smt demo`."""

import typer

from smt.cli import options as shared
from smt.cli.options import show

app = typer.Typer()


@app.command()
def demo(threads: int | None = shared.THREADS) -> None:
    """Train on a small built-in sample, translate, and print BLEU."""
    from smt.runtime.workspace import workspace
    from smt.system.demo import demo

    with workspace(threads=threads):
        for paragraph in demo():
            show(f"\n{paragraph}")
