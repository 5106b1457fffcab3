"""An amount: a number in digits or words, a range of two, and the "million" that may follow."""

from smt.system.protect.values.digits import SIGNS, Amount, in_digits, is_digits, read_digits
from smt.system.protect.values.line import DASHES, Line
from smt.system.protect.values.notation import Notation
from smt.system.protect.values.numerals import SCALES


class Amounts:
    def __init__(self, source: Notation, target: Notation) -> None:
        self._source, self._target = source, target

    def read(self, line: Line, at: int) -> Amount | None:
        if not (low := self._signed(line, at)):
            return self._in_words(line, at)
        dash = low.stop
        evenly_spaced = line.gaps[dash] == line.gaps[dash + 1]  # Not "5 -3".
        high = line.words[dash] in DASHES and evenly_spaced and self._signed(line, dash + 1)
        if not high or self._source.day_halves.match(line, high.stop):
            return low
        between = line.gaps[dash] + line.texts[dash] + line.gaps[dash]
        written = [a + between + b for a, b in zip(low.written, high.written)]
        return Amount(high.stop, written, low.sure and high.sure, low.doubt or high.doubt)

    def with_scale(self, line: Line, amount: Amount, money: bool) -> Amount:
        """With the scale word that follows it, if one does."""
        at, source = amount.stop, self._source
        if not self._target.numerals.scale_words(10**6, False):
            return amount
        match source.numerals.split(line.words[at]):
            case [(scale, False)] if scale in SCALES:
                return self.scaled(amount._replace(stop=at + 1), scale)
        # "5 m" is a length, and "$5m" and "5m people" are not.
        sure = money or len(line.words[at]) > 1 or line.words[at + 1] in source.wording.counted
        if (found := source.scales.match(line, at)) and sure:
            return self.scaled(amount._replace(stop=found[0]), found[1])
        return amount

    def scaled(self, amount: Amount, scale: int) -> Amount:
        words = self._target.numerals.scale_words(scale, amount.singular)[:1]
        numbers = amount.written[:1] if amount.singular else amount.written
        written = [f"{number} {word}" for number in numbers for word in words]
        return Amount(amount.stop, written, doubt=amount.doubt)

    def _signed(self, line: Line, at: int) -> Amount | None:
        sign = line.words[at] if line.words[at] in SIGNS else ""
        after_word = line.joined(at) and line.words[at - 1] not in "([=:/–"
        if not is_digits(line.words[first := at + len(sign)]):
            return None
        if sign and (after_word or not line.joined(first)):
            return None
        stop, written, sure, doubt, *_ = read_digits(line, first, self._source, self._target)
        written = [sign + number for number in written]
        sure = sure or (sign in DASHES and stop == first + 1)
        return Amount(stop, written, sure, doubt, singular=written == [f"{sign}1"])

    def _in_words(self, line: Line, at: int) -> Amount | None:
        source, target, word = self._source, self._target, line.words[at]
        if half := source.half.match(line, at):
            written = [*target.wording.half] or [f"0{target.decimal_mark}5"]
            return Amount(half[0], written, singular=True)
        article = word in source.articles
        numeral = source.numerals.read(line, at + article, source.wording.homonyms)
        if article:  # "A mile" and "a hundred", but not "a two".
            scale = source.numerals.split(line.words[at + 1])[:1]
            if not (numeral and scale[0][0] in SCALES):
                return self.spelt(at + 1, 1)._replace(sure=False)
        if not numeral or numeral.ordinal:
            return self._range_in_words(line, at)
        stop, value, _ = numeral
        if half := source.and_a_half.match(line, stop):
            digits = f"{value}{target.decimal_mark}5"
            wholes = target.numerals.cardinals.get(value, [])
            written = [f"{n} {rest}" for n in wholes for rest in target.wording.and_a_half]
            return Amount(half[0], written or [digits], fraction=True)
        if line.words[stop] in source.numerals.points and (found := self._decimals(line, stop)):
            return Amount(found[0], [f"{value}{target.decimal_mark}{found[1]}"])
        parts = source.numerals.split(word)
        if stop == at + 1 and len(parts) == 1 and value >= 10**6:  # "Flera miljoner"
            words = [w for one in (False, True) for w in target.numerals.scale_words(value, one)]
            return Amount(stop, words + [w + target.wording.plural_ending for w in words])
        composite = stop > at + 1 or len(parts) > 1 or (value > 20 and value % 10 > 0)
        sure = composite or not source.is_homonym(word) or (value > 1 and self._cued(line, at))
        return self.spelt(stop, value)._replace(sure=sure)

    def _cued(self, line: Line, at: int) -> bool:
        """Whether a homonym is a number here: "de sex", "fem eller sex"."""
        wording, words = self._source.wording, line.words
        for step in -1, 1:
            other = words[at + 2 * step]
            spelt = self._source.numerals.split(other) and other not in wording.homonyms
            if (spelt or is_digits(other)) and words[at + step] in wording.range_words:
                return True
        return words[at - 1] in wording.before_amounts

    def spelt(self, stop: int, value: int) -> Amount:
        """In words, unless they would be clumsy."""
        target = self._target
        scale = max((scale for scale in SCALES if scale <= value), default=1)
        millions = value > scale >= 10**6 and value % scale == 0
        if millions and target.numerals.scale_words(scale, False):
            return self.scaled(self.spelt(stop, value // scale), scale)
        written = target.numerals.cardinals.get(value) or [in_digits(value, target)]
        articles = list(target.articles[:1])
        if value == 1:
            written = written + articles
        elif value in SCALES:
            bare = target.numerals.scale_words(value, False)[:1]
            led = [f"{article} {word}" for article in articles for word in bare]
            written = written + led if value >= 10**6 else led + bare + written
        return Amount(stop, written, singular=value == 1)

    def _decimals(self, line: Line, point: int) -> tuple[int, str] | None:
        stop, decimals = point + 1, ""
        while len(parts := self._source.numerals.split(line.words[stop])) == 1:
            if parts[0][1] or parts[0][0] > 99:
                break
            stop, decimals = stop + 1, f"{decimals}{parts[0][0]}"
        return (stop, decimals) if decimals else None

    def _range_in_words(self, line: Line, at: int) -> Amount | None:
        """Such as "tre-fyra", which is one token; but not "eight-thirty"."""
        ends = [self._source.numerals.split(end) for end in line.words[at].split("-", 2)]
        match ends:
            case [[(low, False)], [(high, False)]] if low < high <= 2 * low + 1:
                spelt = [self.spelt(at, value).written[0] for value in (low, high)]
                words = self._target.wording.range_words[:1]
                return Amount(at + 1, [f" {w} ".join(spelt) for w in words] or [f"{low}–{high}"])
        return None
