"""`smt train`."""

import logging
from pathlib import Path
from typing import Annotated, Literal

import typer

from smt.cli.options import (
    CorpusFiles,
    DevFiles,
    Encoding,
    Memory,
    ModelOutput,
    MoreCorpora,
    Scheduler,
    SourceLanguage,
    TargetLanguage,
    Threads,
)

app = typer.Typer()
log = logging.getLogger(__name__)


@app.command()
def train(
    output: ModelOutput,
    files: CorpusFiles = None,
    corpus: MoreCorpora = None,
    dev: DevFiles = None,
    dev_corpus: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The same, as one bilingual file.")
    ] = None,
    mono: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="More target-language text, for the language model."),
    ] = None,
    system: Annotated[
        Literal["phrase", "word"],
        typer.Option(help="Phrase-based, or the word-based noisy channel."),
    ] = "phrase",
    aligner: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A model of smt align; for --system word, ibm1 or hmm."),
    ] = None,
    lm: Annotated[
        Path | None,
        typer.Option("--lm", metavar="LM", help="Use this n-gram model, a folder or ARPA file."),
    ] = None,
    rescore: Annotated[
        Path | None,
        typer.Option(metavar="LM", help="Rescore translations with this model, such as an LSTM."),
    ] = None,
    source: SourceLanguage = None,
    target: TargetLanguage = None,
    pretokenized: Annotated[
        bool, typer.Option("--pretokenized", help="The text is tokens: split at spaces only.")
    ] = False,
    encoding: Encoding = None,
    threads: Threads = None,
    memory: Memory = None,
    scheduler: Scheduler = None,
) -> None:
    """Train a translator on parallel text."""
    from smt.runtime.store import check_model_output
    from smt.runtime.workspace import workspace
    from smt.system.training.pipeline import train
    from smt.system.translator import KIND

    check_model_output(output, KIND)
    with workspace(output, memory=memory, scheduler=scheduler):
        translator = train(
            *files or [],
            corpora=corpus or [],
            dev=[*(dev or ()), *([dev_corpus] if dev_corpus else [])],
            mono=mono or [],
            system=system,
            aligner=aligner,
            lm=lm,
            rescore=rescore,
            source=source,
            target=target,
            pretokenized=pretokenized,
            encoding=encoding,
            threads=threads,
        )
        translator.save(output)
    languages = translator.source_language, translator.target_language
    direction = ", which translates {} into {}".format(*languages) if all(languages) else ""
    log.info(f"Saved {output}{direction}")
