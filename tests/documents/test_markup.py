"""HTML and Markdown, and how marks move."""

import pytest

from smt.documents import DocumentTranslator, Memory
from smt.runtime.errors import SmtError
from tests.documents.fakes import identity, reversing, saying, shouting, translate


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("<b>huset</b> brann", "the@0 house@0 burnt@1", "<b>the house</b> burnt"),
        ("<b>huset</b> brann", "the house@0 burnt@1", "the <b>house</b> burnt"),
        ("<b>huset brann</b>", "the house@0 burnt@1 down", "<b>the house burnt down</b>"),
        ("igår <a>köpte</a> jag", "yesterday@0 I@2 bought@1", "yesterday I <a>bought</a>"),
        ("han är <a>ju</a> här", "he@0 is@1 here@3", "he is <a>here</a>"),
        ("<a>Sverige</a>s kung", "king@1 of@0 Sweden@0", "king <a>of Sweden</a>"),
        ("rent H<sub>2</sub>O", "H2O@1 pure@0", "H<sub>2</sub>O pure"),
        ("bil<a id=n></a> röd ny", "new@2 red@1 car@0 too", "new red car<a id=n></a> too"),
        ("<code>x</code>-filen", "the \ue000@0 -@1 file@2", "the <code>x</code>-file"),
        ("hej", "<script>@0 &", "&lt;script&gt; &amp;"),
    ],
)
def test_marks_land_on_the_words_that_translate_them(source, output, expected):
    assert translate(source, "html", saying(output)) == expected


def test_code_survives_a_translator_that_drops_its_placeholder():
    assert translate("kör <code>ls</code> nu", "html", saying("x@0")) == "x <code>ls</code> x"


def test_what_is_not_prose_stays():
    kept = [
        "<!DOCTYPE html>",
        '<script>if (a<b) say("<p>hej")</script>',
        "<style>p { color: red }</style>",
        "<pre>en <b>rad</b></pre>",
        "<!-- en not -->",
        "<p>&#169; 2020\r\n<BR\r\n/></P >",
        '<script src="a.js"/><title/>',
        "<![CDATA[ a > b ]]>",
        '<p translate="no">rör <b title="inte alls">inte</b>',
        '<p lang="de">ein Haus</p>',
        "<span class=notranslate>ett <i>namn</i></span>",
        "<svg><title>en bild</title><path d='M0'/></svg>",
        "<p>{{ user.name }} https://a.se/b?c=1&amp;d=e_f</p>",
    ]
    for part in kept:
        assert translate(f"{part}<p>slut här", "html", shouting()) == f"{part}<p>SLUT HÄR"


def test_attributes_and_language_are_updated():
    page = (
        "<html lang=sv-SE><img src='katt.png' alt='en \"katt\"'>"
        "<div translate=no>a<p translate=yes>ja"
    )
    assert translate(page, "html", shouting()) == (
        '<html lang="en"><img src=\'katt.png\' alt="EN &quot;KATT&quot;">'
        "<div translate=no>a<p translate=yes>JA"
    )


def test_what_stands_in_for_a_templates_signs_cannot_become_a_tag():
    with pytest.raises(SmtError, match="FDD0, which is not a character"):
        translate("\ufdd0b\ufdd1", "html")


def test_the_links_of_a_menu_are_separate_phrases():
    model = identity()
    translate("<a>hem</a> <a>om oss</a><p>en<br>två <a>tre</a> <a>fyra</a>", "html", model)
    assert model.seen == ["hem", "om oss", "en", "två tre fyra"]


def test_a_page_keeps_its_encoding():
    documents = DocumentTranslator(saying("å€ő@0"))
    page = "<meta charset=iso-8859-1><p>på".encode("latin-1")
    assert documents.translate_bytes(page, "html") == b"<meta charset=iso-8859-1><p>\xe5\x80&#337;"
    assert documents.translate_bytes(b"p&aring;", "html") == b"&#229;&#8364;&#337;"


@pytest.mark.parametrize(
    ("format", "text"), [("html", "<b>" * 5000 + "x" + "</b>" * 5000), ("md", ">" * 5000 + " x")]
)
def test_nesting_is_limited(format, text):
    with pytest.raises(SmtError, match=r"the text: .* nested over 100 deep"):
        translate(text, format)


MARKDOWN = """\
---
title: Hej
---
# en rubrik {#id}

> se **en [röd](x "t") bil** och
> `kod` [ref] ![en katt](a.png)[^1]\\
> <kbd>Ctrl *x*</kbd> nu http://a.se/_x_/b $a_1 b_2$

- [ ] gör det

      indragen kod

```sh
kod här
```

| a b | c \\| d |
|-----|--------|

<div title="en två">tre</div>

[ref]: http://x
[^1]: en not
"""


def test_markdown_keeps_its_layout():
    expected = MARKDOWN
    for words in [
        "en rubrik",
        "se **en [röd]",
        "bil** och",
        "en katt",
        "gör det",
        "en två",
        "en not",
    ]:
        expected = expected.replace(words, words.upper())
    for old, new in {"[ref] ": "[REF][ref] ", " nu ": " NU ", ">tre": ">TRE"}.items():
        expected = expected.replace(old, new)
    expected = expected.replace("a b | c \\| d", "A B | C \\| D")
    assert translate(MARKDOWN, "md", shouting()) == expected


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("hej", "*@0 a", "\\* a"),
        ("hej", "1 . a", "1\\. a"),
        ("hej", "<b>a</b> *b*", "\\<b\\>a\\</b\\> \\*b\\*"),
        ("# hej", "a #", "# a \\#"),
        ("a *b* c", "x@0 ,@1 y@2", "x<em>,</em> y"),
    ],
)
def test_translated_text_stays_text_in_markdown(source, output, expected):
    assert translate(source, "md", saying(output)) == expected


def test_memory_matches_keep_marks_and_code():
    memory = Memory([("Kör ls i Oslo nu.", "In Oslo, run ls now.")])
    page = "<p>Kör <code>ls</code> i <b>Oslo</b> nu. Annan text."
    assert translate(page, "html", reversing(), memory=memory) == (
        "<p>In <b>Oslo</b>, run <code>ls</code> now. TEXT ANNAN."
    )


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{% if a<b %}ett två{% endif %} tre", "{% if a<b %}TVÅ ETT{% endif %} TRE"),
        ("ett <?php if ($a > 1): ?>två tre", "ETT <?php if ($a > 1): ?>TRE TVÅ"),
        ("hej <%= a && b %> {namn}", "{namn} <%= a && b %> HEJ"),
        ("""<a title="om {{ t("a") }}">""", """<a title="{{ t("a") }} OM">"""),
        ("<noscript><b>ett</b> två</noscript>", "<noscript>TVÅ <b>ETT</b></noscript>"),
        ("<a title='<b>ett</b> två'>", '<a title="<b>ETT</b> TVÅ">'),
        ("<a href=a/>ett</a> två", "TVÅ <a href=a/>ETT</a>"),
        ("<p>ett två<p class='a b", "<p>TVÅ ETT<p class='a b"),
        ("&#123;&#123; x", "X &#123;{"),
        ("\u00a0hej", "&#160;HEJ"),
        ("<textarea title='a b'>c d</textarea>", '<textarea title="B A">c d</textarea>'),
        ("<input type=submit value=ja>", '<input type=submit value="JA">'),
        ("<input type=submit name=a value=ja>", "<input type=submit name=a value=ja>"),
    ],
)
def test_templates_and_forms_keep_working(source, expected):
    assert translate(source, "html") == expected


@pytest.mark.parametrize(
    "head",
    [
        "<!-- <meta charset=latin1> --><meta charset=utf-8>",
        '<meta name=a content="om charset=latin1">',
        "<meta charset=x-user-defined>",
    ],
)
def test_only_a_real_declaration_sets_the_encoding(head):
    assert translate(f"{head}<p>på väg", "html") == f"{head}<p>VÄG PÅ"


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("html", '<meta http-equiv=content-type content="text/html; charset=latin1">{}'),
        (
            "xliff",
            '<?xml version="1.0" encoding="ISO-8859-1"?>'
            "<xliff><trans-unit><source>{}</source></trans-unit></xliff>",
        ),
        (
            "po",
            'msgid ""\nmsgstr "Content-Type: text/plain; charset=ISO-8859-1\\n"\n\n'
            'msgid "{}"\nmsgstr ""\n',
        ),
    ],
)
def test_a_stale_declaration_is_refused(format, text):
    text, model = text.format("på väg"), identity()
    with pytest.raises(SmtError, match=r"looks like UTF-8.*--encoding"):
        translate(text, format, model)
    translate(text, format, model, encoding="utf-8")
    DocumentTranslator(model).translate_bytes(text.encode("latin-1"), format)
    assert model.seen == ["på väg"] * 2


@pytest.mark.parametrize(
    "form",
    [
        "- <div>\n  {}</div>\n",
        "> 1.  <pre>\n>     a\n>\n>     </pre>{}\n",
        "1. 2\n\n    <details>\n    <summary>{}</summary>\n",
        '+++\ntitle = "hej"\n\n+++\n{}\n',
        ":::tip\n{}\n:::\n",
        "!!! note\n    {}\n",
        "$$\na = b\n\nc\n$$\n{}\n",
        "{0}\n: {0}\n",
        "[TOC]\n\n[[en sida]]\n\n{{% if a %}}{}{{% endif %}}\n",
    ],
)
def test_markdown_dialects_and_html_in_containers(form):
    assert translate(form.format("ett två"), "md") == form.format("TVÅ ETT")


@pytest.mark.parametrize("format", ["html", "md"])
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("ett hus<sup><a href=#n>1</a></sup> här", "HÄR HUS<sup><a href=#n>1</a></sup> ETT"),
        ("ett hus<a href=#n><sup>1</sup></a> här", "HÄR HUS<a href=#n><sup>1</sup></a> ETT"),
        ("ett hus.<sup>2, 3</sup> Två till", "HUS ETT.<sup>2, 3</sup> TILL TVÅ"),
        ("år 2020<sup>1</sup> hos FN<sup>a</sup>", "FN<sup>a</sup> HOS 2020<sup>1</sup> ÅR"),
        ("<sup>1</sup>En not", "<sup>1</sup>NOT EN"),
        ("<i>ett pris</i><i>100</i>", "<i>PRIS ETT</i><i>100</i>"),
        ("ny e\u2011post i EU-land", "EU-LAND I E\u2011POST NY"),
    ],
)
def test_raised_numbers_and_no_break_hyphens(format, source, expected):
    model = reversing()
    assert translate(source, format, model) == expected
    assert not any(sign in "".join(model.seen) for sign in ("1", "3", "\u2011"))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('<option> en\n "b" <option>', '<option value="en &quot;b&quot;"> EN\n "B" <option>'),
        ("<option label=a>ja</option>", '<option value="ja" label="A">JA</option>'),
        ("<option value=''>ja</option>nej", "<option value=''>JA</option>NEJ"),
        ("se <i class=material-icons>mail</i>", "SE <i class=material-icons>mail</i>"),
        ("<p class=material-icons-list>ja", "<p class=material-icons-list>JA"),
        ("<mat-icon title=hem>home</mat-icon>", '<mat-icon title="HEM">home</mat-icon>'),
        ('se [bild big ids="1,2"] [gallery] [sic]', 'SE [bild big ids="1,2"] [gallery] [SIC]'),
        ("[ruta]<p>en text</p>[/ruta]", "[ruta]<p>EN TEXT</p>[/ruta]"),
    ],
)
def test_what_is_submitted_or_drawn_stays(source, expected):
    assert translate(source, "html", shouting()) == expected


def test_words_that_stay_are_named(caplog):
    page = (
        "<svg><text>ord</text></svg>\n<p lang=de>Haus</p>\n<textarea>hej</textarea><code>ls</code>"
    )
    translate(page, "html")
    translate('---\ntitle: Hej\n---\n\n[a](b "en titel")\n', "md")
    assert [message.removeprefix("the text: ") for message in caplog.messages] == [
        "texts in SVG drawings, left as they are: 1 (line 1)",
        "elements in other languages, left as they are: 1 (line 2)",
        "texts that a form submits, left as they are: 1 (line 3)",
        "front matter with a title or description, left as it is: 1 (line 1)",
        "titles of links, left as they are: 1 (line 5)",
    ]


def test_a_page_gets_its_new_direction():
    model = identity()
    model.target_language = "ar"
    assert translate("<html lang=sv dir=ltr>", "html", model) == '<html dir="rtl" lang="ar" >'


def test_links_to_headings_still_lead_there():
    links = "[1](#p%C3%A5-väg) [2][2] <a href='#pa-vag-1'>3</a>\n\n[2]: #ett-hus\n\n"
    text = links + "# På väg!\n\n## På väg!\n\nett `hus`\n---\n\n## ej länkad\n"
    assert translate(text, "md") == links + (
        '# <a id="på-väg"></a>VÄG PÅ!\n\n## <a id="pa-vag-1"></a>VÄG PÅ!\n\n'
        '<a id="ett-hus"></a>`hus` ETT\n---\n\n## LÄNKAD EJ\n'
    )
    assert translate(text, "md", identity()) == text


def test_links_between_the_files_of_a_folder_do_too(tmp_path):
    (tmp_path / "sv/djur").mkdir(parents=True)
    (tmp_path / "sv/start.md").write_text("[1](djur/#min-hund) [2](djur/katt.md#min-katt)")
    for name in ("index", "katt"):
        (tmp_path / f"sv/djur/{name}.md").write_text("# min hund\n# min katt")
    DocumentTranslator(reversing()).translate_files([tmp_path / "sv"], tmp_path / "en")
    index, cat = ((tmp_path / f"en/djur/{name}.md").read_text() for name in ("index", "katt"))
    assert index == '# <a id="min-hund"></a>HUND MIN\n# KATT MIN'
    assert cat == '# HUND MIN\n# <a id="min-katt"></a>KATT MIN'
