"""A run that was stopped skips what it had finished, and gives the same model."""

import contextlib
import functools

import pytest

from smt.lm import Architecture, train, train_neural, training
from smt.lm.estimation import counts
from smt.lm.estimation import training as ngram_training
from smt.runtime import checkpoint
from smt.runtime.fingerprint import fingerprint
from smt.runtime.workspace import workspace
from smt.text.corpus import Corpus
from tests.lm.naive import zipf_lines


@pytest.fixture(autouse=True)
def keep_everything(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(checkpoint, "GRACE_SECONDS", 0)
    monkeypatch.setattr(ngram_training, "WORTH_KEEPING", 0)
    monkeypatch.setattr(counts, "PARTITION_TOKENS", 50)
    monkeypatch.setattr(counts, "STAGE_TOKENS", 200)
    for seed, name in enumerate(["text", "dev"]):
        (tmp_path / name).write_text("\n".join(zipf_lines(300, seed=seed)))


@contextlib.contextmanager
def watching(owner, name, stop_at=None):
    """List the calls of a function, and press Ctrl-C at one of them."""
    calls, function = [], getattr(owner, name)

    @functools.wraps(function)
    def watched(*arguments):
        calls.append(arguments)
        if len(calls) == stop_at:
            raise KeyboardInterrupt
        return function(*arguments)

    outcome = pytest.raises(KeyboardInterrupt) if stop_at else contextlib.nullcontext()
    with pytest.MonkeyPatch.context() as patch, outcome, workspace("lm"):
        patch.setattr(owner, name, watched)
        yield calls


def check_resumption(run, owner, name, stop_at):
    with watching(owner, name) as whole:
        expected = fingerprint(run())
    with watching(owner, name, stop_at):
        run()
    with watching(owner, name) as rest:
        assert fingerprint(run()) == expected
    assert len(rest) <= len(whole) - stop_at // 2


@pytest.mark.parametrize(
    ("owner", "name", "stop_at"),
    [
        (training, "stream_monolingual", 2),
        (counts, "_count_partition", 25),
        (ngram_training, "estimate", 9),
        (ngram_training, "lay_out", 14),
    ],
)
def test_an_ngram_model(owner, name, stop_at):
    def run():
        return train("text", order=3, smoothing="kneser-ney", dev="dev", prune=[0, 1], threads=1)

    check_resumption(run, owner, name, stop_at)


@pytest.mark.parametrize("change", [{"order": 2}, {"smoothing": "katz"}, {"prune": [0, 1]}, {}])
def test_other_text_or_settings_are_not_taken_for_finished_work(tmp_path, change):
    with watching(ngram_training, "lay_out", 1):
        train("text")
    if not change:
        (tmp_path / "dev").replace("text")
    expected = fingerprint(train("text", **change))
    with workspace("lm"):
        assert fingerprint(train("text", **change)) == expected


@pytest.mark.parametrize("name", ["log-linear", "lstm"])
def test_a_learnt_model(name):
    pytest.importorskip("torch", reason="needs the extra `neural`")
    from smt.lm.neural import descent

    def run():
        text, dev = (Corpus.from_lines(zipf_lines(60, seed=seed)) for seed in (0, 1))
        return train_neural(text, Architecture(name, hidden=8), dev=dev, epochs=4, threads=1)

    check_resumption(run, descent.Descent, "_step", 35)
