import os
import pickle
from functools import partial

import numpy as np
import pytest

from smt import Corpus, workspace
from smt.runtime import checkpoint
from smt.runtime.checkpoint import checkpointed, map_groups
from smt.runtime.fingerprint import fingerprint
from smt.runtime.job import Job
from smt.text.sentences import Sentences

calls = []


@pytest.fixture(autouse=True)
def keep_everything(monkeypatch):
    monkeypatch.setattr(checkpoint, "GRACE_SECONDS", 0)
    calls.clear()


def interrupted(output, work):
    with pytest.raises(KeyboardInterrupt), workspace(output, threads=1) as job:
        work(job)
        raise KeyboardInterrupt
    return job.folder


def noted(value):
    calls.append(value)
    return value


@checkpointed
def echo(value, job):
    return noted(value)


def series(job):
    return map_groups(noted, (), [[0], [1, 2], [3]], list, job)


@checkpointed
def total(job):
    return sum(map(sum, series(job)))


def test_a_stage_is_kept_until_the_job_is_done(tmp_path):
    value = Corpus.from_lines(["a b", "", "b"]), np.float32(2)
    interrupted(tmp_path / "out", partial(echo, value))
    with workspace(tmp_path / "out", threads=2, memory="1G") as job:
        again, number = echo(value, job)
        assert len(calls) == 1
        assert echo(5, job) == 5
    assert (list(again.lines()), number) == (["a b", "", "b"], 2)
    assert not list(tmp_path.iterdir())


def test_a_series_computes_only_what_is_missing_and_gives_way_to_its_sum(tmp_path):
    interrupted(tmp_path / "out", lambda job: next(series(job)))
    folder = interrupted(tmp_path / "out", total)
    assert calls == [0, 1, 2, 3]
    assert len(list(folder.iterdir())) == 1


@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b"x" + b[1:], lambda b: b""])
def test_a_damaged_stage_is_run_again(tmp_path, damage):
    (file,) = interrupted(tmp_path / "out", partial(echo, np.arange(9))).iterdir()
    file.write_bytes(damage(file.read_bytes()))
    with workspace(tmp_path / "out") as job:
        assert echo(np.arange(9), job).tolist() == [*range(9)]
    assert len(calls) == 2


@checkpointed
def doubled(job):
    return 2 * echo(np.arange(1000), job), echo(np.arange(9), job)


def test_large_results_outlive_their_stages_and_the_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("smt.runtime.disk._LARGE", 0)
    folder = interrupted(tmp_path / "out", doubled)
    assert len(list(folder.iterdir())) == 1
    with workspace(tmp_path / "out") as job:
        large, _ = doubled(job)
    assert (large.sum(), len(calls)) == (999_000, 2)
    assert not list(tmp_path.iterdir())


@checkpointed
def a_function(job):
    return os.getcwd


def test_a_stage_cannot_name_a_function(tmp_path):
    interrupted(tmp_path / "out", a_function)
    with pytest.raises(pickle.UnpicklingError), workspace(tmp_path / "out") as job:
        a_function(job)


def test_a_key_cannot_hide_an_input_in_a_closure(tmp_path):
    hidden = 1

    @checkpointed
    def driver(job):
        return hidden

    with pytest.raises(TypeError, match="may hide an input"), workspace(tmp_path / "out") as job:
        driver(job)


def test_fingerprints_tell_near_things_apart():
    lines = ["a b"], ["a c"], ["a", "b"], ["a b", ""]
    values = [*map(Corpus.from_lines, lines), Sentences.of([[0, 1]]), {"a": 1}, {"a": 2}]
    values += [("a", "b"), ("ab",), (("a",), "b"), 1, "1", None, np.zeros(2), np.zeros((1, 2))]
    values += [noted, series, partial(noted, 1), *map(np.random.default_rng, (0, 1))]
    assert len(set(map(fingerprint, values))) == len(values)
    assert fingerprint(Corpus.from_lines(["a  b"])) == fingerprint(values[0])
    assert fingerprint(Job(1)) == fingerprint(Job(2, 1 << 30))


def test_a_file_is_known_by_its_contents(tmp_path):
    (file := tmp_path / "text").write_text("one")
    before = fingerprint(file)
    file.write_text("two")
    assert fingerprint(file) != before


def test_a_stage_that_is_met_twice_is_no_resumption(tmp_path, caplog):
    caplog.set_level("INFO", "smt")
    interrupted(tmp_path / "out", lambda job: [echo(1, job), echo(1, job)])
    assert calls == [1] and "Resuming" not in caplog.text
    interrupted(tmp_path / "out", lambda job: echo(1, job))
    assert calls == [1] and "Resuming" in caplog.text
