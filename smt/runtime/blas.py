"""Keep NumPy's matrix products on the calling thread."""

import functools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from threadpoolctl import ThreadpoolController

_controller = functools.cache(ThreadpoolController)
_limits: list[Any] = []  # One for each open block. The first knows the original limit.
_lock = threading.Lock()


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Ours are small, and BLAS's own threads would spin against the kernels'.

    The limit is the whole process's, so the last thread to leave restores it.
    """
    with _lock:
        _limits.append(_controller().limit(limits=1, user_api="blas"))
        _hand_over()
    try:
        yield
    finally:
        with _lock:
            limit = _limits.pop()
            if not _limits:
                limit.restore_original_limits()
                _hand_over()


def _hand_over() -> None:
    """From 3.8, threadpoolctl heeds only the thread that set a limit, until it leaves a block."""
    with _controller().limit():
        pass
