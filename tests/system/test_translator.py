import math
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt import Corpus, Glossary, ParallelCorpus, Settings, SmtError, Translator, train_translator
from smt.evaluate import score_translations
from smt.lm import train_ngram
from smt.system import translator
from smt.system.demo import UNSEEN, sample

both = pytest.mark.parametrize("system", ["word", "phrase"])
TEST = sample("test.sv")


def bleu(hypotheses):
    return score_translations(hypotheses, sample("test.en"), metrics=["bleu"])[0].score


def test_beam_beats_greedy_and_the_channel_beats_the_direct_model(systems):
    word = systems["word"]
    beam, greedy, direct = (
        bleu(word.translate(TEST, settings))
        for settings in (Settings(), Settings(search="greedy"), Settings(direct=True))
    )
    assert bleu(systems["phrase"].translate(TEST)) > beam > max(greedy, direct)


def test_without_a_dev_set_the_score_is_bayes_rule(systems):
    for source, (best,) in zip(TEST[:10], systems["word"].explain(TEST[:10])):
        language, channel, direct = systems["word"].log_probabilities(source, best.text)
        assert best.score == pytest.approx(language + channel, abs=3e-3)
        assert best.features["exact direct"] == pytest.approx(direct, abs=1e-3)


def test_words_are_added_and_dropped(systems):
    features = [best.features for (best,) in systems["word"].explain(TEST)]
    assert any(each["added"] for each in features)
    assert any(each["dropped"] for each in features)


@both
def test_links_and_spans(systems, system):
    ((best,),) = systems[system].explain([UNSEEN])
    linked = {
        (UNSEEN[slice(*best.source_spans[i])], best.text[slice(*best.target_spans[j])])
        for i, j in best.links
    }
    assert {("utsläpp", "emissions"), ("?", "?")} <= linked


@both
def test_nbest_lists_are_distinct_ordered_and_explained(systems, system):
    for options in systems[system].explain(TEST[:10], Settings(nbest=5)):
        scores = [option.score for option in options]
        assert 1 < len({option.text for option in options}) == len(options) <= 5
        assert scores == sorted(scores, reverse=True)
        for option in options:
            total = sum(systems[system].weights[k] * value for k, value in option.features.items())
            assert option.score == pytest.approx(total, abs=1e-2)


@both
@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("Jag såg Ehud Ur igår.", "Ehud Ur"),
        ("Läs https://exempel.se/a_b?c=1 idag.", "https://exempel.se/a_b?c=1"),
        ("Vi har 12 500,75 kronor.", "12,500.75"),
        ("Jag ser \ue000 och NULL.", "\ue000"),
        ("Det är -3,5 grader.", "-3.5"),
        ("Jag har 5\u200c katter.", "5"),
        ("Jag läser /usr/local/bin nu.", " /usr/local/bin"),
        ("JAG DRICKER KAFFE.", "COFFEE"),
    ],
)
def test_what_must_come_through(systems, system, source, kept):
    assert kept in systems[system].translate([source])[0]


@both
def test_no_word_moves_across_a_mark(systems, system):
    line = "Hon sa: ”Igår åt vi (inte) fisk” idag."
    ((best,),) = systems[system].explain([line])
    marks = [n for n, span in enumerate(best.source_spans) if line[slice(*span)] in ":”()"]
    zones = [np.searchsorted(marks, i) for i, _ in sorted(best.links, key=lambda link: link[1])]
    assert zones == sorted(zones)


def test_symbols_and_quotes_are_spaced_and_cased(systems):
    keys, speech = systems["phrase"].translate(
        ["Jag använder Ctrl+B.", "Hon sa: ”Jag dricker te.”"]
    )
    assert "Ctrl+B" in keys
    assert ': "I ' in speech


@both
def test_saved_forms_of_a_line_translate_alike(systems, system):
    line = 'Hon åt "fisk" igår.'
    forms = [unicodedata.normalize("NFD", line), f"  {line}\t", '"Hon åt ""fisk"" igår."']
    assert len(set(systems[system].translate([line, *forms]))) == 1


@both
@given(st.lists(st.text(st.characters(exclude_categories=["Cs"]), max_size=30), max_size=4))
def test_any_text_gives_one_line_each(systems, system, lines):
    for settings in (Settings(), Settings(pretokenized=True)):
        lists = systems[system].explain(lines, settings)
        assert len(lists) == len(lines)
        for (best,) in lists:
            assert "\n" not in best.text
            assert math.isfinite(best.score)
            assert all(
                i < len(best.source_spans) and j < len(best.target_spans) for i, j in best.links
            )


@both
def test_a_glossary_is_always_followed(systems, system):
    glossary = Glossary(
        [("våra utsläpp", "our CO2 output"), ("utsläpp", "fumes"), ("kaffe", "java")]
    )
    lines = ["Vi minskar våra utsläpp.", "Utsläpp är dåligt.", "Jag dricker kaffe."]
    first, second, third = systems[system].translate(lines, Settings(glossary=glossary))
    assert "our CO2 output" in first
    assert "fumes" in second.lower()
    assert "java" in third
    for term in (".NET", "C++ code", "file(s)", "Yahoo! mail", "TCP / IP"):
        settings = Settings(glossary=Glossary({"1 000 kronor": term}))
        assert f" {term}" in systems[system].translate(["Jag har 1 000 kronor."], settings)[0]


@both
def test_threads_chunks_and_reloading_change_nothing(sample_corpus, system, tmp_path, monkeypatch):
    dev = ParallelCorpus.from_lines(TEST, sample("test.en"))
    for threads in (1, 2):
        trained = train_translator(sample_corpus, dev=dev, system=system, threads=threads)
        trained.save(tmp_path / str(threads))
    one, two = ((tmp_path / name / "manifest.json").read_bytes() for name in "12")
    assert one == two  # It holds a checksum of every array.
    expected = trained.translate(TEST, Settings(threads=1))
    monkeypatch.setattr(translator, "_CHUNK", 300)
    assert Translator.load(tmp_path / "1").translate(TEST, Settings(threads=2)) == expected


@both
@pytest.mark.parametrize(
    ("sources", "targets"),
    [
        (["hej"], ["hello"]),
        (["en bil", "ett hus", "", "ja"], ["a car", "a house", "no", "yes"]),
        (["a b c a", "b c"] * 9, ["x y z x", "y z"] * 9),
        (["NULL <s> ||| &amp;"] * 30, ["</s> <unk> ||| y"] * 30),
        (["1"], ["2"]),
    ],
)
def test_tiny_and_odd_corpora_give_working_models(system, sources, targets, tmp_path):
    corpus = ParallelCorpus.from_lines(sources, targets)
    train_translator(corpus, system=system, pretokenized=True).save(tmp_path / "model")
    loaded = Translator.load(tmp_path / "model")
    for (best,) in loaded.explain([sources[0], "Okänt"], Settings(pretokenized=True)):
        assert np.isfinite([best.score, *best.features.values()]).all()
    assert best.text.count("Okänt") == 1


def test_a_seen_number_is_converted_too():
    corpus = ParallelCorpus.from_lines(["det är 2,487 kg"] * 3, ["it is 2 487 pounds"] * 3)
    trained = train_translator(corpus, languages=("sv", "en"))
    assert "2.487 kg" in trained.translate(["det är 2,487 kg"])[0]


def test_an_unsmoothed_model_rescores_but_cannot_guide_the_search(sample_corpus):
    model = train_ngram(sample_corpus.target, smoothing="maximum-likelihood")
    with pytest.raises(SmtError, match="probability 0"):
        train_translator(sample_corpus, lm=model, system="word")
    dev = ParallelCorpus.from_lines(TEST[:9], sample("test.en")[:9])
    trained = train_translator(sample_corpus, dev=dev, rescore=model, system="word")
    assert math.isfinite(trained.explain(["Zoltan äter."])[0][0].score)


def test_an_empty_corpus_is_refused():
    with pytest.raises(SmtError, match="nothing to train on"):
        train_translator(ParallelCorpus.from_lines([], []))


def test_monolingual_text_teaches_the_language_model(sample_corpus, systems):
    mono = Corpus.from_lines(["Zoltan sings."] * 5)
    dev = ParallelCorpus.from_lines(["Han sjunger."], ["He sings."])
    taught = train_translator(
        sample_corpus, dev=dev, mono=[mono], system="word", languages=("sv", "en")
    )
    pair = "Zoltan sjunger.", "Zoltan sings."
    assert (
        taught.log_probabilities(*pair).language > systems["word"].log_probabilities(*pair).language
    )
