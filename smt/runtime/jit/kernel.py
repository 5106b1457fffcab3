"""The decorators that compile functions with Numba, and own the options for it.

Compiled code allocates nothing: callers pass in every array, scratch space included. That lets it
run without reference counts, so a named tuple of arrays costs a helper nothing to receive.
"""

import contextlib
import functools
import logging
import pickle
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import xxhash
from llvmlite.binding import parse_assembly
from numba.core import serialize
from numba.core.caching import CompileResultCacheImpl, NullCache
from numba.extending import register_jitable

from smt.runtime.jit.linking import HelperCompiler, KernelCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

log = logging.getLogger(__name__)

_ROOT = Path(__file__).parents[3]  # The folder that holds the package.
_IMPORT = re.compile(rb'(?:^from |")(smt[\w.]+)(?: import|:\w+")', re.MULTILINE)
_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "fastmath": {"contract"},
    "no_cfunc_wrapper": True,
}
_HELPER = _OPTIONS | {"pipeline_class": HelperCompiler, "forceinline": False}
INLINED = _HELPER | {"forceinline": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    dispatcher = numba.njit(nogil=True, pipeline_class=KernelCompiler, **_OPTIONS)(function)
    dispatcher._cache = _KernelCache(function)
    return cast(Function, dispatcher)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. From Python it runs as plain Python."""
    return cast(Function, register_jitable(**_HELPER)(function))


def inlined(function: Function) -> Function:
    """A `helper` that is always inlined: for small functions in inner loops."""
    return cast(Function, register_jitable(**INLINED)(function))


def summing(function: Function) -> Function:
    """An `inlined` function whose sums may be reordered, which lets them vectorise.

    Elsewhere order is kept, so that a result does not depend on how long the loop around it is.
    Keep `if` out of the loop: a branch around a load of bytes vectorises only with AVX-512.
    """
    options = INLINED | {"fastmath": {"contract", "reassoc", "nsz"}}
    return cast(Function, register_jitable(**options)(function))


class _KernelCache(NullCache):  # type: ignore[misc]
    """One file for each signature: a checksum, and then Numba's pickle of the machine code.

    The checksum also covers the source of the kernel's module and of all that it imports. So a file
    that is stale, empty or half-written is never unpickled, and the kernel is compiled again.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._codec: Any = None  # Finding its folder takes time, so that waits for the first call.

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            self._codec = CompileResultCacheImpl(self._function)
        except RuntimeError:  # No folder is writable.
            _say_once("Compiling kernels; to keep them, set NUMBA_CACHE_DIR to a writable folder")
            return None
        with contextlib.suppress(OSError):
            checksum, _, code = self._file(signature, context).read_bytes().partition(b"\n")
            if checksum == self._checksum(code):
                return self._codec.rebuild(context, pickle.loads(code))
        _say_once("Compiling this command's kernels, once for this machine; allow half a minute")
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._codec and self._codec.check_cachable(compiled):
            code = serialize.dumps(_without_bitcode(*self._codec.reduce(compiled)))
            file = self._file(signature, compiled.target_context)
            with contextlib.suppress(OSError):  # A full disk costs only the next run's start.
                file.write_bytes(self._checksum(code) + b"\n" + code)

    def _file(self, signature: Any, context: Any) -> Path:
        key = signature, context.codegen().magic_tuple(), numba.config.BOUNDSCHECK
        name = f"{self._codec.filename_base}.{xxhash.xxh3_64_hexdigest(repr(key).encode())}.nbc"
        return Path(self._codec.locator.get_cache_path(), name)

    def _checksum(self, code: bytes) -> bytes:
        source = _fingerprint(Path(self._function.__code__.co_filename))
        return xxhash.xxh3_128_hexdigest(f"{numba.__version__}{source}".encode() + code).encode()


def _without_bitcode(library: Any, function: Any, *rest: Any) -> tuple[Any, ...]:
    """It would take most of the time to load, and serves only for inlining one kernel in another.

    Numba reads the entry point's name from it, so that stays.
    """
    name, kind, (machine_code, _) = library
    entry = parse_assembly(f'@"{function.llvm_cpython_wrapper_name}" = global i8 0')
    return (name, kind, (machine_code, entry.as_bitcode())), function, *rest


@functools.cache
def _say_once(message: str) -> None:
    log.info(message)


@functools.cache
def _source(module: Path) -> tuple[bytes, list[Path]]:
    """A module's text, and the modules that it names in `from smt.x import` or `"smt.x:Y"`."""
    text = module.read_bytes()
    names = (name.decode().replace(".", "/") for name in _IMPORT.findall(text))
    return text, [path for name in names if (path := _ROOT / f"{name}.py").exists()]


@functools.cache
def _fingerprint(module: Path) -> str:
    modules = [module]
    for visited in modules:
        modules += [path for path in _source(visited)[1] if path not in modules]
    return xxhash.xxh3_128_hexdigest(b"".join(_source(path)[0] for path in modules))
