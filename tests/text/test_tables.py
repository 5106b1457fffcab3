"""A table reads the same wherever in it the signs of its dialect are."""

import csv
import io

import pytest

from smt.formats import lines
from smt.formats.lines import Replayed
from smt.text.corpora.pairs import read_pairs

PLAIN = [(f"Hus nummer {n} är rött.", f"House number {n} is red.") for n in range(300)]
HARD = [('Han sa "nej".', 'He said "no".'), ('"Ja"', '"Yes"'), ("Ja, tack; nu", "C:\\")]


def written(rows, **dialect):
    csv.writer(text := io.StringIO(), **{"delimiter": "\t"} | dialect).writerows(rows)
    return text.getvalue()


def joined(rows, cell=str):
    return "".join("\t".join(map(cell, row)) + "\n" for row in rows)


def as_excel(cell):
    return '"' + cell.replace('"', '""') + '"' if set(cell) & set('",') else cell


def as_r(rows):
    numbered = [("sv", "en"), *((str(n), *row) for n, row in enumerate(rows, 1))]
    return joined(numbered, lambda cell: '"' + cell.replace('"', '\\"') + '"')


WRITERS = {
    "pandas.tsv": written,
    "all.tsv": lambda rows: written(rows, quoting=csv.QUOTE_ALL),
    "commas.csv": lambda rows: written(rows, delimiter=","),
    "semicolons.csv": lambda rows: written(rows, delimiter=";"),
    "excel.txt": lambda rows: joined(rows, as_excel),
    "r.tsv": as_r,
    "opus.tsv": joined,
}


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "BLOCK_BYTES", 1000)

    def read(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return list(read_pairs(tmp_path / name))

    return read


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("late", [HARD, HARD[:1], HARD[1:2], HARD[2:]])
def test_quoting_that_shows_late(read, name, late):
    assert read(name, WRITERS[name](PLAIN + late)) == PLAIN + late


def test_a_late_line_shows_that_quotes_are_text(read):
    rows = [('"Hej"', '"Hi"')] * 300 + [('"Hej", sa hon', '"Hi", she said')]
    assert read("a.tsv", joined(rows)) == rows


def test_a_late_line_shows_the_separator(read):
    rows = [("a;b", "c")] * 300 + [("d", "e")]
    assert read("a.csv", written(rows, delimiter=",")) == rows


@pytest.mark.parametrize("cell", ["två\nrader", "två\tdelar"])
def test_a_break_in_a_cell(read, cell):
    assert read("a.tsv", written(rows := [*PLAIN, (cell, "two")])) == rows


def test_leftover_quoting_is_text(read, caplog):
    rows = [('"Hon sa ""ja""."', 'She said "yes".'), ('"Nej", sa han', "No")]
    assert read("a.tsv", joined(rows)) == rows
    assert "quotes only some of its fields" in caplog.text


def test_a_pipe_whose_quoting_shows_late():
    chunks = [written([row]).encode() for row in PLAIN + HARD]
    assert list(read_pairs(Replayed("-", chunks[0], iter(chunks)))) == PLAIN + HARD


def test_only_its_own_tables_lose_an_apostrophe(read):
    row = "'+' går inte", "'=' is missing"
    assert read("a.tsv", joined([("sv", "en"), row])) == [row]
    header = "source", "target", "p(target|source)", "p(source|target)", "count"
    assert read("b.tsv", joined([header, ("'=a", "'@b", "1", "1", "1")])) == [("=a", "@b")]
