"""An amount: a number in digits or words, a range of two, and the "million" that may follow."""

from typing import NamedTuple

from smt.system.protect.values.digits import SIGNS, in_digits, is_digits, read_digits
from smt.system.protect.values.lexicon import Lexicon
from smt.system.protect.values.numerals import SCALES
from smt.system.protect.values.tokens import DASHES, Tokens


class Amount(NamedTuple):
    stop: int
    written: list[str]  # In the target language. With none, it can only be copied.
    singular: bool = False
    sure: bool = True  # That it is an amount, even with no unit.
    doubt: str = ""
    fraction: bool = False  # Its unit of time is plural, whatever the source has.


class Amounts:
    def __init__(self, source: Lexicon, target: Lexicon) -> None:
        self._source, self._target = source, target

    def read(self, tokens: Tokens, at: int) -> Amount | None:
        if not (low := self._signed(tokens, at)):
            return self._in_words(tokens, at)
        dash = low.stop
        evenly_spaced = tokens.gaps[dash] == tokens.gaps[dash + 1]  # Not "5 -3".
        high = tokens.words[dash] in DASHES and evenly_spaced and self._signed(tokens, dash + 1)
        if not high or self._source.day_halves.match(tokens, high.stop):
            return low
        between = tokens.gaps[dash] + tokens.texts[dash] + tokens.gaps[dash]
        written = [a + between + b for a, b in zip(low.written, high.written)]
        sure, doubt = low.sure and high.sure, low.doubt or high.doubt
        return Amount(high.stop, written, False, sure, doubt)

    def with_scale(self, tokens: Tokens, amount: Amount, money: bool) -> Amount:
        """With the scale word that follows it, if one does."""
        at, source = amount.stop, self._source
        if not self._target.numerals.scale_words(10**6, False):
            return amount
        match source.numerals.split(tokens.words[at]):
            case [(scale, False)] if scale in SCALES:
                return self.scaled(amount._replace(stop=at + 1), scale)
        # "5 m" is a length, and "$5m" and "5m people" are not.
        sure = money or len(tokens.words[at]) > 1 or tokens.words[at + 1] in source.wording.counted
        if (found := source.scales.match(tokens, at)) and sure:
            return self.scaled(amount._replace(stop=found[0]), found[1])
        return amount

    def scaled(self, amount: Amount, scale: int) -> Amount:
        words = self._target.numerals.scale_words(scale, amount.singular)[:1]
        numbers = amount.written[:1] if amount.singular else amount.written
        written = [f"{number} {word}" for number in numbers for word in words]
        return Amount(amount.stop, written, doubt=amount.doubt)

    def _signed(self, tokens: Tokens, at: int) -> Amount | None:
        sign = tokens.words[at] if tokens.words[at] in SIGNS else ""
        after_word = tokens.joined(at) and tokens.words[at - 1] not in "([=:/–"
        if not is_digits(tokens.words[first := at + len(sign)]):
            return None
        if sign and (after_word or not tokens.joined(first)):
            return None
        stop, written, sure, doubt = read_digits(tokens, first, self._source, self._target)
        written = [sign + number for number in written]
        sure = sure or (sign in DASHES and stop == first + 1)
        return Amount(stop, written, written == [f"{sign}1"], sure, doubt)

    def _in_words(self, tokens: Tokens, at: int) -> Amount | None:
        source, target, word = self._source, self._target, tokens.words[at]
        if half := source.half.match(tokens, at):
            written = [*target.wording.half] or [f"0{target.decimal_mark}5"]
            return Amount(half[0], written, singular=True)
        article = word in source.articles
        numeral = source.numerals.read(tokens, at + article, source.wording.homonyms)
        if article:  # "A mile" and "a hundred", but not "a two".
            scale = source.numerals.split(tokens.words[at + 1])[:1]
            if not (numeral and scale[0][0] in SCALES):
                return self.spelt(at + 1, 1)._replace(sure=False)
        if not numeral or numeral.ordinal:
            return self._range_in_words(tokens, at)
        stop, value, _ = numeral
        if half := source.and_a_half.match(tokens, stop):
            digits = f"{value}{target.decimal_mark}5"
            wholes = target.numerals.cardinals.get(value, [])
            written = [f"{n} {rest}" for n in wholes for rest in target.wording.and_a_half]
            return Amount(half[0], written or [digits], fraction=True)
        if tokens.words[stop] in source.numerals.points and (found := self._decimals(tokens, stop)):
            return Amount(found[0], [f"{value}{target.decimal_mark}{found[1]}"])
        parts = source.numerals.split(word)
        if stop == at + 1 and len(parts) == 1 and value >= 10**6:  # "Flera miljoner"
            words = [w for one in (False, True) for w in target.numerals.scale_words(value, one)]
            return Amount(stop, words + [w + target.wording.plural_ending for w in words])
        composite = stop > at + 1 or len(parts) > 1 or (value > 20 and value % 10 > 0)
        sure = composite or not source.is_homonym(word) or (value > 1 and self._cued(tokens, at))
        return self.spelt(stop, value)._replace(sure=sure)

    def _cued(self, tokens: Tokens, at: int) -> bool:
        """Whether a homonym is a number here: "de sex", "fem eller sex"."""
        wording, words = self._source.wording, tokens.words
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
        return Amount(stop, written, value == 1)

    def _decimals(self, tokens: Tokens, point: int) -> tuple[int, str] | None:
        stop, decimals = point + 1, ""
        while len(parts := self._source.numerals.split(tokens.words[stop])) == 1:
            if parts[0][1] or parts[0][0] > 99:
                break
            stop, decimals = stop + 1, f"{decimals}{parts[0][0]}"
        return (stop, decimals) if decimals else None

    def _range_in_words(self, tokens: Tokens, at: int) -> Amount | None:
        """Such as "tre-fyra", which is one token; but not "eight-thirty"."""
        ends = [self._source.numerals.split(end) for end in tokens.words[at].split("-", 2)]
        match ends:
            case [[(low, False)], [(high, False)]] if low < high <= 2 * low + 1:
                spelt = [self.spelt(at, value).written[0] for value in (low, high)]
                words = self._target.wording.range_words[:1]
                return Amount(at + 1, [f" {w} ".join(spelt) for w in words] or [f"{low}–{high}"])
        return None
