"""A job: the threads, memory, folder and cluster that some work may use.

A function that takes a `Job` is a driver. Only drivers run work in parallel, budget memory and
checkpoint; the algorithms that they call know nothing of these.
"""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, TypeVar

from smt.runtime.errors import SmtError, expect_integer
from smt.runtime.memory import committed_memory, format_size, installed_memory

if TYPE_CHECKING:
    from distributed import Client

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")
Other = TypeVar("Other")

_DEFAULT_SHARE = 0.75  # Of the machine's memory.


@dataclass(frozen=True)
class Job:
    threads: int
    memory: int | None = None  # The resident size to stay within.
    folder: Path | None = None  # For checkpoints. Without one, none is written.
    cluster: "Client | None" = None
    started: float = field(default_factory=time.monotonic)

    @staticmethod
    def current(threads: int | None = None) -> "Job":
        """That of the calling thread's `workspace`. A public function starts with this."""
        job = running.get() or Job(_cores())
        if threads is None:
            return job
        expect_integer(threads, "the number of threads", 1)
        return replace(job, threads=threads)

    def map(self, function: Callable[[Chunk], Result], chunks: Iterable[Chunk]) -> Iterator[Result]:
        """`map`, on threads. Only a few chunks are in flight, so memory stays bounded."""
        if self.threads == 1 or (isinstance(chunks, Sized) and len(chunks) < 2):
            yield from map(function, chunks)
            return
        pool = ThreadPoolExecutor(self.threads, initializer=running.set, initargs=(Job.current(1),))
        pending: deque[Future[Result]] = deque()
        try:
            for chunk in chunks:
                pending.append(pool.submit(function, chunk))
                if len(pending) > 4 * self.threads:
                    yield _result(pending.popleft())
            while pending:
                yield _result(pending.popleft())
        finally:
            pool.shutdown(cancel_futures=True)

    def alongside(
        self, main: Callable[[], Result], other: Callable[[], Other]
    ) -> tuple[Result, Other]:
        """Run `main` here and `other` on a second thread, which Ctrl-C does not wait for."""
        if self.threads == 1:
            return main(), other()
        future: Future[Other] = Future()

        def work() -> None:
            try:
                future.set_result(other())
            except BaseException as error:
                future.set_exception(error)

        Thread(target=copy_context().run, args=(work,), daemon=True).start()
        return main(), _result(future)

    @property
    def allowance(self) -> int:
        """The bytes that the whole process may hold."""
        return self.memory or int(_DEFAULT_SHARE * installed_memory())

    def fits(self, size: int) -> bool:
        """Whether this many more bytes may be read at random."""
        return committed_memory() + size <= self.allowance

    def affording(self, each: int) -> "Job":
        """With fewer threads, if the allowance cannot give `each` bytes to every one."""
        most = (self.allowance - committed_memory()) // each
        return replace(self, threads=max(1, min(self.threads, most)))

    def require_memory(self, size: int, what: str, cure: str) -> None:
        """Refuse to build `what` if the `size` bytes of it that are read at random cannot fit."""
        if not self.fits(size):
            raise SmtError(
                f"{what} needs about {format_size(committed_memory() + size)} of memory, and "
                f"{format_size(self.allowance)} is allowed; raise --memory, or {cure}"
            )


SERIAL = Job(threads=1)  # For small work, and work that is one chunk of a larger job.
running: ContextVar[Job | None] = ContextVar("the workspace's job", default=None)


def _result(future: Future[Result]) -> Result:
    while not future.done():
        wait([future], 0.1)  # Windows hears Ctrl-C only between waits.
    return future.result()


def _cores() -> int:
    """Those that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
