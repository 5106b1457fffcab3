"""`smt train`."""

import logging
from pathlib import Path
from typing import Literal

import typer

from smt.cli import options as shared
from smt.cli.options import flag, given, option

app = typer.Typer()
log = logging.getLogger(__name__)


@app.command()
def train(
    output: Path = shared.MODEL_OUTPUT,
    files: list[Path] | None = shared.CORPUS_FILES,
    corpora: list[Path] | None = shared.MORE_CORPORA,
    dev: tuple[Path, Path] | None = shared.DEV,
    dev_corpus: Path | None = option("FILE", "The same, as one bilingual file."),
    mono: list[Path] | None = option("FILE", "More target-language text, for the language model."),
    system: Literal["phrase", "word"] = option(
        "", "Phrase-based, or the word-based noisy channel.", "phrase"
    ),
    aligner: str | None = option("NAME", "A model of smt align; for --system word, ibm1 or hmm."),
    lm: Path | None = option("--lm LM", "Use this n-gram model, a folder or ARPA file."),
    rescore: Path | None = option("LM", "Rescore translations with this model, such as an LSTM."),
    source: str | None = shared.SOURCE,
    target: str | None = shared.TARGET,
    pretokenized: bool = flag("--pretokenized", "The text is tokens: split at spaces only."),
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
    memory: str | None = shared.MEMORY,
    scheduler: str | None = shared.SCHEDULER,
) -> None:
    """Train a translator on parallel text."""
    options = given(locals(), but="output files dev dev_corpus memory scheduler")
    from smt.runtime.store import check_model_output
    from smt.runtime.workspace import workspace
    from smt.system.training.pipeline import train
    from smt.system.translator import KIND

    check_model_output(output, KIND)
    held_out = [*(dev or ()), *filter(None, [dev_corpus])]
    with workspace(output, memory=memory, scheduler=scheduler):
        translator = train(*files or [], dev=held_out, **options)
        translator.save(output)
    languages = translator.source_language, translator.target_language
    direction = ", which translates {} into {}".format(*languages) if all(languages) else ""
    log.info(f"Saved {output}{direction}")
