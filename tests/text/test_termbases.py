"""TBX, OmegaT's glossaries and workbooks."""

import openpyxl
import pytest

from smt.formats.bitext import xlsx
from smt.runtime.errors import SmtError
from smt.text.corpora.pairs import read_pairs
from smt.text.corpora.sources import read_monolingual, read_parallel

V2 = (
    '<martif type="TBX"><text><body><termEntry>{}</termEntry></body></text></martif>',
    '<langSet xml:lang="{}">{}</langSet>',
)
V3 = (
    '<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min">'
    "<text><body><conceptEntry>{}</conceptEntry></body></text></tbx>",
    '<langSec xml:lang="{}">{}</langSec>',
)
NOTE = '<termNote type="administrativeStatus">{}</termNote>'
STYLES = [
    (*V2, f"<tig><term>{{}}</term>{NOTE}</tig>"),
    (*V2, f"<ntig><termGrp><term>{{}}</term><termNoteGrp>{NOTE}</termNoteGrp></termGrp></ntig>"),
    (*V3, f"<termSec><term>{{}}</term>{NOTE}</termSec>"),
    (
        *V3,
        "<termSec><term>{}</term><min:administrativeStatus>{}</min:administrativeStatus></termSec>",
    ),
]
TERMS = {
    "de": {"Rechnung": ""},
    "sv-SE": {"nota": "deprecatedTerm-admn-sts", "faktura": "", "<hi>räkning</hi>": ""},
    "en": {"bill": "admittedTerm-admn-sts", "invoice": "preferredTerm-admn-sts"},
}


@pytest.mark.parametrize(("file", "language", "term"), STYLES)
def test_every_synonym_is_a_term_but_only_approved_ones_translate(tmp_path, file, language, term):
    sections = (
        language.format(code, "".join(term.format(*each) for each in terms.items()))
        for code, terms in TERMS.items()
    )
    (path := tmp_path / "a.tbx").write_text(file.format("".join(sections)), encoding="utf-8")
    swedish = ["faktura", "räkning"]
    assert list(read_pairs(path, "sv", "en")) == [(sv, "invoice") for sv in ["nota", *swedish]]
    back = [(en, sv) for en in ("bill", "invoice") for sv in swedish]
    assert list(read_pairs(path, "en", "sv")) == back
    assert len(read_parallel(path, source="en", target="sv")) == 4
    with pytest.raises(SmtError, match="its choices are de, sv-SE, en"):
        list(read_pairs(path, "fi", "en"))


def test_omegat_comments_and_notes_are_no_terms(tmp_path):
    (path := tmp_path / "glossary.txt").write_text(
        "# Glossary in tab-separated format -*- coding: utf-8 -*-\n"
        "faktura\tinvoice\tnot bill\n#nota\tbill\n\nkvitto\t\task\noffert\tquotation\n"
    )
    assert list(read_pairs(path, "sv", "en")) == [("faktura", "invoice"), ("offert", "quotation")]


@pytest.mark.parametrize("noted", [1, 3])
def test_notes_are_no_terms_without_omegats_comment_either(tmp_path, noted):
    terms = [("faktura", "invoice"), ("kvitto", "receipt"), ("moms", "VAT"), ("offert", "bid")]
    lines = ["\t".join(pair) + "\tse avtalet" * (n < noted) for n, pair in enumerate(terms)]
    (path := tmp_path / "glossary.txt").write_text("\n".join(lines))
    assert list(read_pairs(path, "sv", "en")) == terms


def test_a_stray_tab_in_a_sentence_is_no_note(tmp_path):
    line = "Jag har en stor hund\tI have a big dog\n"
    (path := tmp_path / "memory.txt").write_text(2 * line + line.replace("big ", "big\t"))
    with pytest.raises(SmtError, match="row 3: 3 cells"):
        list(read_pairs(path, "sv", "en"))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_every_sheet_is_read_or_named(tmp_path, caplog):
    path = workbook(
        tmp_path / "a.xlsx",
        About=[["Owner", "Sales"]],
        Money=[["Our terms"], [], ["Svenska", "English", "Note"], ["faktura", "invoice"]],
        Law=[["No", "en-GB", "sv"], [1, "contract", "avtal"], [2, "#N/A", "tvist"]],
        German=[["sv", "de"], ["hund", "Hund"]],
    )
    assert list(read_pairs(path, "sv", "en")) == [("faktura", "invoice"), ("avtal", "contract")]
    assert ["About" in caplog.messages[0], "German" in caplog.messages[1]] == [True, True]
    assert read_monolingual(path, "en").vocabulary.words == ["invoice", "contract"]


def test_sheets_need_no_header_and_have_a_limit(tmp_path, monkeypatch):
    path = workbook(
        tmp_path / "a.xlsx", A=[["hund", "dog"]], B=[["larmnummer", 112], ["ö", "isle"]]
    )
    assert list(read_pairs(path)) == [("hund", "dog"), ("larmnummer", "112"), ("ö", "isle")]
    monkeypatch.setattr(xlsx, "MAX_CELLS", 5)
    with pytest.raises(SmtError, match="over 5 cells"):
        list(read_pairs(path))
