"""The package's shape: what `lint-imports` does not check."""

import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from pathlib import Path

import grimp
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def test_no_import_goes_in_a_circle():
    graph = grimp.build_graph("smt", cache_dir=None)
    imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_the_declared_dependencies_are_those_imported():
    pyproject = Path(__file__).parents[1] / "pyproject.toml"
    project = tomllib.loads(pyproject.read_text("utf-8"))["project"]
    extras = [each for name, each in project["optional-dependencies"].items() if name != "dev"]
    declared = {
        Requirement(each).name for some in [project["dependencies"], *extras] for each in some
    }
    graph = grimp.build_graph("smt", include_external_packages=True, cache_dir=None)
    modules = {each.partition(".")[0] for each in graph.modules} - {"smt", *sys.stdlib_module_names}
    providers = packages_distributions()
    imported = {canonicalize_name(name) for each in modules for name in providers[each]}
    assert imported - declared <= {"llvmlite", "distributed"}  # They come with Numba and Dask.
    assert declared - imported <= {"python-multipart", "dask"}  # Others import them for us.
