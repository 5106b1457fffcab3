"""Set ways of stating a value, such as "en halvtimme", "ett tjugotal" and "var tionde minut"."""

from smt.system.protect.values.lexicon import Lexicon
from smt.system.protect.values.tokens import Phrases, Reading, Tokens
from smt.text.languages.wording import phrases

_LARGEST = 100  # "Ett 1900-tal" is a century.


class Expressions:
    """A number is read only where the wording leaves no doubt: in a compound, or before a time."""

    def __init__(self, source: Lexicon, target: Lexicon) -> None:
        self._source, self._target = source, target
        entries, self.endings, self.cues = [], set[str](), set[str]()
        for key, choices in source.wording.expressions.items():
            written = target.wording.expressions.get(key)
            for choice in phrases(choices) if written else ():
                opening, _, rest = choice.partition(" {")
                field, _, ending = rest.partition("}")
                if field != "number" or ending.isalpha():
                    entries.append((opening, (field, ending, phrases(written or ""))))
                    self.endings |= {ending} - {""}
                    self.cues |= set() if field else {max(opening.split(), key=len)}
        self.openings = Phrases(entries)

    def expression(self, tokens: Tokens, at: int) -> Reading | None:
        if not (found := self.openings.match(tokens, at)):
            return None
        stop, (field, ending, written) = found
        word, numerals = tokens.words[stop], self._target.numerals
        if not field:  # "En kvart miljon" is no quarter of an hour.
            measure = self._source.numerals.split(word) or self._source.units.read(tokens, stop)
            return None if measure else Reading(stop, written)
        if word.isdigit() and len(word) < 4 and tokens.words[stop + 1 : stop + 3] == ["-", ending]:
            return Reading(stop + 3, [form.format(number=word) for form in written])
        value = self._source.numerals.value(word.removesuffix(ending), ordinal=field == "nth")
        if not (value and value <= _LARGEST and word.endswith(ending)):
            return None
        if field == "nth":
            unit = self._source.units.names.match(tokens, stop + 1)
            if not (unit and unit[1].is_duration):
                return None
        spelt = (numerals.ordinals if field == "nth" else numerals.cardinals)[value][0]
        return Reading(stop + 1, [form.format_map({field: spelt}) for form in written])
