"""Find the values in a line, by trying each rule where a value may begin."""

import functools
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, count
from string import ascii_lowercase
from typing import Any

from smt.system.protect.span import Protected
from smt.system.protect.values.dates import Dates
from smt.system.protect.values.digits import SIGNS, is_digits
from smt.system.protect.values.expressions import Expressions
from smt.system.protect.values.line import Line, PhraseList, Reading
from smt.system.protect.values.notation import Notation
from smt.system.protect.values.quantities import Quantities
from smt.system.protect.values.times import Times

Rule = Callable[[Line, int], Reading | None]
_MOST_RENDERINGS = 12  # Finnish has some thirty forms of each number.


class ValueReader:
    def __init__(self, source: Notation, target: Notation) -> None:
        if not target.decimal_mark:  # Nothing can be written in it, so only digits are read.
            source = target
        self._source = source
        dates, times = Dates(source, target), Times(source, target)
        quantities, expressions = Quantities(source, target), Expressions(source, target)
        self._endings = tuple(expressions.endings)
        self._for_compounds: list[Rule] = [quantities.compound]
        self._for_numbers: list[Rule] = [
            expressions.citation,
            dates.date,
            times.time,
            quantities.ordinal,
            quantities.quantity,
        ]
        self._for_ordinals: list[Rule] = [dates.date, quantities.ordinal]
        units = source.units
        currencies = _firsts(units.symbols, lambda unit: unit.is_currency)
        halves = [word for word in source.half.by_first if not source.numerals.split(word)]
        words = source.wording.letters
        letters = [c for c in ascii_lowercase if words and c not in words]
        openers: list[tuple[Iterable[str], list[Rule]]] = [
            (source.idioms.by_first, [self._idiom]),
            (source.clock_phrases.by_first, [times.phrase]),
            (expressions.openings.by_first, [expressions.expression]),
            (source.before_times.by_first, [times.phrase, times.time]),
            (source.before_dates.by_first, [dates.date]),
            (source.months.by_first, [dates.date, dates.month]),
            (currencies, [quantities.price]),
            ([*SIGNS, *source.articles, *halves], [quantities.quantity]),
            (source.weekdays, [dates.weekday]),
            (map(str.lower, [*units.names.by_first, *units.symbols.by_first]), [quantities.unit]),
            (letters, [self._letter]),
        ]
        self._rules: dict[str, list[Rule]] = {}
        for firsts, rules in openers:
            for word in firsts:
                self._rules.setdefault(word, []).extend(rules)
        # Every value has digits, a number word other than "one" or "second", or one of these.
        lone_words = (
            name
            for name, found in units.names.by_first.items()
            if any(len(words) == 1 and not unit.is_duration for words, _, unit in found)
        )
        self._cues = {
            *lone_words,
            *_firsts(units.symbols, quantities.stands_alone),
            *source.weekdays,
            *letters,
            *expressions.cues,
            *source.months.by_first,
            *source.after_hours.by_first,
            *source.day_halves.by_first.keys() - {"am"},
            *(phrase.split()[-1] for phrase in source.wording.and_a_half),
            *source.clock_phrases.by_first,
            *(word for word in source.before_times.by_first if not source.wording.after_hours),
        }
        numerals = source.numerals
        ordinals = {word for n in (1, 2) for word in numerals.ordinals.get(n, ())}
        self._common = {*numerals.cardinals.get(1, ()), *source.articles, *ordinals}
        self._rules_for = functools.lru_cache(1 << 14)(self._find_rules)

    def cues(self, words: set[str]) -> set[str]:
        """Those of the lower-case words for which a line is worth reading."""
        numerals = self._source.numerals
        likely = [word for word in words if word[:3] in numerals.openings]
        found = [w for w in likely if w.endswith(self._endings) or "-" in w or numerals.split(w)]
        return (words & self._cues).union(found) - self._common

    def spans(self, text: str) -> Iterator[Protected]:
        line, stop = Line(text), 0
        rules = [*map(self._rules_for, line.words)]
        for at in compress(count(), rules):
            for rule in rules[at] if at >= stop else ():
                if reading := rule(line, at):
                    stop = reading.stop
                    if renderings := tuple(dict.fromkeys(reading.renderings))[:_MOST_RENDERINGS]:
                        start, end = line.span(at, stop)
                        yield Protected(start, end, reading.kind, renderings, reading.doubt)
                    break

    def _find_rules(self, word: str) -> list[Rule]:
        if is_digits(word):
            return self._for_numbers
        rules = self._rules.get(word, [])
        if morphemes := self._source.numerals.split(word):
            return rules + (self._for_ordinals if morphemes[-1][1] else self._for_numbers)
        return self._for_compounds if "-" in word[1:] and not rules else rules

    def _idiom(self, line: Line, at: int) -> Reading | None:
        found = self._source.idioms.match(line, at)
        return found and Reading(found[0], ())

    def _letter(self, line: Line, at: int) -> Reading | None:
        """A grade, a party or a unit. An initial is left to be a part of its name."""
        is_initial = line.texts[at].isupper() and line.words[at + 1] == "."
        start = at - (line.words[at - 1] == "(")
        is_ending = line.joined(start) or line.words[at - 1] in ("'", "’")
        return None if is_initial or is_ending else line.copy(at, at + 1)


def _firsts(phrases: PhraseList[Any], wanted: Callable[[Any], bool]) -> set[str]:
    entries = phrases.by_first.items()
    return {word.lower() for word, found in entries if any(wanted(entry[-1]) for entry in found)}
