import multiprocessing
import signal

import pytest

from smt.evaluate import translation
from smt.evaluate.metrics import METRICS

LINES = ["the red fox jumped over it"] * 200
BLEU = METRICS["bleu"]


@pytest.fixture(autouse=True)
def a_process_for_each_part(monkeypatch):
    monkeypatch.setattr(translation, "_PARTS_FOR_A_PROCESS", 1)


def checked_counts(systems, references):
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    return BLEU.counts(systems, references)


def test_workers_inherit_no_handler_that_could_keep_them_alive(monkeypatch):
    monkeypatch.setitem(METRICS, "bleu", BLEU._replace(counts=checked_counts))
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        (bleu,) = translation.score_translations(LINES, LINES, metrics=["bleu"], processes=2)
    finally:
        signal.signal(signal.SIGTERM, earlier)
    assert bleu.score == pytest.approx(100)


def test_workers_may_be_spawned_as_on_windows(monkeypatch):
    monkeypatch.setattr(translation, "Pool", multiprocessing.get_context("spawn").Pool)
    output = ["the fox jumped over a log"] * 200
    spawned = translation.score_translations(output, LINES, processes=2)
    assert spawned == translation.score_translations(output, LINES)
