import pytest

from smt.formats.skipped import Skipped


def test_each_kind_is_counted_and_its_first_places_are_named(caplog):
    with Skipped("a.xlf") as skipped:
        for line in range(10, 1210):
            skipped.add("locked segments", line)
        skipped.add("formulas", "B7")
        skipped.add("empty pairs", 3)
        skipped.add("pictures")
    assert caplog.messages == [
        "a.xlf: locked segments: 1,200 (lines 10, 11, 12, 13, 14, …)",
        "a.xlf: formulas: 1 (B7)",
        "a.xlf: empty pairs: 1 (line 3)",
        "a.xlf: pictures: 1",
    ]


def test_a_failure_is_not_buried_under_counts(caplog):
    with pytest.raises(KeyError), Skipped("a.xlf") as skipped:
        skipped.add("locked segments", 1)
        raise KeyError
    assert not caplog.messages
