"""A damaged document is translated into one that can be read again, or refused."""

import pytest

from smt.documents import DocumentTranslator, Memory
from smt.runtime.errors import SmtError
from tests.documents.fakes import identity, reversing
from tests.documents.test_markup import MARKDOWN
from tests.documents.word import docx_of
from tests.fuzzing import fuzz_file

CUES = """\
1
00:00:01,000 --> 00:00:02,500
{\\an8}<i>Jag har en hund
och en katt -</i>

2
00:00:02,600 --> 00:00:04,000
<v Åsa>- som sover.
- Gör <b>de</b> &amp; vi?
"""
BODY = """<w:p><w:pPr><w:pStyle w:val="a"/></w:pPr><w:r><w:t>ett </w:t><w:br/></w:r>
<w:hyperlink><w:r><w:rPr><w:b/><w:lang w:val="sv-SE"/></w:rPr><w:t>rött hus</w:t></w:r>
</w:hyperlink>
<w:r><w:fldChar w:fldCharType="begin"/></w:r>
<w:r><w:instrText>HYPERLINK a</w:instrText></w:r>
<w:r><w:fldChar w:fldCharType="separate"/></w:r>
<w:r><w:t>en länk</w:t><w:softHyphen/></w:r>
<w:r><w:fldChar w:fldCharType="end"/></w:r>
<w:sdt><w:sdtContent><w:r><w:t>val</w:t></w:r></w:sdtContent></w:sdt>
<w:r><w:pict><w:p><w:r><w:t>en ruta</w:t></w:r></w:p></w:pict></w:r>
</w:p>"""
SAMPLES = {
    "a.txt": "  - Hej du. Se t.ex. 3 hus\r\noch två.\n\n1. Slut\n",
    "a.srt": CUES,
    "a.vtt": f"WEBVTT\n\nNOTE en not\n\n{CUES.replace(',', '.')}",
    "a.md": MARKDOWN + "\n!!! note\n    ett\n\nord\n: två\n\n1. <div>\n\t\ttre</div>\n",
    "a.html": """<!DOCTYPE html><html lang=sv><meta charset="utf-8"><title>Hej du</title>
<script>a<b</script><p>Ett <a href='x' title="en länk">rött <b>hus</b></a>, {{ a }}
<code>ls</code> &#229; <img alt=katt><br>två <!-- not --><ul><li translate=no>tre<li>fyra</ul>""",
    "a.po": """msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\\n"

#, c-format
#| msgid "förr"
msgctxt "meny"
msgid "_Öppna %s <b>nu</b>\\n\\033"
msgstr ""

msgid "%d fil"
msgid_plural "%d filer {n, plural, one {# a} other {# b}}"
msgstr[0] ""
msgstr[1] ""

#~ msgid "gammal"
#~ msgstr ""
""",
    "a.xlf": """<?xml version="1.0" encoding="UTF-8"?><xliff version="1.2">
<file source-language="sv"><trans-unit id="1">
<source>Ett <g id="1">rött</g> <bx id="2"/>hus<ex id="2"/> %s <x id="3"/></source>
<target/>
</trans-unit><unit><segment>
<source>Hej du</source>
</segment></unit></file></xliff>""",
    "a.csv": 'sep=;\nid;sv;pris\n1;"ett ""hus""\ntvå";3\n2;<b>Hej</b> du;=4\n',
    "a.tsv": "En titel\n\nid\tsv\n1\tHej du\n2\t-tre %s\n",
}


def translate(data, format):
    memory = Memory([("Hej du", "Hello\nyou")])
    documents = DocumentTranslator(reversing(), memory=memory, paragraphs=True)
    output = documents.translate_bytes(data, format)
    if format not in (".csv", ".tsv"):
        try:
            DocumentTranslator(identity()).translate_bytes(output, format)
        except SmtError as error:
            pytest.fail(f"the translation cannot be read: {error}")


def translate_file(path):
    translate(path.read_bytes(), path.suffix)


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format(tmp_path, name):
    (tmp_path / name).write_bytes(SAMPLES[name].encode())
    fuzz_file(translate_file, tmp_path / name, tmp_path)


def test_the_archive_of_a_word_document(tmp_path):
    (tmp_path / "a.docx").write_bytes(docx_of(BODY))
    fuzz_file(translate_file, tmp_path / "a.docx", tmp_path)


def test_the_body_of_a_word_document(tmp_path):
    def use(path):
        translate(docx_of(path.read_bytes().decode(errors="ignore")), "docx")

    (tmp_path / "body").write_bytes(BODY.encode())
    fuzz_file(use, tmp_path / "body", tmp_path)
