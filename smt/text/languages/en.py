"""English."""

from smt.text.languages.language import Language, words

LANGUAGE = Language(
    abbreviations=words(
        "Mr Mrs Ms Dr Prof St Jr Sr Mt Gen Gov Sen Rep Lt Col Sgt Capt Rev Inc Ltd Corp Co "
        "etc vs approx cf pp vol tel Tel Jan Feb Aug Sept Oct Nov Dec"
    ),
    enclitics=("'s", "'re", "'ve", "'ll", "'d", "'m"),
    articles=("a", "an"),
    decimal_mark=".",
    thousands_mark=",",
)
