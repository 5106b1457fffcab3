import numpy as np
import pytest

from smt.runtime.files.store import Bundle, load_model, save_model, unpacking
from tests.fuzzing import fuzz_folder, fuzz_model


@pytest.fixture
def model(tmp_path):
    part = Bundle(files={"weights.bin": b"123"})
    arrays = {"rows": np.arange(6, dtype=np.int32).reshape(3, 2)}
    save_model(tmp_path / "model", "toy", Bundle({"words": 6}, arrays, {"part": part}))
    return tmp_path / "model"


def test_a_damaged_folder_is_refused_or_holds_the_same_arrays(model, tmp_path):
    def use(path):
        for array in load_model(path, "toy").arrays.values():
            assert array.tolist() == [[0, 1], [2, 3], [4, 5]]

    fuzz_folder(use, model, tmp_path, cases=300)


def test_checked_arrays_are_safe_to_index_with(model, tmp_path):
    def use(path):
        with unpacking(path):
            rows = load_model(path, "toy").array("rows", np.int32, None, 2, within=range(6))
        assert all("abcdef"[first] and second >= 0 for first, second in rows)

    fuzz_model(use, model, tmp_path)
