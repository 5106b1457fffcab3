"""Names, headings, foreign stretches and negations, through models of the shipped sample."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import smt
from smt.system.demo import sample
from smt.system.options.entries import OutputWords
from smt.system.protect.knowledge import ALWAYS, FORBIDDEN, MAYBE
from smt.text.raw.truecase import Style

NEGATOR = re.compile(r"(?i)n't\b|\b(not|cannot|no|never|nobody|nothing|none|neither|without)\b")


@pytest.fixture(scope="module")
def backwards(sample_corpus):
    return smt.train_translator(sample_corpus.reversed(), languages=("en", "sv"))


def read(translator, line):
    return translator.options.protector.read([line], pretokenized=False)


def protected(translator, line, kind):
    return [span.renderings[0] for span in read(translator, line).protected if span.kind == kind]


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("Per Olsson ringde i morse.", ["Per Olsson"]),
        ("Bo Ek och Stig Lund bor här.", ["Bo Ek", "Stig Lund"]),
        ("Bo hos oss i sommar!", []),
        ("Inga Berg är vår nya lärare.", ["Inga Berg"]),
        ("Inga barn får vara här.", []),
        ("Berg sade att han var trött.", ["Berg"]),
        ("Berg utsågs till chef.", ["Berg"]),
        ("Hans är läkare.", ["Hans"]),
        ("Fred är viktigt.", []),
        ("Inga har kommit.", []),
        ("Inga ringde.", ["Inga"]),
        ("Rona köpte en bil.", ["Rona"]),
        ("Tour de France börjar.", ["Tour de France"]),
        ("Vi såg Ban Ki-moon.", ["Ban Ki-moon"]),
        ("Hans hus är stort.", []),
        ("Hej Hans!", ["Hans"]),
        ("Kära Liv Falk,", ["Liv Falk"]),
        ("Vi såg fru Lönn.", ["Lönn"]),
        ("Det var Charles de Gaulle.", ["Charles de Gaulle"]),
        ("Han läser Dagens Nyheter.", ["Dagens Nyheter"]),
        ("Det är Johanssons bil.", ["Johansson's"]),
        ("Vi såg Serena Williams spela.", ["Serena Williams"]),
        ("Vi reser till Kambodja och Köpenhamn.", ["Cambodia", "Copenhagen"]),
        ("Det är Nya Zeelands regering.", ["New Zealand's"]),
        ("De bor på Prince Edward Island.", ["Prince Edward Island"]),
        ("Vi vet att Penguins slog oss.", ["Penguins"]),
        ("Vi såg Chicago Bulls tränare.", ["Chicago Bulls"]),
        ("Vi vann i Europa League.", ["Europa League"]),
        ("Brett Kavanaugh talade.", ["Brett Kavanaugh"]),
        ("Red Hat växer.", ["Red Hat"]),
        ("Van der Poel vann.", ["Van der Poel"]),
        ("Stora Enso säljer.", ["Stora Enso"]),
        ("Norra Europa är kallt.", []),
        ("Magdalena Anderssons förslag föll.", ["Magdalena Andersson's"]),
        ("Välj Alla i menyn.", []),
        ("BJÖRN LIND ÄR HÄR", ["BJÖRN LIND"]),
    ],
)
@pytest.mark.parametrize("system", ["phrase", "word"])
def test_names(systems, system, line, names):
    assert protected(systems[system], line, "name") == names
    (text,) = systems[system].translate([line])
    assert all(name.removesuffix("'s") in text for name in names)


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("Bill Gates said no.", ["Bill Gates"]),
        ("Will you come tomorrow?", []),
        ("Will Smith is here.", ["Will Smith"]),
        ("We saw Mr Green.", ["Mr", "Green"]),
        ("It is Obama's house.", ["Obamas"]),
        ("It is the OECD's house.", ["OECD:s"]),
        ("We flew from Cambodia.", ["Kambodja"]),
    ],
)
def test_english_names(backwards, line, names):
    assert protected(backwards, line, "name") == names


@pytest.mark.parametrize(
    ("line", "plain", "styled"),
    [
        ("VI HAR EN HUND", "vi har en hund", str.upper),
        ("HUSET", "huset", str.upper),
        ("Vi Har Många Böcker", "vi har många böcker", str.title),
    ],
)
def test_a_heading_is_translated_like_any_text_and_keeps_its_style(systems, line, plain, styled):
    heading, text = systems["phrase"].translate([line, plain])
    assert heading == styled(text) != line


def test_one_word_keeps_its_own_style(systems):
    translator = systems["phrase"]
    styles = read(translator, "Tabell 1 Våra hundar äter INTE på NATO").styles.tolist()
    assert styles == [0, 0, Style.CAPITALISED, 0, 0, Style.LOUD, 0, 0]
    assert re.search("NOT|N'T", translator.translate(["Jag har INTE en hund."])[0])


@pytest.mark.parametrize(
    ("line", "copies"),
    [
        ('Han sjöng "I will always love you" hela natten.', ["I will always love you"]),
        ("Filmen Gone with the Wind är lång.", ["Gone with the Wind"]),
        ("Hon arbetar på Bank of America i New York.", ["Bank of America"]),
        ("Han sa thank you very much och gick.", ["thank you very much"]),
        ("This is for men and women who are here.", ["This is for men and women who are here"]),
        ("Det var is på vägen in till en by.", []),
        ("Vi åt and i går.", []),
    ],
)
def test_a_stretch_in_the_target_language_is_copied(systems, line, copies):
    assert protected(systems["phrase"], line, "copy") == copies
    assert all(each in systems["phrase"].translate([line])[0] for each in copies)


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("Du kan resa utan pass.", ALWAYS),
        ("Vi kan inte gå utan att äta.", ALWAYS),
        ("Du kan inte resa utan pass.", MAYBE),
        ("Hon är inte läkare utan lärare.", FORBIDDEN),
        ("Vi talar inte om pengar, utan tid.", FORBIDDEN),
    ],
)
def test_utan_is_without_or_but(systems, line, kind):
    source = read(systems["phrase"], line)
    assert source.negations[source.corpus[0].index("utan")] == kind


@pytest.mark.parametrize("system", ["phrase", "word"])
def test_no_option_loses_a_negator_or_changes_a_protected_span(systems, system):
    """The kernel's choice, checked on the spellings of all that it lets into the lattice."""
    translator, checked = systems[system], 0
    for line in sample("test.sv") + sample("train.sv")[::5]:
        source, output = read(translator, line), OutputWords(translator.target)
        lattice = translator.options.problem(source, output).lattice
        for number in np.flatnonzero(np.diff(lattice.spans)).tolist():
            start, extra = divmod(number, lattice.longest)
            stop = start + extra + 1
            touched = [span for span in source.protected if span.start < stop and span.end > start]
            for option in lattice.members[lattice.spans[number] : lattice.spans[number + 1]]:
                text = " ".join(output.spellings(lattice.options.targets.sentence(option)))
                wanted = np.count_nonzero(source.negations[start:stop] == ALWAYS)
                assert len(NEGATOR.findall(text)) + text.split().count("nor") >= wanted, text
                for span in touched:
                    assert start <= span.start and span.end <= stop
                    assert any(r.replace(" ", "") in text.replace(" ", "") for r in span.renderings)
                checked += bool(wanted or touched)
    assert checked > 100


@pytest.mark.parametrize("languages", [(None, "en"), ("sv", None)])
def test_negators_are_learnt_for_a_language_that_lists_none(systems, languages):
    translator = systems["phrase"]
    translator = replace(translator, reader=replace(translator.reader, languages=languages))
    assert read(translator, "jag har aldrig en hund").negations.tolist() == [0, 0, ALWAYS, 0, 0]
    assert translator.options.protector.knowledge.negators[translator.target.id("never")] == ALWAYS


def test_warnings_point_at_the_words(systems):
    line = "Vi har en zqxvk hos Wrzlbr, och kan inte gå utan hund."
    ((best,),) = systems["phrase"].explain([line])
    found = {line[slice(*doubt.source)]: doubt for doubt in best.warnings}
    kinds = {word: found[word].kind for word in ("zqxvk", "Wrzlbr", "utan")}
    assert kinds == {"zqxvk": "copied", "Wrzlbr": "name", "utan": "negation"}
    assert all(best.text[slice(*found[word].target)] == word for word in ("zqxvk", "Wrzlbr"))
    assert not systems["phrase"].explain(["Jag har en hund."])[0][0].warnings


@pytest.mark.parametrize("line", ["Vi sågs senast den 3 mars.", "Se 3 kap. 5 § nu."])
def test_a_deadline_or_a_citation_that_may_be_misread_is_flagged(systems, line):
    ((best,),) = systems["phrase"].explain([line])
    assert "number" in [doubt.kind for doubt in best.warnings]


@pytest.mark.parametrize("line", ["Berg har en hund.", "Jag har Waters hund."])
def test_a_name_that_may_be_misread_is_flagged(systems, line):
    ((best,),) = systems["phrase"].explain([line])
    assert [doubt.kind for doubt in best.warnings] == ["name"]


PIECES = [
    *("Hans", "Berg", "INTE", "inte", "utan", "hund", "The", "of", "the", "kl.", "8", "två", "kr"),
    *(
        "EU:s",
        "Island",
        "'s",
        "**",
        '"',
        "”",
        ":",
        ".",
        ",",
        "-",
        "/",
        "a.se/b",
        "\ue000",
        "\u00ad",
    ),
    *(" ", " ", " ", " ", "\u00a0", "\t", "\n", "\0", "\u200b"),
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), max_size=4))
def test_any_text_has_true_spans_whatever_its_neighbours(systems, backwards, lines):
    for translator in (*systems.values(), backwards):
        together = translator.explain(lines)
        for line, (best,), draft in zip(lines, together, translator.drafts(lines, smt.Settings())):
            assert draft.text == best.text and draft.flagged == bool(best.warnings)
            assert len(draft.unknown) == len(best.unknown)
            ((alone,),) = translator.explain([line])
            assert (alone.text, alone.warnings) == (best.text, best.warnings)
            for doubt in best.warnings:
                assert line[slice(*doubt.source)].strip()
                assert doubt.target is None or best.text[slice(*doubt.target)].strip()
            assert set(re.findall(r"\d", line)) <= set(best.text) | set(
                "8" * ("eight" in best.text)
            )


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("We met Theresa May and June Smith.", "Theresa May.*June Smith"),
        ("We lost touch with Voyager 1 after that.", "Voyager 1"),
        ("It is the Commission' s view.", "^[^']*$"),
        ("The book is Anna's.", "Annas"),
        ("Tell John Don't worry.", "(?i)\\binte\\b"),
        ("Pure Water In A Bottle Of 750 ml", "750 ml"),
        ("She turns 90 on 9 September.", "^(?!.*90 9)"),
        ("Call +44 (0)20 today.", r"\(0\)20"),
    ],
)
def test_facts_into_swedish(backwards, line, wanted):
    assert re.search(wanted, backwards.translate([line])[0])


def test_an_acronym_that_is_read_as_a_word_is_flagged(backwards):
    line = "WHO IS NOT IN THE US"
    (best,) = backwards.explain([line])[0]
    assert {line[slice(*w.source)] for w in best.warnings if w.kind == "name"} == {"WHO", "US"}


def test_a_name_that_gains_a_title_is_flagged_and_a_number_gains_no_word():
    pairs = [("Berg kommer", "Mr Berg comes"), ("Lind sade 12", "Mr Lind said roughly 12")] * 5
    pairs += [("vi såg Berg", "we saw Mr Berg"), ("vi såg 12", "we saw roughly 12")] * 5
    corpus = smt.ParallelCorpus.from_lines(*zip(*pairs))

    translator = smt.train_translator(corpus, languages=("sv", "en"))
    titled, counted = (each[0] for each in translator.explain(["Vi såg Berg", "12"]))
    assert titled.text == "We saw Mr Berg"
    assert [w.message for w in titled.warnings] == ["a title was added to this name"]
    assert counted.text == "12"


def test_a_name_whose_best_sense_is_to_be_dropped(systems):
    """The word-based system's table has empty translations."""
    knowledge = systems["word"].options.protector.knowledge
    senses = knowledge.senses(zip(knowledge.reader.vocabulary.words)).values()
    assert (knowledge.table.entries.targets.lengths == 0).any()
    assert all(all(each.best_first) for each in senses)


def test_no_line_reads_the_next(systems):
    translator = systems["phrase"]
    lines = ["Erik Lindgrens", "bil står här.", "Vi såg Anna", "12 hundar har jag inte sett"]
    assert translator.translate(lines) == [translator.translate([line])[0] for line in lines]
    source = translator.options.protector.read(lines, pretokenized=False)
    assert not source.walls[source.text.offsets[:-1]].any()


def test_a_term_cannot_cut_a_number(systems):
    settings = smt.Settings(glossary=smt.Glossary([("500", "five hundred")]))
    assert "12,500" in systems["phrase"].translate(["Vi har 12 500 hundar."], settings)[0]


def test_the_table_adds_no_half_of_the_day():
    corpus = smt.ParallelCorpus.from_lines(["vi ses kl. då"] * 9, ["we meet p.m. then"] * 9)
    translator = smt.train_translator(corpus, languages=("sv", "en"))
    assert "p.m" not in translator.translate(["Vi ses kl. 0800"])[0]


@pytest.mark.parametrize(
    ("line", "pattern"),
    [
        ("Det är 5 km och 20 cm och 3 m/h.", r"20 cm\b.* 3 m/h"),
        ("Det är 20 cm och 3 kg/hund och 5 km.", r"3 kg/dog"),
        ("Jag har en hund/katt och ett hus / en bil.", r"dog/cat.* / "),
        ("Jag har en hund¹ och en katt.²", r"dog¹ .*cat\.²"),
        ("Det är 2,5 gånger 10⁶.", r"2\.5 .*10⁶"),
    ],
)
def test_slashes_and_notes_stay_with_their_words(systems, line, pattern):
    assert re.search(pattern, systems["phrase"].translate([line])[0])


def test_a_lone_surrogate_is_named(systems):
    with pytest.raises(smt.SmtError, match=r"lone surrogate.*'Hej d\\udce5'"):
        systems["phrase"].translate(["Ja.", "Hej d\udce5!"])
