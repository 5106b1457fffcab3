"""The network's sums are most of a search's work, and ten times as slow if they stay scalar."""

import os
import platform
import subprocess
import sys

import pytest

COMPILE = """
import numba, numpy as np
from smt.nnjm import network
from smt.runtime.jit.kernel import kernel

@kernel
def score(tables, around, history):
    return network._event_score(tables, around, (0, 0), history, 0)

arguments = network.NO_TABLES, np.zeros(0, np.float32), np.zeros(3, np.int32)
score.compile(signature := tuple(map(numba.typeof, arguments)))
print(score.inspect_llvm(signature))
"""


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="compiles for x86-64")
def test_an_event_is_scored_with_vectors_on_a_processor_without_avx_512(tmp_path):
    (script := tmp_path / "score.py").write_text(COMPILE)
    haswell = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "", "NUMBA_BOUNDSCHECK": "0"}
    code = subprocess.check_output([sys.executable, script], env=os.environ | haswell, text=True)
    assert "<8 x float>" in code
