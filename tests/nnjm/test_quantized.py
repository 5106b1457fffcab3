import numpy as np
import pytest

from smt.nnjm.quantized import Quantized
from smt.runtime.files.store import Bundle

SCALES = np.array([[0], [1e-3], [1], [50]], np.float32)
VALUES = SCALES * np.random.default_rng(0).standard_normal((4, 48), np.float32)


def test_each_row_is_within_half_a_step_of_its_own():
    errors = np.abs(Quantized.of(VALUES).take(np.arange(4)) - VALUES)
    assert (errors <= np.abs(VALUES).max(axis=1, keepdims=True) / 253).all()


@pytest.mark.parametrize("keep", [Quantized.of, Quantized.exact])
def test_either_form_is_stored_as_it_is(keep):
    matrix, bundle = keep(VALUES), Bundle()
    matrix.store(bundle, "outputs")
    assert all(map(np.array_equal, Quantized.load(bundle, "outputs", 4, 48), matrix))
    with pytest.raises(ValueError, match="wrong size"):
        Quantized.load(bundle, "outputs", 5, 48)
