import io
import shutil
import subprocess
import zipfile

import openpyxl
import pytest
from lxml import etree

from smt.runtime.errors import SmtError
from tests.documents.fakes import identity, reversing, saying, shouting
from tests.documents.word import (
    W,
    docx_of,
    file_in,
    part,
    relationships,
    styled_words,
    translate_docx,
    with_files,
)


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(code, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{run(result)}{end}"


def contents(document):
    """The children of runs: texts as they are, and other elements by name."""
    return [
        each.text.strip()
        if each.text
        else each.get(f"{{{W}}}fldCharType") or each.tag.split("}")[1]
        for each in part(document).iterfind(".//{*}r/*")
        if not each.tag.endswith("rPr") and (each.text or "x").strip()
    ]


def test_a_word_that_editing_split_into_runs_is_one_word():
    model = identity()
    body = run("hu") + "<w:proofErr/>" + run("set ", '<w:lang w:val="sv-SE"/>') + run("brann")
    translate_docx(docx_of(f"<w:p>{body}</w:p>"), model)
    assert model.seen == ["huset brann"]


def test_tables_headers_notes_and_text_boxes():
    paragraph = f"<w:p><w:pPr><w:jc/></w:pPr>{run('en ')}{run('fet', '<w:b/>')}</w:p>"
    box = (
        f"<w:p>{run('se ')}<w:r><w:pict>"
        f"<w:txbxContent>{paragraph}</w:txbxContent></w:pict></w:r></w:p>"
    )
    body = f"<w:tbl><w:tr><w:tc>{paragraph}</w:tc></w:tr></w:tbl>{box}"
    language = '<w:lang w:val="sv-SE"/>'
    document = docx_of(body, header1=paragraph, footnotes=paragraph, styles=language)
    after = translate_docx(document, reversing())
    words = [("FET", {"b"}), ("EN", set())]
    assert styled_words(after) == [*words, *words, ("SE", set())]
    assert styled_words(after, "header1") == styled_words(after, "footnotes") == words
    assert len(part(after).findall(".//{*}p/{*}pPr/{*}jc")) == 2
    assert part(after, "styles")[0].values() == ["en-US"]


def test_fields_and_note_references_move_with_their_words():
    note = "<w:r><w:footnoteReference/></w:r>"
    body = run("sida") + note + run(" ") + field("PAGE", "iv") + run(" ")
    body += field("HYPERLINK x", "min länk")
    assert contents(translate_docx(docx_of(f"<w:p>{body}</w:p>"), reversing())) == [
        *("begin", "HYPERLINK x", "separate", "LÄNK MIN", "end"),
        *("begin", "PAGE", "separate", "iv", "end"),
        *("SIDA", "footnoteReference"),
    ]


def test_code_and_deleted_text_stay():
    deleted = "<w:del><w:r><w:delText>borta</w:delText></w:r></w:del>"
    body = run("kör ") + run("ls", '<w:rStyle w:val="SourceText"/>') + deleted
    assert contents(translate_docx(docx_of(f"<w:p>{body}</w:p>"), shouting())) == [
        "KÖR",
        "ls",
        "borta",
    ]


def text_in(document):
    return "".join(text.text for text in part(document).iter("{*}t"))


def values(document, name, key="val", file="document"):
    return [each.get(f"{{{W}}}{key}") for each in part(document, file).iter(f"{{*}}{name}")]


RAISED = '<w:vertAlign w:val="superscript"/>'


def test_a_raised_number_is_no_part_of_its_word():
    model = reversing()
    body = run("ett hus") + run("12 ", RAISED) + run("brann.") + run("3", RAISED) + run(" Nu slut")
    after = translate_docx(docx_of(f"<w:p>{body}</w:p>"), model)
    assert model.seen == ["ett hus brann.", "Nu slut"]
    assert text_in(after) == "BRANN HUS12 ETT.3 SLUT NU"
    assert [word for word, style in styled_words(after) if style] == ["12", "3"]


def test_hyphens_keep_words_whole():
    model = saying("some@0 e-mail@1")
    body = run("ny e") + "<w:r><w:noBreakHyphen/></w:r>" + run("post")
    assert contents(translate_docx(docx_of(f"<w:p>{body}</w:p>"), model)) == [
        *("some", "e", "noBreakHyphen", "mail")
    ]
    assert model.seen == ["ny e-post"]


def simple(code, result):
    return f'<w:fldSimple w:instr="{code}">{run(result)}</w:fldSimple>'


@pytest.mark.parametrize("make", [field, simple])
@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("FORMTEXT", "BIL RÖD SE"),
        ("DOCPROPERTY Title", "BIL RÖD SE"),
        ("REF a", "BIL RÖD SE"),
        ("MERGEFIELD a", "röd bil SE"),
    ],
)
def test_the_results_of_fields(make, code, expected, caplog):
    document = docx_of(f"<w:p>{run('se ')}{make(code, 'röd bil')}</w:p>")
    after = translate_docx(document, reversing())
    assert text_in(after) == expected
    assert code.encode() in file_in(after, "word/document.xml")
    assert ("Word fills in, left as they are: 1 (“röd bil”)" in caplog.text) == ("MERGE" in code)


def test_fields_nest_only_so_deep():
    opening, closing = field("REF a", "ord").split(run("ord"))
    with pytest.raises(SmtError, match="nested over 100 deep"):
        translate_docx(
            docx_of(f"<w:p>{opening * 2000}{run('a')}{closing * 2000}</w:p>"), identity()
        )


def test_forms_show_new_choices_and_keep_their_values(caplog):
    body = (
        '<w:sdt><w:sdtPr><w:alias w:val="land"/><w:tag w:val="land"/><w:dropDownList>'
        '<w:listItem w:value="ja"/><w:listItem w:displayText="nej" w:value="n"/>'
        '</w:dropDownList></w:sdtPr></w:sdt><w:ffData><w:listEntry w:val="kanske"/>'
        f'<w:statusText w:val="{"ß" * 100}"/></w:ffData>'
    )
    after = translate_docx(docx_of(body), shouting())
    assert values(after, "listItem", "displayText") == ["JA", "NEJ"]
    assert values(after, "listItem", "value") == ["ja", "n"]
    shown = [values(after, name)[0] for name in ("alias", "tag", "listEntry", "statusText")]
    assert shown == ["LAND", "land", "KANSKE", "ß" * 100]
    assert "too long to fit: 1" in caplog.text


@pytest.mark.parametrize(
    ("file", "data", "path"),
    [
        ("docProps/core.xml", "<coreProperties {}><a:title>{}</a:title></coreProperties>", "title"),
        ("customXml/item1.xml", "<coreProperties {}><a:b>{}</a:b></coreProperties>", "b[1]"),
        ("customXml/item1.xml", '<coreProperties {} a:b="{}"/>', "@b"),
    ],
)
def test_a_bound_control_and_its_data_agree(file, data, path):
    path = "/coreProperties/" + (f"@a:{path[1:]}" if "@" in path else f"a:{path}")
    control = (
        f"""<w:sdt><w:sdtPr><w:dataBinding w:prefixMappings="xmlns:a='urn:a'" w:xpath="{path}"/>"""
        f"</w:sdtPr><w:sdtContent>{run('min titel')}</w:sdtContent></w:sdt>"
    )
    document = docx_of(f"<w:p>{run('se ')}{control}</w:p><w:p>{control}</w:p>")
    files = {file: data.format('xmlns:a="urn:a"', "min titel")}
    after = translate_docx(with_files(document, files), reversing())
    assert text_in(after) == "TITEL MIN SETITEL MIN"
    assert b"TITEL MIN" in file_in(after, file)


A = 'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'
SHAPE = (
    '<a:p><a:r><a:rPr lang="sv-SE"/><a:t>en </a:t></a:r>'
    '<a:r><a:rPr b="1"/><a:t>fet</a:t></a:r><a:endParaRPr/></a:p>'
)


def test_charts_smartart_and_what_else_is_shown(caplog):
    book = openpyxl.Workbook()
    book.active.title = "Blad1"
    book.active.append(["norra delen"])
    book.save(data := io.BytesIO())
    label = "<cat><strRef><f>Blad1!A1</f><pt><v>norra delen</v></pt></strRef></cat>"
    files = {
        "word/charts/chart1.xml": f"<chartSpace {A}>{SHAPE}{label}</chartSpace>",
        "word/charts/_rels/chart1.xml.rels": relationships(package="../embeddings/data.xlsx"),
        "word/embeddings/data.xlsx": data.getvalue(),
        "word/diagrams/data1.xml": f"<dataModel {A}>{SHAPE}</dataModel>",
        "word/glossary/document.xml": f'<w:p xmlns:w="{W}">{run("skriv här")}</w:p>',
        "word/_rels/document.xml.rels": relationships(oleObject="embeddings/formel.bin"),
        "word/embeddings/formel.bin": b"\0",
    }
    body = '<docPr name="Bild 1" descr="en katt"/><docPr descr="min katt.png"/>'
    document = docx_of(body, numbering='<w:lvlText w:val="del %1.%2"/><w:lvlText w:val="o"/>')
    after = translate_docx(with_files(document, files), reversing())
    assert "".join(part(after, "charts/chart1").itertext()) == "FET ENBlad1!A1DELEN NORRA"
    paragraph = part(after, "diagrams/data1")[0]
    assert [(each[0].values(), each[1].text) for each in paragraph[:-1]] == [
        *((["1"], "FET"), (["en-US"], " EN"))
    ]
    embedded = openpyxl.load_workbook(io.BytesIO(file_in(after, "word/embeddings/data.xlsx")))
    assert embedded.active["A1"].value == "DELEN NORRA"
    assert "".join(part(after, "glossary/document").itertext()) == "HÄR SKRIV"
    assert [each.values() for each in part(after)[0]] == [["Bild 1", "KATT EN"], ["min katt.png"]]
    assert values(after, "lvlText", file="numbering") == ["%1.%2 DEL", "o"]
    assert caplog.messages == ["the text: embedded objects, left as they are: 1 (formel.bin)"]


def test_the_strict_format_and_tracked_changes(caplog):
    deleted = "<w:del><w:r><w:delText>gamla </w:delText></w:r></w:del>"
    body = f"<w:p>{run('det ')}{deleted}<w:ins>{run('nya')}</w:ins>{run(' huset')}</w:p>"
    strict = "http://purl.oclc.org/ooxml/wordprocessingml/main"
    files = {"word/document.xml": f'<w:document xmlns:w="{strict}">{body}</w:document>'}
    after = translate_docx(with_files(b"", files), reversing())
    assert text_in(after) == "HUSET NYA DET"
    assert part(after).findtext(f".//{{{strict}}}ins/*/{{{strict}}}t") == "NYA"
    assert "tracked changes, left as they are: 1 (“gamla”)" in caplog.text


@pytest.mark.parametrize(
    ("language", "tag"), [("ar", "ar-EG"), ("eo", "eo"), ("pt", "pt-PT"), ("en_GB", "en-GB")]
)
def test_the_proofing_language_is_a_real_one(language, tag):
    model = identity()
    model.target_language = language
    after = translate_docx(docx_of('<w:lang w:val="sv-SE"/><w:lang w:val="de-DE"/>'), model)
    assert values(after, "lang") == [tag, "de-DE"]


def test_the_direction_follows_the_language():
    def names(element):
        return [etree.QName(each).localname for each in element]

    model = saying("שלום@0 Volvo@1")
    model.target_language = "he"
    body = run("hej Volvo", '<w:b/><w:lang w:val="sv-SE"/>')
    after = translate_docx(docx_of(f"<w:p><w:pPr><w:keepNext/><w:jc/></w:pPr>{body}</w:p>"), model)
    properties, hebrew, latin = part(after)[0][0]
    assert names(properties) == ["keepNext", "bidi", "jc"]
    assert (names(hebrew[0]), names(latin[0])) == (
        ["b", "bCs", "rtl", "lang"],
        ["b", "bCs", "lang"],
    )
    assert values(after, "lang", "bidi") == ["he-IL"] * 2
    model = identity()
    model.source_language = "he"
    back = translate_docx(after, model)
    assert values(back, "bidi") == values(back, "rtl") == []


def test_bad_archives_are_refused():
    with pytest.raises(SmtError, match="locked with a password"):
        translate_docx(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), identity())
    with pytest.raises(SmtError, match="damaged, cut short"):
        translate_docx(docx_of("")[:-30], identity())
    with pytest.raises(SmtError, match="not well-formed XML"):
        translate_docx(docx_of("<w:p>" * 1000 + "</w:p>" * 1000), identity())
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(70_000_000))
    with pytest.raises(SmtError, match="would unpack to over"):
        translate_docx(bomb.getvalue(), identity())


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_opens_the_translation_of_its_own_file(tmp_path):
    def convert(name, format, *more):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", format, *more, name]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)

    (tmp_path / "in.html").write_text(
        '<p>en <b>fet stil</b> och <a href="https://example.org/">min <i>egen</i> text</a></p>'
        "<table><tr><td>i cellen</td></tr></table>"
    )
    convert("in.html", "docx:MS Word 2007 XML")
    after = translate_docx((tmp_path / "in.docx").read_bytes(), reversing())
    (tmp_path / "out.docx").write_bytes(after)
    (tmp_path / "saved").mkdir()
    convert("out.docx", "docx", "--outdir", "saved")
    words = styled_words((tmp_path / "saved/out.docx").read_bytes())
    assert [(word, "".join(styles & {"a", "b"})) for word, styles in words] == [
        *(("TEXT", "a"), ("EGEN", "a"), ("MIN", "a"), ("OCH", "")),
        *(("STIL", "b"), ("FET", "b"), ("EN", ""), ("CELLEN", ""), ("I", "")),
    ]


def test_a_word_file_with_its_own_entity_is_refused():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(
            "word/document.xml",
            f'<!DOCTYPE d [<!ENTITY e "röd">]><document xmlns="{W}">'
            "<body><p><r><t>en &e; bil</t></r></p></body></document>",
        )
    with pytest.raises(SmtError, match="XML entity"):
        translate_docx(data.getvalue(), shouting())


def test_fields_inside_fields_are_refused_past_the_limit():
    fields = '<w:fldSimple w:instr="IF">' * 240 + run("en bil") + "</w:fldSimple>" * 240
    with pytest.raises(SmtError, match="nested over 100 deep"):
        translate_docx(docx_of(f"<w:p>{fields}</w:p>"), shouting())
