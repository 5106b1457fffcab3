"""All that is known of how one language writes values: CLDR's data, and our own."""

import functools
from itertools import chain

from smt.system.protect.values.cldr import cldr
from smt.system.protect.values.line import Line, PhraseList, listed
from smt.system.protect.values.numerals import SCALES, Numerals
from smt.system.protect.values.units import UnitNames
from smt.text.languages.labels import code_of
from smt.text.languages.lookup import language_named
from smt.text.languages.wording import phrases


class Notation:
    """For a language of which nothing is known, every part is empty."""

    def __init__(self, code: str | None) -> None:
        language = language_named(code)
        self.wording = wording = language.wording
        self.articles, self.function_words = language.articles, language.function_words
        code = code_of(code)
        data = cldr(*wording.locales or [code]) if code and code.isalpha() else {}
        self.decimal_mark: str = data.get("decimal_mark", "")
        self.thousands_mark: str = data.get("thousands_mark", "")
        self.currency_first: bool = data.get("currency_first", False)
        self.numerals = Numerals(data)
        self.units = UnitNames(data, wording)
        self.month_names: list[list[str]] = data.get("months", [])
        self.date_templates: dict[str, list[str]] = data.get("dates", {})
        self._ordinal_categories: list[str] = data.get("ordinal_categories", [])

        self.months = PhraseList(
            (name + "." * (width == "short_months" and name not in self.month_names[month]), month)
            for width in ("months", "short_months")
            for month, names in enumerate(data.get(width, ()))
            for name in names
            if name[0].isalpha()
        )
        # Each day's abbreviations, and then its names.
        self.weekday_names: list[list[str]] = [
            short + full
            for short, full in zip(data.get("short_weekdays", ()), data.get("weekdays", ()))
        ]
        self.weekdays = {
            name.lower().rstrip("."): day
            for day, names in enumerate(self.weekday_names)
            for name in names
        }
        self.clock_phrases = PhraseList(
            (phrase.rpartition(" ")[0], (minutes, phrase.endswith("{next}")))
            for minutes, choices in wording.clock_phrases.items()
            for phrase in phrases(choices)
        )
        self.scales = PhraseList(wording.scales.items())
        self.day_halves = PhraseList(wording.day_halves.items())
        self.ordinal_endings = listed(wording.ordinal_endings.values())
        self.idioms = listed(wording.idioms)
        self.half = listed(wording.half)
        self.and_a_half = listed(wording.and_a_half)
        self.before_dates = listed(wording.before_dates)
        self.before_times = listed(wording.before_times)
        self.after_hours = listed(wording.after_hours)

    def is_homonym(self, word: str) -> bool:
        return word in self.wording.homonyms or not self.wording.homonyms

    def is_governed(self, line: Line, at: int) -> bool:
        """Whether a date or time that begins there may do without its "on" or "at"."""
        before = line.words[at - 1]
        is_weekday = before.startswith(tuple(names[-1].lower() for names in self.weekday_names))
        is_mark = bool(before) and not before[0].isalnum()
        return is_weekday or is_mark or before in self.wording.prepositions

    def ordinal_in_digits(self, number: int) -> list[str]:
        if not (endings := self.wording.ordinal_endings):
            return []
        category = self._ordinal_categories[min(number, 100 + number % 100)]
        return [f"{number}{endings[category]}"]

    def value_words(self) -> frozenset[str]:
        """Tokens that state a value by themselves, in the case in which they are written."""
        numerals = self.numerals
        forms = [*self.wording.day_halves, *chain.from_iterable(self.month_names)]
        forms += [word for n, words in numerals.cardinals.items() if n > 1 for word in words]
        forms += [w for n in SCALES for one in (True, False) for w in numerals.scale_words(n, one)]
        for key, (singulars, plurals, symbols) in self.units.forms.items():
            if not key.startswith("duration"):
                forms += singulars + plurals
                forms += [s for s in symbols if not s.strip().islower() or len(s) > 2]
        words = {form.strip() for form in forms} - self.function_words
        # Of the homonyms, only "pounds" and its like: translators put them for other units.
        unsure = self.wording.homonyms - self.units.names.by_first.keys()
        return frozenset(word for word in words if " " not in word and word.lower() not in unsure)


notation_of = functools.cache(Notation)
