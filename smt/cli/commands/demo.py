"""`smt demo`."""

import typer

from smt.cli.options import Threads, show

app = typer.Typer()


@app.command()
def demo(threads: Threads = None) -> None:
    """Train on a small built-in sample, translate, and print BLEU."""
    from smt.runtime.workspace import workspace
    from smt.system.demo import demo

    with workspace(threads=threads):
        for paragraph in demo():
            show(f"\n{paragraph}")
