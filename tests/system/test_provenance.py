"""The training sentences behind a translation's phrases."""

import json

import pytest

from smt import Settings, SmtError, Translator, train
from smt.system.demo import sample


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("provenance")
    for code in "sv", "en":
        lines = ["", *sample(f"train.{code}")[:400]]
        (folder / f"old.{code}").write_text("\n".join(lines) + "\n", "utf-8")
    (folder / "new.tsv").write_text("Jag ser en tax.\tI see a dachshund.\n", "utf-8")
    train(folder / "old.sv", folder / "old.en", corpora=folder / "new.tsv").save(folder / "model")
    return folder


def test_each_phrase_names_lines_that_hold_it(folder):
    lines = sample("test.sv")[:30]
    sides = [
        (folder / f"old.{code}").read_text("utf-8").lower().split("\n") for code in ("sv", "en")
    ]
    named = 0
    for line, (best,) in zip(
        lines, Translator.load(folder / "model").explain(lines, Settings(examples=2))
    ):
        assert "".join(best.text[slice(*each.target)] for each in best.phrases).replace(
            " ", ""
        ) == best.text.replace(" ", "")
        for source, target, examples in best.phrases:
            assert len(set(examples)) == len(examples) <= 2
            for example in examples:
                if example.file == "old.sv and old.en":
                    assert line[slice(*source)].lower() in sides[0][example.line - 1]
                    assert best.text[slice(*target)].lower() in sides[1][example.line - 1]
                    named += 1
    assert named > 50


def test_json_has_examples_only_when_asked(smt, folder):
    (folder / "in.sv").write_text("Jag ser en tax.\n", "utf-8")
    plain, asked = (
        json.loads(smt("translate", folder / "model", folder / "in.sv", "--json", *more).out)
        for more in ([], ["--examples", "1"])
    )
    assert "phrases" not in plain["translations"][0]
    examples = [
        each for phrase in asked["translations"][0]["phrases"] for each in phrase["examples"]
    ]
    wanted = {
        "file": "new.tsv",
        "line": 1,
        "source": "jag ser en tax .",
        "target": "I see a dachshund .",
    }
    assert wanted in examples
    assert str(folder) not in (folder / "model/manifest.json").read_text("utf-8")


def test_a_model_with_no_training_text_says_so(folder):
    model = train(folder / "old.sv", folder / "old.en", system="word")
    with pytest.raises(SmtError, match="cannot name its training sentences"):
        model.explain(["Hej"], Settings(examples=1))
