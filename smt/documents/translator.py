"""Translate text, files and folders, each into its own format."""

import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from smt.documents.document import Document, ReadOptions, read_document
from smt.documents.engine import PASSAGES_AT_ONCE, Engine, Tally
from smt.documents.files import Task, check_bilingual, check_translatable, format_named, plan_tasks
from smt.documents.formats.plain import stream_plain
from smt.documents.formats.web.markdown_anchors import links_between, page_name
from smt.documents.memory.entries import Memory
from smt.documents.prose import is_translatable, one_line
from smt.documents.review.assessment import Assessment, Row
from smt.documents.review.lines import as_json, as_nbest
from smt.formats.kinds import KINDS, kind_of
from smt.formats.lines import BLOCK_BYTES, name_of, read_text, read_whole, whole_lines
from smt.runtime.errors import SmtError, expect, expect_list
from smt.runtime.files.output import PathLike, is_standard_stream, open_output
from smt.runtime.progress import track
from smt.system.settings import Settings
from smt.system.translator import Translator

log = logging.getLogger(__name__)

_TRANSLATIONS_AT_ONCE = 20_000


class DocumentTranslator:
    """A model, its settings and perhaps a translation memory, ready for documents.

    Args:
        model: A translator, from `smt.train` or `smt.Translator.load`.
        settings: How to search. With `nbest` or `pretokenized`, each line is one sentence.
        memory: A `Memory`, whose exact matches bypass the model. Its fuzzy ones are repaired.
        encoding: That of input that is not UTF-8, as for `--encoding`.
        columns: The columns to translate in a table, by heading or by number from 1.
        paragraphs: Join the hard-wrapped lines of plain text.
        json: Write a JSON object for each line of plain text.
    """

    def __init__(
        self,
        model: Translator,
        settings: Settings | None = None,
        *,
        memory: Memory | None = None,
        encoding: str | None = None,
        columns: Sequence[str] = (),
        paragraphs: bool = False,
        json: bool = False,
    ) -> None:
        if not hasattr(model, "explain"):
            expect(model, Translator, "a translator, such as smt.Translator.load(folder)")
        expect(settings := settings or Settings(), Settings, "smt.Settings")
        expect(memory, Memory | None, "a Memory, such as Memory(smt.read_pairs(...))")
        expect_list(columns, "a list of columns")
        columns = list(map(str, columns))
        self._engine = Engine(model, settings, memory)
        languages = model.source_language, model.target_language
        self._reading = ReadOptions("the text", "text", *languages, encoding, columns, paragraphs)
        self._json = json
        self._by_line = json or settings.nbest > 1 or settings.pretokenized
        self._lines_done = 0  # N-best lists number their lines on from file to file.
        self._rows: list[Row] | None = None  # For the bilingual file, if there is one.
        if paragraphs and self._by_line:
            raise SmtError("--paragraphs does not go with --json, --nbest or --pretokenized")

    def __repr__(self) -> str:
        source, target = self.tally.languages
        return f"DocumentTranslator({source=}, {target=}, {self.tally.sentences:,} sentences done)"

    @property
    def tally(self) -> Tally:
        """What has been translated so far, and how much of it was unknown or flagged."""
        return self._engine.tally

    def translate_bytes(self, data: bytes, format: str | None = None) -> bytes:
        """Translate a file's content.

        Args:
            data: The content.
            format: A format's name or extension, such as "html" or "md". By default the
                content decides.
        """
        expect(data, bytes | bytearray, "a file's content as bytes, such as text.encode()")
        kind = kind_of(bytes(data)) if format is None else format_named(format)
        check_translatable(self._reading.name, kind)
        reading = replace(self._reading, format=kind)
        if kind == "text" and self._by_line:
            return b"".join(self._answers(iter([reading.text(data)]), reading.name))
        return self._translated(reading.name, self._parse(data, reading))

    def translate_files(
        self,
        inputs: Sequence[PathLike],
        output: PathLike | None = None,
        *,
        format: str | None = None,
        bilingual: PathLike | None = None,
        protect: Sequence[PathLike] = (),
    ) -> dict[str, str]:
        """Translate files and folders, and return the reason for each file that failed.

        Args:
            inputs: A list of files and folders; "-" is standard input.
            output: A file, a folder, or None for standard output. Only with a folder does a
                failure leave the other files to be translated; otherwise it is raised.
            format: A format's name. By default each file's content and extension decide.
            bilingual: A .tsv, .tmx or .html file for source and output side by side, with each
                segment's origin, confidence and warnings.
            protect: Files and models that, like the inputs, must not be written over.
        """
        expect_list(inputs, "a list of files or folders")
        expect_list(protect, "a list of files to protect")
        inputs, output = list(inputs), "-" if output is None else output
        tasks = plan_tasks(inputs, output, format, self._reading.source_language, protect)
        self._rows = None if bilingual is None else []
        if bilingual is not None:
            check_bilingual(bilingual, tasks, protect)
        failures: dict[str, str] = {}
        if tasks[0].output is output:
            self._to_one_output(tasks, output)
        else:
            self._to_folder(tasks, failures)
        if bilingual is not None:
            from smt.documents.review.bilingual import write_bilingual

            rows, self._rows = self._rows, None
            write_bilingual(bilingual, rows or [], *self.tally.languages)
        return failures

    def _to_one_output(self, tasks: list[Task], output: PathLike) -> None:
        check_translatable(name_of(tasks[0].source), tasks[0].format)
        if KINDS[tasks[0].format].is_binary and is_standard_stream(output) and sys.stdout.isatty():
            raise SmtError("name a file for the translated document with -o")
        with open_output(output) as stream:
            for task in tasks:
                name = name_of(task.source)
                if task.format != "text":
                    stream.write(self._translated(name, self._read(task)))
                    continue
                for answer in self._answers(read_text(task.source, self._reading.encoding), name):
                    stream.write(answer)
                    if is_standard_stream(output):
                        stream.flush()

    def _to_folder(self, tasks: list[Task], failures: dict[str, str]) -> None:
        """Small documents are translated together, which keeps every thread busy."""
        waiting: list[tuple[Task, Document]] = []
        passages = 0
        links = links_between(task.source for task in tasks if task.format == "markdown")
        for number, task in enumerate(track(tasks, "Translating files", len(tasks)), 1):
            with _noting_failure(task, failures):
                if task.format == "text" and (self._by_line or not _is_small(task.source)):
                    self._to_one_output([task], _prepared(task))
                else:
                    waiting.append((task, self._read(task, links[page_name(task.source)])))
                    passages += len(waiting[-1][1].passages) + 1
            if passages > PASSAGES_AT_ONCE or number == len(tasks):
                self._finish(waiting, failures)
                waiting, passages = [], 0

    def _finish(self, waiting: list[tuple[Task, Document]], failures: dict[str, str]) -> None:
        # If the batch fails, each document is translated alone, to find the one at fault.
        done = False
        with suppress(SmtError):
            self._translate([(name_of(task.source), document) for task, document in waiting])
            done = True
        for task, document in waiting:
            with _noting_failure(task, failures), open_output(_prepared(task)) as stream:
                if not done:
                    self._translate([(name_of(task.source), document)])
                stream.write(document.render())

    def _read(self, task: Task, linked: Sequence[str] = ()) -> Document:
        name = name_of(task.source)
        check_translatable(name, task.format)
        reading = replace(self._reading, name=name, format=task.format, linked=linked)
        return self._parse(read_whole(task.source), reading)

    def _parse(self, data: bytes, reading: ReadOptions) -> Document:
        if self._by_line:
            raise SmtError(
                f"--json, --nbest and --pretokenized are for plain text, and {reading.name} is "
                f"{reading.format}; to take it line by line, give --format text"
            )
        return read_document(data, reading)

    def _answers(self, pieces: Iterator[str], name: str) -> Iterator[bytes]:
        """The translation of plain text, as its lines arrive."""
        if not self._by_line:
            for block in stream_plain(pieces, name, self._reading.paragraphs):
                yield self._translated(name, block)
            return
        # The longer the n-best lists, the fewer lines are held at once.
        size = _TRANSLATIONS_AT_ONCE // self._engine.settings.nbest
        for text in whole_lines(pieces, name):
            lines = text[:-1].split("\n")
            for start in range(0, len(lines), size):
                yield self._explain(name, lines[start : start + size])

    def _translated(self, name: str, document: Document) -> bytes:
        self._translate([(name, document)])
        return document.render()

    def _explain(self, name: str, lines: list[str]) -> bytes:
        results = self._engine.explain(lines)
        if self._rows is not None:
            assessed = (Assessment.of_line(line, best[0]) for line, best in zip(lines, results))
            self._rows += [(name, each) for each in assessed if each.source.strip()]
        if self._json:
            return "".join(map(as_json, lines, results)).encode()
        if self._engine.settings.nbest > 1:
            first, self._lines_done = self._lines_done, self._lines_done + len(lines)
            return "".join(map(as_nbest, range(first, self._lines_done), results)).encode()
        return "".join(one_line(best[0].text) + "\n" for best in results).encode()

    def _translate(self, documents: list[tuple[str, Document]]) -> None:
        """Each document comes with its file's name."""
        passages = [passage for _, document in documents for passage in document.passages]
        has_notes = any(document.has_notes for _, document in documents)
        self._engine.translate(passages, assessed=has_notes or self._rows is not None)
        if self._rows is not None:
            for name, document in documents:
                assessed = (passage.assessment for passage in document.passages)
                self._rows += [(name, a) for a in assessed if a and is_translatable(a.source)]


def _is_small(path: PathLike) -> bool:
    return Path(path).is_file() and Path(path).stat().st_size < BLOCK_BYTES


def _prepared(task: Task) -> Path:
    Path(task.output).parent.mkdir(parents=True, exist_ok=True)
    return Path(task.output)


@contextmanager
def _noting_failure(task: Task, failures: dict[str, str]) -> Iterator[None]:
    try:
        yield
    except (SmtError, OSError) as error:
        name = name_of(task.source)
        failures[name] = str(error) if name in str(error) else f"{name}: {error}"
        log.warning("Not translated: %s", failures[name])
