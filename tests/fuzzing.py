"""Damage a good file or model in many seeded ways: each must end in success or an SmtError.

`use` takes the damaged path, and may assert that what it gets is sound. The cases run in a child
process with capped memory and time, except on Windows, which cannot fork. SMT_FUZZ=100 runs a
hundred times as many.
"""

import json
import multiprocessing
import os
import random
import re
import shutil
import signal
import sys
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest
import xxhash

from smt.runtime.errors import SmtError
from smt.runtime.files.store import MANIFEST, load_model, save_model

MEMORY = 2 << 30  # Beyond what the process holds already.
CPU_SECONDS = 20  # For one case.
WAITING_SECONDS = 300

NUMBERS = [0, -1, 1, 255, 65536, 2**31 - 1, 2**31, 2**32, 2**63, 10**30, 0.5, -1e308]
SPELLINGS = [*map(str, NUMBERS), "", "nan", "inf", "-inf", "1e999", "9" * 5000, "٣", "²", "1_0"]
VALUES = [*NUMBERS, float("nan"), float("inf"), None, True, "", "x", [], [0], ["x"], {}, {"x": 0}]
MARKS = [b"\0", b"\t", b"\n", b"\r", b" ", b"\xff", b"\xc2\xa0", b"\\", b'"', b"<", b"-", b"|||"]


def fuzz_file(use, sample, tmp_path, cases=100):
    """Try `use` on damaged copies of the file `sample`, which keep its name."""
    content = Path(sample).read_bytes()
    _fuzz(use, sample, lambda path, rng: path.write_bytes(damaged(content, rng)), tmp_path, cases)


def fuzz_model(use, model, tmp_path, cases=100):
    """Try `use` on copies of a model with wrong settings or arrays, but valid checksums."""
    kind = json.loads((Path(model) / MANIFEST).read_bytes())["kind"]

    def write(path, rng):
        bundle = load_model(model, kind)
        change = _damage_bundle(bundle, rng)
        save_model(path, kind, bundle)
        return change

    _fuzz(use, model, write, tmp_path, cases)


def fuzz_folder(use, model, tmp_path, cases=100):
    """Try `use` on copies of a model with a file lost or damaged, or the manifest rewritten."""

    def write(path, rng):
        shutil.copytree(model, path)
        file = rng.choice(sorted(path.iterdir()))
        match rng.randrange(4):
            case 0:
                file.unlink()
            case 1:
                file.write_bytes(damaged(file.read_bytes(), rng))
            case _:
                return _forge_manifest(path / MANIFEST, rng)
        return file.name

    _fuzz(use, model, write, tmp_path, cases)


def damaged(content, rng):
    """The bytes after one to three injuries."""
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(content))
        stop = min(len(content), start + rng.choice([1, 2, 8, 100]))
        before, piece, after = content[:start], content[start:stop], content[stop:]
        lines = content.splitlines(keepends=True) or [b""]
        one, other = rng.randrange(len(lines)), rng.randrange(len(lines))
        match rng.randrange(9):
            case 0:
                content = before + bytes(byte ^ 1 << rng.randrange(8) for byte in piece) + after
            case 1:
                content = before
            case 2:
                content = before + after
            case 3:
                content = before + piece * rng.choice([2, 3, 1000]) + after
            case 4:
                content = before + rng.choice(MARKS) + piece + after
            case 5:
                lines[one], lines[other] = lines[other], lines[one]
                content = b"".join(lines)
            case 6:
                lines[one] *= rng.choice([0, 2])
                content = b"".join(lines)
            case _ if numbers := list(re.finditer(rb"\d+(\.\d+)?", content)):
                start, stop = rng.choice(numbers).span()
                content = content[:start] + rng.choice(SPELLINGS).encode() + content[stop:]
    return content


def _damaged_array(array, rng):
    array = np.array(array)
    match rng.randrange(8):
        case 0:
            return array[: rng.choice([0, 1, len(array) // 2, -1])]
        case 1:
            return np.concatenate([array, array])
        case 2:
            return array.reshape(-1) if array.ndim > 1 else array[:, None]
        case 3:
            return np.zeros(array.shape, rng.choice(["u1", "i4", "i8", "f4", "f8", ">i4", "S3"]))
        case 4:
            return array[::-1]
    values = array[rng.choice(array.dtype.names)] if array.dtype.names else array
    if values.dtype.kind in "iu":
        limits = np.iinfo(values.dtype)
        above = min(int(values.max(initial=0)) + 1, limits.max)
        extremes = [0, 1, max(-1, limits.min), above, limits.min, limits.max]
    else:
        extremes = [0, -1, 1e30, np.nan, np.inf, -np.inf]
    if values.size:
        start = rng.choice([0, values.size - 1, rng.randrange(values.size)])
        values.flat[start : start + rng.choice([1, 10, values.size])] = rng.choice(extremes)
    return array


def _slots(holder, path=""):
    """Each (container, key, path) in nested dictionaries and lists; of a long list, the first."""
    for key in holder if isinstance(holder, dict) else range(min(len(holder), 3)):
        yield holder, key, f"{path}/{key}"
        if isinstance(holder[key], dict | list):
            yield from _slots(holder[key], f"{path}/{key}")


def _bundle_slots(bundle, path=""):
    for contents in (bundle.settings, bundle.arrays, bundle.files, bundle.parts):
        yield from _slots(contents, path)
    for name, part in bundle.parts.items():
        yield from _bundle_slots(part, f"{path}/{name}")


def _damage_bundle(bundle, rng):
    holder, key, path = rng.choice(list(_bundle_slots(bundle)))
    if rng.random() < 0.1 or isinstance(holder[key], type(bundle)):
        del holder[key]
        return f"without {path}"
    if isinstance(holder[key], np.ndarray):
        holder[key] = _damaged_array(holder[key], rng)
    elif isinstance(holder[key], bytes):
        holder[key] = damaged(holder[key], rng)
    else:
        holder[key] = rng.choice(VALUES)
    return f"{path} = {holder[key]!r:.200}"


def _forge_manifest(file, rng):
    manifest = json.loads(file.read_bytes())
    del manifest["checksum"]
    holder, key, path = rng.choice(list(_slots(manifest)))
    holder[key] = rng.choice(VALUES)
    if rng.random() < 0.2:
        del holder[key]
    manifest["checksum"] = xxhash.xxh3_64_hexdigest(json.dumps(manifest, sort_keys=True).encode())
    file.write_text(json.dumps(manifest))
    return path


def _fuzz(use, sample, write, tmp_path, cases):
    use(Path(sample))  # The good one must pass, and it compiles the kernels for the child.
    folder = tmp_path / f"fuzz-{Path(sample).name}"
    folder.mkdir()
    try_cases = partial(_try_cases, use, sample, write, folder)
    numbers, faults = range(cases * int(os.environ.get("SMT_FUZZ", 1))), []
    if sys.platform == "win32":
        try_cases(numbers)
    else:
        fork = multiprocessing.get_context("fork")
        running = fork.RawValue("q", 0)
        child = fork.Process(target=try_cases, args=[_capped(numbers, running)])
        child.start()
        child.join()
        if child.exitcode:
            cause = signal.strsignal(-child.exitcode) if child.exitcode < 0 else "Exited"
            faults.append(f"{cause}: {folder / str(running.value)}")
    faults += [report.read_text("utf-8") for report in sorted(folder.glob("*.fault"))]
    if faults:
        pytest.fail("\n\n".join(faults), pytrace=False)


def _capped(numbers, running):
    """The numbers, each with its own limits of time."""
    import resource

    with suppress(ValueError):  # A lower cap is in force already.
        limit = psutil.Process().memory_info().vms + MEMORY
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
    for running.value in numbers:
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)  # Either signal ends the process.
        signal.alarm(WAITING_SECONDS)
        yield running.value


def _try_cases(use, sample, write, folder, numbers):
    """Keep the input and traceback of the first case to fail at each place in the code."""
    places = set()
    for number in numbers:
        path = folder / str(number) / Path(sample).name
        path.parent.mkdir()
        change = write(path, random.Random(number))
        try:
            with suppress(SmtError):
                use(path)
        except (Exception, pytest.fail.Exception) as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if (place := (type(error), frame.filename, frame.lineno)) not in places:
                places.add(place)
                report = f"{path} ({change})\n{traceback.format_exc(limit=-4):.3000}"
                path.parent.with_suffix(".fault").write_text(report, "utf-8", "replace")
                continue
        shutil.rmtree(path.parent, ignore_errors=True)  # On Windows, `use` may still map it.
