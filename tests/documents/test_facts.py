"""Facts come out the same in every format, with a real model."""

import csv
import io
from html import escape, unescape

import polib
import pytest
from lxml import etree

from smt import train
from smt.text.raw.shortcuts import without_shortcut
from tests.documents.fakes import translate
from tests.documents.word import docx_of, part, translate_docx

# Each line, and what its translation must hold.
FACTS = {
    "Tåget går kl. 07.45 i dag.": "45",
    "Jag har trehundra böcker.": "hundred",
    "Huset kostar 12 500 kr.": "12,500",
    "Hunden väger 4,5 kilo.": "4.5",
    "Läs https://bok.example/min_hund?s=2&r=3 nu.": "https://bok.example/min_hund?s=2&r=3",
    "Jag läser https://bok.example/en%20hund nu.": "https://bok.example/en%20hund",
    "Skriv till min.hund@bok.example i dag.": "min.hund@bok.example",
    "Jag har filen /hem/min-hund/bok.txt här.": "/hem/min-hund/bok.txt",
    "Jag har min_hund och --hjälp här.": "--hjälp",
    "Jag har version 3.10 nu.": "3.10",
    "Jag har en hund från Sten Berglund.": "Sten Berglund",
}


@pytest.fixture(scope="module")
def model(systems):
    return systems["phrase"]


def through_html(line, model):
    return unescape(translate(f"<p>{escape(line)}", "html", model).removeprefix("<p>"))


def through_markdown(line, model):
    return translate(line + "\n", "markdown", model).strip()


def through_srt(line, model):
    return translate(f"1\n00:00:01,000 --> 00:00:02,000\n{line}\n", "srt", model).split("\n")[2]


def through_po(line, model):
    return polib.pofile(translate(str(polib.POEntry(msgid=line)), "po", model))[0].msgstr


def through_xliff(line, model):
    unit = f"<trans-unit><source>{escape(line)}</source></trans-unit>"
    filled = translate(f"<xliff><file><body>{unit}</body></file></xliff>", "xliff", model)
    return etree.fromstring(filled.encode()).findtext(".//target")


def through_csv(line, model):
    csv.writer(table := io.StringIO()).writerows([["id", "sv"], ["1", line]])
    return list(csv.reader(io.StringIO(translate(table.getvalue(), "csv", model))))[1][1]


def through_docx(line, model):
    document = docx_of(f"<w:p><w:r><w:t>{escape(line)}</w:t></w:r></w:p>")
    return "".join(part(translate_docx(document, model)).itertext())


FORMATS = [
    through_html,
    through_markdown,
    through_docx,
    through_srt,
    through_po,
    through_xliff,
    through_csv,
]


@pytest.mark.parametrize("through", FORMATS)
def test_a_format_gives_what_plain_text_gives(model, through):
    for line, fact in FACTS.items():
        assert through(line, model) == translate(line, "text", model).strip()
        assert fact in through(line, model)


@pytest.mark.parametrize("through", [through_html, through_markdown, through_docx, through_srt])
def test_an_amount_with_no_words_gets_the_targets_marks(model, through):
    amounts = {"1,125": "1.125", "1 200,50": "1,200.50", "1,5–2,5": "1.5–2.5"}
    for line in *amounts, "7.1", "114 55", "2027-03-03", "1,2,3":
        assert through(line, model) == amounts.get(line, line)


@pytest.mark.parametrize(
    ("source", "format", "expected"),
    [
        ("Priset är <s>799</s> 599 kr.", "html", "<s>799</s> 599"),
        ("Priset är 799&nbsp;<b>599</b> kr.", "html", "799 <b>599</b>"),
        ("Priset är <s>1 799</s> <b>1 599</b> kr.", "html", "<s>1,799</s> <b>1,599</b>"),
        ("Priset är ~~799~~ 599 kr.", "markdown", "~~799~~ 599"),
        ("Priset är <b>1 599</b> kr.", "html", "<b>1,599</b>"),
        ("Priset är 1 599 <b>kr</b>.", "html", "1,599 <b>kronor</b>"),
        ("Priset är 1<a id=x></a> 599 kr.", "html", "1<a id=x></a>,599"),
        ("Nu <s>799</s><b>599</b> kr.", "html", "<s>799</s><b>599</b>"),
        ("Priset är 1 299<sup>50</sup> kr.", "html", "1 299<sup>50</sup>"),
        ("Jag har 1,5<sup>2</sup> hundar.", "html", "1.5<sup>2</sup>"),
    ],
)
def test_markup_that_ends_between_digits_parts_them(model, source, format, expected):
    assert expected in translate(source, format, model)


def test_a_model_that_learnt_from_menus_adds_no_shortcut_mark():
    labels = [("Find", "_Hitta"), ("Find Nearest", "Hitta _närmaste"), ("Nearest", "När_maste")]
    model = train(labels * 20, source="en", target="sv", dev=[("Nearest Find", "närmaste hitta")])
    assert "_" not in model.translate(["Find Nearest"])[0]
    assert through_po("Find _Nearest", model).lower() == "hitta _närmaste"


@pytest.mark.parametrize("word", ["R&D", "LC_ALL", "one_two_three", "&", "~5"])
def test_other_words_keep_their_signs(word):
    assert without_shortcut(word, "") == word
