"""A model is the same however its work is cut up, and wherever its arrays live."""

import re

import pytest

from smt.lm import train_ngram
from smt.lm.estimation import backoff, counts, pruning
from smt.lm.estimation.smoothing import SMOOTHERS
from smt.lm.ngram import layout, levels
from smt.lm.training import train_mixed
from smt.runtime import disk, workspace
from smt.runtime.errors import SmtError
from smt.runtime.job import SERIAL
from smt.text.corpus import Corpus
from tests.lm.naive import zipf_lines

TEXT = Corpus.from_lines(zipf_lines(400))


def cells(model):
    return model.tables.keys.tobytes()


def spill_in_small_blocks(monkeypatch):
    monkeypatch.setattr(disk, "is_large", bool)
    for module in levels, backoff:
        monkeypatch.setattr(module, "NGRAMS_AT_ONCE", 50)
    for module in counts, backoff, pruning, layout:
        monkeypatch.setattr(module, "MOST_IN_MEMORY", 0)


@pytest.mark.parametrize("smoothing", SMOOTHERS)
@pytest.mark.parametrize("prune", [(), (0, 0, 1), (1, 2), (0, 10_000)])
def test_blocks_on_disk_give_the_same_model(monkeypatch, smoothing, prune):
    whole = train_ngram(TEXT, 4, smoothing=smoothing, prune=prune)
    spill_in_small_blocks(monkeypatch)
    assert cells(train_ngram(TEXT, 4, smoothing=smoothing, prune=prune)) == cells(whole)


def test_blocks_on_disk_give_the_same_mixture(monkeypatch):
    corpora = [TEXT, Corpus.from_lines(zipf_lines(300, seed=1))]
    whole = train_mixed(corpora, None, 3, pruning.Pruning(()), SERIAL).model
    spill_in_small_blocks(monkeypatch)
    assert cells(train_mixed(corpora, None, 3, pruning.Pruning(()), SERIAL).model) == cells(whole)


@pytest.mark.parametrize("prune", [(), (0, 0, 1), (0, 2)])
def test_the_size_is_known_from_the_counts(prune):
    counted = counts.count_ngrams(TEXT.sentences, len(TEXT.vocabulary), 4, SERIAL)
    size = len(cells(train_ngram(TEXT, 4, prune=prune)))
    assert pruning.model_bytes(counted, prune) == pytest.approx(size, abs=24)


def test_a_model_that_cannot_fit_is_refused_with_a_pruning_that_does(monkeypatch):
    room = len(cells(train_ngram(TEXT))) // 4
    monkeypatch.setattr("smt.runtime.memory._INTERPRETER", workspace.LEAST_MEMORY - room)
    with workspace.workspace(memory=workspace.LEAST_MEMORY):
        with pytest.raises(SmtError, match=r"needs about \d+M of memory") as refusal:
            train_ngram(TEXT)
        option = re.search(r"--prune ([\d,]+)", str(refusal.value))[1]
        assert len(cells(train_ngram(TEXT, prune=list(map(int, option.split(",")))))) <= room


@pytest.mark.parametrize(("spare", "prune"), [(-1, [0, 0, 1]), (0, [])])
def test_a_translator_prunes_only_the_model_of_a_large_text(spare, prune):
    rule = pruning.Pruning((0, 0, 1, 2), len(TEXT.sentences.words) + spare)
    model = train_mixed([TEXT], None, 3, rule, SERIAL).model
    assert cells(model) == cells(train_ngram(TEXT, 3, prune=prune))
