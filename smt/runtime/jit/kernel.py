"""The decorators that compile functions with Numba, and own the options for it.

Compiled code allocates nothing: callers pass in every array, scratch space included. That lets it
run without reference counts, so a named tuple of arrays costs a helper nothing to receive.
"""

import contextlib
import functools
import hashlib
import logging
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, NullCache
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

log = logging.getLogger(__name__)

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^from (smt[\w.]+) import", re.MULTILINE)
_OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": {"contract"}}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    try:
        dispatcher._cache = _KernelCache(function)
    except RuntimeError:  # No folder is writable.
        dispatcher._cache = _NoCache()
    return cast(Function, dispatcher)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. From Python it runs as plain Python."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A `helper` that is always inlined: for small functions in inner loops."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def summing(function: Function) -> Function:
    """An `inlined` function whose sums may be reordered, which lets them vectorise.

    Elsewhere order is kept, so that a result does not depend on how long the loop around it is.
    """
    options = _OPTIONS | {"fastmath": {"contract", "reassoc", "nsz"}}
    return cast(Function, register_jitable(forceinline=True, **options)(function))


class _KernelCache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, made stale by a change to any module that the kernel's module imports."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # As the version, it is compared before unpickling, which fails if a class has moved.
        self._cache_file._version += _fingerprint(Path(function.__code__.co_filename))
        self._cache_file._source_stamp = None

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return *super()._index_key(signature, codegen), numba.config.BOUNDSCHECK

    def load_overload(self, signature: Any, context: Any) -> Any:
        # The base class first imports the whole compiler, which a cached kernel does not need.
        compiled = self._load_overload(signature, context)
        if compiled is None:
            _say_once(
                "Compiling this command's kernels, once for this machine; allow half a minute"
            )
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # A full disk costs only the next run's start.
            super().save_overload(signature, compiled)


class _NoCache(NullCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> None:
        _say_once("Compiling kernels; to keep them, set NUMBA_CACHE_DIR to a writable folder")


@functools.cache
def _say_once(message: str) -> None:
    log.info(message)


@functools.cache
def _source(module: Path) -> tuple[bytes, list[Path]]:
    """A module's text, and the modules that it takes names from with `from smt.x.y import`."""
    text = module.read_bytes()
    names = (name.decode().replace(".", "/") for name in _IMPORT.findall(text))
    return text, [path for name in names if (path := _ROOT / f"{name}.py").exists()]


@functools.cache
def _fingerprint(module: Path) -> str:
    modules = [module]
    for visited in modules:
        modules += [path for path in _source(visited)[1] if path not in modules]
    return hashlib.sha256(b"".join(_source(path)[0] for path in modules)).hexdigest()
