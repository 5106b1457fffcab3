import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.text.corpus import Corpus
from smt.text.raw.detokenizer import Detokenizer
from smt.text.raw.tokenizer import Tokenizer
from smt.text.raw.tokens import Tokens
from smt.text.raw.truecase import Truecaser, restore_case
from smt.text.vocabulary import UNKNOWN, Vocabulary

EXAMPLES = [
    ("sv", "Ta t.ex. EU:s 3,5 miljoner.", "Ta t.ex. EU:s 3,5 miljoner ."),
    ("sv", "Hon sa: ”Kom (nu)!”", 'Hon sa : " Kom ( nu ) ! "'),
    ("en", "Mr. Berg's dogs don't say \"no\".", "Mr. Berg 's dogs don't say \" no \" ."),
    ("en", "See https://a.se/b?c=1&d, or a@b.se.", "See https://a.se/b?c=1&d , or a@b.se ."),
    ("en", "The Members' $1,000.50 is 5% of it.", "The Members ' $ 1,000.50 is 5 % of it ."),
    ("en", "Hi {name}, %s is <b>here</b>.", "Hi {name} , %s is <b> here </b> ."),
    ("sv", "Det är -5 (−12,5 °C), 3-2.", "Det är -5 ( −12,5 ° C ) , 3-2 ."),
    (
        "en",
        r"Open /usr/bin/x, C:\a\b or README.TXT in .NET.",
        r"Open /usr/bin/x , C:\a\b or README.TXT in .NET .",
    ),
    ("en", "and/or file(s)", "and / or file ( s )"),
    ("en", "TCP / IP", "TCP / IP"),
    (None, "यह है। هل؟", "यह है । هل ؟"),
    ("en", "So do I.", "So do I ."),
    ("fr", "Qu'il l'aime.", "Qu' il l' aime ."),
    (None, "हिन्दी भाषा, по-русски.", "हिन्दी भाषा , по-русски ."),
]


def joined(language, lines, sources):
    return Detokenizer(language).joined(Corpus.from_lines(lines), sources, {}).lines


def cased(lines, sources):
    corpus = Corpus.from_lines(lines)
    verbatim = np.zeros(len(corpus.sentences.words), np.bool_)
    return list(restore_case(corpus, Corpus.from_lines(sources), verbatim).lines())


@pytest.mark.parametrize(("language", "text", "tokens"), EXAMPLES)
def test_text_splits_and_joins_again(language, text, tokens):
    assert Tokenizer(language).split(text) == tokens.split()
    assert joined(language, [tokens], [text]) == [text]


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\n")))
def test_each_token_has_its_span(line):
    tokenizer = Tokenizer("en")
    tokens, spans = tokenizer.split(line), Tokens.of([line], tokenizer).spans()
    assert len(tokens) == len(spans)
    assert all(token.split() == [token] for token in tokens)
    assert [end for span in spans for end in span] == sorted(end for span in spans for end in span)


def test_a_corpus_is_tokenised_like_its_lines():
    lines = [text for _, text, _ in EXAMPLES] + ["", "\u00a0"]
    tokenizer = Tokenizer("en")
    corpus = tokenizer.tokenize(Corpus.from_lines(lines))
    assert list(corpus.lines()) == [" ".join(tokenizer.split(line)) for line in lines]


@given(st.lists(st.text("abå \t\u00a0", max_size=40), max_size=300))
def test_ids_follow_first_appearance(lines):
    vocabulary = Vocabulary()
    sentences = vocabulary.encode("".join(f"{line}\n" for line in lines).encode(), grow=True)
    expected = [[word.decode() for word in line.encode().split()] for line in lines]
    assert [vocabulary.decode(sentences.sentence(n)) for n in range(len(lines))] == expected
    assert vocabulary.words == list(dict.fromkeys(word for line in expected for word in line))


def test_a_vocabulary_grows_and_reloads():
    words = [f"word-{number}" * (number % 5 + 1) for number in range(3000)] + ["x" * 100_000]
    vocabulary = Vocabulary.from_bundle(Vocabulary(words).to_bundle())
    assert vocabulary.ids([*words, "<unk>"]).tolist() == [*range(3001), UNKNOWN]


def test_truecasing_lowers_only_what_its_place_raised():
    caser = Truecaser.train(Corpus.from_lines(["De gick ur huset med Ehud , sa de .", "Ehud gick"]))
    lines = ['" De gick . Ur huset', "Ehud Ur gick", "DE GICK MED EHUD", "Okänd"]
    assert list(caser.apply(Corpus.from_lines(lines)).lines()) == [
        '" de gick . ur huset',
        "Ehud Ur gick",
        "de gick med Ehud",
        "Okänd",
    ]


@pytest.mark.parametrize(
    ("source", "plain", "expected"),
    [
        ("Ja ! Nej", '" yes ! no', '" Yes ! No'),
        ("ja", "yes", "yes"),
        ("Se", "www.a.se", "www.a.se"),
        ("Se", "iPhone", "iPhone"),
    ],
)
def test_capitals_come_back(source, plain, expected):
    assert cased([plain], [source]) == [expected]


LINES = st.lists(st.sampled_from([*"\"'(.:,$°–Ca5", "yes", "Es", "'s"]), max_size=5).map(" ".join)


@given(st.lists(st.tuples(LINES, LINES), min_size=1, max_size=4))
def test_a_line_is_printed_whatever_its_neighbours(pairs):
    lines, sources = map(list, zip(*pairs))
    assert cased(lines, sources) == [cased([a], [b])[0] for a, b in pairs]
    assert joined("en", lines, sources) == [joined("en", [a], [b])[0] for a, b in pairs]


@given(st.lists(st.text("aåZΣßǅİª5²-.😀", min_size=1, max_size=4)))
def test_letters_agree_with_strings(words):
    letters = Corpus.from_lines([" ".join(words)]).letters
    for found, test in [
        (letters.is_lower, str.islower),
        (letters.is_upper, str.isupper),
        (letters.lengths, len),
        (letters.all(str.isalpha), str.isalpha),
        (letters.first(str.isupper), lambda word: word[0].isupper()),
        (letters.last(str.isdigit), lambda word: word[-1].isdigit()),
        (letters.has_small, lambda word: word != word.upper()),
        (letters.has_inner_capital, lambda word: word[1:] != word[1:].lower()),
        (letters.small.among(["z", "aς", "new"]), lambda word: word.lower() in ("z", "aς")),
    ]:
        assert found.tolist() == [test(word) for word in words]


@given(st.sampled_from(["Mr", "etc", "www", "J", "I", "EU", "ord"]), st.sampled_from(".,;:!?"))
def test_a_word_and_a_mark_are_split_as_the_pattern_would(word, mark):
    tokenizer = Tokenizer("en")
    assert list(tokenizer.pieces(word + mark)) == list(tokenizer._split_run(word + mark))


def test_tokens_end_at_cuts_and_keep_stretches_whole():
    tokens = Tokens.of(["ab cd,\u2003 ef", "", "gh"], Tokenizer(), [1, 4, 9], [(4, 9)])
    assert list(tokens.corpus) == [["a", "b", "c", "d,\u00a0e", "f"], [], ["gh"]]
    assert tokens.spans() == [(0, 1), (1, 2), (3, 4), (4, 9), (9, 10), (0, 2)]


def test_a_stray_genitive_is_joined():
    corpus = Corpus.from_lines(["the Commission' s view", "the Members'", "s"])
    lines = ["the Commission 's view", "the Members '", "s"]
    assert list(Tokenizer("en").tokenize(corpus).lines()) == lines


def test_the_article_follows_the_next_word():
    tokens = "a estimate , a union , an hour , a euro , an bell , plan a or b"
    expected = "an estimate, a union, an hour, a euro, a bell, plan a or b"
    assert joined("en", [tokens], [""]) == [expected]
