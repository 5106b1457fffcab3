"""The one exception that means "your input or request is wrong", and checks of arguments."""

import os
from collections.abc import Iterable
from typing import Any


class SmtError(Exception):
    """A mistake that the user can mend. The message names the cause and, if known, the cure."""


def expect(value: object, kind: Any, wanted: str) -> None:
    """Refuse a public function's argument that is not of this type, saying what is `wanted`."""
    if not isinstance(value, kind):
        raise TypeError(f"expected {wanted}, not {type(value).__name__}")


def expect_list(value: object, wanted: str) -> None:
    """Likewise for a collection. A string or a path is the usual mistake."""
    if isinstance(value, str | bytes | os.PathLike):
        raise TypeError(f"expected {wanted}, not one string or path")
    expect(value, Iterable, wanted)
