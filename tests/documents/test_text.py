"""Plain text and tables."""

import io
from contextlib import redirect_stdout

import pytest

from smt.documents import DocumentTranslator, Memory
from smt.runtime.errors import SmtError
from smt.system.settings import Settings
from smt.text.raw.boundaries import SentenceSplitter
from tests.documents.fakes import identity, saying, shouting, translate


@pytest.mark.parametrize(
    "sentences",
    [
        ["Det regnar.", "Gör det?", "Ja."],
        ["Vi såg t.ex. Anna, dr. Berg och J. Ek kl. 3 m.m. Igår."],
        ["Se kap. 3 och s. 12 osv. innan du går.", "– Bra."],
        ["Herr talman! Jag vill tacka.", "Det var allt."],
        ["Hon sa: ”Kom. Sätt dig.” och gick (snabbt. Mycket).", "Slut."],
        ["VI SES KL. ÅTTA.", "Vinsten blev 5 milj. SEK i år.", "Det kostar 5 kr.", "Bra."],
        ["下雨了。", "好。"],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in SentenceSplitter("sv").spans(text)] == sentences


def test_lines_keep_their_shape():
    text = "  Hej du. Vi ses.  \r\n\r\n\t- en sak\tannan sak\n1. ett\u2028två\n42\nslut nu"
    assert translate(text, "text") == (
        "  DU HEJ. SES VI.  \r\n\r\n\t- SAK EN\tSAK ANNAN\n1. TVÅ ETT\n42\nNU SLUT\n"
    )


def test_paragraphs_are_translated_whole():
    text = "ett två tre\n  fyra fem sex.\n- sju åtta\n\nnio\ntio\n"
    assert translate(text, "text", paragraphs=True) == (
        "SEX FEM FYRA\n  TRE TVÅ ETT.\n- ÅTTA SJU\n\nTIO\nNIO\n"
    )
    assert translate("ett\ntvå\n", "text", saying("x@0"), paragraphs=True) == "x\n\n"


def test_memory_and_tally():
    memory = Memory([("Hej  du.", "Hi,\nYOU"), ("Ett. Två.", "One and two")])
    documents = DocumentTranslator(shouting(), memory=memory)
    output = documents.translate_bytes("Hej du. En okänd sak här.\nEtt. Två.\n".encode())
    assert output.decode() == "Hi, YOU EN OKÄND SAK HÄR.\nOne and two\n"
    assert str(documents.tally) == (
        "Translated 3 sentences from sv into en, 2 by the memory; "
        "25.0% of words were unknown (1 of 4); 1 of 2 segments flagged"
    )


def test_a_repeated_sentence_is_translated_once():
    model = identity()
    translate("Hej. Hej.\nHej.\n", "text", model)
    assert model.seen == ["Hej."]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("columns", [["Text"], ["text", "2"]])
def test_only_the_named_columns_change(separator, columns):
    table = "Min lista\nid,Text,not\n1,{},a b\n2,=A1&B2,c\n3\n".replace(",", separator)
    assert translate(table.format("en sak"), "csv", columns=columns) == table.format("SAK EN")


def test_a_column_named_for_the_source_language_needs_no_option():
    assert translate("id,Svenska\n1,en sak\n", "csv") == "id,Svenska\n1,SAK EN\n"


def test_a_cell_never_becomes_a_formula():
    output = translate("a,b\nhej,-1\n", "csv", saying("=cmd@0"), columns=["a"])
    assert output == "a,b\n'=cmd,-1\n"


@pytest.mark.parametrize("columns", [[], ["saknas"]])
def test_the_message_names_the_columns(columns):
    with pytest.raises(SmtError, match=r"--columns; its choices are 1 \(id\), 2 \(text\)"):
        translate("id,text\n1,hej\n", "csv", columns=columns)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p>en <b>röd</b> bil</p>", "<p>BIL <b>RÖD</b> EN</p>"),
        ("hej {namn} och %s", "%s OCH {namn} HEJ"),
    ],
)
def test_markup_in_a_cell_stays(source, expected):
    assert translate(f"id,2024\n1,{source}\n", "csv", columns=["2024"]).endswith(f",{expected}\n")


def test_one_column_may_hold_bare_commas():
    table = "text\n{}\nnej\n"
    assert translate(table.format("ja, tack"), "csv", columns=["text"]) == "text\nTACK, JA\nNEJ\n"


def test_quotes_do_not_hide_a_formula_in_tsv():
    assert translate("sv\tb\nhej\tx\n", "tsv", saying('"=1+1"@0')) == 'sv\tb\n\'"=1+1"\tx\n'


def test_long_nbest_lists_are_held_a_few_lines_at_a_time(monkeypatch):
    model, sizes = identity(), []
    explain = model.explain
    monkeypatch.setattr(
        model,
        "explain",
        lambda lines, settings: sizes.append(len(lines)) or explain(lines, settings),
    )
    out = DocumentTranslator(model, Settings(nbest=1000)).translate_bytes(b"Hej\n" * 45)
    assert sizes == [20, 20, 5]
    assert out.splitlines()[-1].startswith(b"44 ||| Hej")


def test_lines_that_end_in_cr_alone_are_lines():
    assert translate("ett\rtvå\r\rtre\r", "text", shouting()) == "ETT\nTVÅ\n\nTRE\n"


def test_a_notebook_has_no_binary_output_and_needs_none(tmp_path):
    (tmp_path / "a.txt").write_text("hej\n")
    with redirect_stdout(io.StringIO()):
        DocumentTranslator(shouting()).translate_files([tmp_path / "a.txt"], tmp_path / "b.txt")
    assert (tmp_path / "b.txt").read_text() == "HEJ\n"


@pytest.mark.parametrize(("room", "times"), [(10_000, 1), (100, 2)])
def test_recent_sentences_are_remembered_up_to_a_size(monkeypatch, room, times):
    monkeypatch.setattr("smt.documents.engine._BYTES_REMEMBERED", room)
    documents = DocumentTranslator(model := shouting())
    for _ in range(2):
        assert documents.translate_bytes(b"<p>ett <b>hus</b>", "html") == b"<p>ETT <b>HUS</b>"
    assert model.seen == ["ett hus"] * times
