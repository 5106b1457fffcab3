"""What a long job may use besides threads: memory, a folder on disk, and a Dask cluster.

Memory belongs to the process, so there is one workspace at a time and every thread sees it.
"""

import logging
import os
import shutil
import tempfile
import time
import weakref
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from smt.runtime.arrays import Array
from smt.runtime.errors import SmtError
from smt.runtime.memory import format_size, installed_memory, parse_size
from smt.runtime.output import PathLike, check_parent, is_standard_stream, locked, writing_to
from smt.runtime.threads import thread_count

if TYPE_CHECKING:
    from distributed import Client

log = logging.getLogger(__name__)

LEAST_MEMORY = 512 << 20
_DEFAULT_SHARE = 0.75
_INTERPRETER = 256 << 20  # Python, the libraries, and a few chunks.
_LEAST_HELD = 4 << 20  # Smaller arrays are part of the interpreter's share.


@dataclass(frozen=True)
class Workspace:
    memory: int | None = None
    folder: Path | None = None
    client: "Client | None" = None
    started: float = field(default_factory=time.monotonic)


_open = [Workspace()]
_held: dict[int, int] = {}  # The bytes of each array that `hold` was given, by its id.


def current() -> Workspace:
    return _open[-1]


def allowance() -> int:
    """The bytes that the whole process may hold."""
    return current().memory or int(_DEFAULT_SHARE * installed_memory())


def hold(*arrays: Array) -> None:
    """Count arrays that are read at random against the allowance, for as long as they live."""
    for array in arrays:
        if array.nbytes >= _LEAST_HELD:
            _held[id(array)] = array.nbytes
            weakref.finalize(array, _held.pop, id(array), None)


def _room() -> int:
    return allowance() - _INTERPRETER - sum(_held.copy().values())


def fits(size: int) -> bool:
    """Whether this many more bytes may be read at random."""
    return size <= _room()


def affordable_threads(threads: int | None, each: int) -> int:
    """`thread_count`, or fewer if the allowance cannot give `each` bytes to every thread."""
    return max(1, min(thread_count(threads), _room() // each))


def require_memory(size: int, what: str, cure: str) -> None:
    """Refuse to build `what` if the `size` bytes of it that are read at random cannot fit."""
    if not fits(size):
        needed = allowance() - _room() + size
        raise SmtError(
            f"{what} needs about {format_size(needed)} of memory, and {format_size(allowance())} "
            f"is allowed; raise --memory, or {cure}"
        )


@contextmanager
def workspace(
    output: PathLike | None = None,
    *,
    inputs: Sequence[PathLike] = (),
    memory: int | str | None = None,
    scheduler: "str | Client | None" = None,
) -> Iterator[None]:
    """Work within `memory`, on the Dask cluster at `scheduler`. None leaves a setting as it is.

    Given the `output` that the work is for, finished stages wait in a hidden folder beside it until
    the block ends without an error, so that running the block again resumes it. For `-` or a
    device, that folder is among the temporary files, and is known by the `inputs`.
    """
    space = current()
    with ExitStack() as stack:
        if memory is not None:
            space = replace(space, memory=_checked_size(memory))
        if output is not None:
            folder = stack.enter_context(_work_folder(output, inputs))
            space = replace(space, folder=folder, started=time.monotonic())
        if isinstance(scheduler, str):
            scheduler = stack.enter_context(_connection(scheduler))
        if scheduler is not None:
            space = replace(space, client=scheduler)
        _open.append(space)
        stack.callback(_open.pop)
        yield


def temporary_folder() -> Path:
    return current().folder or Path(tempfile.gettempdir())


def _checked_size(memory: int | str) -> int:
    size = parse_size(memory) if isinstance(memory, str) else memory
    if size < LEAST_MEMORY:
        raise SmtError(f"--memory must be at least {format_size(LEAST_MEMORY)}")
    return size


@contextmanager
def _work_folder(output: PathLike, inputs: Sequence[PathLike]) -> Iterator[Path]:
    for folder in _places(output, inputs):
        folder.mkdir(mode=0o700, exist_ok=True)
        with locked(folder, wait=False) as ours:
            if ours and folder.lstat().st_uid == os.getuid():
                with _removed_when_done(folder), writing_to(folder):
                    yield folder
                return
    raise SmtError(f"cannot write {output}: another run is making it, in {folder}")


@contextmanager
def _removed_when_done(folder: Path) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A reader that closes the pipe has had all that it wanted.
        if isinstance(error, BrokenPipeError) or not any(folder.glob("*.stage")):
            shutil.rmtree(folder, ignore_errors=True)
        else:
            log.info(f"Finished work is kept in {folder}. Run the command again, or delete that")
        raise
    shutil.rmtree(folder)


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
        raise SmtError("--scheduler needs Dask: pip install 'smt-translate[cluster]'") from None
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
