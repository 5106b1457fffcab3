import json
import pickle
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.significance import PairedTest

from smt.evaluate import compare_translations, score_translations
from smt.runtime.errors import SmtError
from smt.system.demo import sample


def sacrebleus(output, *references):
    for metric in BLEU(), CHRF(), TER():
        found = metric.corpus_score(output, references)
        yield found.name, pytest.approx(found.score, abs=1e-9), str(metric.get_signature())


def spoilt(lines, share, seed=0):
    choose = random.Random(seed)
    return [" ".join(word for word in line.split() if choose.random() > share) for line in lines]


def test_scores_in_parts_equal_sacrebleus_own():
    first, second, third = sample("test.en") * 2, *(sample("train.en")[n::2][:200] for n in (0, 1))
    output = [" ".join(line.split()[::-1][1:]) for line in first[:170]] + second[170:]
    scores = score_translations(output, first, second, third)
    assert scores == list(sacrebleus(output, first, second, third))


@settings(deadline=None)
@given(st.lists(st.tuples(*[st.text("abA.,1- ", max_size=9)] * 3), min_size=1, max_size=4))
def test_so_do_those_of_short_and_empty_lines(rows):
    sides = list(zip(*rows))
    assert score_translations(*sides) == list(sacrebleus(*sides))


@pytest.mark.parametrize(
    ("given_words", "wanted_words", "kinds"),
    [(8, 9, 3), (20, 18, 6), (40, 40, 2), (70, 60, 60), (1, 120, 9), (2, 130, 9), (90, 5, 9)],
)
def test_ter_has_sacrebleus_limits_and_tie_breaks(given_words, wanted_words, kinds):
    choose = random.Random(0)
    for _ in range(40 if given_words < 30 else 1):
        output, reference = (
            [" ".join(str(choose.randrange(kinds)) for _ in range(size))]
            for size in (given_words, wanted_words)
        )
        (ter,) = score_translations(output, reference, metrics=["ter"])
        assert ter.score == pytest.approx(TER().corpus_score(output, [reference]).score)


@pytest.fixture
def outputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reference = sample("train.en")[:151]
    texts = {"poor.en": spoilt(reference, 0.4), "good.en": spoilt(reference, 0.1)}
    texts |= {"close.en": spoilt(reference, 0.12, 1), "ref.en": reference}
    texts["other.en"] = spoilt(reference, 0.2, 2)
    for name, lines in texts.items():
        Path(name).write_text("\n".join(lines) + "\n", "utf-8")
    return texts


@pytest.mark.parametrize("references", [["ref.en"], ["ref.en", "other.en"]])
def test_intervals_and_p_equal_sacrebleus_paired_bootstrap(outputs, references):
    table = compare_translations(["poor.en", "close.en", "good.en"], *references)
    assert list(table.systems)[-1] == "poor.en"
    for name, kind in ("BLEU", BLEU), ("chrF2", CHRF), ("TER", TER):
        ours = {system: row[name] for system, row in table.systems.items()}
        best_first = sorted(ours, key=lambda system: ours[system].p_value is not None)
        metric = kind(references=[outputs[each] for each in references])
        systems = [(system, outputs[system]) for system in best_first]
        signatures, theirs = PairedTest(systems, {name: metric}, None, "bs")()
        assert table.signatures[name] == str(signatures[name])
        for system, wanted in zip(best_first, theirs[name]):
            score, low, high, p_value = ours[system]
            assert (score, (high - low) / 2) == pytest.approx((wanted.score, wanted.ci), abs=1e-3)
            assert p_value == wanted.p_value


def test_identical_outputs_do_not_differ(outputs):
    table = compare_translations({"a": outputs["good.en"], "b": "good.en"}, outputs["ref.en"])
    assert [each.p_value for each in table.systems["b"].values()] == [1, 1, 1]
    assert pickle.loads(pickle.dumps(table)) == table


def test_the_table_and_json(smt, outputs):
    arguments = "score", "poor.en", "good.en", "--ref", "ref.en"
    head, best, other, _, note, *_ = smt(*arguments).out.splitlines()
    assert " ".join(head.split()) == "System BLEU 95% p chrF2 95% p TER 95% p"
    assert best.split()[::3] == ["good.en", "best", "best", "best"]
    assert other.split()[::3] == ["poor.en", "<0.001", "<0.001", "<0.001"]
    assert note.startswith("Over 151 lines, against 1 reference.")
    found = json.loads(smt(*arguments, "--ref", "other.en", "--metric", "ter", "--json").out)
    assert (found["lines"], found["references"], list(found["signatures"])) == (151, 2, ["TER"])
    assert [system["name"] for system in found["systems"]] == ["good.en", "poor.en"]
    ter = found["systems"][0]["TER"]
    assert ter["low"] < ter["score"] < ter["high"] and ter["p_value"] is None


def test_one_system_gets_intervals_and_no_test(smt, outputs):
    table = smt("score", "good.en", "--ref", "ref.en", "--metric", "bleu").out
    assert table.split()[:4] == ["System", "BLEU", "95%", "good.en"] and "best" not in table


def test_files_after_the_first_are_references_and_the_run_says_so(smt, outputs, caplog):
    caplog.set_level("INFO", "smt")
    assert "nrefs:1" in smt("score", "good.en", "ref.en").out and "--ref" not in caplog.text
    assert "nrefs:2" in smt("score", "good.en", "poor.en", "ref.en").out
    assert "against 2 references" in caplog.text
    assert "smt score good.en poor.en --ref ref.en" in caplog.text


def test_blank_lines_after_the_end_are_ignored():
    assert score_translations(["a b", "", " ", ""], ["a b", "c"]) == list(
        sacrebleus(["a b", ""], ["a b", "c"])
    )


def test_mistakes_are_named(smt, outputs):
    Path("short.en").write_text("one line\n")
    assert "short.en has 1" in smt("score", "good.en", "short.en", "--ref", "ref.en").err
    assert "good.en is given twice" in smt("score", "good.en", "good.en", "--ref", "ref.en").err
    assert "give a reference" in smt("score", "good.en").err
    with pytest.raises(SmtError, match="nothing to score"):
        compare_translations([], "ref.en")
