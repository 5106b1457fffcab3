"""A document comes back with its corrections in place."""

import json

import pytest

from tests.documents.word import docx_of, styled_words


def corrected(client, name, data, *corrections):
    segments = client.upload("/page/segments", name, data).json()["segments"]
    by_number = {each["number"]: text for each, text in zip(segments, corrections) if text}
    return client.upload("/page/download", name, data, corrections=json.dumps(by_number))


@pytest.mark.parametrize(
    ("name", "source", "corrections", "expected"),
    [
        ("a.txt", "Hej.\n\n  Hej.\n", ["Hi.", "Hello."], "Hi.\n\n  Hello.\n"),
        (
            "a.html",
            "<p>Hej<br>du <img src=a> där",
            ["A <b>\nyou \ufffc"],
            "<p>A &lt;b&gt;<br>you <img src=a>",
        ),
        ("a.md", "Tryck på `a` nu.\n", ["Tap a now."], "Tap `a` now.\n"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nHej.\n", ["Hi."], "02,000\nHi.\n"),
        ("a.csv", "id,sv\n1,Hej du\n", ["Hi, you"], '"Hi, you"\n'),
        (
            "a.po",
            '#, c-format\nmsgid "Öppna %s"\nmsgstr ""\n',
            ['"%s" up'],
            'msgstr "\\"%s\\" up"\n',
        ),
    ],
)
def test_in_each_format(client, model, name, source, corrections, expected):
    assert corrected(client, name, source, *corrections).content.decode().endswith(expected)
    assert not model.lessons()


def test_bold_type_finds_its_word(client):
    runs = "<w:t>Jag har en </w:t>", "<w:rPr><w:b/></w:rPr><w:t>hund</w:t>"
    data = docx_of("<w:p>" + "".join(f"<w:r>{run}</w:r>" for run in runs) + "</w:p>")
    words = styled_words(corrected(client, "a.docx", data, "A dog is what I have").content)
    assert [word for word, styles in words if styles] == ["dog"]


@pytest.mark.parametrize("learnt", [False, True])
def test_a_correction_outranks_a_lesson_but_may_not_lose_a_placeholder(client, model, learnt):
    source = '#, c-format\nmsgid "Öppna %s"\nmsgstr ""\n'
    if learnt:
        model.learn("Öppna %s", "Open %s")
    assert 'msgstr "Show %s"' in corrected(client, "a.po", source, "Show %s").text
    assert "must keep these, in order: %s" in corrected(client, "a.po", source, "Show").text
    assert "is empty" in corrected(client, "a.po", source, " ").text


def test_a_correction_may_not_lose_a_line_break(client):
    assert "as many lines" in corrected(client, "a.html", "<p>Hej<br>du", "Hi you").text
