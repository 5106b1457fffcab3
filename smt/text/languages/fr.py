"""French."""

from smt.text.languages.language import Language, words

LANGUAGE = Language(
    abbreviations=words("MM etc cf"),
    proclitics=(*(f"{letter}'" for letter in "cdjlmnst"), "qu'", "jusqu'", "lorsqu'"),
    quotes=("«\u00a0", "\u00a0»"),
    decimal_mark=",",
    thousands_mark=" ",
)
