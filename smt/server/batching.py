"""One call of the engine costs as much as ten sentences, so requests share calls."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from smt.documents.document import Passage
from smt.documents.prose import plain_text

SHORT = 5_000  # Characters.
_PIECE = 240_000  # Likewise: enough to keep several threads busy.

Passages = Sequence[Passage]


class Batcher:
    """Translates on a thread of its own. All that arrives meanwhile makes the next batch."""

    def __init__(self, translate: Callable[[Passages], None]) -> None:
        self._translate, self._thread = translate, ThreadPoolExecutor(1)
        self._waiting: list[tuple[Passages, asyncio.Future[Exception | None]]] = []
        self._working: asyncio.Task[None] | None = None

    async def translate(self, passages: Passages) -> None:
        done: asyncio.Future[Exception | None] = asyncio.Future()
        self._waiting.append((passages, done))
        if not self._working or self._working.done():
            self._working = asyncio.create_task(self._work())
        if error := await asyncio.shield(done):
            raise error

    async def _work(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            batch, self._waiting = self._waiting, []
            requests = [passages for passages, _ in batch]
            errors = await loop.run_in_executor(self._thread, self._errors, requests)
            for (_, done), error in zip(batch, errors):
                done.set_result(error)

    def _errors(self, requests: list[Passages]) -> list[Exception | None]:
        """If a batch fails, each request is translated alone, so that only one is refused."""
        try:
            self._translate([passage for passages in requests for passage in passages])
        except Exception as error:
            if len(requests) == 1:
                return [error]
            return [self._errors([passages])[0] for passages in requests]
        return [None] * len(requests)


def pieces(passages: Passages) -> Iterator[tuple[Passages, int]]:
    """Runs of passages, between which others get a turn, and the size of each."""
    start = size = 0
    for stop, passage in enumerate(passages, 1):
        size += len(plain_text(passage.source)) + 10
        if size >= _PIECE or stop == len(passages):
            yield passages[start:stop], size
            start, size = stop, 0
