"""A damaged corpus is read with its sides in step, or refused."""

import gzip
import zipfile

import pytest

from smt.text.corpora.sources import Corpora, stream_monolingual
from tests.fuzzing import fuzz_file
from tests.text.test_sources import FORMS, rows


def read(path):
    for block in Corpora([path], labels=("sv", "en")).stream():
        assert len([*block.source.lines()]) == len([*block.target.lines()])
    if not path.name.startswith("bars"):  # Such lines do not say which side is English.
        for block in stream_monolingual(path, "en"):
            assert block.endswith(b"\n")


@pytest.mark.parametrize("name", FORMS)
def test_each_form(tmp_path, name):
    (tmp_path / name).write_bytes(FORMS[name].encode())
    fuzz_file(read, tmp_path / name, tmp_path, cases=40)


def test_a_compressed_file(tmp_path):
    (path := tmp_path / "a.tmx.gz").write_bytes(
        gzip.compress(FORMS["memory.tmx"].encode(), mtime=0)
    )
    fuzz_file(read, path, tmp_path)


@pytest.mark.parametrize("method", ["STORED", "DEFLATED", "BZIP2", "LZMA"])
def test_an_archive(tmp_path, method):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        for name, form in {"å.sv": "{0}", "å.en": "{1}"}.items():
            archive.writestr(zipfile.ZipInfo(name), rows(form), getattr(zipfile, f"ZIP_{method}"))
    fuzz_file(read, path, tmp_path)
