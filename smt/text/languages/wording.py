"""What CLDR does not know of how a language words its values. Lists have commas between items."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field


def phrases(text: str) -> tuple[str, ...]:
    return tuple(text.split(", "))


@dataclass(frozen=True)
class Wording:
    """Where there is a choice, the first is the best to write."""

    locales: tuple[str, ...] = ()  # CLDR's variants of the language, if there are several.
    # Number words, months, days and units with another sense too. While this is empty, all may.
    homonyms: frozenset[str] = frozenset()
    letters: str = ""  # Those that are words. If any is, the others are copied.
    idioms: tuple[str, ...] = ()  # Their number words are left to the phrase table.

    # By an English key. One in brackets is written but not read, since it has other senses. One may
    # end in "{nth}", in "{unit}" of time, in "{number}" and the rest of its word, or in a condition
    # on what follows it: "<amount>" or "<date>".
    expressions: Mapping[str, str] = field(default_factory=dict)

    ordinal_endings: Mapping[str, str] = field(default_factory=dict)  # By CLDR's plural category.
    half: tuple[str, ...] = ()
    and_a_half: tuple[str, ...] = ()
    scales: Mapping[str, int] = field(default_factory=dict)  # Abbreviations: "bn".
    plural_ending: str = ""  # Of a scale with no number before it: "millions".
    range_words: tuple[str, ...] = ()
    counted: frozenset[str] = frozenset()  # What stands before one of these is an amount.
    before_amounts: frozenset[str] = frozenset()  # And so is what stands after one of these.
    # A number soon after a word that ends in one of these names something, and is no amount.
    labels: tuple[str, ...] = ()
    citation: re.Pattern[str] | None = None  # Of a law, where each number stands before its word.

    # By CLDR's name for the unit, or a currency's code. A name is "singular/plural".
    unit_names: Mapping[str, str] = field(default_factory=dict)
    unit_symbols: Mapping[str, str] = field(default_factory=dict)
    scaled_units: Mapping[str, tuple[int, str]] = field(default_factory=dict)  # "mkr"
    not_units: tuple[str, ...] = ()  # Forms in CLDR that would mislead.

    centuries: tuple[str, ...] = ()  # With "{nth}", as in 19th, or "{hundreds}", as in 1800.
    decades: tuple[str, ...] = ()  # With "{year}". The first is also read.
    before_months: frozenset[str] = frozenset()
    before_dates: tuple[str, ...] = ()
    within_dates: frozenset[str] = frozenset()

    # After one of these, the word before a date or time may be left out: "från kl. 8", "from 8".
    prepositions: frozenset[str] = frozenset()
    before_times: tuple[str, ...] = ()
    after_hours: tuple[str, ...] = ()
    day_halves: Mapping[str, int] = field(default_factory=dict)  # The hour at which each begins.
    time_marks: str = ":"
    # By minutes past the hour. Each ends in "{hour}" or in "{next}", the hour to come.
    clock_phrases: Mapping[int, str] = field(default_factory=dict)

    keys: tuple[str, ...] = ()  # Of the keyboard, in the order that English has them in.
