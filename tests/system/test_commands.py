import json
from importlib.resources import files

import pytest

from smt import Settings, Translator, train
from smt.system.demo import UNSEEN

SAMPLE = files("smt.corpora") / "sample"
TRAIN, TEST = ([SAMPLE / f"{name}.{side}" for side in ("sv", "en")] for name in ("train", "test"))


def test_demo(smt):
    status, out, _ = smt("demo")
    assert status == 0
    assert UNSEEN in out
    assert "BLEU" in out


@pytest.mark.parametrize("options", [[], ["--system", "word", "--aligner", "hmm"]])
def test_train_translate_and_score(smt, tmp_path, options):
    model, output = tmp_path / "model", tmp_path / "out.en"
    assert smt("train", *TRAIN, *options, "-o", model).status == 0
    assert smt("translate", model, TEST[0], "-o", output).status == 0
    scores = json.loads(smt("score", output, TEST[1], "--json").out)
    assert scores["BLEU"]["score"] > 40
    assert "tok:13a" in scores["BLEU"]["signature"]
    assert set(scores) == {"BLEU", "chrF2", "TER"}


def test_ter_refuses_a_line_that_would_take_minutes(smt, tmp_path):
    (tmp_path / "long").write_text("word " * 600)
    assert "--metric bleu" in smt("score", tmp_path / "long", tmp_path / "long").err
    assert "100.00" in smt("score", tmp_path / "long", tmp_path / "long", "--metric", "bleu").out


def test_a_given_language_model_and_a_rescoring_one(smt, tmp_path):
    lm, model = tmp_path / "lm.arpa", tmp_path / "model"
    assert smt("lm", "train", TEST[1], "--tokenize", "--order", 3, "-o", lm).status == 0
    assert (
        smt("train", *TRAIN, "--dev", *TEST, "--lm", lm, "--rescore", lm, "-o", model).status == 0
    )
    ((best,),) = Translator.load(model).explain(["Jag dricker kaffe."])
    assert best.features["rescoring model"] == pytest.approx(
        best.features["language model"], abs=1e-3
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([TRAIN[0], TEST[1]], "1,100 lines but"),
        ([*TRAIN, "--system", "word", "--aligner", "hmm2"], "ibm1, hmm"),
        ([TRAIN[0], "missing.en"], "missing.en"),
    ],
)
def test_a_mistake_gets_one_message(smt, tmp_path, arguments, cause):
    status, _, err = smt("train", *arguments, "-o", tmp_path / "model")
    assert status == 2
    assert cause in err
    assert not list(tmp_path.iterdir())


def test_unknown_words_are_guessed_from_real_text(data):
    corpus = [data / f"sv-en/train.{side}" for side in ("sv", "en")]
    translator = train(*corpus, dev=[data / f"sv-en/dev.{side}" for side in ("sv", "en")])
    expected = {
        "De kliniska resultaten är bra.": "clinical",
        "Jag talade med diabetesföreningen.": "diabetes association",
        "Vi diskuterar OS-programmet.": "OS programme",
        "Jag läste Rudds bok.": "Rudd's book",
        "Jag träffade Ehud Ur i går.": "Ehud Ur",
    }
    for options, words in zip(
        translator.explain(list(expected), Settings(nbest=10)), expected.values()
    ):
        assert any(words in option.text for option in options)
