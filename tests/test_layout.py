"""The package's shape: what `lint-imports` does not check."""

import tomllib
from graphlib import TopologicalSorter

import grimp

from tests.docs.pages import ROOT

FOLDERS = [file.parent for file in (ROOT / "smt").rglob("__init__.py")]


def test_no_import_goes_in_a_circle():
    graph = grimp.build_graph("smt", cache_dir=None)
    imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    found = {".".join(folder.relative_to(ROOT).parts) for folder in FOLDERS}
    assert set(listed["packages"]) == found | {"smt.corpora"}
