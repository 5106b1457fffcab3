"""Generated documents: an identity translator changes nothing, and marks follow their words."""

import csv
import io
import re
from html import escape
from html.parser import HTMLParser

import polib
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from markdown_it import MarkdownIt

from tests.documents.fakes import identity, reversing, translate
from tests.documents.word import docx_of, styled_words, translate_docx

WORDS = st.sampled_from(["huset", "är", "Rött", "på", "ön", "3", "EU", "t.ex.", "åska"])
SIGNS = st.sampled_from([*"<>&*_[]`\\#|=-+%\"'.!,:;()", "<b>", "&amp;", "1.", "http://a.se/b"])
PROSE = st.lists(WORDS | SIGNS | st.just(" "), min_size=1, max_size=12).map("".join)
LINES = st.lists(WORDS | SIGNS, min_size=1, max_size=8).map(" ".join)


def trees(leaves):
    """Lists of text and (tag, children); no tag is nested in itself."""

    def level(tags):
        marks = [st.tuples(st.just(tag), level(tags[n + 1 :])) for n, tag in enumerate(tags)]
        return st.lists(st.one_of(leaves, leaves, *marks), min_size=1, max_size=3)

    return level(["a", "b", "i"])


def written(tree, text, tags, joiner=""):
    return joiner.join(
        text(node)
        if isinstance(node, str)
        else written(node[1], text, tags, joiner).join(tags[node[0]])
        for node in tree
    )


def numbered(tree, numbers):
    """The tree with a different word at each leaf."""
    return [
        f"örd{next(numbers)}" if isinstance(node, str) else (node[0], numbered(node[1], numbers))
        for node in tree
    ]


def marks_of_words(tree, around=()):
    found = {}
    for node in tree:
        if isinstance(node, str):
            found[node.upper()] = set(around)
        else:
            found |= marks_of_words(node[1], (*around, node[0]))
    return found


WORD_TREES = trees(st.just("")).map(lambda tree: numbered(tree, iter(range(1000))))
HTML = {"a": ('<a href="x">', "</a>"), "b": ("<b>", "</b>"), "i": ("<i>", "</i>")}
MARKDOWN = {"a": ("[", "](x)"), "b": ("**", "**"), "i": ("_", "_")}
XLIFF = {
    "a": ('<g id="a">', "</g>"),
    "b": ('<bx id="b"/>', '<ex id="b"/>'),
    "i": ("<mrk>", "</mrk>"),
}


class Marks(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.open, self.words, self.tags, self.text = [], {}, [], ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.open.append({"strong": "b", "em": "i"}.get(tag, tag))
        self.tags.append(self.open[-1])

    def handle_endtag(self, tag):
        assert self.open.pop() == {"strong": "b", "em": "i"}.get(tag, tag)

    def handle_data(self, data):
        self.text += data
        self.words |= {word: set(self.open) - {"p"} for word in data.split()}


def to_html(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


@given(
    st.lists(st.tuples(PROSE | st.sampled_from(["", " ", "\t"]), st.sampled_from(["\n", "\r\n"])))
)
def test_plain_text_comes_back(lines):
    text = "".join(map("".join, lines))
    for paragraphs in (False, True):
        assert translate(text, "text", identity(), paragraphs=paragraphs) == text
        changed = translate(text, "text", paragraphs=paragraphs)
        assert re.findall("\r?\n", changed) == re.findall("\r?\n", text)


@given(st.lists(trees(PROSE | st.just("\n  ")), max_size=3))
def test_html_comes_back(paragraphs):
    page = "".join(
        f"<p>{written(p, lambda text: escape(text, False), HTML)}</p>\n" for p in paragraphs
    )
    assert translate(page, "html", identity()) == page
    assert sorted(Marks(translate(page, "html")).tags) == sorted(Marks(page).tags)


@given(WORD_TREES)
def test_html_marks_follow_their_words(tree):
    page = f"<p>start {written(tree, str, HTML, ' ')}</p>"
    assert Marks(translate(page, "html")).words == marks_of_words([*tree, "start"])


BLOCKS = st.sampled_from(
    ["{}", "# {}", "> {}\n> x", "- {}\n  y", "1. {}", "| a |\n|-|\n| {} |", "{}\n==="]
)


@given(st.lists(st.tuples(BLOCKS, trees(PROSE)), max_size=3))
def test_markdown_comes_back(blocks):
    text = "\n\n".join(form.format(written(tree, str, MARKDOWN)) for form, tree in blocks) + "\n"
    assert to_html(translate(text, "markdown", identity())) == to_html(text)


@given(BLOCKS, st.lists(LINES, min_size=1, max_size=2))
def test_translated_text_never_becomes_markdown(form, lines):
    text = form.format(" ".join(re.sub(r"[^\w\s]", r"\\\g<0>", line) for line in lines))
    assert Marks(to_html(translate(text, "markdown"))).tags == Marks(to_html(text)).tags


@given(WORD_TREES)
def test_markdown_marks_follow_their_words(tree):
    output = translate(written(tree, str, MARKDOWN, " "), "markdown")
    assert Marks(to_html(output)).words == marks_of_words(tree)


CUE_LINES = st.lists(WORDS | st.sampled_from([",", ".", "-", "<i>så</i>"]), min_size=1).map(
    " ".join
)


@given(
    st.lists(st.lists(CUE_LINES, min_size=1, max_size=2), max_size=5),
    st.sampled_from(["srt", "vtt"]),
)
def test_subtitles_come_back(cues, format):
    text = "WEBVTT\n\n" * (format == "vtt") + "".join(
        f"{n + 1}\n00:00:{n:02},000 --> 00:00:{n:02},900\n" + "\n".join(lines) + "\n\n"
        for n, lines in enumerate(cues)
    )
    assert translate(text, format, identity()) == text
    frames = r"\d+\n.* --> .*\n(?=.)"
    assert re.findall(frames, translate(text, format)) == re.findall(frames, text)


@given(
    st.lists(
        st.lists(PROSE | st.sampled_from(["\n", "%s", "{x}", "  "]), min_size=1).map("".join),
        unique=True,
    )
)
def test_po_comes_back(messages):
    catalogue = polib.POFile()
    catalogue.extend(polib.POEntry(msgid=message) for message in messages)
    filled = polib.pofile(translate(str(catalogue), "po", identity()))
    assert [(entry.msgid, entry.msgstr, entry.fuzzy) for entry in filled] == [
        (message, message, True) for message in messages
    ]


@given(trees(PROSE))
def test_xliff_comes_back(tree):
    source = written(["x", *tree], escape, XLIFF)
    text = (
        f"<xliff><file><body><trans-unit><source>{source}</source></trans-unit>"
        "</body></file></xliff>"
    )
    before, after, _ = etree.fromstring(translate(text, "xliff", identity()).encode())[0][0][0]
    after.attrib.clear()
    after.tag = "source"
    assert etree.tostring(after, method="c14n") == etree.tostring(before, method="c14n")


@given(st.lists(st.lists(PROSE | st.just("a\nb"), min_size=2, max_size=2)), st.sampled_from(",;\t"))
def test_tables_come_back(rows, separator):
    rows = [["sv", "annat"], *rows]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    output = translate(text.getvalue(), "csv", identity(), columns=["sv"])
    assert list(csv.reader(io.StringIO(output, newline=""), delimiter=separator)) == rows


def runs(tree, styles="", joiner=""):
    xml = ""
    for node in tree:
        if isinstance(node, str):
            xml += (
                f"<w:r><w:rPr>{styles}</w:rPr>"
                f'<w:t xml:space="preserve">{escape(node)}{joiner}</w:t></w:r>'
            )
        elif node[0] == "a":
            xml += f"<w:hyperlink>{runs(node[1], styles, joiner)}</w:hyperlink>"
        else:
            xml += runs(node[1], f"{styles}<w:{node[0]}/>", joiner)
    return xml


@given(trees(PROSE))
def test_docx_comes_back(tree):
    document = docx_of(f"<w:p>{runs(tree)}</w:p>")
    after = translate_docx(document, identity())
    assert styled_words(after, split=list) == styled_words(document, split=list)


@given(WORD_TREES)
def test_docx_styles_follow_their_words(tree):
    after = translate_docx(docx_of(f"<w:p>{runs(tree, joiner=' ')}</w:p>"), reversing())
    assert dict(styled_words(after)) == marks_of_words(tree)
