"""The package's shape: what `lint-imports` does not check."""

from graphlib import TopologicalSorter

import grimp


def test_no_import_goes_in_a_circle():
    graph = grimp.build_graph("smt", cache_dir=None)
    imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)
