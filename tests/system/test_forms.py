"""Tags from the word list, and options in forms that the training text never paired."""

import pickle
from itertools import product

import pytest

from smt import Settings, train
from smt.system.demo import sample
from smt.system.options.forms import ABSORBED, JOINED
from smt.text.languages.tagger import FIRST_TAG, Tagger
from smt.text.languages.word_list import word_list
from smt.text.shapes import shapes_of
from smt.text.vocabulary import Vocabulary

COMMON = {
    "dog": "hund",
    "car": "bil",
    "boat": "båt",
    "horse": "häst",
    "chair": "stol",
    "fish": "fisk",
    "knife": "kniv",
    "door": "dörr",
    "forest": "skog",
    "wall": "vägg",
    "bed": "säng",
    "spoon": "sked",
}
NEUTER = "hus bord tak golv tåg brev berg barn djur ljus skepp slott"


@pytest.fixture(scope="module")
def tagger():
    words = [w + end for w in COMMON.values() for end in ("", "en", "ar")]
    words += [w + end for w in NEUTER.split() for end in ("", "et", "en")]
    return Tagger.learn("sv", Vocabulary(words))


def test_a_tag_tells_the_gender_and_form_of_a_word_never_seen(tagger):
    seen = tagger.tags(["hund", "hunden", "hus", "huset", "husen"]).tolist()
    assert len(set(seen)) == 5 and min(seen) >= FIRST_TAG
    assert (
        tagger.tags(["fjäril", "fjärilen", "folkslag", "folkslaget", "folkslagen"]).tolist() == seen
    )
    assert tagger.tags(["zebrastallsgolv"]) == tagger.tags(["golv"])  # By its last part.


def test_other_words_keep_their_shapes(tagger):
    words = ["3,5", "Hund", "EU", "§"]
    assert tagger.tags(words).tolist() == shapes_of(words).tolist()
    assert tagger.tags(["qqqq", "q" * 1000 + "hund"]).max() < FIRST_TAG
    unlisted = Tagger.learn(None, Vocabulary(COMMON.values()))
    assert unlisted.tags(["hunden"]) == shapes_of(["hunden"])


def test_keys_are_those_of_the_obvious_method():
    words = sorted({word for line in sample("train.sv") for word in line.lower().split()})
    tagger, lemma_of = Tagger.learn("sv", Vocabulary(words)), word_list("sv").lemma
    listed = [word for word in words if lemma_of(word)]
    assert len(listed) > 100
    for word, key in zip(listed, tagger._keys_of(listed).tolist()):
        lemma = lemma_of(word)
        forms = [lemma.endswith(a) and lemma.removesuffix(a) + b for a, b in tagger.edits]
        taken = [n for n, f in enumerate(forms) if f and f != lemma and lemma_of(f) == lemma]
        own = forms.index(word) if word in forms else 56
        assert key == (sum(64 << n for n in taken) + own if taken else 0)


@pytest.fixture(scope="module")
def translator(tmp_path_factory):
    """Only "butterfly" has no definite form, and "dog" and "boat" are never joined."""
    pairs = [("butterfly", "fjäril")]
    for (english, swedish), (verb, said) in product(
        COMMON.items(), [("see", "se"), ("buy", "köp"), ("find", "finn"), ("take", "ta")]
    ):
        pairs += [
            (f"{verb} {english}", f"{said} {swedish}"),
            (f"{verb} the {english}", f"{said} {swedish}en"),
        ]
    for (a, b), (c, d) in product(COMMON.items(), repeat=2):
        if a != c and {a, c} != {"dog", "boat"}:
            pairs.append((f"see {a} {c}", f"se {b}{d}"))
    # The commonest source words are small words, which start no compound.
    fillers = ["".join(letters) for letters in product("qxz", "aeiouy", "qx")]
    for start, step in product(range(36), range(1, 9)):
        line = " ".join(fillers[(start + n * step) % 36] for n in range(5))
        pairs.append((line, line.replace("q", "w") + " ."))
    folder = tmp_path_factory.mktemp("forms")
    for code, lines in zip(("en", "sv"), zip(*pairs)):
        (folder / f"train.{code}").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return train(folder / "train.en", folder / "train.sv")


def test_two_words_become_one_compound_that_is_linked_to_both(translator):
    [found] = pickle.loads(pickle.dumps(translator)).explain(["see dog boat"], Settings(nbest=20))
    joined = next(each for each in found if each.text == "se hundbåt")
    assert joined.features[JOINED] == 1
    assert sorted(joined.links) == [(0, 0), (1, 1), (2, 1)]


def test_an_article_becomes_an_ending_that_training_never_gave_this_word(translator):
    [found] = translator.explain(["buy the butterfly"], Settings(nbest=50))
    assert any(each.text == "köp fjärilen" and each.features[ABSORBED] for each in found)
