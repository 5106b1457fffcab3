"""Set ways of stating a value or a limit, such as "en halvtimme", "var tionde" and "högst"."""

import re

from smt.system.protect.values.dates import Dates
from smt.system.protect.values.digits import is_digits
from smt.system.protect.values.line import DASHES, TOKEN, Line, PhraseList, Reading
from smt.system.protect.values.notation import Notation
from smt.text.languages.wording import phrases

_LARGEST = 100  # "Ett 1900-tal" is a century.
_FORM = re.compile(r"(?P<opening>.+?)(?: [{<](?P<field>\w+)[}>](?P<ending>.*))?")
_NOT_WRITTEN = re.compile(r"[()]| <\w+>")
_OTHER_SENSE = "this was taken for a deadline, but may be the last time that something happened"
_CITATION = "this reference to a law was copied, since its numbers stand before their words"


class Expressions:
    """A number is read only where the wording leaves no doubt."""

    def __init__(self, source: Notation, target: Notation) -> None:
        self._source, self._target, self._dates = source, target, Dates(source, target)
        entries, self.endings, self.cues = [], set[str](), set[str]()
        for key in source.wording.expressions.keys() & target.wording.expressions.keys():
            written = phrases(_NOT_WRITTEN.sub("", target.wording.expressions[key]))
            for form in phrases(source.wording.expressions[key]):
                if form[0] != "(" and (parts := _FORM.fullmatch(form)):
                    opening, field, ending = parts.groups("")
                    entries.append((opening, (field, ending, written)))
                    self.endings |= {ending} - {""}
                    if field in ("", "unit"):
                        self.cues.add(max(opening.lower().split()[::-1], key=len))
        self.openings = PhraseList(sorted(entries))

    def expression(self, line: Line, at: int) -> Reading | None:
        readings = (
            self._completed(line, at, stop, *meaning)
            for stop, meaning in self.openings.matches(line, at)
        )
        return next(filter(None, readings), None)

    def citation(self, line: Line, at: int) -> Reading | None:
        """Word for word, "3 kap. 5 §" would name chapter 5."""
        pattern = self._source.wording.citation
        found = pattern and pattern.match(line.whole, line.span(at, at + 1)[0])
        return found and line.copy(at, at + len(TOKEN.findall(found[0])), _CITATION)

    def _completed(
        self, line: Line, at: int, stop: int, field: str, ending: str, written: tuple[str, ...]
    ) -> Reading | None:
        source, word = self._source, line.words[stop]
        is_number = is_digits(word) or bool(source.numerals.split(word))
        is_homonym = source.is_homonym(line.words[stop - 1])
        match field:
            case "":  # "En kvart miljon" is no quarter of an hour.
                holds = not (is_homonym and (is_number or source.units.read(line, stop)))
            case "amount":  # Without its full stop, "no" is a negation.
                holds = is_number and word not in source.wording.homonyms and not is_homonym
            case "date":
                doubt = _OTHER_SENSE * source.is_homonym(line.words[at])
                return Reading(stop, written, doubt) if self._dates.begins(line, stop) else None
            case "unit":
                return self._with_unit(line, stop, written)
            case "nth":
                return self._with_ordinal(line, at, stop, written)
            case _:
                return self._with_number(line, stop, ending, written)
        return Reading(stop, written) if holds else None

    def _with_unit(self, line: Line, at: int, written: tuple[str, ...]) -> Reading | None:
        found = self._source.units.names.match(line, at)
        if not (found and found[1].is_duration):
            return None
        names = self._target.units.names_for(found[1], singular=True)[:1]
        return Reading(found[0], [form.format(unit=n.strip()) for form in written for n in names])

    def _with_ordinal(
        self, line: Line, opening: int, at: int, written: tuple[str, ...]
    ) -> Reading | None:
        """Swedish "var" is "every" before a unit of time, or where no subject stands before it."""
        source = self._source
        if not (first := self._nth(line, at)):
            return None
        stop, nth, is_ordinal = first
        is_dash = line.words[stop] in DASHES
        is_range = is_dash or line.words[stop] in source.wording.range_words[:1]
        if is_range and (last := self._nth(line, stop + 1)):
            between = line.words[stop] if is_dash else f" {self._target.wording.range_words[0]} "
            stop, nth, is_ordinal = last[0], nth + between + last[1], last[2]
        found = source.units.names.match(line, stop)
        unit = found[1] if found and found[1].is_duration else None
        if is_ordinal:
            cued = not opening or line.words[opening - 1] in source.wording.before_amounts
            cued |= source.is_governed(line, opening) or bool(unit)
        else:  # Only its singular unit shows that "var 6 timme" is not "was 6 hours".
            cued = bool(unit and f" {unit.form}" not in source.units.names_for(unit, False))
        return Reading(stop, [form.format(nth=nth) for form in written]) if cued else None

    def _nth(self, line: Line, at: int) -> tuple[int, str, bool] | None:
        """Its end, its translation, and whether it is written as an ordinal."""
        source, target, word = self._source, self._target, line.words[at]
        in_digits = word.isdecimal() and len(word) < 4
        value = int(word) if in_digits else source.numerals.value(word, ordinal=True)
        if not (value and 1 < value <= _LARGEST):
            return None
        if not in_digits:
            return at + 1, target.numerals.ordinals[value][0], True
        stop = source.ordinal_endings.skip(line, at + 1)
        return stop, target.ordinal_in_digits(value)[0], stop > at + 1

    def _with_number(
        self, line: Line, at: int, ending: str, written: tuple[str, ...]
    ) -> Reading | None:
        word = line.words[at]
        if word.isdigit() and len(word) < 4 and line.words[at + 1 : at + 3] == ["-", ending]:
            return Reading(at + 3, [form.format(number=word) for form in written])
        value = self._source.numerals.value(word.removesuffix(ending))
        if not (value and value <= _LARGEST and word.endswith(ending)):
            return None
        number = self._target.numerals.cardinals[value][0]
        return Reading(at + 1, [form.format(number=number) for form in written])
