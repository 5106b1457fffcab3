import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.align import Aligner
from smt.align.aligner import tokens_of
from smt.text.parallel import ParallelCorpus
from smt.text.raw.offsets import token_offsets
from smt.text.raw.tokenizer import tokenize
from tests.align.corpora import cipher

SWEDISH = ["”Vi  kan\u00a0inte\tbo i Malmo\u0308…”, sa An\u00adna.", " Det kostade 5 000 kronor."]
ENGLISH = ["“We can’t live in Malmö…” said Anna.", "It cost the Commission' s 5,000 kronor."]
CHINESE = ["我昨天看见了一只狗。", "这所房子很小。"]


def tokens(line):
    return tokens_of(ParallelCorpus.from_lines([line], [""]), ("en", None), [False] * 2)[0][0]


def cut(line, offsets):
    return [line[start:end] for start, end in offsets]


def test_offsets_are_into_the_line_as_given():
    aligner = Aligner.train(SWEDISH, ENGLISH, tokenize=True, languages=("sv", "en"))
    first, second = aligner.align_text(SWEDISH, ENGLISH)
    assert "|".join(first.source) == '"|Vi|kan|inte|bo|i|Malmö|…|"|,|sa|Anna|.'
    assert (
        "|".join(cut(SWEDISH[0], first.source_offsets))
        == "”|Vi|kan|inte|bo|i|Malmo\u0308|…|”|,|sa|An\u00adna|."
    )
    assert cut(ENGLISH[1], second.target_offsets)[3:6] == ["Commission", "' s", "5,000"]
    assert [first.links, second.links] == list(aligner.align(SWEDISH, ENGLISH))


@given(
    st.text(
        "as'’“. \t\r\n\0\x1c\x85\u00a0\u00ad\u200b\ufeff\u0301\u0323é\u0958\u212b한か\u3099狗กำ่1"
    )
)
def test_every_token_is_found(line):
    def plain(text):
        visible = (c for c in text if not c.isspace() and c not in "\0\u00ad\u200b\ufeff")
        return sorted(
            unicodedata.normalize("NFD", "".join(visible)).translate({8217: 39, 8220: 34})
        )

    found = tokens(line)
    assert [*map(plain, cut(line, token_offsets(line, found)))] == [*map(plain, found)]


@pytest.mark.parametrize(
    "expected",
    [
        "我|用|iPhone15|花|了|3.5|元|。",
        "コ|ー|ヒ|ー|が|2024|年|々",
        "น้ำ|ที่|นี่|๒๕๖๗",
        "ខ្ញុំ|ទៅ",
        "한국어",
    ],
)
def test_scripts_without_spaces_are_split_into_characters(expected):
    assert tokens(expected.replace("|", "")) == expected.split("|")


def test_words_stay_whole_where_the_training_text_had_them():
    by_character = Aligner.train(CHINESE, ENGLISH, tokenize=True)
    by_word = Aligner.train(["我 昨天 看见 了 狗。", "房子 很 小。"], ENGLISH, tokenize=True)
    assert by_character.tokenize(["房子 很 小"], ["a"])[0][0] == ["房", "子", "很", "小"]
    assert by_word.tokenize(["房子。"], ["a"])[0][0] == ["房子", "。"]
    assert tokenize("这所房子很小。") == ["这所房子很小", "。"]  # The translator's tokens.


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def lines(name, each):
        Path(name).write_text("".join(f"{line}\n" for line in each), "utf-8")

    lines("a.sv", SWEDISH)
    lines("a.en", ENGLISH)
    lines("a.txt", map(" ||| ".join, zip(SWEDISH, ENGLISH)))
    pairs = ({"sv": sv, "en": en} for sv, en in zip(SWEDISH, ENGLISH))
    lines("a.jsonl", (json.dumps(pair, ensure_ascii=False) for pair in pairs))
    return lines


def records(outcome):
    assert outcome.status == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


@pytest.mark.parametrize("files", ["a.sv a.en", "a.txt", "a.jsonl"])
def test_the_command_gives_the_offsets_of_the_api(smt, write, files):
    given = *files.split(), "--json", "--source", "sv", "--target", "en"
    trained = records(smt("align", *given, "--tokenize", "--save", "model"))
    expected = [pair._asdict() for pair in Aligner.load("model").align_text(SWEDISH, ENGLISH)]
    assert trained == records(smt("align", *given, "--load", "model"))
    assert trained == json.loads(json.dumps(expected))
    assert trained[0]["source_offsets"][6] == [19, 25]


def test_links_of_raw_text_are_shown_and_compared(smt, write):
    write("a.json", smt("align", "a.sv", "a.en", "--tokenize", "--json").out.splitlines())
    smt("align", "a.sv", "a.en", "--tokenize", "-o", "links")
    grid = smt("show", "a.json").out
    assert "Malmö " in grid
    assert smt("show", "links", "--text", "a.sv", "a.en").out == grid
    assert smt("convert", "a.json").out == Path("links").read_text()
    text = "--text", "a.sv", "a.en"
    assert (
        smt("convert", "links", "--to", "tsv", *text).out
        == smt("convert", "a.json", "--to", "tsv").out
    )
    assert smt("compare", "links", "--gold", "a.json", *text).status == 0
    write("gold", ["0-0", "0-0"])  # It may count words between spaces.
    assert smt("compare", "links", "--gold", "gold", *text).status == 2


def test_a_few_pairs_are_said_to_teach_nothing(smt, write):
    assert "--encoder" in smt("align", "a.sv", "a.en").err
    write("many", (f"{' '.join(x)} ||| {' '.join(y)}" for x, y in cipher(300)[0]))
    assert "--encoder" not in smt("align", "many").err


def test_unspaced_text_is_split_or_reported(smt, write):
    write("a.zh", CHINESE)
    assert "into characters" in smt("align", "a.zh", "a.en").err
    assert "into characters" not in smt("align", "a.sv", "a.en").err
    assert records(smt("align", "a.zh", "a.en", "--tokenize", "--json"))[1]["source"] == [
        *CHINESE[1]
    ]


def test_numbered_sentences_lose_their_tags(smt, write):
    write("s", ["<s snum=0001> o casa </s>", "<s snum=0002> o masina </s>"])
    write("t", ["<s snum=0002> a car </s>", "<s snum=0001> a house </s>"])
    write("u", ["<s snum=0001> a house </s>", "<s snum=0002> a car </s>"])
    for options in [], ["--tokenize"]:
        first, _ = records(smt("align", "s", "u", "--json", *options))
        assert (first["source"], first["target"]) == (["o", "casa"], ["a", "house"])
        assert "same snum numbers" in smt("align", "s", "t", "--json", *options).err


def test_a_model_is_turned_round_in_python_too():
    source, target = ([" ".join(pair[side]) for pair in cipher(300)[0]] for side in (0, 1))
    aligner = Aligner.train(source, target, tokenize=True)
    swapped = [sorted((j, i) for i, j in links) for links in aligner.align(source, target)]
    assert list(aligner.align(target, source)) == swapped


@pytest.mark.parametrize(("method", "opposite"), [("posterior",) * 2, ("forward", "reverse")])
def test_a_loaded_model_is_turned_round(smt, write, method, opposite):
    for side, name in enumerate("st"):
        write(name, (" ".join(pair[side]) for pair in cipher(300)[0]))
    straight = smt("align", "s", "t", "--json", "--save", "model", "--links", method)
    turned = smt("align", "t", "s", "--json", "--load", "model", "--links", opposite)
    assert "other way round" in turned.err
    assert "other way round" not in smt("align", "s", "t", "--load", "model").err
    for one, other in zip(records(straight), records(turned), strict=True):
        swapped = sorted(([j, i], c) for (i, j), c in zip(one["links"], one["confidences"]))
        assert swapped == list(zip(other["links"], other["confidences"]))
