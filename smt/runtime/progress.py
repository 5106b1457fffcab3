"""Progress bars. They follow the `smt` logger: shown when it reports INFO to a terminal."""

import logging
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")

log = logging.getLogger(__name__)


def track(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items, while a bar on standard error counts them. Only the main thread draws."""
    shown = log.isEnabledFor(logging.INFO) and sys.stderr.isatty()
    if not (shown and threading.current_thread() is threading.main_thread()):
        yield from items
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        yield from bar.track(items, total=total, description=escape(label))


@contextmanager
def muted(logger: logging.Logger) -> Iterator[list[str]]:
    """Hold back what this thread tells a logger, during a step that is a detail of larger work."""
    thread, messages = threading.get_ident(), list[str]()

    def is_elsewhere(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            messages.append(record.getMessage())
        return record.thread != thread

    logger.addFilter(is_elsewhere)
    try:
        yield messages
    finally:
        logger.removeFilter(is_elsewhere)
