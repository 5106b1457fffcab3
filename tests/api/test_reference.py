"""The reference page is that of today's code, and leaves nothing out."""

import pytest

from tests.api.reference import PAGE, entries, exported, page

ENTRIES = {
    f"{module.__name__}.{entry.name}": entry
    for module, name, value in exported()
    for entry in entries(name, value)
}


@pytest.mark.parametrize("entry", ENTRIES.values(), ids=ENTRIES)
def test_every_public_name_and_parameter_is_documented(entry):
    assert entry.summary
    if entry.signature:
        assert entry.documented == set(entry.parameters)


def test_the_page_is_current():
    assert PAGE.read_text("utf-8") == page(), "run python -m tests.api.reference"
