"""Swedish."""

from smt.text.languages.language import Language, words
from smt.text.languages.wording import Wording, phrases

LANGUAGE = Language(
    abbreviations=words(
        "etc osv dvs Dvs ca Ca kl Kl nr Nr resp jfr Jfr ev inkl exkl tel Tel dr Dr prof St"
    ),
    quotes=("”", "”"),
    decimal_mark=",",
    thousands_mark=" ",
    wording=Wording(
        homonyms=words(
            "en ett sex första förste andra andre mars maj juni juli grad grader fot pund ton "
            "krona knop gram karat byte bit tum"
        ),
        idioms=(
            *phrases("två gånger, tusen tack, en åtta, en elva"),
            *(f"för det {nth}" for nth in phrases("tredje, fjärde, femte, sjätte, sjunde")),
        ),
        ordinal_endings={"one": ":a", "other": ":e"},
        half=phrases("en halv, ett halvt"),
        and_a_half=phrases("och en halv, och ett halvt"),
        scales={"milj.": 10**6, "mn": 10**6, "mnd": 10**9, "md": 10**9, "mdr": 10**9},
        range_words=phrases("till, och, eller"),
        counted=words(
            "personer människor barn gånger stycken st poäng procentenheter dygn års månaders "
            "veckors dagars timmars länder medlemsstater män kvinnor"
        ),
        labels=phrases(
            "nummer, numret, nr, kod, koden, konto, kontot, giro, girot, ring, ringa, ringer, tel,"
            " tfn, telefon, mobil, fax, sms, swish, swisha, ocr, iban, isbn, pin, referens, "
            "lösenord, lösenordet, box, order"
        ),
        unit_names={
            "mass-kilogram": "kilo",
            "length-mile": "mile/miles, engelsk mil/engelska mil",
            "speed-kilometer-per-hour": "kilometer i timmen",
            "speed-mile-per-hour": "mile i timmen/miles i timmen",
            "area-square-mile": "engelsk kvadratmil/engelska kvadratmil",
            "krona": "krona/kronor",
            "dollar": "dollar",
        },
        unit_symbols={
            "krona": "kr, Kr, :-",
            "area-square-meter": "kvm, m2",
            "speed-kilometer-per-hour": "km/tim, km/t",
            "speed-mile-per-hour": "mph",
            "duration-minute": "min",
            "duration-hour": "tim, h",
            "duration-second": "sek",
            "mass-pound": "lb",
        },
        scaled_units={
            "tkr": (10**3, "krona"),
            "mkr": (10**6, "krona"),
            "mnkr": (10**6, "krona"),
            "mdkr": (10**9, "krona"),
            "ksek": (10**3, "SEK"),
            "msek": (10**6, "SEK"),
            "meur": (10**6, "EUR"),
            "musd": (10**6, "USD"),
        },
        not_units=phrases("t, mi, mi/h"),
        before_dates=("den",),
        before_times=phrases("kl., klockan"),
        time_marks=".:",
        clock_phrases={
            5: "fem över {hour}",
            10: "tio över {hour}",
            15: "kvart över {hour}, en kvart över {hour}",
            20: "tjugo över {hour}",
            25: "fem i halv {next}",
            30: "halv {next}",
            35: "fem över halv {next}",
            40: "tjugo i {next}",
            45: "kvart i {next}, en kvart i {next}",
            50: "tio i {next}",
            55: "fem i {next}",
        },
    ),
)
