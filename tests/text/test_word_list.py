import numpy as np
import pytest

from smt.runtime.jit.kernel import kernel
from smt.text.languages.word_list import UNLISTED, find_lemma, word_list


@kernel
def compiled(index, text):
    return find_lemma(index, text, 1, len(text))


@pytest.mark.parametrize(
    ("word", "lemma"),
    [("böcker", "bok"), ("är", "vara"), ("överenskommelserna", "överenskommelse"), ("qzx", None)],
)
def test_python_and_kernels_find_the_same_lemma(word, lemma):
    listed = word_list("sv")
    start = compiled(listed.index, np.frombuffer(f" {word}".encode(), np.uint8))
    found = listed.index.letters[start:].tobytes().partition(b"\n")[0].decode()
    assert listed.lemma(word) == (None if start == UNLISTED else found) == lemma
    assert listed.known([word]).tolist() == [lemma is not None]
