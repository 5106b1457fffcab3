"""Workbooks, made and read back by openpyxl."""

import io
import re
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.formatting.rule import FormulaRule
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

from smt.documents import DocumentTranslator
from smt.runtime.errors import SmtError
from tests.documents.fakes import reversing, saying, shouting
from tests.documents.word import docx_of, file_in, relationships, with_files
from tests.fuzzing import fuzz_file

ROWS = [["vara", "färg", "pris"], ["hund", "brun", 5], ["katt", "svart", 3]]


def sheet_of(rows=ROWS):
    sheet = openpyxl.Workbook().active
    sheet.title = "Blad1"
    for row in rows:
        sheet.append(row)
    return sheet


def saved(sheet):
    sheet.parent.save(data := io.BytesIO())
    return data.getvalue()


def translate(data, model=None, **options):
    return DocumentTranslator(model or shouting(), **options).translate_bytes(data, "xlsx")


def opened(data, **options):
    return openpyxl.load_workbook(io.BytesIO(data), **options).active


def translated(sheet, model=None, **options):
    return opened(translate(saved(sheet), model, **options), rich_text=True)


def left_in(sheet):
    """The words of `ROWS` that are not translated."""
    cells = (cell.value for row in sheet["A1:C3"] for cell in row)
    return " ".join(cell for cell in cells if isinstance(cell, str) and cell.islower())


def by_hand(rows, shared="", **more):
    """A workbook in the strict format."""
    names = 'xmlns="http://purl.oclc.org/ooxml/spreadsheetml/main" xmlns:r="urn:r"'
    book = '<sheets><sheet name="Blad1" r:id="worksheet"/></sheets>'
    files = {
        "xl/workbook.xml": f"<workbook {names}>{book}</workbook>",
        "xl/_rels/workbook.xml.rels": relationships(worksheet="/xl/sheet.xml"),
        "xl/sheet.xml": f"<worksheet {names}><sheetData>{rows}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst {names}>{shared}</sst>",
    }
    return with_files(b"", files | {f"xl/{name}.xml": xml for name, xml in more.items()})


def words_in(data, name):
    return re.findall(r">([^<\n]+)<", file_in(data, f"xl/{name}.xml").decode())


def test_every_text_is_translated_and_the_rest_stays(caplog):
    sheet = sheet_of([*ROWS, ["<p>en <b>fin</b> hund</p>", "rad ett\nrad två", "=SUM(C1:C3)"]])
    after = translated(sheet)
    assert list(after.values) == [
        *(("VARA", "FÄRG", "PRIS"), ("HUND", "BRUN", 5), ("KATT", "SVART", 3)),
        ("<p>EN <b>FIN</b> HUND</p>", "RAD ETT\nRAD TVÅ", "=SUM(C1:C3)"),
    ]
    assert not caplog.messages


def test_formatting_follows_its_words():
    sheet = sheet_of([[CellRichText("ett stort ", TextBlock(InlineFont(b=True), "hus"))]])
    runs = translated(sheet, reversing())["A1"].value
    assert "".join(map(str, runs)) == "HUS STORT ETT"
    assert [run.text for run in runs if isinstance(run, TextBlock) and run.font.b] == ["HUS"]


@pytest.mark.parametrize(
    ("formula", "left"),
    [
        ('=COUNTIF(A2:A3,"hund")', "hund katt"),
        ('=VLOOKUP("Katt",A2:C3,2,0)', "hund katt"),
        ('=HLOOKUP("pris",$A$1:$C$3,2,0)', "vara färg pris"),
        ('=INDEX(B:B,MATCH("k*",Blad1!A:A,0))', "vara hund katt"),
        ('=SUMIFS(C:C,B2:B3,"brun")', "brun svart"),
        ('=IF(UPPER(B2)="BRUN",A2,A3)', "brun"),
        ('=SUMPRODUCT((djur="x")*C2:C3)', "hund katt"),
        ("=LEFT('Blad1'!B3,2)", "svart"),
        ("=SUM(Varor[pris])", "pris"),
        ('=COUNTIF(Varor[färg],"x")', "färg brun svart"),
        ('=IF(A2="",B2,A2&" "&B3)', ""),
        ("=COUNTA(A:C)+SUM(1:3)+LEN([1]Blad1!A2)", ""),
        ("=LEN(A2))", "vara färg pris hund brun katt svart"),
    ],
)
def test_what_a_formula_examines_stays(formula, left, caplog):
    sheet = sheet_of()
    sheet.add_table(Table(displayName="Varor", ref="A1:C3"))
    sheet.parent.defined_names["djur"] = DefinedName("djur", attr_text="Blad1!$A$2:$A$3")
    sheet["E5"] = formula
    after = translated(sheet)
    assert (left_in(after), after["E5"].value) == (left, formula)
    assert after.tables["Varor"].column_names == [cell.value for cell in after[1][:3]]
    assert (f"need, left as they are: {len(left.split())} (Blad1!" in caplog.text) == bool(left)


def test_lists_rules_and_filters_keep_working():
    sheet = sheet_of()
    sheet.add_data_validation(
        DataValidation("list", formula1='"hund, häst"', sqref="A2", prompt="välj ett djur")
    )
    sheet.conditional_formatting.add("B2:B3", FormulaRule(["LEN($B2)>4"]))
    after = translated(sheet)
    assert left_in(after) == "hund brun svart"
    assert after.data_validations.dataValidation[0].prompt == "VÄLJ ETT DJUR"
    sheet = sheet_of()
    sheet.auto_filter.ref = "A1:C3"
    sheet.auto_filter.add_filter_column(1, ["brun"])
    assert left_in(translated(sheet)) == "brun svart"


def test_a_pivot_table_keeps_its_fields_and_items():
    cache = '<cacheField name="vara"><s v="hund"/></cacheField>'
    files = {"xl/pivotCache/a.xml": f"<pivotCacheDefinition>{cache}</pivotCacheDefinition>"}
    assert left_in(opened(translate(with_files(saved(sheet_of()), files)))) == "vara hund"


def test_no_two_columns_of_a_table_get_one_name():
    sheet = sheet_of()
    sheet.add_table(Table(displayName="Varor", ref="A1:C3"))
    after = translated(sheet, saying("item@0"))
    names = after.tables["Varor"].column_names
    assert names == [cell.value for cell in after[1]] == ["item", "item 2", "item 3"]


def test_what_stands_around_the_cells(caplog):
    sheet = sheet_of()
    sheet.title = "Våra varor"
    sheet["A2"].comment = Comment("en not", "Åsa")
    sheet.oddFooter.center.text = "sida &P, du && jag"
    sheet.add_chart(chart := BarChart())
    chart.add_data(Reference(sheet, 3, 1, 3, 3))
    chart.title = "alla priser"
    before = saved(sheet)
    after = translate(before)
    assert opened(after)["A2"].comment.text == "EN NOT"
    assert "&amp;CSIDA &amp;P, DU &amp;&amp; JAG" in words_in(after, "worksheets/sheet1")
    assert "ALLA PRISER" in words_in(after, "charts/chart1")
    names = [zipfile.ZipFile(io.BytesIO(each)).namelist() for each in (before, after)]
    assert names[0] == names[1]
    assert caplog.messages == ["the text: names of sheets, left as they are: 1 (Våra varor)"]


def test_copies_of_a_cell_follow_it():
    rows = '<row><c t="s"><v>0</v></c><c t="str"><f>A1</f><v>en hund</v></c></row>'
    shared = '<si><t>en hund</t><rPh sb="0" eb="2"><t>uttal</t></rPh></si>'
    chart = "<chartSpace><tx><f>Blad1!A1</f><strCache><v>en hund</v></strCache></tx></chartSpace>"
    after = translate(by_hand(rows, shared, chart=chart), reversing())
    assert words_in(after, "sharedStrings") == ["HUND EN"]
    assert words_in(after, "sheet")[-1] == words_in(after, "chart")[-1] == "HUND EN"


def test_a_shared_formula_examines_all_of_its_rows():
    first = '<c><f t="shared" ref="B1:B2" si="0">LEN(A1)</f></c>'
    rows = "".join(
        f'<row><c t="inlineStr"><is><t>{text}</t></is></c>{more}</row>'
        for text, more in [("ett", first), ("två", ""), ("tre_x000D_\nfyra", "")]
    )
    after = file_in(translate(by_hand(rows)), "xl/sheet.xml").decode()
    assert re.findall(r">([^<]+)</t>", after) == ["ett", "två", "TRE_x000D_\nFYRA"]


def test_columns_are_chosen_as_in_a_csv_file(caplog):
    sheet = sheet_of([["Vår lista"], [], ["id", "namn"], ["hund", "hund"]])
    sheet.parent.create_sheet("Annat").append(["något", "annat"])
    for columns in (["namn"], ["2"]):
        assert list(translated(sheet, columns=columns).values)[3] == ("hund", "HUND")
    assert translated(sheet, columns=["namn"])["B3"].value == "namn"
    assert "sheets without these columns, left as they are: 1 (Annat)" in caplog.text
    with pytest.raises(SmtError, match=r"no column pris.*1 \(id\), 2 \(namn\)"):
        translated(sheet, columns=["pris"])


def test_a_translation_is_never_a_formula():
    cell = translated(sheet_of([["hej"]]), saying("=1+1@0"))["A1"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_other_files_are_refused():
    with pytest.raises(SmtError, match="not an Excel workbook"):
        translate(docx_of(""))


def test_a_damaged_sheet_is_translated_or_refused(tmp_path):
    def use(path):
        data = by_hand(path.read_bytes().decode(errors="ignore"), "<si><t>en hund</t></si>")
        translate(data)
        translate(data, columns=["1"])

    (tmp_path / "rows").write_text(
        '<row r="1"><c r="A1" t="s"><v>0</v></c>\n<c t="str"><v>ord</v></c>\n'
        '<c t="inlineStr"><is><r><rPr><b/></rPr><t>ett </t></r><r><t>hus</t></r></is></c>\n'
        '<c t="str"><f ref="D1:D9">IF(Blad1!$A2="a",{1,2},VLOOKUP(B2,a[b],2))</f>'
        "<v>ord</v></c></row>"
    )
    fuzz_file(use, tmp_path / "rows", tmp_path)
