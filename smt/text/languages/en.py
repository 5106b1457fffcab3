"""English."""

from smt.text.languages.language import Language, words
from smt.text.languages.wording import Wording, phrases

LANGUAGE = Language(
    abbreviations=words(
        "Mr Mrs Ms Dr Prof St Jr Sr Mt Gen Gov Sen Rep Lt Col Sgt Capt Rev Inc Ltd Corp Co "
        "etc vs approx cf pp vol tel Tel Jan Feb Aug Sept Oct Nov Dec"
    ),
    enclitics=("'s", "'re", "'ve", "'ll", "'d", "'m"),
    articles=("a", "an"),
    decimal_mark=".",
    thousands_mark=",",
    wording=Wording(
        locales=("en_GB", "en"),
        homonyms=words(
            "one first second march april may june august degree degrees foot feet pound pounds "
            "yard yards meter meters knot knots ton tons bit bits inch cent"
        ),
        idioms=tuple(
            f"{one} {part}"
            for one in ("a", "one")
            for part in phrases("third, fourth, fifth, sixth, tenth, hundredth, thousandth")
        ),
        ordinal_endings={"one": "st", "two": "nd", "few": "rd", "other": "th"},
        half=phrases("half a, half an"),
        and_a_half=("and a half",),
        scales={"k": 10**3, "m": 10**6, "mn": 10**6, "bn": 10**9},
        plural_ending="s",
        range_words=phrases("to, and, or, until, till"),
        counted=words("times points stars percentage people children"),
        before_amounts=words(
            "is was are were of by about around approximately than only just nearly almost over "
            "under equals returns average"
        ),
        labels=phrases(
            "number, code, account, call, dial, phone, tel, fax, iban, isbn, pin, version, "
            "versions, release, section, sections, chapter, article, paragraph, clause, item, "
            "figure, table, page, step, rule"
        ),
        unit_names={
            "mass-kilogram": "kilo/kilos",
            "mass-tonne": "ton/tons",
            "length-mile-scandinavian": "Swedish mile/Swedish miles",
            "speed-kilometer-per-hour": "kilometre an hour/kilometres an hour",
            "speed-mile-per-hour": "mile an hour/miles an hour",
            "krona": "krona/kronor",
            "dollar": "dollar/dollars",
        },
        unit_symbols={
            "krona": "kr",
            "mass-pound": "lbs",
            "duration-minute": "min",
            "duration-hour": "h",
            "speed-kilometer-per-hour": "kph",
            "area-square-meter": "m², sq m",
        },
        not_units=phrases(
            "in, t, smi, deg, mile-scandinavian, miles-scandinavian, "
            "Scandinavian mile, Scandinavian miles"
            "miles, deg"
        ),
        before_dates=phrases("on, on the, the"),
        within_dates=words("of the"),
        before_times=("at",),
        after_hours=phrases("o'clock, o’clock"),
        day_halves={"a.m.": 0, "am": 0, "p.m.": 12, "pm": 12},
        time_marks=":.",
        clock_phrases={
            5: "five past {hour}",
            10: "ten past {hour}",
            15: "a quarter past {hour}, quarter past {hour}",
            20: "twenty past {hour}",
            25: "twenty-five past {hour}",
            30: "half past {hour}, half-past {hour}",
            35: "twenty-five to {next}",
            40: "twenty to {next}",
            45: "a quarter to {next}, quarter to {next}",
            50: "ten to {next}",
            55: "five to {next}",
        },
    ),
)
