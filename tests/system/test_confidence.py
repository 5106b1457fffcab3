from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import CHRF

from smt import ParallelCorpus, Settings, SmtError, Translator
from smt.decode.features.language_model import LANGUAGE_MODEL, LanguageModels
from smt.runtime.job import SERIAL
from smt.system.demo import sample
from smt.system.training.confidence import grades
from smt.system.training.tuning import retuned
from smt.system.trust.confidence import default_confidence
from smt.text.sentences import Sentences

SOURCES, REFERENCES = sample("test.sv"), sample("test.en")
each_system = pytest.mark.parametrize("system", ["word", "phrase"])
words = st.lists(st.text("abå", min_size=1, max_size=5), max_size=6)


def confidences(translator, lines, **settings):
    return [found[0].confidence for found in translator.explain(lines, Settings(**settings))]


def chrf(translations, references):
    return [CHRF().sentence_score(t, [r]).score / 100 for t, r in zip(translations, references)]


@given(st.lists(st.tuples(words, words), min_size=1, max_size=4))
def test_lines_are_graded_as_sacrebleu_grades_them(pairs):
    given, wanted = ([" ".join(each) for each in side] for side in zip(*pairs))
    lengths = np.array([len(own) for own, _ in pairs])
    _, scores = grades(" ".join(given).split(), lengths, wanted)
    assert scores == pytest.approx(chrf(given, wanted))


def test_a_word_is_graded_by_its_own_ngrams_and_its_own_reference():
    matched, _ = grades(["house", "house", "a", "a"], np.array([1, 1, 2]), ["house", "cart", "a"])
    assert matched == pytest.approx([1, 0, 1 / 3, 1 / 3])


def test_words_are_scored_as_the_language_model_scores_them(systems):
    translator = systems["phrase"]
    models = translator.decoder.feature(LanguageModels)
    ids = translator.target.ids(["I", "am", "here", "here"])
    alone, in_context = models.word_scores(Sentences(ids, np.array([0, 3, 3, 4])))
    singly = models.out_of_context(Sentences(ids, np.arange(5)))
    assert alone == pytest.approx(singly[:, 0])
    model = models.models[LANGUAGE_MODEL]
    tokens = models.tokens[ids, 0]
    histories = [tokens[:0], tokens[:1], tokens[:2], tokens[:0]]
    expected = [model.next_log_probabilities(h)[token] for h, token in zip(histories, tokens)]
    assert in_context == pytest.approx(expected, abs=1e-5)


@each_system
@pytest.mark.parametrize("settings", [{}, {"direct": True}, {"search": "greedy"}])
def test_the_default_ranks_the_lines_of_an_untuned_model(systems, system, settings):
    translator = systems[system]
    scores = chrf(translator.translate(SOURCES, Settings(**settings)), REFERENCES)
    assert np.corrcoef(confidences(translator, SOURCES, **settings), scores)[0, 1] > 0.3


@each_system
def test_words_left_untranslated_lower_it(systems, system):
    known, unknown = confidences(systems[system], ["Jag är här.", "Jag är fnurglig kvastbock."])
    assert known > unknown + 0.1


@each_system
def test_every_candidate_has_its_own(systems, system):
    lines = ["", " ", "Jag är här.", "İ" * 300, "https://example.org/" + "a" * 900, "😀 ?! 12"]
    lists = systems[system].explain(lines, Settings(nbest=5))
    assert [lists[0][0].confidence, lists[1][0].confidence] == [1, 1]
    assert all(0 < each.confidence < 1 for found in lists[2:] for each in found)
    assert len({each.confidence for each in lists[2]}) > 1
    assert confidences(systems[system], [""]) == [1]


@each_system
def test_neighbouring_lines_change_nothing(systems, system):
    alone = [confidences(systems[system], [line])[0] for line in SOURCES[:20]]
    assert confidences(systems[system], SOURCES)[:20] == alone


@each_system
def test_tuning_calibrates_it_and_it_is_stored(systems, system, tmp_path):
    dev = ParallelCorpus.from_lines(SOURCES[:50], REFERENCES[:50])
    retuned(systems[system], dev, SERIAL).save(tmp_path / "model")
    tuned = Translator.load(tmp_path / "model")
    assert not np.array_equal(tuned.confidence.hidden, default_confidence().hidden)
    actual = np.mean(chrf(tuned.translate(SOURCES[50:]), REFERENCES[50:]))
    assert np.mean(confidences(tuned, SOURCES[50:])) == pytest.approx(actual, abs=0.07)


def test_a_stored_model_without_it_gets_the_default(systems):
    bundle = systems["word"].to_bundle()
    del bundle.parts["confidence"]
    assert confidences(Translator.from_bundle(bundle), SOURCES) == confidences(
        systems["word"], SOURCES
    )


@pytest.mark.parametrize(
    "damage",
    [{"calibration": np.array([np.nan, 1])}, {"calibration": np.ones(3)}, {"output": np.ones(2)}],
)
def test_a_damaged_one_is_refused(systems, damage, tmp_path):
    damaged = default_confidence()._replace(**damage)
    replace(systems["word"], confidence=damaged).save(tmp_path / "model")
    with pytest.raises(SmtError, match="damaged"):
        Translator.load(tmp_path / "model")
