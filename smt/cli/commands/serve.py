"""`smt serve`."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from smt.cli import options as shared
from smt.cli.commands.translation import glossary_of, load_translator, remembered
from smt.cli.options import NATURAL, argument, option, show


@click.command()
@argument("models", "MODEL...", Path, "Translators' folders, one for each direction.", nargs=-1)
@option("--port N", NATURAL, "The port to listen on; 0 takes a free one.", default=5000)
@option(
    "--host ADDRESS",
    str,
    "Any but loopback needs a key in the variable SMT_API_KEY.",
    default="127.0.0.1",
)
@shared.TM
@shared.GLOSSARY
@shared.ENCODING
def serve(
    models: Sequence[Path],
    port: int,
    host: str,
    tm: Sequence[Path],
    glossary: Sequence[Path],
    encoding: str | None,
) -> None:
    """Translate, correct and teach from a browser or a CAT tool."""
    from smt.documents.memory.entries import Memory
    from smt.server.app import address_of, listen, server_of
    from smt.server.service import Service
    from smt.system.settings import Settings

    def service(model: Path) -> Service:
        translator = load_translator(model, None)
        terms = glossary_of(glossary, translator, encoding)
        memory = Memory(remembered(tm, translator, encoding, None)) if tm else None
        return Service(translator, Settings(glossary=terms), memory)

    key = os.environ.get("SMT_API_KEY") or None
    with listen(host, port, key) as listener:
        server = server_of([*map(service, models)], key)
        # After each kernel or NumPy call, a thread would wait up to 5 ms to get the GIL back.
        sys.setswitchinterval(0.0002)
        # A command can put off collecting garbage, but a server cannot. The models hold none.
        gc.freeze()
        gc.set_threshold(20_000)
        show(address_of(listener))
        server.run([listener])
