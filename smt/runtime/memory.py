"""How much memory there is, how much is in use, and sizes as people write them."""

import contextlib
import ctypes
import functools
import os
import re
import sys
import weakref
from pathlib import Path

import numpy as np

from smt.runtime.arrays import Array
from smt.runtime.errors import SmtError

_UNITS = {"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}
_SIZE = re.compile(r"(\d+\.?\d*) ?([kmgt])(?:i?b)?", re.IGNORECASE)
_INTERPRETER = 256 << 20  # Python, the libraries, and a few chunks.
_LEAST_HELD = 4 << 20  # Smaller arrays are part of the interpreter's share.

_held: dict[int, int] = {}  # The bytes of each array that `hold` was given, by its id.


def parse_size(text: str) -> int:
    """The bytes in a size such as `500M` or `1.5G`."""
    if not (match := _SIZE.fullmatch(text.strip())):
        raise SmtError(f"{text!r} is not a size; write a number and a unit, such as 500M or 4G")
    return int(float(match[1]) * _UNITS[match[2].lower()])


def format_size(size: int) -> str:
    """Rounded up, in a form that `parse_size` reads."""
    if size < _UNITS["g"]:
        return f"{-(-size // _UNITS['m'])}M"
    return f"{-(-10 * size // _UNITS['g']) / 10:g}G"


@functools.cache
def installed_memory(root: Path = Path("/")) -> int:
    """The machine's memory, or less where a container or a batch system sets a limit."""
    if sys.platform == "linux":  # Every command asks, and importing psutil takes 10 ms.
        limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    else:
        import psutil

        limits = [psutil.virtual_memory().total]
    membership = root / "proc/self/cgroup"
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controllers, group = line.split(":", 2)
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        for each in Path(group), *Path(group).parents:
            with contextlib.suppress(OSError, ValueError):  # No such limit, or "max".
                limits.append(
                    int(Path(f"{root}/sys/fs/cgroup/{controllers}{each}/{name}").read_text())
                )
    return min(limits)


def resident_memory() -> int:
    """This process's resident size, mapped pages included."""
    import psutil

    return int(psutil.Process().memory_info().rss)


def hold(*arrays: Array) -> None:
    """Count arrays that are read at random as committed, for as long as they live."""
    for array in arrays:
        if array.nbytes >= _LEAST_HELD:
            _held[id(array)] = array.nbytes
            weakref.finalize(array, _held.pop, id(array), None)


def committed_memory() -> int:
    """The bytes that this process cannot do without, whichever job they serve."""
    return _INTERPRETER + sum(_held.copy().values())


def keep_freed_blocks() -> None:
    """Once glibc has freed one block this large, it keeps the memory of smaller ones for reuse.

    Otherwise each block faults its pages in anew.
    """
    np.empty(30 << 20, np.uint8)


def return_freed_blocks() -> None:
    """Make glibc hand back the memory that it keeps for reuse."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
