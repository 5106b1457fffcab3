import _thread
import errno
import os
import signal
import sys
import threading

import numpy as np
import psutil
import pytest

from smt import SmtError, workspace
from smt.runtime import disk
from smt.runtime.cluster import parallel_map
from smt.runtime.files.output import open_output
from smt.runtime.files.store import Bundle, load_model, save_model
from smt.runtime.job import Job
from smt.runtime.memory import format_size, installed_memory, parse_size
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
        assert [file.name for file in Job.current().folder.iterdir()] == ["lock"]
    assert not list(tmp_path.iterdir())


def test_released_pages_leave_the_resident_size(monkeypatch):
    monkeypatch.setattr(disk, "_LARGE", 0)
    array = disk.zeros(64 << 20, np.uint8)
    array.fill(1)
    disk.release_pages()
    if sys.platform == "linux":  # macOS takes it as a hint, and Wine ignores it.
        # Only its own mapping counts, since other threads may be allocating.
        mappings = psutil.Process().memory_maps(grouped=False)
        (own,) = (each for each in mappings if each.addr.startswith(f"{array.ctypes.data:x}-"))
        assert own.rss < 16 << 20
    assert array.all()


def test_ctrl_c_is_heard_while_waiting_for_another_thread(request):
    """Like Ctrl-C on Windows, `interrupt_main` does not wake a thread that waits on a lock."""
    # A shell's background jobs start with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    heard, timed_out = threading.Event(), threading.Event()

    def other():
        threading.Timer(0.2, _thread.interrupt_main).start()
        if not heard.wait(60):
            timed_out.set()

    with pytest.raises(KeyboardInterrupt):
        Job(2).alongside(list, other)
    heard.set()
    assert not timed_out.is_set()


def test_no_output_replaces_part_of_a_model_and_no_model_is_named_dash(tmp_path):
    save_model(tmp_path / "model", "test", Bundle(arrays={"a": np.arange(3)}))
    for file in (tmp_path / "model").iterdir():
        with pytest.raises(SmtError, match="part of a model"), open_output(file):
            pass
    with pytest.raises(SmtError, match="standard output"):
        save_model("-", "test", Bundle())


def test_a_full_disk_is_named_and_leaves_the_earlier_model(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    model = tmp_path / "model"
    save_model(model, "test", Bundle(arrays={"a": np.arange(3)}))
    monkeypatch.setattr("smt.runtime.files.store.write_array_header_1_0", full)
    with pytest.raises(OSError, match=r"No space left.*model"):
        save_model(model, "test", Bundle(arrays={"a": np.arange(4)}))
    assert load_model(model, "test").arrays["a"].tolist() == [0, 1, 2]
    assert list(tmp_path.iterdir()) == [model]
