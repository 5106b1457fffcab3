"""Training on several corpora: their weights, and the pairs that are held out to learn them."""

import logging

import numpy as np
import pytest

import smt as api
from smt.nnjm.training import epochs_of
from smt.runtime.job import SERIAL
from smt.system.demo import sample
from smt.system.training import held_out, pipeline
from smt.system.training.data import prepare
from smt.text.corpora.left_out import Part
from tests.system.test_training import write_lines

VERBS = {"Öppna": "Open", "Stäng": "Close", "Spara": "Save", "Kopiera": "Copy", "Flytta": "Move"}
MANUAL = [
    (f"{verb} boken på sidan {n}.", f"{english} the workbook on tab {n}.")
    for n in range(40)
    for verb, english in VERBS.items()
]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for side, lines in zip(("sv", "en"), zip(*MANUAL)):
        write_lines(tmp_path / f"main.{side}", sample(f"train.{side}")[:800])
        write_lines(tmp_path / f"manual.{side}", lines)
        write_lines(tmp_path / f"few.{side}", lines[:20])
    return "main.sv", "main.en", "--corpus", "manual.sv", "--corpus", "manual.en"


def test_the_corpus_that_resembles_the_job_counts_most(smt, files, tmp_path):
    outcome = smt("train", *files, "--in-domain", tmp_path / "manual.en", "-o", "model")
    assert "Held out 40 pairs" in outcome.err
    assert "manual.sv and manual.en: weight 1.00, for 160 pairs" in outcome.err
    assert "main.sv and main.en: weight 0." in outcome.err
    translator = api.Translator.load("model")
    offsets, weights = translator.decoder.index.weighting
    assert np.diff(offsets)[1] == len(MANUAL) and weights[0] < 0.5
    assert translator.translate(["Stäng boken på sidan 77."]) == ["Close the workbook on tab 77."]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--in-domain", "few.sv"], "a file of one of the corpora"),
        (["--corpus", "few.sv", "--corpus", "few.en", "--in-domain", "few.sv"], "needs 150"),
        (["--in-domain", "manual.sv", "--dev", "few.sv", "few.en"], "stands in for --dev"),
        (["--in-domain", "manual.sv", "--system", "word"], "phrase-based"),
    ],
)
def test_a_corpus_that_cannot_guide_is_refused(smt, files, options, message):
    outcome = smt("train", *files, *options, "-o", "model")
    assert outcome.status == 2 and message in outcome.err


def test_the_dev_set_decides_and_an_empty_or_tiny_corpus_does_no_harm(sample_corpus, caplog):
    manual = api.ParallelCorpus.from_lines(*zip(*MANUAL))
    tiny = api.ParallelCorpus.from_lines(["", "En enhörning."], ["", "A unicorn."])
    corpus = manual.join([sample_corpus, tiny, manual])
    parts = [Part("a", len(sample_corpus)), Part("b", 1), Part("c", 1), Part("d", len(manual))]
    dev = api.ParallelCorpus.from_lines(sample("test.sv"), sample("test.en"))
    with caplog.at_level(logging.INFO, "smt"):
        data = prepare(corpus, parts, dev, [Part("dev", len(dev))], SERIAL, languages=("sv", "en"))
    general, _, small, unlike = data.domains.weights
    assert min(general, small) > 0.8 and unlike < 0.7
    assert data.final is None


def test_held_out_pairs_are_new_in_tuning_and_known_afterwards(sample_corpus, systems, monkeypatch):
    monkeypatch.setattr(held_out, "_LEAST_TO_HOLD_OUT", 1000)
    pair = ["Vi såg en enhörning."], ["We saw a unicorn."]
    corpus = sample_corpus.join([api.ParallelCorpus.from_lines(*pair), sample_corpus])
    tuned, trials = pipeline.tuned, []
    monkeypatch.setattr(pipeline, "tuned", lambda *given: trials.append(given[0]) or tuned(*given))
    translator = api.train_translator(corpus)
    assert "unicorn" not in trials[0].target.words
    assert "enhörning" not in trials[0].reader.vocabulary.words
    assert translator.weights != systems["phrase"].weights
    assert len(translator.origins.lines) == len(systems["phrase"].origins.lines) + 1
    assert translator.translate(pair[0]) == pair[1]


def test_small_corpora_and_repeated_sentences_are_not_held_out(sample_corpus, monkeypatch):
    monkeypatch.setattr(held_out, "_LEAST_TO_HOLD_OUT", 1000)
    small = api.ParallelCorpus.from_lines(*zip(*MANUAL))
    stock = api.ParallelCorpus.from_lines(["Applåder ."] * 300, ["Applause ."] * 300)
    corpus = small.join([small, stock, sample_corpus])
    parts = [Part("small", len(small)), Part("large", len(corpus) - len(small))]
    chosen = held_out.held_out_of(corpus, parts, None)
    assert chosen.sum() >= 30 and not chosen[: len(small) + 300].any()


def test_the_nnjm_reads_every_pair_and_ends_on_the_heavy_ones():
    order = epochs_of(np.repeat([0.1, 1], 1000), np.ones(2000), 4, np.random.default_rng(0))
    assert sorted(order[:2000]) == list(range(2000))
    assert np.mean(order[-1000:] >= 1000) == pytest.approx(1 / 1.1, abs=0.03)
