"""A stored translator whose checksums hold, but whose contents are wrong, never crashes."""

import tarfile
from pathlib import Path

import pytest

from smt import Settings, Translator
from tests.fuzzing import fuzz_model

RELEASED = Path(__file__).parents[1] / "runtime"
ODD = "Olofs kliniska klimatdörrar på 1970-talet", "The old houses aren't near the station door"


@pytest.mark.parametrize("model", ["0.1.0/phrase", "0.1.0/word", "0.4.0/phrase", "0.4.0/forms"])
def test_a_damaged_translator_is_refused_or_works(model, tmp_path):
    version, name = model.split("/")
    with tarfile.open(RELEASED / f"models-{version}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    text = tmp_path / ("test.en" if name == "forms" else "test.sv")
    lines = [*text.read_text("utf-8").splitlines()[:8], *ODD]

    def use(path):
        translator = Translator.load(path)
        assert len(translator.translate(lines, Settings(direct=True))) == len(lines)
        settings = Settings(nbest=2, examples=int(version == "0.4.0"))
        for best, *_ in translator.explain(lines, settings):
            for source, target in best.links:
                assert source < len(best.source_spans) and target < len(best.target_spans)

    fuzz_model(use, tmp_path / name, tmp_path, cases=120)
