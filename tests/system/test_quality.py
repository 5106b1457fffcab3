"""Floors just under the figures of docs/benchmarks.md, on the real corpus."""

import pytest

import smt


@pytest.mark.parametrize(
    ("system", "floors"), [("phrase", (26.0, 50.5, 26.2)), ("word", (17.5, 36.0, 18.6))]
)
def test_bleu(data, system, floors):
    def files(name):
        return [data / "sv-en" / f"{name}.{side}" for side in ("sv", "en")]

    translator = smt.train(*files("train"), dev=files("dev"), system=system)
    for name, floor in zip(("europarl", "tatoeba", "flores"), floors):
        sources, references = (f.read_text("utf-8").split("\n")[:-1] for f in files(f"test-{name}"))
        found = translator.translate(sources)
        (bleu,) = smt.evaluate.score_translations(found, references, metrics=["bleu"])
        assert bleu.score > floor, name
