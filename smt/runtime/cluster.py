"""Run a function over chunks on a job's Dask cluster or, without one, on threads."""

import logging
import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from smt.runtime.errors import SmtError
from smt.runtime.job import Job

Result = TypeVar("Result")
Value = TypeVar("Value")

log = logging.getLogger(__name__)

_LOST = "the Dask scheduler was lost; run the command again to resume"
_THREAD_MEMORY = 128 << 20  # For the chunk that it works on, and the results that wait.


class _Sent(NamedTuple):
    future: Any
    worker: str


@dataclass
class Resident(Generic[Value]):
    """A chunk or shared argument for several `parallel_map`s. It is sent once, and stays."""

    make: Callable[[], Value]
    sent: _Sent | None = field(default=None, compare=False)


def parallel_map(
    function: Callable[..., Result],
    shared: tuple[Any, ...],
    chunks: Iterable[Any],
    job: Job,
) -> Iterator[Result]:
    """`function(*shared, chunk)` for each chunk, in order. Only a few chunks are in flight.

    The function is a top-level one. A worker receives `shared` once, and then whole chunks: so a
    chunk should hold its own part of a corpus, and be worth a tenth of a second or more.
    """
    if job.cluster is not None:
        return _on_cluster(job.cluster, function, shared, chunks)
    arguments = [*map(_contents, shared)]
    return job.affording(_THREAD_MEMORY).map(
        lambda each: function(*arguments, _contents(each)), chunks
    )


def _contents(value: Any) -> Any:
    return value.make() if isinstance(value, Resident) else value


def _on_cluster(
    client: Any, function: Callable[..., Result], shared: tuple[Any, ...], chunks: Iterable[Any]
) -> Iterator[Result]:
    from distributed import KilledWorker
    from distributed.comm import CommClosedError

    if client.status != "running":  # Any call would wait for it to reconnect.
        raise SmtError(_LOST)
    pending: deque[Any] = deque()
    try:
        slots = _slots(client)
        arguments = [_send(client, value, slots[0]).future for value in (function, *shared)]
        for number, chunk in enumerate(chunks):
            future, worker = _send(client, chunk, slots[number % len(slots)])
            pending.append(_submit(client, worker, _call, *arguments, future))
            if len(pending) > 4 * len(slots):
                yield pickle.loads(pending.popleft().result())
        while pending:
            yield pickle.loads(pending.popleft().result())
    except KilledWorker:
        raise SmtError("worker after worker died on one task; they may need more memory") from None
    except Exception as error:  # What Dask raises depends on the call that meets the loss.
        if client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
            raise
        raise SmtError(_LOST) from None


def _slots(client: Any) -> list[str]:
    """Each worker's address, once for each of its threads."""
    while not (threads := client.nthreads()):
        log.info("Waiting for a Dask worker")
        client.wait_for_workers(1)
    return [address for address in sorted(threads) for _ in range(threads[address])]


def _send(client: Any, value: Any, worker: str) -> _Sent:
    """As a task, which Dask runs again if the worker is lost; scattered data would be gone."""
    if isinstance(value, Resident):
        if value.sent is None or value.sent.future.client is not client:
            value.sent = _send(client, value.make(), worker)
        return value.sent
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return _Sent(_submit(client, worker, pickle.loads, pickle.dumps(value, 5)), worker)


def _submit(client: Any, worker: str, function: Callable[..., Any], *arguments: Any) -> Any:
    return client.submit(function, *arguments, pure=False, workers=worker, allow_other_workers=True)


def _call(function: Callable[..., Any], *arguments: Any) -> bytes:
    # A plain pickle keeps arrays writable, and so of the type that kernels are compiled for.
    return pickle.dumps(function(*arguments), 5)
