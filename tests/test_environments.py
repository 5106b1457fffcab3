"""Whole commands in unfriendly places: an ASCII locale, a read-only install, closed streams."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import smt

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
NO_HOME = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"], os.devnull)


@pytest.fixture
def python(tmp_path):
    def run(*arguments, status=0, stdin="", **variables):
        done = subprocess.run(
            [sys.executable, *arguments],
            input=stdin,
            cwd=tmp_path,
            env=os.environ | ASCII | variables,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == status, done.stderr
        return done

    return run


def test_names_and_arguments_may_leave_ascii(python, tmp_path):
    (tmp_path / "små.txt").write_text("på ön\nvid sjön\nvid ån\n", "utf-8")
    python("-m", "smt", "lm", "train", "små.txt", "-o", "språk", "--order", "2")
    assert python("-m", "smt", "lm", "predict", "språk", "på").stdout.startswith("ön\t")
    assert "cannot read tå.txt" in python("-m", "smt", "score", "tå.txt", "x", status=2).stderr


def test_the_library_reads_and_writes_utf8_in_an_ascii_locale(python, systems, tmp_path):
    systems["phrase"].save(tmp_path / "model")
    (tmp_path / "a.txt").write_text("Jag bor i Malmö.\n", "utf-8")
    script = """if True:
        import smt
        translator = smt.Translator.load("model")
        smt.documents.DocumentTranslator(translator).translate_files(["a.txt"], "b.txt")
        smt.export_moses(translator, "moses")
        smt.import_moses("moses").save("imported")
    """
    python("-c", script)
    assert (tmp_path / "b.txt").read_text("utf-8") == "I live in Malmö.\n"


def test_a_read_only_install_works_without_a_home_folder(python, tmp_path):
    """Root ignores permissions, so files stand where the caches' folders would go."""
    package = tmp_path / "install/smt"
    shutil.copytree(Path(smt.__file__).parent, package, ignore=lambda *_: ["__pycache__"])
    for module in list(package.rglob("__init__.py")):
        module.with_name("__pycache__").touch()
    before = set(tmp_path.rglob("*"))
    variables = NO_HOME | {"PYTHONPATH": str(package.parent), "NUMBA_CACHE_DIR": ""}
    done = python("-m", "smt", "atools", "-c", "invert", "-i", "-", stdin="0-1\n", **variables)
    assert done.stdout == "1-0\n"
    assert "set NUMBA_CACHE_DIR" in done.stderr
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.skipif(sys.platform != "linux", reason="needs a shell and /dev/full")
@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("convert - <&-", 2, "Bad file descriptor"),
        ("convert links >&-", 2, "Bad file descriptor"),
        ("convert links >/dev/full", 2, "No space left"),
        ("convert absent 2>&-", 2, ""),
        ("convert links -o copy <&- >&- 2>&-", 0, ""),
    ],
)
def test_a_closed_or_full_stream_fails_only_if_used(tmp_path, command, status, message):
    (tmp_path / "links").write_text("0-0\n")
    done = subprocess.run(
        ["sh", "-c", f'"$0" -m smt {command}', sys.executable],
        cwd=tmp_path,
        env=os.environ | {"PYTHONUNBUFFERED": ""},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (status, "")
    assert done.stderr.count(message) == 1
    assert (tmp_path / "copy").exists() == (status == 0)
