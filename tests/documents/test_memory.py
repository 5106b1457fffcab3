"""How a translation memory is read, and how it matches."""

import pickle

import pytest

from smt import read_pairs
from smt.documents import DocumentTranslator, Memory
from smt.formats.bitext.units import Segment
from smt.formats.lines import BLOCK_BYTES
from tests.documents.fakes import shouting, translate

BREAK, IMAGE = "<ph>&lt;br/&gt;</ph>", '<ph x="{}">&lt;img/&gt;</ph>'


def bold(text, number=1):
    return f'<bpt i="{number}" x="{number}">&lt;b&gt;</bpt>{text}<ept i="{number}">&lt;/b&gt;</ept>'


def tu(source, target, properties=""):
    variants = (
        f'<tuv xml:lang="{language}"><seg>{text}</seg></tuv>'
        for language, text in (("sv", source), ("en", target))
        if text
    )
    return f"<tu>{properties}{''.join(variants)}</tu>\n"


@pytest.fixture
def tmx(tmp_path):
    def read(*units):
        text = f'<tmx><header srclang="sv"/><body>\n{"".join(units)}</body></tmx>'
        (tmp_path / "a.tmx").write_text(text, "utf-8")
        return list(read_pairs(tmp_path / "a.tmx"))

    return read


@pytest.mark.parametrize(
    ("coded", "words"),
    [
        (f"filen{BREAK}och", "filen och"),
        ("slut.<ut>x</ut>Nästa", "slut. Nästa"),
        (f"på {IMAGE.format(1)} för", "på för"),
        ("(<ph/>filen<ph/>).", "(filen)."),
        (f"H{bold(2)}O", "H2O"),
        ("H<ph>&lt;sub&gt;</ph>2<ph>&lt;/sub&gt;</ph>O", "H2O"),
        ('<it pos="begin">{</it>en <hi>fet</hi> <ph>a<sub>bild</sub></ph> stil', "en fet stil"),
        ("&lt;f0&gt;mitt&lt;/f0&gt; hus&lt;br1/&gt;nu", "mitt hus nu"),
        ("&lt;h1&gt;ett&lt;/h1&gt; &lt;fil&gt;", "<h1>ett</h1> <fil>"),
    ],
)
def test_codes_are_no_words(tmx, coded, words):
    assert tmx(tu(coded, "x")) == [(words, "x")]


@pytest.mark.parametrize(
    ("source", "target", "page", "expected"),
    [
        (
            f"Spara{BREAK}och gå.",
            f"Save it{BREAK}and go.",
            "Spara<br>\noch gå.",
            "Save it<br>and go.",
        ),
        (
            f"Spara{BREAK}och gå.",
            f"Save it{BREAK}and\ngo.",
            "Hej då. Spara<BR/>och gå. Slut nu.",
            "HEJ DÅ. Save it<BR/>and go. SLUT NU.",
        ),
        (f"Spara{BREAK}och gå.", f"Save it{BREAK}and go.", "Spara och gå.", "Save it and go."),
        (
            f"Dra {IMAGE.format(1)} till {IMAGE.format(2)}.",
            f"On {IMAGE.format(2)}, drop {IMAGE.format(1)}.",
            "Dra <img src=a> till <img src=b>.",
            "On <img src=b>, drop <img src=a>.",
        ),
        (
            f"Kör {bold('ls')} på <ph>NAME</ph>.",
            f"On <ph>NAME</ph>, run {bold('ls')}.",
            "Kör <code>ls</code> på {{ host }}.",
            "On {{ host }}, run <code>ls</code>.",
        ),
        (
            "Det är &lt;f0&gt;mitt&lt;/f0&gt; hus.",
            "&lt;f0&gt;My very own&lt;/f0&gt; home it is.",
            "Det är <i>mitt</i> hus.",
            "<i>My very own</i> home it is.",
        ),
        (
            f"{bold('Boken')} läste {bold('hon', 2)}.",
            f"{bold('She', 2)} has read {bold('the book')}.",
            "<b>Boken</b> läste <a href=x>hon</a>.",
            "<a href=x>She</a> has read <b>the book</b>.",
        ),
        (f"{bold('O')}rd", f"{bold('W')}ord", "<u>O</u>rd", "<u>W</u>ord"),
        (
            "Betala 1 200 kr.",
            "Pay SEK 1,200.",
            "Betala 1 200 kr<sup>1</sup>.",
            "Pay SEK 1,200<sup>1</sup>.",
        ),
        # An entry that would lose the image is no match.
        (f"Se {IMAGE.format(1)} nu", "Look now", "Se <img> nu", "SE <img> NU"),
        ("Se nu", "Look now", "Se <img> nu", "SE <img> NU"),
    ],
)
def test_codes_stand_for_the_documents_own_markup(tmx, source, target, page, expected):
    memory = pickle.loads(pickle.dumps(Memory(tmx(tu(source, target)))))
    assert translate(page, "html", shouting(), memory=memory) == expected


def test_an_entry_with_the_same_codes_wins(tmx):
    memory = Memory(tmx(tu("Se nu", "Look now"), tu("Se <ph/> nu", "See <ph/> now")))
    assert translate("<p>Se nu<p>Se <img> nu", "html", memory=memory) == (
        "<p>Look now<p>See <img> now"
    )


def test_the_same_context_wins_and_then_none():
    entries = [("Öppna", "none"), (Segment("Öppna", "a"), "A"), (Segment("Öppna", "b"), "B")]
    found = [Memory(entries).verbatim("Öppna", context) for context in ("a", "b", "c", "")]
    assert found == ["A", "B", "none", "none"]
    assert Memory(entries[1:]).verbatim("Öppna") == "B"
    assert repr(Memory(entries)) == "Memory(entries=3)"


def test_omegats_alternative_does_not_replace_its_default(tmx):
    properties = '<prop type="file">a.po</prop><prop type="path">status</prop>'
    memory = Memory(tmx(tu("Öppna", "Open"), tu("Öppna", "Unresolved", properties)))
    assert [memory.verbatim("Öppna", each) for each in ("", "status")] == ["Open", "Unresolved"]


def test_a_review_file_keeps_contexts(tmp_path):
    text = '<xliff><trans-unit resname="verb"><source>visa</source></trans-unit></xliff>'
    (source := tmp_path / "a.xlf").write_text(text)
    review = tmp_path / "review.tmx"
    DocumentTranslator(shouting()).translate_files([source], tmp_path / "b.xlf", bilingual=review)
    memory = Memory([(Segment("visa", "verb"), "old"), *read_pairs(review)])
    assert memory.verbatim("visa", "verb") == "VISA"


def test_characters_that_xml_forbids_are_left_out_and_named(tmx, caplog):
    units = tu("ett&#x1F;hus", "a&#11;house"), tu("&#229;&#xA;r", "ye\x02ar&#xFFFF;")
    assert tmx(*units) == [("etthus", "a house"), ("å\nr", "year")]
    assert "characters that XML forbids, left out: 4 (lines 2, 3)" in caplog.text


def test_a_forbidden_character_is_found_across_blocks(tmx):
    assert tmx(tu("a" + "&#x1E;" * (BLOCK_BYTES // 2), "b")) == [("a", "b")]


def test_entries_that_lack_a_side_are_named(tmx, tmp_path, caplog):
    assert tmx(tu("ett", "one"), tu("två", ""), tu("", "three")) == [("ett", "one")]
    assert (
        "a.tmx: entries with a side missing or unfinished, left out: 2 (lines 3, 4)" in caplog.text
    )
    (table := tmp_path / "a.tsv").write_text("sv\ten\nett\tone\ntre\t\n")
    assert list(read_pairs(table)) == [("ett", "one")]
    assert "left out: 1 (entry 2)" in caplog.text


def test_no_more_words_are_unknown_than_there_are():
    documents = DocumentTranslator(shouting())
    documents.translate_bytes("okänd,okänd;okänd".encode())
    assert "100.0% of words were unknown (1 of 1)" in str(documents.tally)
