"""Glossary terms in all their forms."""

import pickle
import random
import re
from dataclasses import replace
from itertools import pairwise, product
from types import SimpleNamespace

import pytest

from smt import Glossary, Settings, SmtError
from smt.system.protect.knowledge import Senses
from smt.system.terms.lexicon import TermLexicon
from smt.system.terms.matcher import BEFORE_NOUN, IN_COMPOUND, NO_FORM, UNSURE_FORM, Matcher
from smt.text.raw.tokenizer import Tokenizer
from smt.text.vocabulary import Vocabulary

TERMS = """faktura=invoice, avtal=contract, bil=car, hus=building, bana=track, barn=child,
    juridisk person=legal entity, fraktsedel=bill of lading, makulera=void, skicka=send,
    logga in=log in, kundregister=CRM, giltig=valid, kund=client, kunder=clientele, berg=mountain,
    kundfaktura=sales invoice, port=gate, ren=reindeer, EU-stöd=EU aid"""
SENSES = """ram=framework, nummer=number, sjuk=sick, sjukhus=hospital, banan=banana, lind=linden,
    ramavtalet=the framework agreement, avtal=agreement, period=period, rap=burp, spela=play,
    favorit=favourite, sport=sport"""


def pairs(text):
    return [tuple(pair.strip().split("=")) for pair in text.split(",")]


def marked(line, languages, terms, senses=()):
    """The line with each term replaced by its translations, and the terms' doubts."""
    table = {(word,): Senses([tuple(sense.split())], 1) for word, sense in senses}
    model = SimpleNamespace(
        reader=SimpleNamespace(languages=languages, vocabulary=Vocabulary(dict(senses))),
        target_words=Vocabulary(),
        senses=lambda phrases: {phrase: table[phrase] for phrase in phrases if phrase in table},
    )
    split = Tokenizer(languages[0]).split
    tokens = split(line)
    found = Matcher({"": terms}, split, TermLexicon(model)).terms_in(tokens)
    for term in reversed(found):
        choices = "|".join(map(" ".join, term.translations))
        tokens[term.start : term.start + term.length] = [f"[{choices}]"]
    return " ".join(tokens), "".join(term.doubt for term in found)


@pytest.mark.parametrize(
    ("line", "expected", "doubt"),
    [
        ("Fakturan kom", "[the invoice] kom", ""),
        ("fakturornas", "[the invoices']", ""),
        ("barnens", "[the children's]", ""),
        ("den nya fakturan", "den nya [invoice]", ""),
        ("den här fakturan", "den här [invoice]", ""),
        ("där fakturan är", "där [the invoice] är", ""),
        ("hela avtalet", "hela [contract]", ""),
        ("Betalar de fakturan", "Betalar de [the invoice]", ""),
        ("är det avtalet", "är det [the contract|contract]", UNSURE_FORM),
        ("tre avtal", "tre [contracts]", ""),
        ("12 nya avtal", "12 nya [contracts]", ""),
        ("ett nytt avtal", "ett nytt [contract]", ""),
        ("om avtal", "om [contract|contracts]", UNSURE_FORM),
        ("Avtal", "[contract]", ""),
        ("fakturanumret", "[the invoice number]", IN_COMPOUND),
        ("ramavtalet", "[the framework contract]", IN_COMPOUND),
        ("EU-avtalen", "[the EU contracts]", IN_COMPOUND),
        ("avtalsperioder", "[contract periods]", IN_COMPOUND),
        ("kundfakturorna", "[the sales invoices]", ""),
        ("de juridiska personerna", "[the legal entities]", ""),
        ("fraktsedlar", "[bills of lading]", ""),
        ("vi makulerade", "vi [voided]", ""),
        ("hon loggar in", "hon [logs in]", ""),
        ("har skickats", "har [been sent]", ""),
        ("giltiga", "[valid]", ""),
        ("kundregistret", "[the CRM|CRM]", ""),
        ("kunder och kunden", "[clientele] och [the client]", ""),
        *[
            (x, x, "")
            for x in (
                "stabil mobil",
                "sjukhuset",
                "banan",
                "rapport",
                "spelaren",
                "favoritsport",
                "Lindberg",
                "eu-stöd",
            )
        ],
    ],
)
def test_swedish_forms(line, expected, doubt):
    assert marked(line, ("sv", "en"), pairs(TERMS), pairs(SENSES)) == (expected, doubt)


@pytest.mark.parametrize(
    ("line", "expected", "doubt"),
    [
        ("the invoices", "[fakturorna]", ""),
        ("an invoice and a contract", "[en faktura] and [ett avtal]", ""),
        ("the attached invoice", "the attached [fakturan]", ""),
        ("the client's cars", "[kundens] [bilar]", ""),
        ("the legal entity", "[den juridiska personen]", ""),
        ("two bills of lading", "two [fraktsedlar]", ""),
        ("the contract period", "[avtalsperioden]", IN_COMPOUND),
        ("the invoice number", "[fakturan] number", BEFORE_NOUN),
        ("the cars' age", "[bilarnas] age", ""),
        ("'the cars' age", "' [bilarna] ' age", ""),
        ("it was sent", "it [skickades]", ""),
        ("we are sending", "we [skickar]", ""),
        ("will send", "will [skicka]", ""),
        ("the sales invoices", "[kundfaktura]", NO_FORM),
        ("we invoiced", "we invoiced", ""),
    ],
)
def test_english_forms(line, expected, doubt):
    terms = [pair[::-1] for pair in pairs(TERMS)]
    assert marked(line, ("en", "sv"), terms, pairs("period=period, sending=skickar")) == (
        expected,
        doubt,
    )


def test_only_a_word_that_the_model_is_sure_of_is_no_compound():
    terms, parts = [("arbete", "labour")], "arbete=work, givare=donor, arbetsgivare=employer"
    sure, noisy = (pairs(f"{parts}, arbetsgivaren={sense}") for sense in ("employer", "Tuesday"))
    assert marked("arbetsgivaren", ("sv", "en"), terms, sure)[0] == "arbetsgivaren"
    assert marked("arbetsgivaren", ("sv", "en"), terms, noisy)[0] == "[the labour donor]"


def test_without_a_grammar_terms_match_by_lemma_or_exactly():
    terms = [("facture", "invoice")]
    assert marked("les factures", ("fr", "en"), terms) == ("les [invoice]", NO_FORM)
    assert marked("facture factures", (None, None), terms) == ("[invoice] factures", "")
    assert marked("the invoices", ("en", "fr"), [terms[0][::-1]]) == ("the [facture]", NO_FORM)


@pytest.mark.parametrize("system", ["word", "phrase"])
def test_forms_reach_the_translation(systems, system):
    settings = Settings(glossary=Glossary({"faktura": "invoice", "avtal": "contract"}))
    lines = ["Fakturan", "Vi har tre avtal.", "Fakturornas", "Vi har en faktura."]
    first, second, third, fourth = found = systems[system].translate(lines, settings)
    assert (first, third) == ("The invoice", "The invoices'")
    assert "three contracts" in second
    assert "an invoice" in fourth
    assert systems[system].translate(lines, pickle.loads(pickle.dumps(settings))) == found
    [[unsure]] = systems[system].explain(["Vi talar om avtal."], settings)
    assert ("term", (12, 17)) in [doubt[:2] for doubt in unsure.warnings]


def test_each_file_applies_or_is_named(smt, systems, tmp_path):
    systems["phrase"].save(model := tmp_path / "model")
    files = {"a.tsv": "faktura\tinvoice", "back.tsv": "hound\thund", "idle.tsv": "offert\tquote"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    options = [f"--glossary={tmp_path / name}" for name in files]
    status, out, messages = smt("translate", model, *options, stdin=b"Fakturan\nHundarna\n")
    assert (status, out) == (0, "The invoice\nThe hounds\n")
    assert f"{tmp_path / 'back.tsv'} are the other way round" in messages
    assert [f"No term of {tmp_path / name}" in messages for name in files] == [False, False, True]


def test_an_overlong_entry_is_left_out_and_named(caplog):
    terms = [("ett långt meddelande " * 11, "a long message"), ("hund", "hound")]
    assert marked("min hund", ("sv", "en"), terms)[0] == "min [hound]"
    assert "terms of over 32 words, left out: 1 ('ett långt meddelande…')" in caplog.text


def test_an_entry_with_an_empty_side_is_left_out_and_named(caplog):
    assert marked("min hund", ("sv", "en"), [("hund", " ")])[0] == "min hund"
    assert "empty side, left out: 1 ('hund')" in caplog.text


@pytest.mark.parametrize("pair", ["ab", ("hund", None), ("hund", "dog", "a note")])
def test_what_is_no_pair_is_refused(pair):
    with pytest.raises(TypeError, match="two strings"):
        Glossary([pair])


def test_a_lone_surrogate_is_refused():
    with pytest.raises(SmtError, match="surrogate"):
        Glossary({"hund": "d\ud800g"})


def test_a_compound_pairs_only_the_first_translations_of_its_terms():
    terms = [*product(["hund", "hus"], map("".join, product("bcdfg", "aeiou", "klmn")))]
    assert marked("hundhus", ("sv", "en"), terms)[0].count("|") + 1 == 5 * 5


@pytest.mark.parametrize("languages", [("sv", "en"), ("en", "sv"), ("fr", None)])
def test_jumbled_terms_are_found_in_order_and_have_translations(systems, languages):
    rng = random.Random(0)
    pieces = re.split("[ ,=\n]+", TERMS + " ' 's - s en the İ ß ² {0} … | ^ # \u200b")

    def phrase():
        return rng.choice(["", " ", "-"]).join(rng.choices(pieces, k=rng.randint(1, 2)))

    translator, split = systems["phrase"], Tokenizer(languages[0]).split
    reader = replace(translator.reader, languages=languages)
    lexicon = TermLexicon(replace(translator, reader=reader).options.protector.knowledge)
    matcher = Matcher({"": [(phrase(), phrase()) for _ in range(200)]}, split, lexicon)
    for _ in range(200):
        found = matcher.terms_in(split(" ".join(phrase() for _ in range(6))))
        assert all(a.start + a.length <= b.start for a, b in pairwise(found))
        assert all(term.translations and all(map(all, term.translations)) for term in found)
    assert matcher.used
