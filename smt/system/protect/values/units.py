"""A language's names and symbols for units and currencies."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from smt.system.protect.values.line import Line, PhraseList
from smt.text.languages.wording import Wording, phrases

# "Dollar" and "krona" do not say whose, so they are currencies of their own here.
_SIGNS = {"EUR": " €", "GBP": " £", "USD": " US$", "INR": " ₹", "dollar": " $", "angle-degree": "°"}
# Their symbols in CLDR, such as "v" for "vecka" and "smi", would not be understood.
_NO_SYMBOLS = "duration", "length-mile-scandinavian"
SWAPPED = "length", "mass", "volume", "area", "speed"  # Translators convert these kinds.


class Forms(NamedTuple):
    """Each begins with a space, unless it touches the number."""

    singulars: list[str]
    plurals: list[str]
    symbols: list[str]


class Unit(NamedTuple):
    key: str
    form: str  # As the source has it.
    is_symbol: bool
    scale: int = 1

    @property
    def is_currency(self) -> bool:
        return "-" not in self.key

    @property
    def is_duration(self) -> bool:
        return self.key.startswith("duration") and not self.is_symbol


class UnitNames:
    def __init__(self, data: Mapping[str, Any], wording: Wording) -> None:
        self.forms: defaultdict[str, Forms] = defaultdict(lambda: Forms([], [], []))
        for key, lists in data.get("units", {}).items():
            one, many, symbols = (
                [f for f in forms if f.strip() not in wording.not_units] for forms in lists
            )
            symbols = [symbol for symbol in symbols if symbol not in one + many]
            self.forms[key] = Forms(one, many, [] if key.startswith(_NO_SYMBOLS) else symbols)
        for key, sign in _SIGNS.items():
            self.forms[key].symbols.append(sign)
        for key, own in wording.unit_symbols.items():
            self.forms[key].symbols.extend(f" {symbol}" for symbol in phrases(own))
        for key, names in wording.unit_names.items():
            pairs = [name.split("/") for name in phrases(names)]
            singulars, plurals = ([f" {pair[side]}" for pair in pairs] for side in (0, -1))
            self.forms[key].singulars[:0] = singulars
            self.forms[key].plurals[:] = plurals + [
                name for name in self.forms[key].plurals if name not in singulars
            ]
        self.names = PhraseList(
            [
                (name, Unit(key, name.strip(), False))
                for key, forms in self.forms.items()
                for name in dict.fromkeys(forms.singulars + forms.plurals)
            ]
            + [
                (name, Unit(key, name, False, scale))
                for name, (scale, key) in wording.scaled_units.items()
            ]
        )
        symbols = [
            (symbol, Unit(key, symbol.strip(), True))
            for key, forms in self.forms.items()
            for symbol in forms.symbols
        ]
        # "KG" and "Kg" have a key that no language names, so they stay as they are.
        styled = [
            (text, Unit(f"{unit.key}-styled", text, True))
            for _, unit in symbols
            if unit.key.startswith(SWAPPED) and unit.form[1:].isalpha()
            for text in (unit.form.upper(), unit.form.title())
        ]
        self.symbols = PhraseList(symbols + styled, cased=True)

    def read(self, line: Line, at: int) -> tuple[int, Unit] | None:
        return self.names.match(line, at) or self.symbols.match(line, at)

    def names_for(self, unit: Unit, singular: bool) -> list[str]:
        forms = self.forms.get(unit.key)
        return [] if not forms else forms.singulars if singular else forms.plurals

    def symbols_for(self, unit: Unit) -> list[str]:
        """The source's own, if it is in use here. Otherwise the usual one, or a code and a sign."""
        symbols = self.forms[unit.key].symbols if unit.key in self.forms else []
        same = [symbol for symbol in symbols if symbol.strip() == unit.form]
        return same[:1] or symbols[: 2 if unit.key.isupper() else 1]
