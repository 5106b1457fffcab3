"""Forms, as browsers and curl send them."""

import pytest

from smt import SmtError
from smt.server.query import form_fields


@pytest.mark.parametrize("body", ["q=I+g%C3%A5r+k%C3%B6pte&s=", "q=I går köpte&s="])
def test_letters_are_the_same_escaped_or_not(body):
    assert form_fields(body.encode()) == {"q": "I går köpte", "s": ""}


@pytest.mark.parametrize("body", [b"q=g\xe5r", b"q=g%E5r"])
def test_another_encoding_is_refused(body):
    with pytest.raises(SmtError, match="not UTF-8"):
        form_fields(body)
