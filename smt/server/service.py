"""One direction that the server translates: a model, with its memory and glossary."""

import io
import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from starlette.concurrency import run_in_threadpool

from smt.documents.assembly import joined
from smt.documents.document import Document, Passage, ReadOptions, read_document
from smt.documents.engine import Engine
from smt.documents.files import check_translatable
from smt.documents.formats.plain import plain_document
from smt.documents.formats.web.html import read_fragment
from smt.documents.layout import lay_out
from smt.documents.memory.entries import Memory
from smt.formats.archive import open_archive, unpacked_size
from smt.formats.kinds import KINDS, kind_of
from smt.formats.skipped import Skipped
from smt.runtime.errors import expect_choice
from smt.runtime.progress import muted
from smt.server import limits
from smt.server.batching import SHORT, Batcher, pieces
from smt.system.settings import Settings
from smt.system.translation import Draft
from smt.system.translator import Translator

_NAME = "the document"  # For messages that may be logged, as a file's own name may not be.


class Service:
    def __init__(self, model: Translator, settings: Settings, memory: Memory | None) -> None:
        self.model, self.settings, self._memory = model, settings, memory
        self.source, self.target = (code or "und" for code in model.reader.languages)
        self._reading = ReadOptions(_NAME, "text", *model.reader.languages)
        # Long work has threads of its own, so that short requests never wait for it.
        kinds = product((False, True), repeat=2)
        self._batchers = {(long, assessed): self._batcher(assessed) for long, assessed in kinds}
        # The first translation loads the kernels and builds indexes, which no request should await.
        Engine(model, settings, memory).translate([Passage(["Abc abcdefgh 1."])], assessed=True)

    def _batcher(self, assessed: bool) -> Batcher:
        engine = Engine(self.model, self.settings, self._memory, editable=True)
        splitter = self.model.pupil.splitters[0]

        def translate(passages: Sequence[Passage]) -> None:
            texts = (lay_out(each.source).text for each in passages)
            for text in (each for each in texts if len(each) > limits.SENTENCE_WORDS):
                sizes = (len(text[start:end].split()) for start, end in splitter.spans(text))
                limits.check_size(max(sizes, default=0), limits.SENTENCE_WORDS, "words a sentence")
            engine.translate(passages, assessed)

        return Batcher(translate)

    async def translate(self, passages: Sequence[Passage], assessed: bool = False) -> None:
        for piece, size in pieces(passages):
            await self._batchers[size > SHORT, assessed].translate(piece)

    async def translate_texts(self, texts: list[str], format: str) -> list[str]:
        expect_choice(format, "format", ("text", "html"))
        if format == "text":
            documents = [plain_document(text + "\n", paragraphs=False) for text in texts]
            await self.translate([passage for each in documents for passage in each.passages])
            return [each.render().decode()[:-1] for each in documents]
        passages: list[Passage] = []
        reading = replace(self._reading, skipped=Skipped(_NAME))
        pages = await run_in_threadpool(list, (read_fragment(x, reading, passages) for x in texts))
        await self.translate(passages)
        return await run_in_threadpool(list, (translated() for translated in pages))

    def read(
        self, data: bytes, format: str, encoding: str | None = None, columns: Sequence[str] = ()
    ) -> tuple[Document, list[str]]:
        """The document, and what its reader passed over, which is for the user and not the log."""
        reading = replace(self._reading, format=format, encoding=encoding, columns=columns)
        with muted(logging.getLogger(Skipped.__module__)) as notes:
            document = read_document(data, reading)
        return document, [note.removeprefix(f"{_NAME}: ") for note in notes]

    def ranked(self, texts: list[str], count: int) -> list[list[str]]:
        """Each text's best translations. The nth has the nth best of each sentence, or its last."""
        spans = [self.model.pupil.splitters[0].spans(text) for text in texts]
        sentences = [text[start:end] for text, own in zip(texts, spans) for start, end in own]
        engine = Engine(self.model, replace(self.settings, nbest=count), self._memory)
        found = dict(zip(sentences, engine.explain(sentences)))

        def nth(sentence: str, rank: int) -> Draft:
            return Draft.of(sentence, found[sentence][: rank + 1][-1])

        return [
            [joined(text, [(at, nth(text[slice(*at)], n)) for at in own]) for n in range(count)]
            for text, own in zip(texts, spans)
        ]


def format_of(name: str, data: bytes) -> str:
    """Of an upload, by its content and name, as for `smt translate`."""
    check_translatable(name, kind := kind_of(data, name), can_force=False)
    if KINDS[kind].is_binary:
        with open_archive(io.BytesIO(data), name) as archive:
            limits.check_size(unpacked_size(archive), limits.UNPACKED_BYTES, "bytes, unpacked")
    return kind
