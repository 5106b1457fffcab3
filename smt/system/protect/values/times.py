"""Times of day. "A.m." and "p.m." are never added, and become the 24-hour clock if they must go."""

import re
from typing import NamedTuple

from smt.system.protect.values.line import DASHES, Line, Reading
from smt.system.protect.values.notation import Notation
from smt.text.languages.wording import phrases

_TIME = re.compile(r"([01]?\d|2[0-4])(?:[.:]([0-5]\d))?", re.ASCII)


class _Time(NamedTuple):
    stop: int
    hour: int
    minutes: str  # Empty if none are given.
    text: str  # Empty if it is in words.
    half: int | None = None  # The hour at which its half of the day begins, if that is given.


class Times:
    def __init__(self, source: Notation, target: Notation) -> None:
        self._source, self._target = source, target
        self._hours = {
            names[0]: hour
            for hour, names in source.numerals.cardinals.items()
            if names and 0 < hour <= 24
        }

    def phrase(self, line: Line, at: int) -> Reading | None:
        """Such as "halv tre", which is half past two."""
        source = self._source
        start = source.before_times.skip(line, at)
        if not (found := source.clock_phrases.match(line, start)):
            return None
        stop, (minutes, counts_to_next) = found
        choices = self._target.wording.clock_phrases.get(minutes)
        time = self._time(line, stop)
        if not time or time.minutes or not 0 < time.hour <= 12:
            # "Fem över halv", with the hour understood.
            if choices and stop > start + 2 and source.clock_phrases.match(line, stop - 1):
                return Reading(stop, [phrases(choices)[0].rpartition(" ")[0]])
            return None
        if source.units.read(line, time.stop) or source.numerals.split(line.words[time.stop]):
            return None
        doubt = ""
        unsure = source.is_homonym(line.words[stop - 1]) and start == at
        if unsure and line.words[time.stop].isalpha():
            return None  # "In the first half two players left"
        if source.numerals.split(line.words[start]) and stop == start + 2 and start == at:
            if line.words[stop - 1] in source.wording.range_words and time.half is None:
                return None  # "Five to ten"
            if line.words[time.stop].isalpha():
                doubt = "it may not be a time of day"
        hour = (time.hour - counts_to_next - 1) % 12 + 1
        if time.half is not None or not choices:
            hour = hour if time.half is None else (time.hour % 12 + time.half - counts_to_next) % 24
            written = [f"{hour}{self._target.wording.time_marks[0]}{minutes:02}"]
        else:
            names = self._target.numerals.cardinals
            hours = {"hour": names[hour][0], "next": names[hour % 12 + 1][0]}
            written = [phrases(choices)[0].format(**hours)]
        led = self._led(written)
        if start > at and not source.is_governed(line, at):
            return Reading(time.stop, led, doubt)
        return Reading(time.stop, written + led, doubt)

    def time(self, line: Line, at: int) -> Reading | None:
        source = self._source
        start = source.before_times.skip(line, at)
        if not (first := self._time(line, start)):
            return self._lead(line, at, start)
        joiner = line.words[first.stop]
        ranged = joiner in DASHES or joiner in source.wording.range_words
        before = line.words[at - 1]
        # In "Room 4 - 6 p.m.", the first number is no time.
        cued = start > at or before in source.function_words or not before.isalpha()
        ranged &= bool(cued or first.minutes or line.joined(first.stop) or first.half is not None)
        last = self._time(line, first.stop + 1) if ranged else None
        if last and last.half is not None and first.half is None:  # "7 to 9 p.m.", "11-1 p.m."
            half = last.half if first.hour % 12 <= last.hour % 12 else 12 - last.half
            first = first._replace(half=half)
        times = [first, last] if last and joiner in DASHES else [first]
        stop = source.after_hours.skip(line, times[-1].stop)
        # "Klockan" says that a time follows, but "at" does not.
        plain = first.minutes and "." not in first.text
        cued = start > at and (plain or not source.wording.after_hours)
        if not (cued or stop > times[-1].stop or first.half is not None):
            return None
        if line.joined(stop) and line.words[stop][0].isalpha():
            return None
        if len(times) == 2:
            written = [joiner.join(self._written(time, ranged=True)[0] for time in times)]
        else:
            written = self._written(first, ranged=bool(last))
        led = self._led(written)
        if len(times) == 2 and self._target.wording.after_hours:
            return Reading(stop, written + led)  # English has no "at" before a range.
        # Without "klockan", the sense of "o'clock" would be lost.
        needed = stop > times[-1].stop or (start > at and not source.is_governed(line, at))
        doubt = "it may mean noon" if last and (last.hour, last.half) == (12, 0) else ""
        return Reading(stop, led if needed else led + written, doubt)

    def _lead(self, line: Line, at: int, stop: int) -> Reading | None:
        """Before a time that no rule reads, such as "{0}", the table would make "kl." "noon"."""
        abbreviated = f"{line.words[at]}." in self._source.wording.before_times
        written = self._target.wording.before_times
        return Reading(stop, written) if abbreviated and written else None

    def _time(self, line: Line, at: int) -> _Time | None:
        word = line.words[at]
        if digits := _TIME.fullmatch(word):
            time = _Time(at + 1, int(digits[1]), digits[2] or "", word)
        elif (parts := word.partition("-"))[0] in self._hours and parts[2]:  # "Eight-thirty"
            rest = self._source.numerals.value(parts[2]) or 0
            if not 10 <= rest < 60:
                return None
            time = _Time(at + 1, self._hours[parts[0]], str(rest), "")
        elif word in self._hours:
            time = _Time(at + 1, self._hours[word], "", "")
            minutes = self._source.numerals.read(line, at + 1, self._source.wording.homonyms)
            if minutes and not minutes.ordinal and 10 <= minutes.value < 60:  # "Seven thirty"
                time = time._replace(stop=minutes.stop, minutes=str(minutes.value))
        else:
            return None
        half = self._source.day_halves.match(line, time.stop)
        return time._replace(stop=half[0], half=half[1]) if half else time

    def _written(self, time: _Time, ranged: bool) -> list[str]:
        wording = self._target.wording
        if time.half is not None:
            hour = time.hour % 12 + time.half if 0 < time.hour <= 12 else time.hour
            return [f"{hour:02}{wording.time_marks[0]}{time.minutes or '00'}"]
        hour_text = re.split("[.:]", time.text)[0] or str(time.hour)
        if time.minutes:
            marked = [hour_text + mark + time.minutes for mark in wording.time_marks]
            return [time.text, *marked] if time.text else marked
        if ranged and time.text:
            return [time.text]
        if wording.after_hours and (time.hour > 12 or hour_text[0] == "0"):
            return [f"{hour_text}{wording.time_marks[0]}00"]
        spelt = [] if time.text else self._target.numerals.cardinals.get(time.hour, [])[:1]
        hours = spelt or [hour_text]
        return [f"{hours[0]} {word}" for word in wording.after_hours[:1]] + hours

    def _led(self, times: list[str]) -> list[str]:
        """With "at" before them, if the target language is known to have such a word."""
        words = self._target.wording.before_times
        led = [f"{word} {t}" for word in words for t in times if word[-1] != "." or t[0].isdigit()]
        return led or times
