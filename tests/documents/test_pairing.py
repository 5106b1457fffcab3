"""`smt pair`, and documents given to `smt train` and `--tm`."""

import json
import pickle
import random
import textwrap
from html import escape
from pathlib import Path

import pytest

import smt as api
from experiments import pairing as experiment
from smt.align import Aligner
from smt.documents.document import ReadOptions, read_document
from smt.documents.pairing.names import languages_marked, partners_by_name
from smt.system.demo import sample
from tests.documents.word import docx_of


def is_one_sentence(text):
    return text[-1] == "." and text[:-1].replace(" ", "").replace(",", "").isalpha()


ALL = [
    pair for pair in zip(sample("train.sv"), sample("train.en")) if all(map(is_one_sentence, pair))
]
PAIRS = random.Random(0).sample(list(dict(ALL).items()), 600)
SV, EN = map(list, zip(*PAIRS))


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def model(systems, tmp_path_factory):
    systems["phrase"].save(folder := tmp_path_factory.mktemp("pairing") / "model")
    return folder


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def paragraphs(sentences):
    return [" ".join(sentences[n : n + 4]) for n in range(0, len(sentences), 4)]


def html(sentences):
    return "".join(f"<p>{escape(each)}</p>\n" for each in paragraphs(sentences))


def wrapped(sentences):
    return "\n\n".join(textwrap.fill(each, 50) for each in paragraphs(sentences))


SPELLINGS = {
    "html": html,
    "md": lambda sentences: "\n\n".join(paragraphs(sentences)),
    "docx": lambda sentences: docx_of(
        "".join(f"<w:p><w:r><w:t>{each}</w:t></w:r></w:p>" for each in paragraphs(sentences))
    ),
    "csv": lambda sentences: "".join(f'{n},"{each}"\n' for n, each in enumerate(sentences)),
    "txt": lambda sentences: "\n".join(paragraphs(sentences)),
    "wrapped.txt": wrapped,
    "windows.txt": lambda sentences: wrapped(sentences).replace("\n", "\r\n").encode("utf-16"),
}


def documents(count=40):
    return write("a.sv.html", html(SV[:count])), write("a.en.html", html(EN[:count]))


@pytest.mark.parametrize("kind", SPELLINGS)
def test_any_format_pairs_with_a_page(kind):
    found = api.pair(
        write(f"sv/a.{kind}", SPELLINGS[kind](SV[:40])), write("en/a.html", html(EN[:40]))
    )
    assert found.pairs() == PAIRS[:40] and found.languages == ("sv", "en")
    assert pickle.loads(pickle.dumps(found)) == found


def test_a_word_cut_at_a_lines_end_is_joined():
    cut = wrapped(EN[:40]).replace(
        "\n\n", "\n\nThis word is so long that the line ends at hyphen\u2010\nated.\n\n", 1
    )
    groups = api.pair(write("a.txt", wrapped(SV[:40])), write("b.txt", cut)).groups
    assert any("at hyphenated." in group.target for group in groups)


def test_blocks_have_roles():
    def roles(data, format):
        return [each.role for each in read_document(data, ReadOptions("a", format)).passages]

    assert roles(b"<h2>Ett</h2><p>Tre</p><ul><li>Fem</li></ul>", "html") == ["h2", "p", "li"]
    assert roles(b"## Ett\n\nTre\n\n- Fem\n", "markdown") == ["h2", "p", "li"]
    styled = '<w:p><w:pPr><w:pStyle w:val="Rubrik1"/></w:pPr><w:r><w:t>Ett</w:t></w:r></w:p>'
    assert roles(docx_of(styled), "docx") == ["Rubrik1"]


def test_json_has_every_line_once(smt):
    source, target = SV[:200], [*EN[:50], *EN[51:100], " ".join(EN[100:103]), "", *EN[103:200]]
    files = write("in/a.sv", "\n".join(source)), write("out/a.en", "\r\n".join(target))
    for paths in files, ("in", "out"):
        groups = [*map(json.loads, smt("pair", *paths, "--lines", "--json").out.splitlines())]
        for side, lines in ("source", source), ("target", target):
            assert [n for each in groups for n in each[f"{side}_lines"]] == [*range(len(lines))]
        shapes = [(each["source_lines"], each["target_lines"]) for each in groups]
        assert ([50], []) in shapes and ([100, 101, 102], [99]) in shapes
        assert groups[0].items() >= {"document": "a.sv", "source": SV[0], "target": EN[0]}.items()
        assert groups[0]["confidence"] > 0.9


def test_memories_leave_out_what_the_page_shows(smt, browser):
    extra = (
        "Det här stycket om &lt;script&gt; och om mycket annat finns bara i det svenska originalet."
    )
    files = write("a.sv.html", f"{html(SV[:80])}<p>{extra}</p>"), write("a.en.html", html(EN[:80]))
    outcome = smt("pair", *files, "-o", "m.tmx", "-o", "m.tsv", "-o", "review.html")
    assert "80 sentence pairs from 1 pair of documents; left out 0 doubtful, and 1 " in outcome.err
    for memory in "m.tmx", "m.tsv":
        assert list(api.read_pairs(memory, "sv", "en")) == PAIRS[:80]
    page = browser.new_page()
    page.goto(Path("review.html").resolve().as_uri())
    assert page.locator(".segment").count() == 81
    assert "om <script> och" in page.locator(".flagged").inner_text()


def test_doubtful_groups_stay_out_of_a_memory():
    found = api.pair(*documents())
    found.groups[0] = found.groups[0]._replace(confidence=0.5)
    assert found.pairs() == PAIRS[1:40] and "left out 1 doubtful" in found.summary()


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("avtal_sv.docx", "avtal_en-GB.docx"),
        ("Avtal (svenska).docx", "avtal (English).html"),
        ("sv/avtal.md", "en/avtal.md"),
        ("2023/avtal.md", "avtal.en.md"),
    ],
)
def test_names_match_but_for_their_languages(source, target):
    assert partners_by_name([["x.md", source], [target, "y.md"]], ("sv", "en")) == [(1, 0)]


def test_paths_give_the_languages():
    assert languages_marked("help/sv", "help/en-US") == ("sv", "en")
    assert languages_marked("old.docx", "new.docx") == (None, None)


@pytest.mark.parametrize("prefixes", [("a", "b"), ("same", "same")])
def test_pages_with_one_menu_are_matched_by_content(prefixes, caplog):
    """Each side has seven pages of its own. Equal names, where there are any, are misleading."""
    names = [{}, {}]
    for side, (folder, lines, pages) in enumerate(
        [("sv", SV, range(19)), ("en", EN, range(7, 26))]
    ):
        for n, page in enumerate(random.Random(side).sample(pages, len(pages))):
            names[side][page] = f"{prefixes[side]}{n}.html"
            write(f"{folder}/{names[side][page]}", html(lines[-16:] + lines[20 * page :][:20]))
    found = api.pair("sv", "en")
    partners = {(group.document, group.target_document) for group in found.groups}
    assert partners == {(names[0][page], names[1][page]) for page in range(7, 19)}
    assert set(found.lone_sources) == {names[0][page] for page in range(7)}
    assert all(name in caplog.text for name in found.lone_sources + found.lone_targets)


def test_folders_may_nest_or_be_one(smt):
    write("site/a.html", html(SV[:40]))
    write("site/en/a.html", html(EN[:40]))
    for paths in ("site", "site/en"), ("site", "site"):
        assert api.pair(*paths, source="sv", target="en").pairs() == PAIRS[:40]
    assert "give --source and --target" in smt("pair", "site", "site").err


@pytest.mark.parametrize("names", [("old/a_sv.md", "old/a_en.md"), ("old/sv/a.md", "old/en/a.md")])
def test_one_folder_may_hold_both_languages(smt, model, names):
    for name, sentences in zip(names, (SV, EN)):
        write(name, "\n\n".join(sentences[:40]))
    write("old/scan.pdf", "%PDF-1.4")
    write("more.tsv", "sv\ten\nHej då.\tToodle-oo.\n")
    assert "give --source and --target" in smt("train", "old", "-o", "new").err
    for memories in ("old", "more.tsv"), ("more.tsv", "old"):
        options = [word for each in memories for word in ("--tm", each)]
        outcome = smt("translate", model, *options, stdin=f"{SV[3]}\nHej då.\n".encode())
        assert outcome.out == f"{EN[3]}\nToodle-oo.\n"
        assert outcome.err.count("scan.pdf") == 1


def subtitles(cues):
    def spelt(time):
        return f"00:{time // 60:02.0f}:{time % 60:06.3f}".replace(".", ",")

    return "".join(
        f"{n}\n{spelt(a)} --> {spelt(b)}\n{text}\n\n" for n, (a, b, text) in enumerate(cues, 1)
    )


def test_times_tell_which_of_two_like_cues_is_missing():
    """The English starts later, runs at another rate, and cuts its cues in two."""
    swedish, english = [], []
    for n, (source, target) in enumerate(PAIRS[:120]):
        for again in range(1 + (n % 10 == 5)):
            start = 12 * n + 6 * again
            swedish.append((start, start + 3, source))
            start, words = 40 + start * 25 / 24, target.split()
            if n % 10 != 5 or again == n // 10 % 2:
                english += (
                    (start, start + 1, words[0]),
                    (start + 1, start + 3, " ".join(words[1:]).lower()),
                )
    groups = api.pair(write("a.srt", subtitles(swedish)), write("b.srt", subtitles(english))).groups
    alone = [group.source_lines[0] for group in groups if not group.target]
    assert alone == [11 * k + 5 + (1 - k % 2) for k in range(12)]


def test_a_model_lends_its_words_either_way_round(systems, sample_corpus, model):
    """Too short to teach anything, and of such even lengths that only words can tell."""
    even = [pair for pair in PAIRS if all(28 <= len(side) <= 33 for side in pair)][:9]
    files = [
        write(name, "\n".join(pair[side] for n, pair in enumerate(even) if n != lacks))
        for side, (name, lacks) in enumerate([("a.sv", 1), ("a.en", 7)])
    ]
    true = {pair for n, pair in enumerate(even) if n not in (1, 7)}
    assert set(api.pair(*files).pairs()) != true
    Aligner.train(sample_corpus).save("aligner")
    for lender in model, systems["word"], "aligner":
        assert set(api.pair(*files, model=lender).pairs()) == true
        assert {pair[::-1] for pair in api.pair(*files[::-1], model=lender).pairs()} == true


def test_one_sentence_is_enough():
    assert api.pair(*documents(1)).pairs() == PAIRS[:1]


@pytest.mark.parametrize(
    ("name", "content", "more", "message"),
    [
        ("b.html", html(EN[300:400]), [], "do not seem to be translations of each other"),
        ("b.html", "", [], "found no text in b.html"),
        ("b.pdf", "%PDF-1.4\n", [], "b.pdf is a PDF"),
        ("b.html", html(EN[:100]), ["-o", "m.docx"], "must end in .tmx"),
        ("b.html", html(EN[:100]), ["-o", "b.html"], "it is one of the inputs"),
    ],
    ids=["unrelated", "empty", "pdf", "output", "overwrite"],
)
def test_bad_input_is_refused(smt, name, content, more, message):
    outcome = smt("pair", write("a.html", html(SV[:100])), write(name, content), *more)
    assert outcome.status == 2 and message in outcome.err


def test_a_document_is_its_own_memory(smt, model):
    """Two sentences of the first paragraph are one in English."""
    english = [EN[0], f"{EN[1][:-1]}, and {EN[2].lower()}", EN[3]]
    write("a.sv.html", html(SV[:60]))
    write("a.en.html", translation := html(english) + html(EN[4:60]))
    write("a.sv.txt", SPELLINGS["txt"](SV[:60]))
    write("a.en.txt", "\n".join([" ".join(english), *paragraphs(EN[4:60])]))
    assert smt("pair", "a.sv.html", "a.en.html", "-o", "m.tmx").status == 0
    for memories in ["m.tmx"], ["a.en.html", "a.sv.html"], ["a.sv.txt", "a.en.txt"]:
        options = [word for each in memories for word in ("--tm", each)]
        assert smt("translate", model, "a.sv.html", *options).out == translation
    assert "give its translation" in smt("translate", model, "a.sv.html", "--tm", "a.en.html").err


@pytest.mark.parametrize(
    "arguments",
    ["sv/a.html en/a.html", "sv en", "x.sv x.en --corpus en/a.html --corpus sv/a.html"],
)
def test_training_reads_pages_as_documents(smt, arguments):
    for code, lines in ("sv", SV), ("en", EN):
        write(f"{code}/a.html", html([*lines[:100], "Volvo XC90."]))
        write(f"x.{code}", "\n".join(lines[100:110]))
    outcome = smt("train", *arguments.split(), "--system", "word", "-o", "model")
    assert (
        "which translates sv into en" in outcome.err and "untranslated: 1 (pair 101)" in outcome.err
    )
    known = set(api.Translator.load("model").reader.vocabulary.words)
    assert SV[50].split()[1].strip(".,") in known and not known & {"<", "p", "<p>"}


def test_strict_f1_on_the_articles(data, tmp_path, capsys):
    experiment.accuracy(tmp_path)
    (row,) = (line for line in capsys.readouterr().out.splitlines() if line.startswith("| test"))
    assert float(row.split("|")[2]) >= 0.92
