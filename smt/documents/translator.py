"""Translate text, files and folders, each into its own format."""

import io
import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import BinaryIO

from smt.documents.engine import PASSAGES_AT_ONCE, Engine, SentenceTranslator, Tally
from smt.documents.files import FORMATS, Job, check_extra_output, format_named, plan_jobs
from smt.documents.formats.plain import stream_plain
from smt.documents.memory import Memory
from smt.documents.passage import Document, Unreadable, has_letters, one_line, plain_text
from smt.documents.reading import Reading
from smt.documents.review import as_json, as_nbest, check_bilingual, write_bilingual
from smt.formats.lines import BLOCK_BYTES, name_of, read_text, read_whole, whole_lines
from smt.runtime.errors import SmtError
from smt.runtime.output import PathLike, is_standard_stream, open_output
from smt.runtime.progress import track
from smt.system.settings import Settings

log = logging.getLogger(__name__)

_TRANSLATIONS_AT_ONCE = 20_000


class DocumentTranslator:
    """A model, its settings and perhaps a translation memory, ready for documents.

    `columns` are those to translate in a table. `paragraphs` joins the hard-wrapped lines of plain
    text. With `json`, or settings for n-best or pretokenised text, each line is one sentence.
    """

    def __init__(
        self,
        model: SentenceTranslator,
        settings: Settings | None = None,
        *,
        memory: Memory | None = None,
        encoding: str | None = None,
        columns: Sequence[str] = (),
        paragraphs: bool = False,
        json: bool = False,
    ) -> None:
        self._engine = Engine(model, settings or Settings(), memory)
        languages = model.source_language, model.target_language
        self._reading = Reading("the text", "text", *languages, encoding, columns, paragraphs)
        self._json = json
        self._by_line = (
            json or self._engine.settings.nbest > 1 or self._engine.settings.pretokenized
        )
        self._line_numbers = count()
        self._pairs: list[tuple[str, str]] | None = None
        if paragraphs and self._by_line:
            raise SmtError("--paragraphs does not go with --json, --nbest or --pretokenized")

    @property
    def tally(self) -> Tally:
        """What has been translated so far, and how many of its words were unknown."""
        return self._engine.tally

    def translate_bytes(self, data: bytes, format: str = "text") -> bytes:
        """Translate a file's content."""
        reading = replace(self._reading, format=format_named(format))
        if reading.format == "text" and self._by_line:
            self._stream(iter([reading.text(data)]), reading.name, out := io.BytesIO())
            return out.getvalue()
        return self._translated(self._parse(data, reading))

    def translate_files(
        self,
        inputs: Sequence[PathLike],
        output: PathLike | None = None,
        *,
        format: str | None = None,
        bilingual: PathLike | None = None,
        protect: Sequence[PathLike] = (),
    ) -> dict[str, str]:
        """Translate files and folders into a file, a folder or, given None, standard output.

        A file that fails on its way into a folder does not stop the others: the result gives the
        reason for each such file. No input is written over, nor anything in `protect`.
        """
        jobs = plan_jobs(inputs, output, format, self._reading.source_language, protect)
        self._pairs = None if bilingual is None else []
        if bilingual is not None:
            check_bilingual(bilingual)
            check_extra_output(bilingual, jobs, protect)
        failures: dict[str, str] = {}
        if jobs[0].output is output:
            self._to_one_output(jobs, output)
        else:
            self._to_folder(jobs, failures)
        if bilingual is not None:
            languages = self._reading.source_language, self._reading.target_language
            write_bilingual(bilingual, self._pairs or [], *languages)
        return failures

    def _to_one_output(self, jobs: list[Job], output: PathLike | None) -> None:
        if jobs[0].format == "docx" and is_standard_stream(output) and sys.stdout.isatty():
            raise SmtError("name a file for the translated document with -o")
        with open_output(output) as stream:
            for job in jobs:
                if job.format == "text":
                    pieces = read_text(job.source, self._reading.encoding)
                    self._stream(pieces, name_of(job.source), stream)
                else:
                    stream.write(self._translated(self._read(job)))

    def _to_folder(self, jobs: list[Job], failures: dict[str, str]) -> None:
        """Small documents are translated together, which keeps every thread busy."""
        waiting: list[tuple[Job, Document]] = []
        passages = 0
        for number, job in enumerate(track(jobs, "Translating files", len(jobs)), 1):
            with _noting_failure(job, failures):
                if job.format == "text" and (self._by_line or not _is_small(job.source)):
                    self._to_one_output([job], _prepared(job))
                else:
                    waiting.append((job, self._read(job)))
                    passages += len(waiting[-1][1].passages) + 1
            if passages > PASSAGES_AT_ONCE or number == len(jobs):
                self._finish(waiting, failures)
                waiting, passages = [], 0

    def _finish(self, waiting: list[tuple[Job, Document]], failures: dict[str, str]) -> None:
        # If the model refuses one of them, taking each on its own shows which.
        done = False
        with suppress(SmtError):
            self._translate([document for _, document in waiting])
            done = True
        for job, document in waiting:
            with _noting_failure(job, failures), open_output(_prepared(job)) as stream:
                stream.write(document.render() if done else self._translated(document))

    def _read(self, job: Job) -> Document:
        name = name_of(job.source)
        if job.format not in FORMATS:
            raise SmtError(
                f"{name}: .{job.format} files cannot be translated; "
                f"save it as one of {', '.join(FORMATS)}, or give --format"
            )
        reading = replace(self._reading, name=name, format=job.format)
        return self._parse(read_whole(job.source), reading)

    def _parse(self, data: bytes, reading: Reading) -> Document:
        if self._by_line:
            raise SmtError(
                f"--json, --nbest and --pretokenized are for plain text, and {reading.name} is "
                f"{reading.format}; to take it line by line, give --format text"
            )
        # Importing a parser only now keeps it out of the time that one line takes.
        module = FORMATS[reading.format][0]
        read = getattr(import_module(f"smt.documents.formats.{module}"), f"read_{module}")
        try:
            document: Document = read(data, reading)
        except Unreadable as error:
            raise SmtError(f"{reading.name}: {error}") from None
        return document

    def _stream(self, pieces: Iterator[str], name: str, stream: BinaryIO) -> None:
        if self._by_line:
            answers = map(self._explain, self._batches(whole_lines(pieces, name)))
        else:
            answers = map(self._translated, stream_plain(pieces, name, self._reading.paragraphs))
        for answer in answers:
            stream.write(answer)
            if stream is sys.stdout.buffer:
                stream.flush()

    def _translated(self, document: Document) -> bytes:
        self._translate([document])
        return document.render()

    def _batches(self, blocks: Iterator[str]) -> Iterator[list[str]]:
        """The longer the n-best lists, the fewer lines are held at once."""
        size = _TRANSLATIONS_AT_ONCE // self._engine.settings.nbest
        for block in blocks:
            lines = block[:-1].split("\n")
            yield from (lines[start : start + size] for start in range(0, len(lines), size))

    def _explain(self, lines: list[str]) -> bytes:
        results = self._engine.explain(lines)
        if self._pairs is not None:
            self._pairs += [
                (line, best[0].text) for line, best in zip(lines, results) if line.strip()
            ]
        if self._json:
            return "".join(map(as_json, lines, results)).encode()
        if self._engine.settings.nbest > 1:
            return "".join(as_nbest(next(self._line_numbers), each) for each in results).encode()
        return "".join(one_line(best[0].text) + "\n" for best in results).encode()

    def _translate(self, documents: list[Document]) -> None:
        passages = [passage for document in documents for passage in document.passages]
        self._engine.translate(passages)
        if self._pairs is not None:
            pairs = ((plain_text(each.source), plain_text(each.target)) for each in passages)
            self._pairs += [(a.strip(), b.strip()) for a, b in pairs if has_letters(a)]


def _is_small(path: PathLike) -> bool:
    return Path(path).is_file() and Path(path).stat().st_size < BLOCK_BYTES


def _prepared(job: Job) -> Path:
    assert job.output is not None
    Path(job.output).parent.mkdir(parents=True, exist_ok=True)
    return Path(job.output)


@contextmanager
def _noting_failure(job: Job, failures: dict[str, str]) -> Iterator[None]:
    try:
        yield
    except (SmtError, OSError) as error:
        name = name_of(job.source)
        failures[name] = str(error) if name in str(error) else f"{name}: {error}"
        log.warning("Not translated: %s", failures[name])
