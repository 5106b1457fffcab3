"""The one exception that means "your input or request is wrong", and checks of arguments."""

import os
from collections.abc import Collection, Iterable
from numbers import Integral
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


def expect_integer(value: Any, what: str, least: int, most: int | None = None) -> None:
    """Refuse anything but a whole number within these limits."""
    limits = f"at least {least}" if most is None else f"from {least} to {most:,}"
    expect(value, Integral, f"a whole number for {what}")
    if value < least or (most is not None and value > most):
        raise SmtError(f"{what} must be {limits}, not {value}")


def expect_choice(value: object, what: str, choices: Collection[str]) -> None:
    """Refuse a name that is not among the choices, and list them."""
    if not isinstance(value, str) or value not in choices:
        raise SmtError(f"unknown {what} {value!r}; choose from {', '.join(choices)}")
