import json

import pytest

from smt.align import Aligner
from smt.system.demo import sample


@pytest.fixture
def project(smt, tmp_path):
    def call(source, target, *options, links=None):
        for name, text in {"a": source, "b": target, "links": links or ""}.items():
            (tmp_path / name).write_text(text, "utf-8")
        given = ["--links", tmp_path / "links"] if links else []
        return smt("project", tmp_path / "a", tmp_path / "b", *given, *options)

    return call


def conllu(*rows):
    """Each row has an id, a form, a part of speech and features."""
    line = "{}\t{}\tlemma\t{}\tx\t{}\t0\troot\t_\tSpaceAfter=No\n"
    return "# text = kept\n" + "".join(line.format(*row.split("|")) for row in rows) + "\n"


def test_conllu_keeps_all_but_the_columns_carried(project):
    source = conllu("1|of|ADP|_", "2|the|DET|Def=Y", "2.1|gone|VERB|_", "3|5,000|NUM|_")
    target = conllu("1-2|du|_|_", "1|de|_|_", "2|le|X|_", "3|5 000|_|_")
    wanted = conllu("1-2|du|_|_", "1|de|ADP|_", "2|le|DET|Def=Y", "3|5 000|NUM|_")
    options = "--column", "upos", "--column", "FEATS"
    assert project(source, target, *options, links="0-0 1-1 2-2")[:2] == (0, wanted)


@pytest.mark.parametrize(
    ("target", "wanted"),
    [
        ("#\nNueva York\nes\nasí\n", "#\tO\nNueva York\tB-LOC\nes\tO\nasí\tO\n"),
        ("i \nNY \n", "i\tO\nNY\tB-LOC\n"),
        ("# SYM\nNY NOUN\n", "# SYM O\nNY NOUN B-LOC\n"),
        ("# id = 1\n1\t#\tO\t-\n2\tNY\tO\t-\n", "# id = 1\n1\t#\tO\t-\n2\tNY\tB-LOC\t-\n"),
    ],
)
def test_bio_tags_fill_their_column_or_add_one(project, target, wanted):
    source = "-DOCSTART- -X- O\n\nNew I-LOC\nYork I-LOC\n# O\n"
    assert project(source, target, links="0-1 1-1 2-0")[:2] == (0, wanted)


def test_the_translations_may_be_raw_sentences(project):
    source = "Visit O\nTokyo B-LOC\n\nYes O\n"
    out = project(source, "Besök Tokyo!\nJa.\n\n", links="0-0 1-1\n0-0\n").out
    assert out == "Besök\tO\nTokyo\tB-LOC\n!\tO\n\nJa\tO\n.\tO\n\n"


def test_raw_sentences_keep_their_spelling_and_the_source_may_have_spaced_words(project):
    out = project("5 000\tB-NUM\nyes\tO\n", "5000 ”ja”\n", links="0-0 1-2").out
    assert out == "5000\tB-NUM\n”\tO\nja\tO\n”\tO\n\n"


def test_a_column_that_was_added_is_not_filled_again(project):
    options = "--column", "2", "--column", "3"
    out = project("Anna B-NP B-PER\nis B-VP O\n", "Anna PN\när VB\n", *options, links="0-0 1-1").out
    assert out == "Anna PN B-NP B-PER\när VB B-VP O\n"


def test_links_from_a_few_pairs_are_called_guesses(project):
    assert "Too few pairs (1)" in project("Tokyo B-LOC\n", "Tokyo\n").err


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ({"label": [[6, 11, "LOC"]]}, {"label": [[0, 5, "LOC"]]}),
        (
            {"spans": [{"start": 6, "end": 11, "id": 7, "text": "Tokyo", "token_start": 1}]},
            {"spans": [{"start": 0, "end": 5, "id": 7, "text": "Tokio"}]},
        ),
    ],
)
def test_json_spans_keep_their_shape(project, given, wanted):
    source, target = {"text": "Visit Tokyo!"} | given, {"id": 1, "text": "Tokio besuchen!"}
    status, out, _ = project(json.dumps(source), json.dumps(target), links="0-1 1-0 2-2")
    assert (status, json.loads(out)) == (0, target | wanted)


def test_json_tokens_take_tags(project):
    source = '{"tokens": ["a", "b"], "ner_tags": ["B-X", "O"]}'
    out = project(source, '{"tokens": ["B", "A"]}', links="0-1 1-0").out
    assert json.loads(out)["ner_tags"] == ["O", "B-X"]


@pytest.mark.parametrize("how", ["--corpus", "--load"])
def test_it_aligns_with_further_text_or_a_saved_model(project, tmp_path, how):
    sides = sample("train.en"), sample("train.sv")
    if how == "--load":
        Aligner.train(*sides, tokenize=True).save(tmp_path / "more")
    else:
        (tmp_path / "more").write_text("\n".join(map(" ||| ".join, zip(*sides))), "utf-8")
    source = '{"text": "I have a dog.", "spans": [[9, 12, "PET"]]}'
    out = project(source, "Jag har en hund.\n\n \n", how, tmp_path / "more").out
    assert json.loads(out) == {"text": "Jag har en hund.", "spans": [[11, 15, "PET"]]}


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("a O\n\nb O\n", "a\n", "2 sentences but the target has 1"),
        ("a O\nb\n", "a\n", "line 2: 1 columns"),
        ("a\n", "a O\n", "the labelled file comes first"),
        ("a O\nb B-X\nc X\n", "a\n", "line 3: 'X' is not a BIO tag"),
        ('a "O"\nb "B-X"\n', "a\n", "is not a BIO tag"),
        ("a O\n", "", "is empty"),
        ("a O\n\nb O\n\nc O\n", "a b\n\nc d e\n", "this file has 2 lines of text"),
        ("a O\n", '{"text": "a"}', "is JSON Lines"),
        ('[\n{"text": "a"}]', "a", "is one JSON array"),
        ('{"text": "a"}', "a", "no list under spans"),
        ('{"text": "a", "spans": [["0", 1]]}', "a", "line 1: expected a span"),
        ('{"text": "a", "spans": []}\n{', "a", "line 2: not valid JSON"),
        ('{"tokens": ["a"], "ner_tags": [1]}', '{"tokens": ["a"]}', "a list of strings"),
    ],
)
def test_bad_input_is_explained(project, source, target, message):
    status, out, err = project(source, target)
    assert (status, out) == (2, "") and message in err
