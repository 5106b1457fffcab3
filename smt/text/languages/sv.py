"""Swedish."""

import re

from smt.text.languages.grammar import Grammar, WordClass
from smt.text.languages.language import Language, words
from smt.text.languages.wording import Wording, phrases


def _nouns(article: str, determiner: str, adjective: int, paradigms: str) -> WordClass:
    forms = {
        "singular": "{0}",
        "singular indefinite": article + " {0}",
        "singular definite": "{1}",
        "singular determined": determiner + " … {1}|hela … {1}|första … {1}|sista … {1}",
        "plural": "{2}",
        "plural definite": "{3}",
        "plural determined": "de … {3}|båda … {3}",
    }
    forms |= {f"{name} genitive": form.replace("}", "}s") for name, form in forms.items()}
    agreement = {"plural": 2, "definite": 2, "determined": 2, "singular": adjective}
    return WordClass("noun", paradigms, forms, agreement=agreement)


_COMMON_NOUNS = """
    a an or orna, - en ar arna, - en er erna, - n ar arna, - n er erna, - n r rna, e en ar arna,
    are aren are arna, de den de dena, el eln lar larna, el eln ler lerna, er ern rar rarna,
    er ern er erna, er ern rer rerna, en nen nar narna, m mmen mmar mmarna, an an ningar ningarna,
    man mannen män männen, bok boken böcker böckerna, and anden änder änderna,
    ot oten ötter ötterna, stad staden städer städerna, natt natten nätter nätterna,
    son sonen söner sönerna, mus musen möss mössen, bonde bonden bönder bönderna,
    otter ottern öttrar öttrarna
"""
_NEUTER_NOUNS = """
    - et - en, - t n na, - et er erna, - t er erna, um et er erna, el let el len, er ret er ren,
    en net en nen, m mmet m mmen, mmer mret mmer mren, land landet länder länderna, a at on onen
"""
_VERBS = WordClass(
    "verb",
    """
    a ar ade at a ad, a er de t - d, a er te t - t, da der de t d d, ta ter te t t t, ra r de t r d,
    mma mmer mde mt m md, nna nner nde nt nn nd, - r dde tt - dd, iva iver ev ivit iv iven,
    ida ider ed idit id iden, iga iger eg igit ig igen, ipa iper ep ipit ip ipen,
    ika iker ek ikit ik iken, inna inner ann unnit inn unnen, inda inder and undit ind unden,
    icka icker ack uckit ick ucken, yta yter öt utit yt uten, uta uter öt utit ut uten,
    juda juder jöd judit jud juden, yga yger ög ugit yg ugen, ålla åller öll ållit åll ållen,
    åta åter ät åtit åt åten, ära är ar urit är uren, ätta ätter atte att ätt att,
    älja äljer alde alt älj ald, sälja säljer sålde sålt sälj såld,
    lägga lägger lade lagt lägg lagd, säga säger sade sagt säg sagd,
    göra gör gjorde gjort gör gjord, komma kommer kom kommit kom kommen, äta äter åt ätit ät äten,
    ta tar tog tagit ta tagen, dra drar drog dragit dra dragen, slå slår slog slagit slå slagen,
    ge ger gav gett ge given, se ser såg sett se sedd, gå går gick gått gå gången,
    stå står stod stått stå, få får fick fått få,
    betala betalar betalade betalat betala betald
    """,
    {
        "infinitive": "{0}",
        "present base": "{1}",
        "present third": "{1}",
        "past": "{2}",
        "perfect": "{3}",
        "imperative": "{4}",
        "participle": "{5}",
        "passive infinitive": "{0}s",
        "passive present": "{4}s",
        "passive past": "{2}s",
        "passive perfect": "{3}s",
    },
)
_ADJECTIVES = WordClass(
    "adjective",
    """
    - t a, - tt a, d t da, d tt da, ad at ade, t t ta, en et na, el elt la, er ert ra, m mt mma,
    nn nt nna, liten litet små, gammal gammalt gamla
    """,
    {"positive": "{0}|{1}|{2}"},
)
_GRAMMAR = Grammar(
    (
        _nouns("en", "den", 0, _COMMON_NOUNS),
        _nouns("ett", "det", 1, _NEUTER_NOUNS),
        _VERBS,
        _ADJECTIVES,
    ),
    cues={
        "singular": "1 en ett varje något inget detta vilket mitt ditt sitt vårt ert nytt per",
        "plural": "# två tre fyra fem sex sju åtta nio tio elva tolv tjugo hundra tusen antal "
        "flera fler många alla några inga dessa vilka sådana olika båda mina dina sina våra era",
        "infinitive": "att ska skall kan måste bör vill får skulle kunde",
        "perfect": "har hade ha",
        "base": "jag du vi ni de",
        "third": "han hon den det man",
        "imperative": "^ vänligen",
    },
    modifiers="här där andra",
    pronouns="den det de",
)

LANGUAGE = Language(
    grammar=_GRAMMAR,
    abbreviations=words(
        "etc osv dvs Dvs ca Ca kl Kl nr Nr resp jfr Jfr ev inkl exkl tel Tel dr Dr prof St"
    ),
    quotes=("”", "”"),
    wording=Wording(
        homonyms=words(
            "en ett sex första förste andra andre mars maj juni juli grad grader fot pund ton "
            "krona knop gram karat byte bit tum kvart mån ha öre senast"
        ),
        letters="iåö",
        idioms=(
            *phrases("tusen tack, en åtta, en elva"),
            *(f"{verb} senast" for verb in phrases("uppdaterades, uppdaterad, ändrades, ändrad")),
            *(f"för det {nth}" for nth in phrases("tredje, fjärde, femte, sjätte, sjunde")),
        ),
        expressions={
            "half an hour": "en halvtimme, en halv timme",
            "quarter of an hour": "en kvart",
            "three quarters of an hour": "tre kvart",
            "half a year": "ett halvår, ett halvt år",
            "about": "ett {number}tal",
            "at about": "vid {number}tiden",
            "every": "var {nth}, vart {nth}",
            "every other": "varannan, vartannat",
            "every other day": "(varannan {unit}), (vartannat {unit})",
            "twice": "två gånger, (dubbelt)",
            "once a day": "(en gång per {unit})",
            "twice a day": "(två gånger per {unit})",
            "times a day": "(gånger per {unit})",
            "a third": "en tredjedel",
            "two thirds": "två tredjedelar",
            "a quarter of": "en fjärdedel av",
            "three quarters": "tre fjärdedelar",
            "a fortnight": "(två veckor), (fjorton dagar)",
            "two days ago": "i förrgår, iförrgår",
            "in two days": "i övermorgon",
            "percentage points": "procentenheter",
            "last year": "i fjol, ifjol, (förra året)",
            "at most": "högst <amount>",
            "at least": "minst <amount>, lägst <amount>",
            "from": "fr.o.m. <date>, fr.o.m. <amount>, från och med <date>",
            "through": "t.o.m. <date>, till och med <date>",
            "by": "senast <date>, (till)",
            "by a day or an hour": "senast på <date>, senast kl. <amount>, senast klockan <amount>",
            "by week": "senast vecka <amount>, senast v. <amount>",
            "no later than": "(senast)",
            "unless": "(om inte), (såvida inte)",
            "week": "v. <amount>, (vecka)",
            "number": "nr <amount>, (nummer)",
            "chapter": "kap. <amount>, (kapitel)",
            "WWI": "första världskriget",
            "WWII": "andra världskriget",
        },
        ordinal_endings={"one": ":a", "other": ":e"},
        half=phrases("en halv, ett halvt"),
        and_a_half=phrases("och en halv, och ett halvt"),
        scales={"milj.": 10**6, "mn": 10**6, "mnd": 10**9, "md": 10**9, "mdr": 10**9},
        range_words=phrases("till, och, eller, av"),
        before_amounts=words(
            "de dessa alla cirka ca nästan omkring drygt minst högst ytterligare "
            "första sista senaste"
        ),
        counted=words(
            "personer människor barn gånger poäng procentenheter dygn års månaders "
            "veckors dagars timmars länder medlemsstater män kvinnor"
        ),
        labels=phrases(
            "nummer, numret, nr, kod, koden, konto, kontot, giro, girot, ring, ringa, ringer, tel,"
            " tfn, telefon, mobil, fax, sms, swish, swisha, ocr, iban, isbn, pin, referens, "
            "lösenord, lösenordet, box"
        ),
        citation=re.compile(
            r"\d+\s(?:[a-z]\s)?(?:kap\.?\s\d[\da-z\s–-]{0,9}§+|§(?=\s\d+\sst\b))"  # 3 kap. 5 a §
            r"(?:\s\d+\sst\b)?"  # 2 st.
        ),
        unit_names={
            "mass-kilogram": "kilo",
            "length-mile": "mile/miles, engelsk mil/engelska mil",
            "speed-kilometer-per-hour": "kilometer i timmen",
            "speed-mile-per-hour": "mile i timmen/miles i timmen, miles per timme",
            "area-square-mile": "engelsk kvadratmil/engelska kvadratmil",
            "krona": "krona/kronor",
            "dollar": "dollar",
            "duration-day": "dag/dagar",
            "öre": "öre",
            "penny": "penny/pence",
            "count-piece": "styck/stycken",
        },
        unit_symbols={
            "krona": "kr, Kr, :-, :–, :—, .-, .–, ,-",
            "count-piece": "st",
            "electric-ampere": "A",
            "duration-month": "mån",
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
        centuries=("{hundreds}-talet", "{nth} århundradet"),
        decades=("{year}-talet",),
        before_dates=("den",),
        prepositions=words(
            "från till mellan före efter innan vid sedan av för om på med och eller än omkring "
            "cirka ca runt senast tidigast är var blir"
        ),
        before_times=phrases("kl., klockan"),
        time_marks=".:",
        keys=phrases(
            "Skift, Retur, Kommando, Blanksteg, Tabb, Backsteg, Vänsterpil, Högerpil, Uppil, Nedpil"
        ),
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
    joints=(
        ("", ""),
        ("s", ""),
        ("", "a"),
        ("", "e"),
        ("s", "e"),
        ("e", "a"),
        ("o", "a"),
        ("u", "a"),
    ),
    function_words=words(
        "och eller men att som om när då så ju än i på av till från med för vid under över efter "
        "före mot utan mellan genom hos ur åt in ut upp ner en ett den det de detta denna dessa "
        "jag du han hon vi ni man mig dig sig honom henne oss er dem min mitt mina din ditt dina "
        "sin sitt sina hans hennes vår vårt våra ert era deras dess är var vara varit blir blev "
        "bli blivit har hade ha haft ska skall skulle kan kunde vill får fick måste kommer gör "
        "finns inte här där också även vad vem hur varför vilka vilken vilket alla allt all andra "
        "någon något några sedan bara dock väl nog alltså själv själva vilkas fram inom samt både"
    ),
    minor_words=words("och eller i på av till för med"),
    negators=words(
        "inte ej icke aldrig ingen inget inga ingenting ingenstans ingens intet varken utan nej "
        "ingalunda"
    ),
    weak_negators=words("eller knappast heller"),
    negating_words=("icke-",),
    plain_negator="inte",
    negative_affixes={
        "other than": "icke-* icke*",
        "lacking": "*lös *löst *lösa *löse *löshet *lösheten",
        "free of": "*fri *fritt *fria",
        "contrary": "o*",
    },
    weak_negative_prefixes=("in", "im", "il", "ir", "a", "dis", "des", "miss", "van", "anti"),
    contrasts=words("utan"),
    after_contrast=words(
        "också även snarare bara endast för jag du han hon vi ni de man istället i på av till om"
    ),
    after_privative=words("att"),
    copulas=words("är var blir blev"),
    names=words(
        "Björn Sten Stig Rune Axel Tore Ulf Viktor Bror Saga Maja Tyra Lina Ella Alva Vera Stina "
        "Lova Sara Anna Eva Ida Otto Tor Malte Linus Lotta Lena Nils Lars Sven Jan Åke Ola Olle "
        "Kalle Pelle Lasse Tage Örjan Gunnar Göran Anders Erik Karin Maria Johan Ingrid Astrid "
        "Greta Carl Tom Ana Dan Frank Kim Rose Sam Ted Tim"
    ),
    rarer_names=words(
        "Hans Per Bo Dag Karl Inga Liv Klara Sol My Max Vide Love Viola Rosa Iris Lilja Ros Berg "
        "Lind Holm Ek Lund Ström Dahl Falk Sand Strand Skog Björk Gran Lönn Blom Hall Nord Alm "
        "Ask Asp Rask Frisk Svan Örn Hägg Borg Ljung Palm Kvist Hammar Sköld Modig Stark Lager "
        "Vall Hed Fors Bäck Åker Rehn Wall Fred Ben Brett Grant Mark"
    ),
    name_parts=words(
        "Norra Södra Östra Västra Övre Nedre Stora Lilla Gamla Nya Gröna Dagens Fort Port"
    ),
    titles=words("herr fru fröken dr doktor professor prof"),
    verbs_of_people=words(
        "sa sade säger menar berättar berättade skriver skrev ringde ringer vill ville tror "
        "tycker anser bor bodde heter svarar svarade frågar frågade arbetar jobbar föddes dog "
        "vann kommer kom gick åkte köpte älskar talar talade förklarar hävdar "
        "har hade fick blev utsågs valdes väntas gjorde spelar spelade"
    ),
    participle_endings=("nde", "ende"),
    name_genitive="s",
)
