"""The kinds of thing that may be known of a language. All of them have a safe default."""

from dataclasses import dataclass, field

from smt.text.languages.wording import Wording


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True)
class Language:
    # Words that keep their full stop. Dotted ones, such as "t.ex.", are found by shape.
    abbreviations: frozenset[str] = frozenset()
    # Endings that are words of their own, and beginnings that are.
    enclitics: tuple[str, ...] = ()
    proclitics: tuple[str, ...] = ()
    articles: tuple[str, ...] = ()  # Forms that depend on the next word's first sound.
    quotes: tuple[str, str] = ('"', '"')
    decimal_mark: str | None = None
    thousands_mark: str | None = None
    wording: Wording = field(default_factory=Wording)
