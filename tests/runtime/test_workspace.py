import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from smt import SmtError, workspace
from smt.runtime import disk
from smt.runtime.cluster import parallel_map
from smt.runtime.job import Job
from smt.runtime.memory import format_size, installed_memory, parse_size
from smt.runtime.output import open_output
from smt.runtime.store import Bundle, load_model, save_model
from smt.text.vocabulary import Vocabulary


@pytest.mark.parametrize(
    ("text", "size"), [("4G", 4 << 30), ("1.5 GiB", 3 << 29), ("600mb", 600 << 20)]
)
def test_sizes(text, size):
    assert parse_size(text) == size == parse_size(format_size(size))


@pytest.mark.parametrize("memory", ["4", "lots", "-1G", "10M"])
def test_a_bad_allowance_is_refused(memory):
    with pytest.raises(SmtError), workspace(memory=memory):
        pass


@pytest.mark.parametrize(
    ("membership", "limit"),
    [
        ("0::/batch/job", "batch/memory.max"),
        ("5:memory:/docker/abc\n4:cpu:/", "memory/memory.limit_in_bytes"),
    ],
)
def test_a_container_limits_the_memory(tmp_path, membership, limit):
    files = {"proc/self/cgroup": membership, f"sys/fs/cgroup/{limit}": "1000000\n"}
    for name, text in (files | {"sys/fs/cgroup/batch/job/memory.max": "max\n"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert installed_memory(tmp_path) == 1_000_000


def test_what_cannot_fit_is_refused_with_its_size_and_a_cure():
    with workspace(memory="1G"), workspace() as job:
        assert job.allowance == 1 << 30
        with pytest.raises(SmtError, match=r"the table needs about 2\.3G .* or prune it"):
            job.require_memory(2 << 30, "the table", "prune it")


def test_a_loaded_model_counts_against_the_allowance_while_it_lives(tmp_path, monkeypatch):
    monkeypatch.setattr("smt.runtime.memory._INTERPRETER", 500 << 20)
    monkeypatch.setattr("smt.runtime.memory._held", {})
    save_model(tmp_path / "model", "test", Bundle(arrays={"a": np.zeros(8 << 20, np.uint8)}))
    with workspace(memory="512M"):
        first = load_model(tmp_path / "model", "test")
        with pytest.raises(SmtError, match="model needs about 517M"):
            load_model(tmp_path / "model", "test")
        del first
        load_model(tmp_path / "model", "test")


def test_a_large_vocabulary_counts_against_the_allowance_while_it_lives(monkeypatch):
    monkeypatch.setattr("smt.runtime.memory._held", {})
    with workspace(memory="512M") as job:
        small = Vocabulary(["a", "b"])
        assert job.fits(256 << 20)
        large = Vocabulary(map(str, range(300_000)))
        assert not job.fits(250 << 20)
        del small, large
        assert job.fits(256 << 20)


def test_a_lost_scheduler_is_one_message():
    pytest.importorskip("distributed")
    from experiments.cluster import local_cluster

    def chunks():
        yield from range(3)
        cluster.scheduler.kill()
        yield from range(100)

    with local_cluster(1) as cluster, workspace(scheduler=cluster.address) as job:
        assert list(parallel_map(abs, (), [-1], job)) == [1]
        for work in chunks(), [1]:
            with pytest.raises(SmtError, match="scheduler was lost"):
                list(parallel_map(abs, (), work, job))


def test_arrays_on_disk_outlast_their_pages_and_leave_no_files(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "_LARGE", 0)
    with workspace(tmp_path / "out"):
        filled = disk.zeros((100, 3), np.float32)
        filled[:, 1] = 7
        whole = disk.joined([np.arange(3), np.arange(0), np.arange(2)], np.int32)
        disk.release_pages()
        assert filled.sum(axis=0).tolist() == [0, 700, 0]
        assert whole.tolist() == [0, 1, 2, 0, 1]
        assert not list(Job.current().folder.iterdir())
    assert not list(tmp_path.iterdir())


def test_a_second_run_for_one_output_is_refused_but_not_for_standard_output(tmp_path):
    with workspace(tmp_path / "out"), pytest.raises(SmtError, match="another run"):  # noqa: SIM117
        with workspace(tmp_path / "out"):
            pass
    with workspace("-"):
        first = Job.current().folder
        with workspace("-"):
            assert Job.current().folder != first
    assert not first.exists()


def test_saves_at_one_time_leave_a_whole_model(tmp_path):
    def save(number):
        arrays = {"shared": np.arange(number % 2), "own": np.arange(number)}
        save_model(tmp_path / "model", "test", Bundle(arrays=arrays))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(save, range(60)))
    assert set(load_model(tmp_path / "model", "test").arrays) == {"shared", "own"}
    assert len(list(tmp_path.rglob("*"))) == 4


def test_the_next_run_removes_what_a_killed_one_was_writing(tmp_path):
    script = """
import os, signal, sys
from smt.runtime.output import open_output
with open_output(sys.argv[1]):
    os.kill(os.getpid(), signal.SIGKILL)
"""
    killed = subprocess.run([sys.executable, "-c", script, tmp_path / "out"])
    assert killed.returncode == -signal.SIGKILL
    assert len(list(tmp_path.iterdir())) == 1
    with open_output(tmp_path / "out") as outer:
        with open_output(tmp_path / "out") as inner:
            inner.write(b"first")
        outer.write(b"last")
    assert [(f.name, f.read_bytes()) for f in tmp_path.iterdir()] == [("out", b"last")]


def test_no_output_replaces_part_of_a_model_and_no_model_is_named_dash(tmp_path):
    save_model(tmp_path / "model", "test", Bundle(arrays={"a": np.arange(3)}))
    for file in (tmp_path / "model").iterdir():
        with pytest.raises(SmtError, match="part of a model"), open_output(file):
            pass
    with pytest.raises(SmtError, match="standard output"):
        save_model("-", "test", Bundle())


def test_a_full_disk_is_named_and_leaves_the_earlier_model(tmp_path):
    model = tmp_path / "model"
    save_model(model, "test", Bundle(arrays={"a": np.arange(3)}))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, limits[1]))
    try:
        with pytest.raises(OSError, match=r"too large: .*model"):
            save_model(model, "test", Bundle(arrays={"a": np.arange(1 << 20)}))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert load_model(model, "test").arrays["a"].tolist() == [0, 1, 2]
    assert list(tmp_path.iterdir()) == [model]
