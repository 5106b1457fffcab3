from smt.text.corpora.cleaning import clean
from smt.text.parallel import ParallelCorpus


def corpus_of(pairs):
    return ParallelCorpus.from_lines(*zip(*pairs))


def test_each_kind_is_left_out_and_counted():
    pairs = {
        ("ett hus", "a house"): True,
        ("ja", "yes , of course"): True,
        ("hus ett", "house a"): True,
        ("", ""): False,
        ("bara källa", ""): False,
        ("ord " * 121, "word " * 100): False,
        ("Open the file", "open the file"): False,
        ("fru talman", "madam president , I can hear a ripple of laughter over there"): False,
        ("Det regnar", "rain falls"): False,
        ("regnet faller", "it is raining"): False,
    }
    dev = corpus_of([("det regnar", "it is raining"), ("hus", "house")])
    cleaning = clean(corpus_of(pairs), dev)
    assert cleaning.keep.tolist() == list(pairs.values())
    assert cleaning.summary() == (
        "Kept 3 of 10 pairs; left out 2 empty, 1 overlong, 1 untranslated, 1 mismatched, "
        "2 in the dev set"
    )


def test_a_denser_script_is_no_mismatch():
    pairs = [("字 " * n, "word " * n) for n in range(1, 60)]
    assert clean(corpus_of(pairs)).keep.all()


def test_nothing_to_keep():
    for corpus in (ParallelCorpus.from_lines([], []), corpus_of([("", "")] * 200)):
        keep = clean(corpus).keep
        assert not keep.any()
