"""Open a job: check its memory, claim its folder, and connect to its cluster."""

import logging
import os
import tempfile
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from smt.runtime.errors import SmtError
from smt.runtime.files.locks import claim, clear
from smt.runtime.files.output import PathLike, check_parent, is_standard_stream, writing_to
from smt.runtime.job import Job, running
from smt.runtime.memory import format_size, parse_size

if TYPE_CHECKING:
    from distributed import Client

log = logging.getLogger(__name__)

LEAST_MEMORY = 512 << 20
_KEPT = "Finished work is kept in %s. Run the command again, or delete that"


@contextmanager
def workspace(
    output: PathLike | None = None,
    *,
    inputs: Sequence[PathLike] = (),
    threads: int | None = None,
    memory: int | str | None = None,
    scheduler: "str | Client | None" = None,
) -> Iterator[Job]:
    """Set what the calling thread's work may use. None leaves a setting as it is.

    Args:
        output: What the work is for. Checkpoints wait in a hidden folder beside it until the block
            ends without an error, so that running the block again resumes it.
        inputs: Files that name that folder, among the temporary files, if `output` is `-`.
        threads: For calls that give none. All cores by default.
        memory: The resident size for the process to stay within, in bytes or as `"4G"`.
        scheduler: The address of a Dask scheduler, or a `distributed.Client`.
    """
    job = Job.current(threads)
    with ExitStack() as stack:
        if memory is not None:
            job = replace(job, memory=_checked_size(memory))
        if output is not None:
            folder = stack.enter_context(_work_folder(output, inputs))
            job = replace(job, folder=folder, started=time.monotonic())
        if isinstance(scheduler, str):
            scheduler = stack.enter_context(_connection(scheduler))
        if scheduler is not None:
            job = replace(job, cluster=scheduler)
        stack.callback(running.reset, running.set(job))
        yield job


def _checked_size(memory: int | str) -> int:
    size = parse_size(memory) if isinstance(memory, str) else memory
    if size < LEAST_MEMORY:
        raise SmtError(f"--memory must be at least {format_size(LEAST_MEMORY)}")
    return size


@contextmanager
def _work_folder(output: PathLike, inputs: Sequence[PathLike]) -> Iterator[Path]:
    with claim(_places(output, inputs), output, mode=0o700) as folder, writing_to(folder):
        try:
            yield folder
        except BaseException as error:
            # A reader that closes the pipe has had all that it wanted.
            if isinstance(error, BrokenPipeError) or not any(folder.glob("*.stage")):
                clear(folder)
            else:
                log.info(_KEPT, folder)
            raise
        clear(folder)


def _places(output: PathLike, inputs: Sequence[PathLike]) -> Iterator[Path]:
    path = Path(output)
    if is_standard_stream(output) or (path.exists() and not (path.is_file() or path.is_dir())):
        name = zlib.crc32(b"\0".join(os.fsencode(Path(each).resolve()) for each in inputs))
        for slot in count():
            yield Path(tempfile.gettempdir(), f"smt-work-{name:08x}-{slot}")
    check_parent(path)
    yield path.resolve().with_name(f".{path.resolve().name}.smt-work")


@contextmanager
def _connection(address: str) -> Iterator["Client"]:
    try:
        from distributed import Client
    except ImportError:
        raise SmtError("--scheduler needs Dask: pip install '.[cluster]' in smt's folder") from None
    with ExitStack() as stack:
        # Dask logs a traceback for each failure that it also raises, and that we report.
        dask_log = logging.getLogger("distributed")
        stack.callback(dask_log.setLevel, dask_log.level)
        dask_log.setLevel(logging.CRITICAL + 1)
        try:
            client = stack.enter_context(Client(address, set_as_default=False))
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise SmtError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        yield client
