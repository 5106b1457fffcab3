"""English."""

from smt.text.languages.grammar import Concord, Grammar, WordClass
from smt.text.languages.language import Language, words
from smt.text.languages.wording import Wording, phrases

_NOUN_FORMS = {
    "singular": "{0}",
    "singular indefinite": "a {0}|an {0}",
    "singular definite": "the {0}",
    "singular determined": "the … {0}",
    "plural": "{1}",
    "plural definite": "the {1}",
    "plural determined": "the … {1}",
}
_NOUNS = WordClass(
    "noun",
    """
    - s s', - es es', y ies ies', f ves ves', fe ves ves', is es es', um a a's, on a a's, us i i's,
    ex ices ices', ix ices ices', man men men's, child children children's, foot feet feet's,
    tooth teeth teeth's, mouse mice mice's, goose geese geese's, sheep sheep sheep's,
    fish fish fish's, craft craft craft's, series series series', species species species',
    data data data's, staff staff staff's, advice advice advice's, equipment equipment equipment's,
    information information information's, furniture furniture furniture's
    """,
    _NOUN_FORMS
    | {
        f"{name} genitive": form.replace("{0}", "{0}'s").replace("{1}", "{2}")
        for name, form in _NOUN_FORMS.items()
    },
)
_VERBS = WordClass(
    "verb",
    """
    - ed ed s ing, - ed ed es ing, e ed ed es ing, y ied ied ies ying, ay aid aid ays aying,
    nd nt nt nds nding, ild ilt ilt ilds ilding, ind ound ound inds inding, ell old old ells elling,
    old eld eld olds olding, eep ept ept eeps eeping, eet et et eets eeting, ead ed ed eads eading,
    ow ew own ows owing, aw ew awn aws awing, ake ook aken akes aking, ite ote itten ites iting,
    ive ove iven ives iving, ise ose isen ises ising, eak oke oken eaks eaking,
    ear ore orn ears earing, ink ank unk inks inking, and ood ood ands anding,
    set set set sets setting, ut ut ut uts utting, let let let lets letting,
    cost cost cost costs costing, read read read reads reading, make made made makes making,
    give gave given gives giving, get got got gets getting, buy bought bought buys buying,
    bring brought brought brings bringing, go went gone goes going,
    seek sought sought seeks seeking, think thought thought thinks thinking, do did done does doing,
    teach taught taught teaches teaching, leave left left leaves leaving, see saw seen sees seeing,
    lose lost lost loses losing, choose chose chosen chooses choosing, come came come comes coming,
    run ran run runs running, win won won wins winning, begin began begun begins beginning,
    hide hid hidden hides hiding, show showed shown shows showing, eat ate eaten eats eating,
    fly flew flown flies flying, freeze froze frozen freezes freezing,
    fall fell fallen falls falling,
    """
    + ", ".join(f"{c} {c}{c}ed {c}{c}ed {c}s {c}{c}ing" for c in "bdglmnprt"),
    {
        "infinitive": "{0}",
        "present base": "{0}",
        "present third": "{3}",
        "past": "{1}",
        "perfect": "{2}",
        "imperative": "{0}",
        "participle": "{2}",
        "passive infinitive": "be {2}",
        "passive present": "is {2}|are {2}",
        "passive past": "was {2}|were {2}",
        "passive perfect": "been {2}",
    },
    also_read={
        "present base": "am {4}|is {4}|are {4}",
        "past": "was {4}|were {4}",
        "infinitive": "{4}",
    },
)
# An adjective does not inflect, but its adverb shows that it is one.
_ADJECTIVES = WordClass("adjective", "- ly, y ily, le ly, - ally", {"positive": "{0}"})
_CONCORD = Concord(
    {
        "determiner": "the my your his her its our their ' some any no all such this other more",
        "determiner singular": "a an each every another",
        "determiner plural": "two three four five six seven eight nine ten several many these "
        "those few various numerous dozen hundred thousand million billion",
        "noun plural": "people children men women feet teeth police",
        "noun": "I he she we they you one number majority lot couple half rest percent part most "
        "staff fish sheep data media aircraft means series species",
        "verb singular": "is was has does isn't wasn't hasn't doesn't",
        "verb plural": "are were have do aren't weren't haven't don't",
        "verb": "am 'm 're 've 'll 'd had did will would shall should can could may might must "
        "cannot can't won't "
        "didn't couldn't wouldn't shouldn't be been put set cut hit",
        "other": "it 's ago so before after there here or nor than as what how why "
        "me him us them let please",
        "preposition": "of to in on at by for from with about into over under between through "
        "within against among without during behind below above across around towards per",
        "and": "and",
        "relative": "that which who",
        "opener": ", : ; but because if when while although though since where whether unless",
        "adverb": 'not also often never always still already now just only then therefore very "',
        "stop": ".",
    },
    ending="s",
    adverb_ending="ly",
    participle_ending="ing",
    before_verbs="I he she it we they who which will would can could must should not",
    before_nouns="the a an my your his its our their of in for with",
)
_GRAMMAR = Grammar(
    (_NOUNS, _VERBS, _ADJECTIVES),
    cues={
        "singular": "1 a an one each every this",
        "plural": "# two three four five six seven eight nine ten several many these those",
        "infinitive": "to will shall can may must should would could cannot",
        "perfect": "has have had",
        "base": "i you we they",
        "past": "i you he she it we they",
        "imperative": "^ please",
    },
    modifiers="very",
    supports={"present": "do does", "past": "did"},
    concord=_CONCORD,
)

LANGUAGE = Language(
    few_forms=True,
    grammar=_GRAMMAR,
    abbreviations=words(
        "Mr Mrs Ms Dr Prof St Jr Sr Mt Gen Gov Sen Rep Lt Col Sgt Capt Rev Inc Ltd Corp Co "
        "etc vs approx cf pp vol tel Tel Jan Feb Aug Sept Oct Nov Dec"
    ),
    enclitics=("'s", "'re", "'ve", "'ll", "'d", "'m"),
    articles=("a", "an"),
    wording=Wording(
        locales=("en_GB", "en"),
        homonyms=words(
            "one first second march april may june august degree degrees foot feet pound pounds "
            "yard yards meter meters knot knots ton tons bit bits inch cent half sat sun wed no gal"
        ),
        letters="ai",
        idioms=tuple(
            f"{one} {part}"
            for one in ("a", "one")
            for part in phrases("third, fourth, fifth, sixth, tenth, hundredth, thousandth")
        ),
        expressions={
            "half an hour": "half an hour",
            "quarter of an hour": "a quarter of an hour",
            "three quarters of an hour": "three quarters of an hour",
            "half a year": "half a year",
            "about": "(about {number}), (some {number})",
            "at about": "(at about {number}), (at about {number} o'clock)",
            "every": "every {nth}",
            "every other": "(every other), (every second)",
            "every other day": "every other {unit}",
            "twice": "twice, (two times)",
            "once a day": "once a {unit}, once an {unit}",
            "twice a day": "twice a {unit}, twice an {unit}",
            "times a day": "times a {unit}, times an {unit}",
            "a third": "one-third, (a third), (one third)",
            "two thirds": "two thirds, two-thirds",
            "a quarter of": "a quarter of, one quarter of, one-quarter of",
            "three quarters": "(three quarters), three-quarters",
            "a fortnight": "a fortnight",
            "two days ago": "the day before yesterday",
            "in two days": "the day after tomorrow",
            "percentage points": "percentage points",
            "last year": "(last year)",
            "at most": "at most <amount>, (a maximum of), (up to), (no more than), (not exceeding)",
            "at least": "at least <amount>, (a minimum of), (no less than)",
            "from": "(from), (as of), (as from)",
            "through": "(up to and including), (until), (to), (through)",
            "by": "by <date>, (no later than)",
            "by a day or an hour": "(by), (no later than)",
            "by week": "(by week)",
            "no later than": "no later than, not later than",
            "unless": "unless",
            "week": "(week)",
            "number": "(No), no. <amount>, (No.), (number)",
            "chapter": "(chapter), (Chapter)",
            "WWI": "(the First World War), (First World War), World War I, World War One",
            "WWII": "(the Second World War), (Second World War), World War II, World War Two",
        },
        ordinal_endings={"one": "st", "two": "nd", "few": "rd", "other": "th"},
        half=("half a",),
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
            "öre": "öre",
            "penny": "penny/pence",
        },
        unit_symbols={
            "krona": "kr",
            "penny": "p",
            "count-piece": "pc, pcs",
            "electric-ampere": "A",
            "mass-pound": "lbs",
            "duration-minute": "min",
            "duration-hour": "h",
            "speed-kilometer-per-hour": "kph",
            "area-square-meter": "m², sq m",
        },
        not_units=phrases(
            "in, t, smi, deg, mile-scandinavian, miles-scandinavian, "
            "Scandinavian mile, Scandinavian miles"
        ),
        centuries=("{nth} century",),
        decades=("{year}s", "the {year}s"),
        before_months=words(
            "in since from until till to and by last next this during early late of for"
        ),
        before_dates=phrases("on, on the, the"),
        within_dates=words("of the"),
        before_times=("at",),
        after_hours=phrases("o'clock, o’clock"),
        day_halves={"a.m.": 0, "am": 0, "p.m.": 12, "pm": 12},
        time_marks=":.",
        keys=phrases("Shift, Enter, Command, Space, Tab, Backspace, Left, Right, Up, Down"),
        clock_phrases={
            5: "five past {hour}",
            10: "ten past {hour}",
            15: "a quarter past {hour}, quarter past {hour}",
            20: "twenty past {hour}",
            25: "twenty-five past {hour}",
            30: "half past {hour}, half-past {hour}, half {hour}",
            35: "twenty-five to {next}",
            40: "twenty to {next}",
            45: "a quarter to {next}, quarter to {next}",
            50: "ten to {next}",
            55: "five to {next}",
        },
    ),
    function_words=words(
        "the a an and or but that which who what when where why how if as than of to in on at by "
        "for from with about into over under after before between through up out i you he she it "
        "we they me him her us them my your his its our their this these those is are was were be "
        "been being am has have had do does did will would shall should can could may might must "
        "not no there here also just all any some such very then"
    ),
    minor_words=words("the a an and or but nor of to in on at by for as 's"),
    negators=words(
        "not cannot no non never nobody nothing none nowhere neither without no-one don't doesn't "
        "didn't isn't aren't wasn't weren't can't couldn't won't wouldn't shouldn't mustn't "
        "needn't haven't hasn't hadn't shan't ain't"
    ),
    weak_negators=words("nor hardly unless"),
    negating_words=("non-",),
    adversatives=words("but rather instead"),
    plain_negator="not",
    negative_affixes={
        "other than": "non-* non*",
        "lacking": "*less *lessly *lessness",
        "free of": "*-free *free",
        "contrary": "un*",
    },
    weak_negative_prefixes=("in", "im", "il", "ir", "dis", "mis", "anti"),
    names=words(
        "Bob Jack Rob Sue Chris John Tom Mary Harry Peter Jimmy Billy Sally Martin Robin Victor "
        "Mike Nick Dan Ben Joe Ted Ken Sam Tim Tony Anna Jane David James Paul George Carol Holly "
        "Heather Ruby Daisy Lily Ivy"
    ),
    rarer_names=words(
        "Bill Mark Will Rose Grace Frank Pat Penny Hope Faith Joy Ray Guy Max Grant Dean Drew Art "
        "Chase Hunter Amber Dawn Violet Rich Earl Miles Cliff Woody Sandy Brown White Green Black "
        "Smith Baker Cook Young Hill Wood Stone Bush Fox Bell Price Long Gates Jobs Swift "
        "Hunt Ward Page Rice Bolt Apple Shell Labour Target Amazon US WHO IT"
    ),
    name_parts=words("Miss April May June August General Great New North South East West Royal"),
    titles=words(
        "mr mrs ms miss madam dr prof sir president commissioner chairman speaker minister king"
    ),
    verbs_of_people=words(
        "said says told tells asked asks wrote writes called replied thinks thought wants wanted "
        "lives lived works worked believes likes loves died won explained argued"
    ),
    name_genitive="'s",
)
