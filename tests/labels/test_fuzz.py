"""A damaged file of labels is refused, or else its translation is written whole."""

import json

import pytest

from smt.labels import project_files
from tests.fuzzing import fuzz_file
from tests.labels.test_command import conllu

SPANS = [{"start": 6, "end": 11, "label": "LOC", "text": "Tokyo"}]
SAMPLES = {
    "conllu": conllu("1-2|du|_|_", "1|de|ADP|_", "2|le|DET|Def=Y", "2.1|x|X|_", "3|5 000|NUM|_")
    * 2,
    "bio": "-DOCSTART- -X- O\n\n" + "New NNP B-LOC\nYork NNP I-LOC\n# SYM O\n\n" * 2,
    "spans": f"{json.dumps({'text': 'Visit Tokyo!', 'spans': SPANS})}\n"
    '{"text": "Åk till Oslo", "spans": [[8, 12, "LOC"], [0, 12, "ALL"]]}\n',
    "tokens": '{"tokens": ["a", "b", "c"], "ner_tags": ["B-X", "I-X", "O"]}\n' * 2,
}


@pytest.mark.parametrize("side", ["labelled", "translated"])
@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_of_labels(name, side, tmp_path):
    good, links, output = tmp_path / name, tmp_path / "links", tmp_path / "output"
    good.write_text(SAMPLES[name], "utf-8")
    links.write_text("0-0 1-1\n0-1 1-0 2-2\n")

    def use(path):
        files = {"labelled": good, "translated": good, side: path}
        project_files(**files, output=output, links=links, threads=1)
        project_files(good, output, tmp_path / "again", links=links, threads=1)

    fuzz_file(use, good, tmp_path, cases=60)
