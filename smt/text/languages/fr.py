"""French."""

from smt.text.languages.language import Language, words
from smt.text.languages.wording import Wording, phrases

LANGUAGE = Language(
    abbreviations=words("MM etc cf"),
    proclitics=(*(f"{letter}'" for letter in "cdjlmnst"), "qu'", "jusqu'", "lorsqu'"),
    quotes=("«\u00a0", "\u00a0»"),
    decimal_mark=",",
    thousands_mark=" ",
    wording=Wording(
        homonyms=words(
            "un une neuf premier première premiers premières mars degré degrés pied pieds pouce "
            "pouces livre livres nœud nœuds mille"
        ),
        ordinal_endings={"one": "er", "other": "e"},
        range_words=phrases("à, et, ou"),
        labels=phrases("numéro, code, compte, tél, téléphone, appelez"),
        unit_names={
            "mass-kilogram": "kilo/kilos",
            "krona": "couronne/couronnes",
            "dollar": "dollar/dollars",
        },
        before_dates=("le",),
    ),
)
