import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.align import Aligner
from smt.align.aligner import tokens_of
from smt.text.offsets import token_offsets
from smt.text.parallel import ParallelCorpus
from smt.text.tokenizer import tokenize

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
