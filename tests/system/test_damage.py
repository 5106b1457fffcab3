"""A stored translator whose checksums hold, but whose contents are wrong, never crashes."""

import tarfile
from pathlib import Path

import pytest

from smt import Settings, Translator
from tests.fuzzing import fuzz_model

MODELS = Path(__file__).parents[1] / "runtime/models-0.1.0.tar.xz"


@pytest.mark.parametrize("system", ["phrase", "word"])
def test_a_damaged_translator_is_refused_or_works(system, tmp_path):
    with tarfile.open(MODELS) as archive:
        archive.extractall(tmp_path, filter="data")
    lines = (tmp_path / "test.sv").read_text("utf-8").splitlines()[:8]
    lines.append("Olofs kliniska klimatdörrar på 1970-talet")

    def use(path):
        translator = Translator.load(path)
        assert len(translator.translate(lines, Settings(direct=True))) == len(lines)
        for best, *_ in translator.explain(lines, Settings(nbest=2)):
            for source, target in best.links:
                assert source < len(best.source_spans) and target < len(best.target_spans)

    fuzz_model(use, tmp_path / system, tmp_path, cases=200)
