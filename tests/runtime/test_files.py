import gzip
import json
import os
import subprocess
import sys
import threading
from types import SimpleNamespace

import numpy as np
import pytest

from smt.runtime.errors import SmtError
from smt.runtime.files.output import check_outputs, new_folder, open_output
from smt.runtime.files.store import Bundle, load_model, save_model


def bundle(value):
    part = Bundle(arrays={"empty": np.zeros((0, 3), np.float32)})
    return Bundle({"order": value}, {"numbers": np.full(100, value)}, {"part": part})


@pytest.fixture
def model(tmp_path):
    save_model(tmp_path / "model", "test", bundle(1))
    return tmp_path / "model"


def test_an_interrupted_write_leaves_the_earlier_file(tmp_path):
    (tmp_path / "out").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), open_output(tmp_path / "out") as stream:
        stream.write(b"later")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_output_is_compressed_by_extension(tmp_path):
    with open_output(tmp_path / "out.gz") as stream:
        stream.write(b"text")
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()) == b"text"


def test_output_never_replaces_an_input(tmp_path, model):
    (tmp_path / "in").write_text("text")
    (tmp_path / "link").hardlink_to(tmp_path / "in")
    for output in (tmp_path / "in", tmp_path / "link", model / "manifest.json"):
        with (
            pytest.raises(SmtError, match=r"one of the inputs|part of a model"),
            open_output(output, [tmp_path / "in", model]),
        ):
            pass


@pytest.mark.skipif(sys.platform == "win32", reason="making one takes an administrator")
def test_a_symbolic_link_is_the_file_that_it_names(tmp_path):
    (tmp_path / "file").write_text("earlier")
    (tmp_path / "link").symlink_to(tmp_path / "file")
    with pytest.raises(SmtError, match="one of the inputs"):
        check_outputs([tmp_path / "link"], [tmp_path / "file"])
    with open_output(tmp_path / "link") as stream:
        stream.write(b"later")
    assert (tmp_path / "file").read_text() == "later"


def test_output_never_replaces_standard_input(tmp_path):
    script = "import sys, smt.runtime.files.output as o; o.check_output(sys.argv[1], ['-'])"
    (file := tmp_path / "in").write_text("text")
    with file.open() as stdin:
        done = subprocess.run(
            [sys.executable, "-c", script, file], stdin=stdin, stderr=subprocess.PIPE
        )
    assert b"one of the inputs" in done.stderr


def test_a_closed_pipe_is_known_as_such(monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb", 0) as pipe:
        monkeypatch.setattr(sys, "stdout", SimpleNamespace(buffer=pipe))
        with pytest.raises(BrokenPipeError), open_output("-") as stream:
            stream.write(b"text")


def test_any_number_of_outputs_may_be_discarded():
    check_outputs([os.devnull, os.devnull])
    with open_output(os.devnull) as stream:
        assert stream.write(b"text") == 4


def test_output_replaces_a_file_that_a_reader_has_open_for_a_moment(tmp_path):
    (file := tmp_path / "små 文.txt").write_text("earlier")
    with open_output(file) as stream:
        threading.Timer(0.1, file.open().close).start()
        stream.write(b"later\n")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"later\n"]


def test_a_folder_or_a_model_may_take_the_place_of_an_empty_folder(tmp_path):
    for name in "folder", "model":
        (tmp_path / name).mkdir()
    with new_folder(tmp_path / "folder") as partial:
        (partial / "file").touch()
    save_model(tmp_path / "model", "test", bundle(1))
    assert (tmp_path / "folder/file").exists()
    assert load_model(tmp_path / "model", "test").settings == {"order": 1}


def test_a_loaded_model_outlives_its_replacement(model):
    earlier = load_model(model, "test")
    for value in 1, 2:
        save_model(model, "test", bundle(value))
        assert load_model(model, "test").arrays["numbers"].tolist() == [value] * 100
    assert earlier.arrays["numbers"].tolist() == [1] * 100
    del earlier
    save_model(model, "test", bundle(2))
    assert len(list(model.glob("*.npy"))) == 2


def test_saving_again_replaces_the_model_and_nothing_else(model):
    (model / "notes.txt").write_text("mine")
    save_model(model, "test", bundle(2))
    loaded = load_model(model, "test")
    assert loaded.settings == {"order": 2}
    assert loaded.arrays["numbers"].tolist() == [2] * 100
    assert loaded.parts["part"].arrays["empty"].shape == (0, 3)
    assert len(list(model.glob("*.npy"))) == 2
    assert (model / "notes.txt").read_text() == "mine"


def test_a_folder_that_is_not_a_model_is_kept(tmp_path):
    (tmp_path / "manifest.json").write_text('{"name": "a web app"}')
    with pytest.raises(SmtError, match="not a model"):
        save_model(tmp_path, "test", bundle(1))


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda content: content[:-8], "truncated"),
        (lambda content: content[:-1] + b"\x07", "damaged"),
        (lambda content: b"x" * len(content), "damaged"),
    ],
)
def test_a_harmed_array_is_named(model, harm, cause):
    array = next(model.glob("numbers.*"))
    array.write_bytes(harm(array.read_bytes()))
    with pytest.raises(SmtError, match=f"{cause}: numbers"):
        load_model(model, "test")


@pytest.mark.parametrize(("change", "cause"), [({"version": 99}, "newer"), ({"x": 1}, "damaged")])
def test_a_changed_manifest_is_refused(model, change, cause):
    manifest = model / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(SmtError, match=cause):
        load_model(model, "test")
