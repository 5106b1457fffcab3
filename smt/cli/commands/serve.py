"""`smt serve`."""

import gc
import os
import sys
from pathlib import Path

import typer

from smt.cli import options as shared
from smt.cli.commands.translation import load_translator, remembered
from smt.cli.options import argument, option, show

app = typer.Typer()


@app.command()
def serve(
    models: list[Path] = argument("MODEL...", "Translators' folders, one for each direction."),
    port: int = option("N", "The port to listen on; 0 takes a free one.", 5000, min=0),
    host: str = option(
        "ADDRESS", "Any but loopback needs a key in the variable SMT_API_KEY.", "127.0.0.1"
    ),
    tm: list[Path] | None = shared.TM,
    glossary: list[Path] | None = shared.GLOSSARY,
    encoding: str | None = shared.ENCODING,
) -> None:
    """Translate, correct and teach from a browser or a CAT tool."""
    from smt.documents.memory.entries import Memory
    from smt.server.app import address_of, listen, server_of
    from smt.server.service import Service
    from smt.system.settings import Settings
    from smt.system.terms.glossary import Glossary

    def service(model: Path) -> Service:
        translator = load_translator(model, None)
        source, target = translator.source_language, translator.target_language
        terms = Glossary.read(*glossary or (), source=source, target=target, encoding=encoding)
        memory = Memory(remembered(tm, translator, encoding, None)) if tm else None
        return Service(translator, Settings(glossary=terms if glossary else None), memory)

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
