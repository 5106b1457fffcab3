import os
import shutil
import subprocess
import sys
from pathlib import Path

import smt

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


def test_a_cached_kernel_follows_changes_to_what_it_imports(tmp_path):
    package = shutil.copytree(Path(smt.__file__).parent, tmp_path / "smt")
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

    assert run("Box", 2) == (14, True)
    assert run("Box", 2) == (14, False)
    assert run("Box", 3) == (21, True)
    assert run("Crate", 3) == (21, True)
