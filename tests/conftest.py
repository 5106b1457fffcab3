import io
import logging
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from smt.cli.main import run

# Kernels check no bounds in use, so the tests compile them with the checks on.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_memory_budget(monkeypatch):
    """What earlier tests have left alive does not count against this one's `--memory`."""
    monkeypatch.setattr("smt.runtime.memory._held", {})


if "SMT_DATA" in os.environ:  # Some tests change the working folder.
    os.environ["SMT_DATA"] = str(Path(os.environ["SMT_DATA"]).resolve())


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora and other tools' files."""
    if "SMT_DATA" not in os.environ:
        pytest.skip("needs real data: set SMT_DATA to its folder")
    return Path(os.environ["SMT_DATA"])


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def smt(capsysbinary, caplog, monkeypatch):
    """Run the command line in this process: `smt("score", a, b, stdin=b"")`."""

    def call(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        caplog.clear()
        with caplog.at_level(logging.INFO, "smt"), pytest.raises(SystemExit) as stop:
            run([str(argument) for argument in arguments])
        out, err = capsysbinary.readouterr()
        messages = "".join(f"{message}\n" for message in caplog.messages)
        return Outcome(stop.value.code or 0, out.decode(), messages + err.decode())

    return call


@pytest.fixture(scope="session")
def sample_corpus():
    from smt.system.demo import sample
    from smt.text.parallel import ParallelCorpus

    return ParallelCorpus.from_lines(sample("train.sv"), sample("train.en"))


@pytest.fixture(scope="session")
def systems(sample_corpus):
    """A word-based and a phrase-based translator, trained on the shipped sample."""
    from smt.system.training.pipeline import train_translator

    return {
        system: train_translator(sample_corpus, system=system, languages=("sv", "en"))
        for system in ("word", "phrase")
    }


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    unwanted = "gpu", "quic", "background-networking", "component-update"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=[f"--disable-{each}" for each in unwanted]
        )
