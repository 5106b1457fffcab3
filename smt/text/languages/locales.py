"""What a document must say of its language: its tag, and which way it is written. From CLDR."""

import functools
from typing import NamedTuple

_RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}


class Locale(NamedTuple):
    tag: str  # BCP 47, with a region if the language has one: spelling checkers go by both.
    right_to_left: bool


@functools.cache
def locale_of(language: str | None) -> Locale | None:
    """None if the name is no language's code."""
    from babel import core, localedata

    try:
        code, region, script, *_ = core.parse_locale((language or "").replace("-", "_"))
    except ValueError:
        return None
    likely = core.get_global("likely_subtags")
    usual = likely.get(f"{code}_{script}") or likely.get(code)
    if usual is None:
        return None
    _, usual_region, usual_script, *_ = core.parse_locale(usual)
    # CLDR goes by the number of speakers, which would take Portuguese from Portugal.
    home = code.upper() if localedata.exists(f"{code}_{code.upper()}") else usual_region
    region = region or (home if home and home.isalpha() else None)
    tag = "-".join(filter(None, [code, script, region]))
    return Locale(tag, (script or usual_script) in _RIGHT_TO_LEFT_SCRIPTS)


def new_direction(source: str | None, target: str | None) -> str | None:
    """The translation's, "rtl" or "ltr", if it runs the other way than its source."""
    old, new = locale_of(source), locale_of(target)
    if new is None or new.right_to_left == bool(old and old.right_to_left):
        return None
    return "rtl" if new.right_to_left else "ltr"
