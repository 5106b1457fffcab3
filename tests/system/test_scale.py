"""Whole commands give the same bytes on disk, after an interruption, and on a cluster."""

import errno
import os
from importlib.resources import files
from itertools import count

import numpy as np
import psutil
import pytest

from smt import workspace
from smt.align import Aligner, links, pieces
from smt.align.tables import batches, counts, inverted
from smt.align.training import em
from smt.runtime import checkpoint, cluster, disk
from smt.text import sentences
from smt.text.parallel import ParallelCorpus

SAMPLE = files("smt.corpora") / "sample"
TRAIN, TEST = ([SAMPLE / f"{name}.{side}" for side in ("sv", "en")] for name in ("train", "test"))
COMMANDS = {
    "align": ["align", *TRAIN],
    "ibm1": ["align", *TRAIN, "--model", "ibm1"],
    "train": ["train", *TRAIN, "--dev", *TEST],
}


@pytest.fixture(autouse=True)
def cut_finely(monkeypatch):
    """The sample is cut up as a large corpus would be."""
    monkeypatch.setattr(batches, "_CHUNK_CELLS", 2000)
    monkeypatch.setattr(pieces, "_FEWEST_PIECES", 8)
    monkeypatch.setattr(em, "_SMALLEST_SECTION", 20_000)
    monkeypatch.setattr(inverted, "_SECTION_CELLS", 20_000)
    monkeypatch.setattr(em, "_SORTED_PAIRS", 500)
    monkeypatch.setattr(links, "_BLOCK_PAIRS", 300)
    monkeypatch.setattr(checkpoint, "GRACE_SECONDS", 0)


@pytest.fixture(scope="module")
def workers():
    pytest.importorskip("distributed")
    from experiments.cluster import local_cluster

    with local_cluster(2) as running:
        yield running


def made_by(smt, arguments, output):
    status, _, err = smt(*arguments, "-o", output)
    assert status == 0, err
    assert not list(output.parent.glob(".*"))
    return (output / "manifest.json" if output.is_dir() else output).read_bytes()


def fill_disk_at(monkeypatch, number):
    """The disk is full for the stage with this number, and no other."""
    save, saves = checkpoint._save, count()

    def failing(path, value):
        if next(saves) == number:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        save(path, value)

    monkeypatch.setattr(checkpoint, "_save", failing)


@pytest.mark.parametrize("command", COMMANDS)
def test_arrays_on_disk_change_nothing(smt, tmp_path, monkeypatch, command):
    expected = made_by(smt, COMMANDS[command], tmp_path / "in memory")
    monkeypatch.setattr(disk, "_LARGE", 2e-6)
    monkeypatch.setattr(sentences, "BLOCK", 500)
    assert made_by(smt, [*COMMANDS[command], "--memory", "512M"], tmp_path / "on disk") == expected


def test_counts_that_are_set_aside_add_up_the_same(monkeypatch):
    corpus = ParallelCorpus.read(*TRAIN)
    expected = Aligner.train(corpus).explain(corpus)
    monkeypatch.setattr(counts, "_RUN", 3000)
    monkeypatch.setattr(disk, "BLOCK", 1500)
    found = Aligner.train(corpus).explain(corpus)
    assert np.allclose(found.scores, expected.scores, atol=1e-4)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_run_that_fails_at_the_end_repeats_no_stage(smt, tmp_path, monkeypatch, command):
    """Even where fresh memory differs, as it does between processes."""
    arguments, empty = [*COMMANDS[command], "-o", tmp_path / "out"], np.empty

    def soiled(*layout, **named):
        array = empty(*layout, **named)
        if array.dtype == np.float32:
            array.fill(7)
        return array

    with monkeypatch.context() as patch:
        patch.setattr("smt.runtime.workspace.clear", lambda folder: None)
        assert "Resuming" not in smt(*arguments).err
    monkeypatch.setattr(np, "empty", soiled)
    fill_disk_at(monkeypatch, 0)
    assert smt(*arguments).status == 0


@pytest.mark.parametrize(("command", "stride"), [("align", 2), ("ibm1", 1), ("train", 9)])
def test_a_run_that_keeps_failing_ends_with_the_same_bytes(
    smt, tmp_path, monkeypatch, command, stride
):
    expected = made_by(smt, COMMANDS[command], tmp_path / "unbroken")
    for failures in count():
        with monkeypatch.context() as patch:
            fill_disk_at(patch, stride)
            status, _, err = smt(*COMMANDS[command], "-o", tmp_path / "broken")
        assert ("Resuming" in err) == (failures > 0)
        if status == 0:
            break
        assert "No space left" in err
        assert failures < 30
    assert failures > 3
    assert made_by(smt, COMMANDS[command], tmp_path / "unbroken") == expected
    broken = tmp_path / "broken"
    assert (broken / "manifest.json" if broken.is_dir() else broken).read_bytes() == expected


def test_changed_input_is_not_taken_for_finished_work(smt, tmp_path, monkeypatch):
    source = tmp_path / "text.sv"
    source.write_bytes(TRAIN[0].read_bytes())
    command, times = ["align", source, TRAIN[1], "--json"], source.stat()
    with monkeypatch.context() as patch:
        fill_disk_at(patch, 12)
        assert smt(*command, "-o", tmp_path / "resumed").status == 2
    source.write_bytes(source.read_bytes().replace(b" en ", b" ja ", 1))
    os.utime(source, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert made_by(smt, command, tmp_path / "resumed") == made_by(smt, command, tmp_path / "fresh")


def test_a_table_that_cannot_fit_names_the_option_that_prunes_it(smt, tmp_path, monkeypatch):
    monkeypatch.setattr("smt.runtime.memory._INTERPRETER", (512 << 20) - 100_000)
    command = ["align", *TRAIN, "--model", "ibm1", "--memory", "512M"]
    status, _, err = smt(*command, "-o", tmp_path / "links")
    assert status == 2
    assert "needs about 513M" in err
    assert "--prune" in err
    assert made_by(smt, [*command, "--prune", 0.5], tmp_path / "links").count(b"-") > 3000


@pytest.mark.parametrize("command", COMMANDS)
def test_a_cluster_changes_nothing(smt, tmp_path, workers, command):
    expected = made_by(smt, COMMANDS[command], tmp_path / "threads")
    arguments = [*COMMANDS[command], "--scheduler", workers.address]
    assert made_by(smt, arguments, tmp_path / "workers") == expected


@pytest.mark.parametrize("system", ["phrase", "word"])
def test_workers_translate_as_threads_do(smt, tmp_path, workers, monkeypatch, system):
    monkeypatch.setattr("smt.system.translator._CHUNK", 500)
    made_by(smt, ["train", *TRAIN, "--system", system], tmp_path / "model")
    (tmp_path / "terms.tsv").write_text("sv\ten\nkaffe\tjava\n")
    command = (
        "translate",
        tmp_path / "model",
        TEST[0],
        "--json",
        "--glossary",
        tmp_path / "terms.tsv",
    )
    expected = made_by(smt, command, tmp_path / "threads")
    assert (
        made_by(smt, [*command, "--scheduler", workers.address], tmp_path / "workers") == expected
    )


def test_pieces_are_sent_once_and_only_loopback_is_used(workers, monkeypatch):
    make, made = pieces._piece, []
    monkeypatch.setattr(pieces, "_piece", lambda *each: made.append(1) or make(*each))
    with workspace(scheduler=workers.client):
        sent = [len(made) for _ in Aligner.steps(ParallelCorpus.read(*TRAIN), "hmm")]
    assert sent == [sent[0]] * 7
    sockets = (each for child in psutil.Process().children() for each in child.net_connections())
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


def test_a_worker_may_be_killed_midway(smt, tmp_path, workers, monkeypatch):
    expected = made_by(smt, COMMANDS["align"], tmp_path / "threads")
    submit, tasks = cluster._submit, count()

    def submit_and_kill(*arguments):
        if next(tasks) == 40:
            workers.workers[0].kill()
        return submit(*arguments)

    monkeypatch.setattr(cluster, "_submit", submit_and_kill)
    arguments = [*COMMANDS["align"], "--scheduler", workers.address]
    assert made_by(smt, arguments, tmp_path / "workers") == expected
    assert len(workers.client.nthreads()) == 1
