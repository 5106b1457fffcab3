"""Run a function over fixed chunks on a pool of threads, with results in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from threading import Thread
from typing import TypeVar

import numpy as np

from smt.runtime.arrays import Array
from smt.runtime.errors import SmtError

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")
Other = TypeVar("Other")


def thread_count(threads: int | None) -> int:
    """The number asked for or, given None, the cores that this process may use."""
    if threads is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if threads < 1:
        raise SmtError(f"the number of threads must be at least 1, not {threads}")
    return threads


def map_chunks(
    function: Callable[[Chunk], Result], chunks: Iterable[Chunk], threads: int | None
) -> Iterator[Result]:
    """`map`, on threads. Only a few chunks are in flight, so memory stays bounded."""
    workers = thread_count(threads)
    if workers == 1:
        yield from map(function, chunks)
        return
    pool = ThreadPoolExecutor(workers)
    pending: deque[Future[Result]] = deque()
    try:
        for chunk in chunks:
            pending.append(pool.submit(function, chunk))
            if len(pending) > 4 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def alongside(
    main: Callable[[], Result], other: Callable[[], Other], threads: int | None
) -> tuple[Result, Other]:
    """Run `main` here and `other` on a second thread, which Ctrl-C does not wait for."""
    if thread_count(threads) == 1:
        return main(), other()
    future: Future[Other] = Future()

    def work() -> None:
        try:
            future.set_result(other())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=work, daemon=True).start()
    return main(), future.result()


def split_work(offsets: Array, chunk_cost: int) -> list[tuple[int, int]]:
    """Cut items into (start, stop) runs of about `chunk_cost`; `offsets` is their running cost.

    The cuts depend on the data alone, never on the number of threads.
    """
    cuts = np.searchsorted(offsets, np.arange(offsets[0], offsets[-1], chunk_cost))
    return list(pairwise(sorted({0, *cuts.tolist(), len(offsets) - 1})))
