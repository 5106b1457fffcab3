import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import smt
from smt.runtime.jit.kernel import helper, inlined, kernel

HELPER = """
from typing import NamedTuple
from smt.runtime.jit.kernel import helper

class {name}(NamedTuple):
    value: int

@helper
def scaled(box):
    return {factor} * box.value
"""
CALLER = """
import logging
from smt.runtime.jit.kernel import kernel
from smt.scaling import scaled, {name}

@kernel
def call(box):
    return scaled(box)

logging.basicConfig(level=logging.INFO)
print(call({name}(7)))
"""


@pytest.fixture
def run(tmp_path):
    """Call a kernel in a new process: its result, and whether it was compiled."""
    source, ignore = Path(smt.__file__).parent, shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(source, tmp_path / "smt", ignore=ignore)
    variables = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}

    def run(name, factor):
        (package / "scaling.py").write_text(HELPER.format(name=name, factor=factor))
        (package / "calling.py").write_text(CALLER.format(name=name))
        done = subprocess.run(
            [sys.executable, "-m", "smt.calling"],
            cwd=tmp_path,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            check=True,
        )
        return int(done.stdout), "Compiling" in done.stderr

    return run


@helper
def _collatz_steps(number):
    steps = 0
    while number > 1:
        number, steps = 3 * number + 1 if number % 2 else number // 2, steps + 1
    return steps


@inlined
def _either_way(number):
    return _collatz_steps(number) - _collatz_steps(number + 1)


@kernel
def _first(number):
    return _either_way(number) + _collatz_steps(2 * number)


@kernel
def _second(number):
    return _either_way(number)


def test_kernels_share_helpers_that_call_helpers():
    for number in range(1, 30):
        assert _second(number) == _either_way(number)
        assert _first(number) == _either_way(number) + _collatz_steps(number) + 1


def test_a_cached_kernel_follows_changes_to_what_it_imports(run):
    assert run("Box", 2) == (14, True)
    assert run("Box", 2) == (14, False)
    assert run("Box", 3) == (21, True)
    assert run("Crate", 3) == (21, True)


def test_a_damaged_cache_is_compiled_again_and_mended(run, tmp_path):
    assert run("Box", 2) == (14, True)
    (file,) = (tmp_path / "cache").glob("*/*")
    whole = file.read_bytes()
    half = len(whole) // 2
    for damaged in b"", whole[:half], whole[:half] + bytes(512) + whole[half + 512 :]:
        file.write_bytes(damaged)
        assert run("Box", 2) == (14, True)
    assert run("Box", 2) == (14, False)
