"""Data that is slow to work out from a library, kept in the user's cache folder."""

from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import platformdirs
import xxhash

from smt.runtime.errors import SmtError
from smt.runtime.files.store import Bundle, load_model, save_model

_KIND = "cache"


def cached(build: Callable[..., Bundle], *arguments: str, libraries: list[str]) -> Bundle:
    """`build(*arguments)`, again only once its file changes or a library is installed anew."""
    files = [build.__code__.co_filename, *(getattr(find_spec(n), "origin", "") for n in libraries)]
    stamps = [(file, Path(file).stat().st_mtime_ns) for file in files[1:]]
    key = xxhash.xxh3_64_hexdigest(Path(files[0]).read_bytes() + repr(stamps).encode())
    name = "-".join([build.__name__.strip("_"), *arguments, key])
    folder = platformdirs.user_cache_path("smt") / name
    with suppress(SmtError, OSError):
        return load_model(folder, _KIND)
    bundle = build(*arguments)
    with suppress(SmtError, OSError):  # Where nothing can be written, each run builds it.
        folder.parent.mkdir(parents=True, exist_ok=True)
        save_model(folder, _KIND, bundle)
    return bundle
