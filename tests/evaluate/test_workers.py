import signal

import pytest

from smt.evaluate import translation


def checked_statistics(kind, part, statistics=translation._statistics):
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    return statistics(kind, part)


def test_workers_inherit_no_handler_that_could_keep_them_alive(monkeypatch):
    monkeypatch.setattr(translation, "_statistics", checked_statistics)
    lines = ["the red fox jumped over it"] * 200
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        (bleu,) = translation.score_translations(lines, lines, metrics=["bleu"], processes=2)
    finally:
        signal.signal(signal.SIGTERM, earlier)
    assert bleu.score == pytest.approx(100)
