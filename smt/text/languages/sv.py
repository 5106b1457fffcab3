"""Swedish."""

from smt.text.languages.language import Language, words

LANGUAGE = Language(
    abbreviations=words(
        "etc osv dvs Dvs ca Ca kl Kl nr Nr resp jfr Jfr ev inkl exkl tel Tel dr Dr prof St"
    ),
    quotes=("”", "”"),
    decimal_mark=",",
    thousands_mark=" ",
)
