"""Threads that work at once get what each would get alone."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from importlib.resources import files

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import smt
from smt.runtime import checkpoint
from smt.runtime.blas import single_threaded_blas
from smt.runtime.fingerprint import fingerprint
from smt.runtime.job import Job
from smt.system.demo import sample

SAMPLE = files("smt.corpora") / "sample"
SV, EN = SAMPLE / "train.sv", SAMPLE / "train.en"


def at_once(*functions):
    start = threading.Barrier(len(functions))

    def run(function):
        start.wait()
        return function()

    with ThreadPoolExecutor(len(functions)) as pool:
        return list(pool.map(run, functions))


def test_a_workspace_belongs_to_the_thread_that_opens_it(tmp_path):
    all_open = threading.Barrier(2)

    def job(threads):
        with smt.workspace(tmp_path / str(threads), threads=threads):
            all_open.wait()
            job = Job.current()
            all_open.wait()
        return job.threads, job.folder.name

    assert at_once(partial(job, 3), partial(job, 5)) == [(3, ".3.smt-work"), (5, ".5.smt-work")]
    assert Job.current().folder is None


def test_threads_train_at_once_each_in_its_own_workspace(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "GRACE_SECONDS", 0)
    trainers = {
        "sv-en": partial(smt.train, SV, EN),
        "en-sv": partial(smt.train, EN, SV),
        "aligner": partial(smt.align.Aligner.train, smt.ParallelCorpus.read(SV, EN)),
        "lm": partial(smt.lm.train, EN),
    }

    def train(name):
        with smt.workspace(tmp_path / name, threads=2):
            model = trainers[name]()
            save = smt.lm.save_language_model if name == "lm" else type(model).save
            save(model, tmp_path / name)
        return (tmp_path / name / "manifest.json").read_bytes()

    together = at_once(*(partial(train, name) for name in trainers))
    assert {path.name for path in tmp_path.iterdir()} == set(trainers)
    assert together == [*map(train, trainers)]


def test_networks_that_train_at_once_keep_their_seeds_and_leave_the_callers():
    torch = pytest.importorskip("torch", reason="needs the extra `neural`")
    corpus, before = smt.Corpus.from_lines(sample("train.en")[:200]), torch.get_rng_state()

    def train(seed):
        lstm = smt.lm.Architecture("lstm", hidden=8)
        model = smt.lm.train_neural(corpus, lstm, epochs=2, seed=seed, threads=seed)
        return fingerprint(model), torch.get_num_threads()

    assert at_once(partial(train, 1), partial(train, 2)) == [train(1), train(2)]
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize("system", ["phrase", "word"])
def test_threads_share_one_translator(systems, system):
    translator = smt.Translator.from_bundle(systems[system].to_bundle())
    texts = [[f"{line} Okänd{n}" for line in sample("test.sv")[n::2]] for n in range(4)]
    together = at_once(*(partial(translator.translate, text) for text in texts))
    assert together == [*map(systems[system].translate, texts)]


def test_the_last_of_overlapping_blocks_restores_the_blas_limit():
    def limits():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    if not limits():
        pytest.skip("this BLAS has no limit to set")
    with threadpool_limits(2, "blas"), ExitStack() as first, ExitStack() as second:
        first.enter_context(single_threaded_blas())
        second.enter_context(single_threaded_blas())
        first.close()
        assert limits() == {1}
        second.close()
        assert limits() == {2}


def test_any_thread_may_limit_blas_after_another_has():
    def limits_in_a_block():
        with single_threaded_blas():
            return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    assert limits_in_a_block() <= {1}
    assert at_once(limits_in_a_block)[0] <= {1}
