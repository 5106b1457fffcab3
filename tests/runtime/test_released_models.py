"""Models that a release stored must give what they gave then. Never remake the archives.

Each holds models of a few dozen lines of the shipped sample, the input `test.sv` and `test.en`, and
each model's output. So that it is small and complete, the phrase system's joint weights were
rounded before saving, and its letter decoder was learnt from fewer words than usual. 0.1.0 and
0.2.0 wrote format version 1, 0.3.0 version 2, and 0.4.0 version 3. The later archives hold only
translators. Those of 0.4.0 come from two weighted corpora, and `forms` translates into Swedish.
"""

import json
import re
import tarfile
from itertools import product
from pathlib import Path

import pytest

from smt import Translator

VERSIONS = "0.1.0", "0.2.0", "0.3.0", "0.4.0"
TRANSLATORS = [*product(VERSIONS, ["phrase", "word"]), ("0.4.0", "forms")]
ALIGNERS = "joint", "ibm1", "ibm2", "diagonal", "hmm", "hmm2"
NGRAM_MODELS = "ngram", "add-alpha", "merged"
LEARNT_MODELS = "mixture", "log-linear", "feed-forward", "rnn", "lstm"


@pytest.fixture(scope="module")
def released(request, tmp_path_factory):
    folder, version = tmp_path_factory.mktemp("released"), getattr(request, "param", "0.1.0")
    with tarfile.open(Path(__file__).with_name(f"models-{version}.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def lines(smt, released, monkeypatch):
    """Each line of a command's output now, beside the line that the release wrote."""
    monkeypatch.chdir(released)

    def call(model, command):
        outcome = smt(*command.split())
        assert outcome.status == 0, outcome.err
        expected = Path(f"{model}.expected").read_text("utf-8")
        return zip(outcome.out.splitlines(), expected.splitlines(), strict=True)

    return call


@pytest.mark.parametrize(("released", "model"), TRANSLATORS, indirect=["released"])
def test_translators(lines, model):
    """Protected spans, held negations and guesses change some lines on purpose."""
    protector, compared = Translator.load(model).options.protector, 0
    text = "test.en" if model == "forms" else "test.sv"
    for pair in lines(model, f"translate {model} {text} --json"):
        now, then = (json.loads(line)["translations"][0] for line in pair)
        source = protector.read([json.loads(pair[0])["source"]], pretokenized=False)
        guessed = any(each["kind"] == "guessed" for each in json.loads(pair[0])["warnings"])
        guessed |= any(then["features"].get(name) for name in ("compound", "respelt"))
        negated = source.negations.any() or re.search(r"(not|n't)\b", then["text"])
        if not (source.protected or negated or guessed):
            assert (now["text"], now["links"]) == (then["text"], then["links"])
            assert now["score"] == pytest.approx(then["score"], abs=0.01)
            compared += 1
    assert compared >= 4


@pytest.mark.parametrize(("released", "model"), TRANSLATORS, indirect=["released"])
def test_a_translator_is_the_same_once_saved_in_the_new_format(released, model, tmp_path):
    old, lines = (
        Translator.load(released / model),
        (released / "test.sv").read_text("utf-8").split("\n"),
    )
    old.save(tmp_path / "new")
    assert Translator.load(tmp_path / "new").explain(lines) == old.explain(lines)


@pytest.mark.parametrize("model", ALIGNERS)
def test_aligners(lines, model):
    for pair in lines(model, f"align test.sv test.en --load {model} --json"):
        now, then = map(json.loads, pair)
        assert now["links"] == then["links"]
        assert now["confidences"] == pytest.approx(then["confidences"], abs=0.001)
        assert now["score"] == pytest.approx(then["score"], abs=0.001)


@pytest.mark.parametrize("model", NGRAM_MODELS + LEARNT_MODELS)
def test_language_models(lines, model):
    if model in LEARNT_MODELS:
        pytest.importorskip("torch")
    for pair in lines(model, f"lm score {model} test.en"):
        now, then = ([*map(float, line.split())] for line in pair)
        assert now == pytest.approx(then, rel=0.001)
