"""Runs that meet at one output or model, and runs that are killed."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import numpy as np
import pytest

from smt import SmtError, workspace
from smt.runtime.files import store
from smt.runtime.files.locks import claim
from smt.runtime.files.output import open_output
from smt.runtime.files.store import Bundle, load_model, save_model

WRITER = """
import sys
from smt import workspace
from smt.runtime.files.output import open_output
with workspace(sys.argv[1]), open_output(sys.argv[1]):
    print(flush=True)
    input()
"""


@contextmanager
def another_run(output):
    """A process that is writing `output`, and is killed at the end of the block."""
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", WRITER, output], **pipes) as run:
        try:
            assert run.stdout.readline()
            yield
        finally:
            run.kill()
            run.wait()


def save(path, number):
    arrays = {"shared": np.arange(number % 2), "own": np.arange(number)}
    save_model(path, "test", Bundle({"number": number}, arrays))


def test_a_second_run_for_one_output_is_refused(tmp_path):
    output = tmp_path / "out"
    for first in workspace(output), another_run(output):
        with first, pytest.raises(SmtError, match="another run"), workspace(output):
            pass


def test_runs_that_write_to_standard_output_get_a_folder_each():
    with workspace("-") as first, workspace("-") as second:
        assert first.folder != second.folder
    assert not first.folder.exists()


def test_the_next_run_removes_what_a_killed_one_was_writing(tmp_path):
    with another_run(output := tmp_path / "out"):
        pass
    assert len(list(tmp_path.iterdir())) == 2
    with workspace(output), open_output(output) as outer:
        with open_output(output) as inner:
            inner.write(b"first")
        outer.write(b"last")
    assert [(f.name, f.read_bytes()) for f in tmp_path.iterdir()] == [("out", b"last")]


@pytest.mark.parametrize("wait", [False, True])
def test_a_folder_has_one_holder_at_a_time(tmp_path, wait):
    holders = []

    def hold(number):
        with suppress(SmtError), claim([tmp_path / "folder"], "it", wait=wait) as folder:
            (folder / "mine").touch(exist_ok=False)
            holders.append(number)
            (folder / "mine").unlink()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(hold, range(200)))
    assert len(holders) == 200 if wait else holders


@pytest.mark.skipif(sys.platform == "win32", reason="Windows gives Python no file's owner")
def test_a_link_or_another_users_folder_is_passed_over(tmp_path, monkeypatch):
    link, other, new = (tmp_path / name for name in ("link", "other", "new"))
    other.mkdir()
    link.symlink_to(other)
    with claim([link, new], "it") as folder:
        assert folder == new
    monkeypatch.setattr(os, "getuid", lambda: -1)
    with claim([other, new], "it") as folder:
        assert folder == new


def test_saves_at_one_time_leave_a_whole_model(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(save, [tmp_path / "model"] * 60, range(60)))
    assert set(load_model(tmp_path / "model", "test").arrays) == {"shared", "own"}
    assert len(list(tmp_path.rglob("*"))) == 4


@pytest.mark.parametrize("step", ["_read_bundle", "_read_array"])
def test_a_load_that_saves_overtake_gives_the_last_model(tmp_path, monkeypatch, step):
    save(model := tmp_path / "model", 2)
    read, numbers = getattr(store, step), [6, 5, 4, 3]

    def overtaken(*arguments):
        if numbers:
            save(model, numbers.pop())
        return read(*arguments)

    monkeypatch.setattr(store, step, overtaken)
    assert load_model(model, "test").arrays["own"].tolist() == [*range(6)]


def test_a_model_that_is_being_replaced_always_loads(tmp_path):
    save(model := tmp_path / "model", 2)
    done = threading.Event()

    def replace():
        while not done.is_set():
            save(model, 3)
            save(model, 2)

    with ThreadPoolExecutor(1) as pool:
        saving = pool.submit(replace)
        try:
            for _ in range(200):
                loaded = load_model(model, "test")
                assert len(loaded.arrays["own"]) == loaded.settings["number"]
        finally:
            done.set()
    saving.result()
