"""Dates with the name of a month. Those in digits alone are copied, since their order varies."""

import re

from smt.system.protect.values.digits import is_digits, is_year
from smt.system.protect.values.line import DASHES, Line, Reading
from smt.system.protect.values.notation import Notation

_IN_DIGITS = re.compile(r"\d\d/\d\d?\b|\d/\d\d?\b|\d{4}-\d\d-\d\d")
_REACH = 9  # Tokens up to the month in "on the 3rd-5th of March".


class Dates:
    def __init__(self, source: Notation, target: Notation) -> None:
        self._source, self._target = source, target

    def date(self, line: Line, at: int) -> Reading | None:
        source, target = self._source, self._target
        if source.months.by_first.keys().isdisjoint(line.words[at : at + _REACH]):
            return None
        start = source.before_dates.skip(line, at)
        if not (found := self._day_first(line, start) or self._month_first(line, start)):
            return None
        stop, day, month = found
        year = stop + (line.words[stop] == ",")
        dated = is_year(line.words[year]) and not self._measures(line, year + 1)
        dates = [
            template.format(day=day, month=target.month_names[month][0], year=line.words[year])
            for template in target.date_templates.get("day year" if dated else "day", ())
        ]
        led = [f"{word} {date}" for word in target.wording.before_dates[:1] for date in dates]
        written = dates if start == at or not led else led + dates * source.is_governed(line, at)
        return Reading(year + 1 if dated else stop, written) if written else None

    def month(self, line: Line, at: int) -> Reading | None:
        """With no day. "Mars", "Theresa May" and "may" are no months."""
        source, text = self._source, line.texts[at]
        if not (found := source.months.match(line, at)) or not self._target.month_names:
            return None
        stop, month = found
        names = source.month_names[month]
        if is_year(line.words[stop]):
            sure = text.istitle() or names[0].islower()
        elif not source.is_homonym(text.lower()):
            sure = text.lower() in map(str.lower, names)
        elif text.istitle():
            cued = line.words[at - 1] in source.wording.before_months
            sure = text in names and cued and not line.named(stop)
        else:
            sure = text in names and bool(source.wording.homonyms)
        written = [name for name in self._target.month_names[month] if name[0].isalpha()]
        return Reading(stop, written) if sure else None

    def weekday(self, line: Line, at: int) -> Reading | None:
        """Abbreviated. "Sun" is one only before a number, or near another day."""
        source, words = self._source, line.words
        day = source.weekdays[words[at]]
        if not self._target.weekday_names or words[at] == source.weekday_names[day][-1].lower():
            return None
        stop = at + 1 + (words[at + 1] == "." and is_digits(words[at + 2]))
        reach = _REACH if line.named(at) else 2
        near = words[max(at - reach, 0) : at] + words[at + 1 : at + 1 + reach]
        listed = not source.weekdays.keys().isdisjoint(near)
        if source.is_homonym(words[at]) and not (listed or is_digits(words[stop])):
            return None
        return Reading(stop, self._target.weekday_names[day])

    def begins(self, line: Line, at: int) -> bool:
        """Whether a date, a month or a day of the week does, or a year that ends its clause."""
        word = line.words[self._source.before_dates.skip(line, at)]
        in_digits = _IN_DIGITS.match(line.whole, line.span(at, at + 1)[0]) if word else None
        is_named = word in self._source.weekdays or self.date(line, at) or self.month(line, at)
        is_lone_year = is_year(word) and line.words[at + 1] in ("", ".", ",")
        return bool(in_digits or is_named or is_lone_year)

    def _day_first(self, line: Line, at: int) -> tuple[int, str, int] | None:
        if not (day := self._days(line, at)):
            return None
        stop = day[0] + (line.words[day[0]] in self._source.wording.within_dates)
        stop += line.words[stop] == "." and self._has_dotted_days()
        month = self._month(line, stop)
        return month and (month[0], day[1], month[1])

    def _month_first(self, line: Line, at: int) -> tuple[int, str, int] | None:
        templates = self._source.date_templates.get("day", ())
        if not (month := self._month(line, at)) or not any(t[:3] == "{mo" for t in templates):
            return None
        start = month[0] + (line.words[month[0]] in self._source.wording.within_dates)
        if not (day := self._days(line, start)) or self._measures(line, day[0]):
            return None
        in_words = not is_digits(line.words[day[0] - 1]) and not line.joined(day[0] - 1)
        if in_words and line.words[day[0]].isalpha():  # "In May the first ship came"
            return None
        return day[0], day[1], month[1]

    def _has_dotted_days(self) -> bool:
        return any("{day}." in template for template in self._source.date_templates.get("day", ()))

    def _month(self, line: Line, at: int) -> tuple[int, int] | None:
        found = self._source.months.match(line, at)
        if found and line.texts[at].islower() and self._source.month_names[0][0].istitle():
            return None if self._source.is_homonym(line.words[at]) else found  # "All 3 may go"
        return found

    def _days(self, line: Line, at: int) -> tuple[int, str] | None:
        """A day, or a range of days."""
        first = self._day(line, at)
        if first and line.words[first[0]] in DASHES and (last := self._day(line, first[0] + 1)):
            is_time = self._source.day_halves.match(line, last[0])
            return first if is_time else (last[0], first[1] + line.texts[first[0]] + last[1])
        return first

    def _day(self, line: Line, at: int) -> tuple[int, str] | None:
        source, word = self._source, line.words[at]
        if is_digits(word):
            stop = source.ordinal_endings.skip(line, at + 1) if line.joined(at + 1) else at + 1
            is_day = len(word) < 3 and word.isdigit() and 0 < int(word) <= 31
            return (stop, word) if is_day else None
        numeral = source.numerals.read(line, at, frozenset())
        if numeral and numeral.ordinal and numeral.value <= 31:
            return numeral.stop, str(numeral.value)
        return None

    def _measures(self, line: Line, at: int) -> bool:
        """Whether the number before it is an amount after all."""
        word, source = line.words[at], self._source
        thousands = len(word) == 3 and word.isdigit()
        return thousands or word in source.wording.counted or bool(source.units.read(line, at))
