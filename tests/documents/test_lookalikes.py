"""Words that look like markup, and markup that looks like words."""

from xml.sax.saxutils import escape, unescape

import pytest

from tests.documents.fakes import reversing, saying, translate

TIMES = "00:00:01.000 --> 00:00:02.000\n"


def target_of(source, model, unit=""):
    text = (
        f'<xliff version="2.0"><file><unit {unit}><segment><source>{source}</source></segment>'
        "</unit></file></xliff>"
    )
    return unescape(translate(text, "xliff", model).split("<target>")[1].split("</target>")[0])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("läs %1$svåra villkor%2$s nu", "NU %1$sVILLKOR VÅRA%2$s LÄS"),
        ("läs %svåra villkor%s nu", "NU %sVILLKOR VÅRA%s LÄS"),
        ("läs %svåra villkor%s om %d", "LÄS %sVILLKOR VÅRA%s %d OM"),
        ("se [vår sida](https://a.se/b) nu", "NU [SIDA VÅR](https://a.se/b) SE"),
        ("se <0>vår sida</0> nu", "NU <0>SIDA VÅR</0> SE"),
        ("hej :name nu", "NU :name HEJ"),
        (r"en rad\nTvå rader", r"RAD EN\nRADER TVÅ"),
        ("en ny fil%s", "FIL NY EN%s"),
        ("se bild%d.png nu", "NU bild%d.png SE"),
    ],
)
def test_words_that_touch_a_messages_markup_are_translated(source, expected):
    assert target_of(escape(source), reversing()) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p>procent</p><p>%s</p>", "<p>%% &amp;</p><p>%s</p>"),
        ('<p><img src="a%20sida">procent</p>', "% &amp;"),
    ],
)
def test_an_added_percent_sign_is_escaped_in_html_that_is_a_format_string(source, expected):
    target = target_of(escape(source), saying("%@0 &"))
    assert expected in target
    assert target.count("%%") == expected.count("%%")


def test_a_marker_overrules_its_units_refusal():
    source = 'rör ej <mrk id="m" translate="yes">{}</mrk> och ej'
    target = target_of(source.format("röd bil"), reversing(), 'translate="no"')
    assert target == source.format("BIL RÖD")


@pytest.mark.parametrize(
    ("format", "source", "expected"),
    [
        ("srt", "<skratt> så kul", "<SKRATT> KUL SÅ"),
        ("srt", "<i köket>", "<KÖKET I>"),
        ("srt", "<blink>så kul</blink>", "<blink>KUL SÅ</blink>"),
        ("srt", "...så kul", "...KUL SÅ"),
        ("vtt", "&lt;skratt&gt; så kul", "&lt;SKRATT&gt; KUL SÅ"),
    ],
)
def test_a_cues_signs_stay_and_its_notes_are_translated(format, source, expected):
    top = ("WEBVTT\n\n" if format == "vtt" else "1\n") + TIMES
    assert translate(top + source, format) == top + expected


def test_a_forms_suggestions_are_reported(caplog):
    page = '<datalist><option value="röd bil"></datalist><input type=SUBMIT name=a value=Sänd>'
    assert translate(page, "html") == page
    assert "texts that a form submits, left as they are: 2" in caplog.text
