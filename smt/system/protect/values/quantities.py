"""An amount with its unit or currency, which is renamed but never converted; and ordinals."""

from smt.system.protect.values.amounts import Amounts
from smt.system.protect.values.digits import Amount, in_digits, is_digits, is_year
from smt.system.protect.values.line import TOKEN, Line, Reading
from smt.system.protect.values.notation import Notation
from smt.system.protect.values.units import SWAPPED, Unit

_PRIMES = frozenset("\"'”’′″")
_UNIT_OR_SCALE = "its letter may stand for a unit, or for a word such as million"


class Quantities:
    def __init__(self, source: Notation, target: Notation) -> None:
        self._source, self._target = source, target
        self._amounts = Amounts(source, target)

    def price(self, line: Line, at: int) -> Reading | None:
        """With the currency first: "$5 million"."""
        found = self._source.units.symbols.match(line, at)
        if not (found and found[1].is_currency and is_digits(line.words[found[0]])):
            return None
        if not (amount := self._amounts.read(line, found[0])):
            return None
        amount = self._amounts.with_scale(line, amount, money=True)
        if _goes_on(line, amount.stop) or not amount.written:
            return None
        if is_digits(line.words[at - 1]):  # "Under 12 $600" must not become "12 600 $".
            sign = line.text(at, found[0]) + line.gaps[found[0]]
            return Reading(amount.stop, [sign + number for number in amount.written])
        return Reading(amount.stop, self._measured(amount, found[1]))

    def quantity(self, line: Line, at: int) -> Reading | None:
        in_words = line.words[at][0].isalpha()
        amount = self._amounts.read(line, at)
        if not amount or (in_words and _is_name(line, at)):  # "Tre Kronor" is a name.
            return None
        if not in_words and (stop := _past_primes(line, amount.stop)) > amount.stop:
            return line.copy(at, stop)
        amount, source = self._amounts.with_scale(line, amount, money=False), self._source
        stop, unit = self._unit_after(line, amount.stop) or (amount.stop, None)
        if unit and in_words and amount.singular and not amount.sure:
            # It may be only an article: "a degree", "en dag", "ett EUR-lån".
            if unit.is_duration or unit.is_symbol or source.is_homonym(unit.form):
                return None
        elif unit and unit.is_duration and not amount.fraction:
            amount, unit = amount._replace(sure=True), None
        if unit and amount.written:
            unclear = unit.form in source.wording.scales and line.joined(amount.stop)
            unclear &= line.words[stop].isalpha() and line.words[stop] not in source.function_words
            return Reading(stop, self._measured(amount, unit), _UNIT_OR_SCALE * unclear)
        if unit:
            copied = amount._replace(written=[line.text(at, amount.stop)])
            return Reading(stop, self._measured(copied, unit), amount.doubt)
        if _goes_on(line, amount.stop):  # "1900-talet" is a word, and "3D" a code.
            return self._decade(line, at) or Reading(amount.stop, ())
        counts = line.words[amount.stop] in source.wording.counted and not amount.singular
        if amount.written and (amount.sure or counts):
            return Reading(amount.stop, amount.written)
        return None if in_words else line.copy(at, amount.stop, amount.doubt)

    def compound(self, line: Line, at: int) -> Reading | None:
        """Such as "five-mile"."""
        number, _, name = line.words[at].rpartition("-")
        value = self._source.numerals.value(number)
        found = value and self._source.units.names.match(Line(name), 0)
        if not (value and found) or found[1].is_duration:
            return None
        return Reading(at + 1, self._measured(self._amounts.spelt(at + 1, value), found[1]))

    def unit(self, line: Line, at: int) -> Reading | None:
        """With no number: "several miles", "per kg", "kr/mån"."""
        source, units = self._source.units, self._target.units
        if not (found := source.read(line, at)) or _is_name(line, at):
            return None
        stop, unit = found
        is_rate = line.words[at - 1] == "/" and bool(source.read(line, at - 2))
        is_rate |= line.words[stop] == "/" and bool(source.read(line, stop + 1))
        if not (is_rate or self.stands_alone(unit)):
            return None
        forms = units.symbols_for(unit) if unit.is_symbol else []
        forms = forms or units.names_for(unit, is_rate) + units.names_for(unit, True)
        return Reading(stop, map(str.strip, forms or [unit.form]))

    def stands_alone(self, unit: Unit) -> bool:
        """Translators swap lengths and weights for their own, so the table cannot be trusted."""
        swapped = unit.key.startswith(SWAPPED) and len(unit.form) > 1
        return swapped and not self._source.is_homonym(unit.form.lower())

    def ordinal(self, line: Line, at: int) -> Reading | None:
        source, target, word = self._source, self._target, line.words[at]
        if is_digits(word):
            stop = source.ordinal_endings.skip(line, at + 1)
            joined = stop > at + 1 and line.joined(at + 1) and line.joined(stop - 1)
            if not (joined and word.isdigit() and len(word) < 10):
                return None
            number = int(word)
            written = target.ordinal_in_digits(number) or target.numerals.ordinals.get(number)
            plain = Reading(stop, written) if written else line.copy(at, stop)
            return self._century(line, stop, number) or plain
        numeral = source.numerals.read(line, at, source.wording.homonyms)
        if not (numeral and numeral.ordinal) or line.named(at):
            return None
        if numeral.stop == at + 1 and source.is_homonym(word):
            return None
        number = numeral.value
        written = target.numerals.ordinals.get(number, [])
        if number > 10:
            written = written + target.ordinal_in_digits(number)
        written = written or [in_digits(number, target) + "."]
        return self._century(line, numeral.stop, number) or Reading(numeral.stop, written)

    def _century(self, line: Line, at: int, number: int) -> Reading | None:
        """The 19th century is "1800-talet", and the table would make it "19:e talet"."""
        target = self._target
        if "{nth} " + line.words[at] not in self._source.wording.centuries or number < 2:
            return None
        nths = target.ordinal_in_digits(number) + target.numerals.ordinals.get(number, [])[:1]
        forms = [
            form.format(nth=nth, hundreds=100 * (number - 1))
            for form in target.wording.centuries
            for nth in nths
        ]
        return Reading(at + 1, forms) if forms else None

    def _decade(self, line: Line, at: int) -> Reading | None:
        year, forms = line.words[at], self._target.wording.decades
        if is_year(year) and year[3] == "0" != year[2] and forms:
            for own in self._source.wording.decades[:1]:
                words = TOKEN.findall(own.format(year=year))
                if line.words[at : at + len(words)] == words:
                    return Reading(at + len(words), [form.format(year=year) for form in forms])
        return None

    def _unit_after(self, line: Line, at: int) -> tuple[int, Unit] | None:
        hyphen = line.words[at] == "-" and line.joined(at)  # "A 10-mile run"
        found = self._source.units.read(line, at + hyphen)
        if not found or _goes_on(line, found[0]):
            return None
        stop, unit = found
        before_price = unit.is_symbol and unit.is_currency and is_digits(line.words[stop])
        before_price &= self._source.currency_first or line.joined(stop)
        return None if before_price else found

    def _measured(self, amount: Amount, unit: Unit) -> list[str]:
        units, as_given = self._target.units, [f"{n} {unit.form}" for n in amount.written]
        if unit.scale > 1:
            amount = self._amounts.scaled(amount, unit.scale)
        # A symbol goes with digits, not with words.
        digits = next((number for number in amount.written if not number[0].isalpha()), "")
        names = units.names_for(unit, amount.singular)
        named = [number + name for number in amount.written for name in names]
        symbols = units.symbols_for(unit) if digits else []
        if not unit.is_symbol and names and unit.form in self._source.wording.homonyms:
            symbols = []  # "5 pounds" may be no weight.
        short = [digits + symbol for symbol in symbols]
        if unit.is_currency and self._target.currency_first:
            signs = [symbol.strip() for symbol in symbols if not symbol.islower()]
            first = [sign + " " * sign.isalpha() + digits for sign in signs]
            short = first + [text for text in short if text[-1].isalpha()]
        if not unit.is_symbol:
            found = named + short
        elif short and not unit.is_currency and unit.key != "concentr-percent":
            found = short
        else:
            found = short + named
        return found or as_given


def _is_name(line: Line, at: int) -> bool:
    return line.named(at) and not line.is_heading


def _past_primes(line: Line, at: int) -> int:
    """Feet and inches, as in 5'10", unless the mark may close a quotation."""
    while line.words[at] in _PRIMES and line.joined(at):
        if line.closes_quotation(at) or _goes_on(line, at):
            break
        at += 1 + (line.joined(at + 1) and is_digits(line.words[at + 1]))
    return at


def _goes_on(line: Line, stop: int) -> bool:
    """Whether letters follow within the same word."""
    after = stop + (line.joined(stop) and line.words[stop] in "-'’:")
    return line.joined(after) and line.words[after][0].isalpha()
