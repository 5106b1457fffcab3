"""The scripts behind the benchmarks keep up with the package."""

import runpy
import sys

import pytest

from tests.docs.pages import ROOT

SCRIPTS = [
    path
    for path in sorted((ROOT / "experiments").rglob("*.py"))
    if 'if __name__ == "__main__":' in path.read_text("utf-8")
]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_it_imports_and_shows_its_help(script, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [script.name, "--help"])
    with pytest.raises(SystemExit) as stop:
        runpy.run_path(str(script), run_name="__main__")
    assert stop.value.code == 0 and capsys.readouterr().out.startswith("usage:")
