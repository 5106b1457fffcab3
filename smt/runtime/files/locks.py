"""Hidden folders that belong to one run at a time. Even a kill unlocks them."""

import os
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from smt.runtime.errors import SmtError

Result = TypeVar("Result")

_LOCK = "lock"


@contextmanager
def claim(
    folders: Iterable[Path], output: object, *, mode: int = 0o777, wait: bool = False
) -> Iterator[Path]:
    """Make and lock the first folder that is free. At the end, remove it if it is empty."""
    for folder in folders:
        if lock := patiently(_lock, folder, mode, wait):
            break
    else:
        raise SmtError(f"cannot write {output}: another run is making it, in {folder}")
    try:
        yield folder
    finally:
        # POSIX must delete the file while it is locked, or it could be the next holder's by then.
        # Windows deletes no file that is open, which protects the next holder's.
        with suppress(OSError):
            with lock:
                if sys.platform == "win32":
                    lock.close()
                (folder / _LOCK).unlink()
            folder.rmdir()


def clear(folder: Path) -> None:
    """Empty a claimed folder of all but its lock."""
    for path in set(folder.iterdir()) - {folder / _LOCK}:
        with suppress(OSError):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def patiently(action: Callable[..., Result], *arguments: object) -> Result:
    """Retry while Windows denies access, as when a file is being read, scanned or deleted."""
    for _ in range(100 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            return action(*arguments)
        time.sleep(0.02)
    return action(*arguments)


def _lock(folder: Path, mode: int, wait: bool) -> BinaryIO | None:
    """None if another run holds the folder, or another user made it."""
    from filelock import lock_descriptor

    while True:
        is_new = False
        with suppress(FileExistsError):
            folder.mkdir(mode)
            is_new = True
        with suppress(FileNotFoundError), ExitStack() as stack:  # Its holder may be removing it.
            if not (is_new or _is_own_folder(folder.lstat())):
                return None
            file = stack.enter_context((folder / _LOCK).open("ab"))
            with suppress(OSError):  # This file system has no locks.
                if not lock_descriptor(file.fileno(), blocking=wait):
                    return None
            status = os.fstat(file.fileno())
            if sys.platform == "win32" or os.path.samestat(status, (folder / _LOCK).stat()):
                stack.pop_all()
                return file


def _is_own_folder(status: os.stat_result) -> bool:
    return stat.S_ISDIR(status.st_mode) and (
        sys.platform == "win32" or status.st_uid == os.getuid()
    )
