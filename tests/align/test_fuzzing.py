import numpy as np
import pytest

from smt.align import Aligner
from smt.align.corpus.files import align_files
from smt.align.corpus.outputs import Outputs
from smt.compat.fast_align import FastAlignOptions, fast_align
from smt.runtime.job import SERIAL
from tests.align.corpora import cipher
from tests.fuzzing import fuzz_file, fuzz_folder, fuzz_model

PAIRS = cipher(40, 12, 8)[0]


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus"
    path.write_text("".join(f"{' '.join(one)} ||| {' '.join(other)}\n" for one, other in PAIRS))
    return path


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # A forged weight may be 0, or huge.
@pytest.mark.parametrize("model", ["joint", "ibm2", "hmm2"])
@pytest.mark.parametrize("fuzz", [fuzz_model, fuzz_folder])
def test_a_damaged_aligner(corpus, tmp_path, model, fuzz):
    saved, links = tmp_path / "model", tmp_path / "links"
    align_files([corpus], Outputs(links, model=saved), model=model, tokenize=True, threads=1)
    with corpus.open("a") as file:
        file.write(f"{PAIRS[0][0][0].upper()} ny {PAIRS[0][0][1]}en ||| new words\n")

    def use(path):
        aligner = align_files([corpus], Outputs(links), load=path, threads=1)
        assert links.read_text().count("\n") == len(PAIRS) + 1
        aligner.table("forward"), aligner.table("reverse")

    fuzz(use, saved, tmp_path, cases=100 if fuzz is fuzz_model else 20)


def test_a_damaged_fast_align_table(corpus, tmp_path, capfd):
    table = tmp_path / "table"
    fast_align(corpus, FastAlignOptions(favor_diagonal=True, save_table=table), None, SERIAL)

    def use(path):
        capfd.readouterr()
        fast_align(corpus, FastAlignOptions(favor_diagonal=True, load_table=path), None, SERIAL)
        scores = [float(line.split()[-1]) for line in capfd.readouterr().out.splitlines()]
        assert len(scores) == len(PAIRS) and np.isfinite(scores).all()

    fuzz_file(use, table, tmp_path)


def test_a_damaged_dictionary(corpus, tmp_path):
    words, links = tmp_path / "words.tsv", tmp_path / "links"
    align_files([corpus], Outputs(links, tsv=words), threads=1)

    def use(path):
        aligner = align_files([corpus], Outputs(links), dictionary=path, threads=1)
        assert np.isfinite(
            Aligner.from_bundle(aligner.to_bundle()).table().arrays.probabilities
        ).all()

    fuzz_file(use, words, tmp_path, cases=40)
