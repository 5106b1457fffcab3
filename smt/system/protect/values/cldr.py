"""What CLDR knows of a language's numbers, dates and units, as plain data that is quick to load."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from smt.runtime.files.cache import cached
from smt.runtime.files.store import Bundle
from smt.system.protect.values.line import Line
from smt.system.protect.values.numerals import SCALES, Numerals

if TYPE_CHECKING:
    from babel import Locale

# Other numbers are clumsy in words.
_ROUND = sorted({*range(100), *range(100, 1000, 100), *range(1000, 100_001, 1000), *SCALES})
_UNITS = {
    "angle": "degree",
    "area": "square-kilometer hectare square-meter square-centimeter square-mile acre square-foot",
    "concentr": "percent permille",
    "digital": "terabyte gigabyte megabyte kilobyte gigabit megabit",
    "duration": "year month week day hour minute second",
    "electric": "volt",
    "energy": "kilocalorie kilojoule kilowatt-hour",
    "frequency": "gigahertz megahertz kilohertz hertz",
    "length": "kilometer meter decimeter centimeter millimeter nanometer mile yard foot inch "
    "light-year nautical-mile mile-scandinavian",
    "mass": "tonne kilogram gram milligram microgram pound ounce",
    "power": "gigawatt megawatt kilowatt watt horsepower",
    "speed": "kilometer-per-hour meter-per-second mile-per-hour knot",
    "temperature": "celsius fahrenheit",
    "volume": "cubic-meter liter deciliter centiliter milliliter gallon tablespoon teaspoon",
}
# Not all of them: "TOP 10" is no sum of money.
_CURRENCIES = "EUR USD GBP SEK NOK DKK ISK CHF JPY CNY INR CAD AUD NZD PLN CZK HUF RUB BRL"


def cldr(*locales: str) -> dict[str, Any]:
    """For the variants of one language. Whatever CLDR lacks is left out."""
    return cached(_cldr, *locales, libraries=["babel", "unicode_rbnf"]).settings


def _cldr(*names: str) -> Bundle:
    from babel import Locale, UnknownLocaleError

    try:
        locales = [Locale.parse(name) for name in names]
    except (UnknownLocaleError, ValueError):
        return Bundle()
    first = locales[0]
    marks = first.number_symbols["latn"]
    return Bundle(
        {
            "decimal_mark": marks["decimal"],
            "thousands_mark": _plain(marks["group"]),
            "currency_first": first.currency_formats["standard"].pattern.startswith("¤"),
            "ordinal_categories": [first.ordinal_form(n) for n in range(200)],
            **_dates(locales),
            **_units(locales),
            **_numerals(first.language),
        }
    )


def _plain(text: str) -> str:
    return re.sub(r"\s", " ", text)


def _distinct(items: Any) -> list[Any]:
    return list(dict.fromkeys(items))


def _dates(locales: list["Locale"]) -> dict[str, Any]:
    from babel.dates import tokenize_pattern

    fields = {("d", 1): "{day}", ("M", 4): "{month}", ("L", 4): "{month}", ("y", 1): "{year}"}

    def templates(patterns: list[Any]) -> list[str]:
        found = []
        for parts in map(tokenize_pattern, map(str, patterns)):
            with suppress(KeyError):  # Another calendar's era, or a month in digits.
                found.append("".join(fields[p] if kind == "field" else p for kind, p in parts))  # type: ignore[index,misc]
        return _distinct(map(_plain, found))

    def names(kind: str, width: str) -> list[list[str]]:
        uses = "format", "stand-alone"
        tables = [getattr(each, kind)[use][width] for each in locales for use in uses]
        return [_distinct(table[number] for table in tables) for number in sorted(tables[0])]

    return {
        "months": names("months", "wide"),
        "short_months": names("months", "abbreviated"),
        "weekdays": names("days", "wide"),
        "short_weekdays": names("days", "abbreviated"),
        "dates": {
            "day": templates([each.datetime_skeletons["MMMMd"] for each in locales]),
            "day year": templates([each.date_formats["long"] for each in locales]),
        },
    }


def _units(locales: list["Locale"]) -> dict[str, Any]:
    """Each unit's singular names, plural names and symbols. One that stands apart has its space."""
    from babel.numbers import get_currency_name

    def forms(unit: str, length: str, singular: bool) -> list[str]:
        found = []
        for locale in locales:
            # Babel's own functions take a number, and hide which form they chose.
            patterns = locale._data["unit_patterns"].get(unit, {}).get(length, {})
            for count in ["one"] if singular else ["other", "few", "many"]:
                pattern = patterns.get(count) or patterns.get("other", "")
                if pattern.startswith("{0}"):
                    found.append(_plain(pattern.removeprefix("{0}")))
        return _distinct(found)

    units = {
        unit: [forms(unit, "long", True), forms(unit, "long", False), forms(unit, "short", True)]
        for kind, names in _UNITS.items()
        for unit in (f"{kind}-{name}" for name in names.split())
    }
    for code in _CURRENCIES.split():
        one, many = ([" " + get_currency_name(code, n, locales[0])] for n in (1, 2))
        units[code] = [one, many, [f" {code}"]]
    return {"units": units}


def _numerals(language: str) -> dict[str, Any]:
    from unicode_rbnf import FormatPurpose, RbnfEngine
    from unicode_rbnf.engine import RbnfError

    if language not in RbnfEngine.get_supported_languages():
        return {}
    engine = RbnfEngine.for_language(language)

    def spelt(number: float, ordinal: bool = False, rules: list[str] | None = None) -> list[str]:
        purpose = FormatPurpose.ORDINAL if ordinal else FormatPurpose.CARDINAL
        try:
            result = engine.format_number(number, purpose, rules)
        except (RbnfError, ValueError):
            return []
        texts = [text for name, text in result.text_by_ruleset.items() if "financial" not in name]
        return _distinct(map(_plain, [result.text, *texts]))

    def scale_words(scale: int, times: int, ordinal: bool = False) -> list[str]:
        """What is left of "two hundred" without "two"."""
        found = []
        for text in spelt(times * scale, ordinal):
            heads = [head for head in spelt(times) if text.startswith(head)]
            if heads or times == 1:
                found.append(text.removeprefix(max(heads, key=len, default="")).strip())
        return _distinct(found)

    cardinals = {n: spelt(n) for n in _ROUND}
    ordinals = {n: spelt(n, ordinal=True) for n in range(1, 101)}
    # The parts of which all number words are made, each with its value and whether it is ordinal.
    morphemes: dict[str, tuple[int, bool]] = {}
    for ordinal, table in (True, ordinals), (False, cardinals):
        morphemes |= {text: (n, ordinal) for n in table if n < 100 for text in table[n]}
        for scale in SCALES:
            for times in 1, 2, 5:
                morphemes |= dict.fromkeys(scale_words(scale, times, ordinal), (scale, ordinal))
    for text in spelt(102):  # "Cien", but "ciento dos".
        for two in filter(text.endswith, spelt(2)):
            if (head := text.removesuffix(two).strip()).isalpha() and head not in cardinals[100]:
                morphemes.setdefault(head, (100, False))
    for thousand in scale_words(1000, 2):  # "Quatre-vingts" loses its "s" before "mille".
        for n in range(2, 100):
            for text in cardinals[1000 * n]:
                head = text.removesuffix(thousand).strip()
                if head and any(whole.startswith(head) for whole in cardinals[n]):
                    morphemes.setdefault(head, (n, False))
    for times in range(2, 10):
        if not scale_words(100, times):  # Irregular, as "quinientos" is.
            morphemes |= dict.fromkeys(cardinals[100 * times], (100 * times, False))
    verbose = [name for name in engine.rulesets if name.endswith("cardinal-verbose")] or None
    data = {
        "cardinals": [*cardinals.items()],
        "ordinals": [*ordinals.items()],
        "morphemes": morphemes,
        "scales": [(n, scale_words(n, 1), many) for n in SCALES if (many := scale_words(n, 2))],
        # The "y" of "treinta y uno" and the "and" of "one hundred and one", and what they follow.
        "conjunctions": {
            word: n - 1
            for n in (101, 31, 21)
            for text in spelt(n, rules=verbose)
            for word in re.split("[ -]", text)[1:-1]
            if word not in morphemes
        },
        "points": _distinct(word for text in spelt(2.5) for word in text.split()[1:-1]),
    }
    # Some languages build numbers in other ways. Theirs are written, but never read.
    numerals = Numerals(data)
    for number in [*range(130), *range(130, 2200, 37), *range(1000, 3_000_000, 49_000)]:
        for line in map(Line, spelt(number)[:1]):
            found = numerals.read(line, 0, frozenset())
            if found and found.value != number:
                return data | {"morphemes": {}}
    return data
