"""Every public object prints usefully and pickles, also after it has been used."""

import dataclasses
import inspect
import pickle
import re

import pytest

import smt
from smt import align, documents, evaluate, labels, lm
from smt.system.adapt.course import Course
from smt.system.demo import sample
from tests.api.reference import exported

SV, EN = sample("train.sv")[:100], sample("train.en")[:100]
LINKS = smt.Links.of([[(0, 0), (1, 1)]] * 100)
ABSTRACT = {"LanguageModel"}


def aligner():
    return align.Aligner.train(SV, EN, tokenize=True)


def ngrams():
    return lm.train(EN, order=2, tokenize=True)


def network():
    pytest.importorskip("torch", reason="needs the extra `neural`")
    return lm.train(EN, model="rnn", hidden=8, epochs=1, tokenize=True, threads=1)


def comparison():
    return evaluate.compare_links({"ours": LINKS}, gold=LINKS)


def scores(model):
    return model.score(EN[0]), model.predict("I")


def document(translator):
    return translator.translate_bytes(f"<p>{SV[0]}</p><p>Var är <b>du</b>?</p>".encode(), "html")


def cases(translator, folder):
    """By class: how to make one, and a use whose result a copy must repeat."""
    glossary = smt.Glossary([("hund", "hound")])
    memory = documents.Memory(zip(SV[:50], EN))
    (folder / "links").write_text("0-0 1-1\n")

    def with_glossary(settings):
        return translator.translate(["En hund."], settings)

    return {
        "AlignedText": (lambda: aligner().align_text(SV[:1], EN[:1])[0], lambda each: each.links),
        "Aligner": (aligner, lambda each: each.align(SV, EN)),
        "Alignment": (lambda: aligner().explain(SV, EN), lambda each: each.links),
        "AlignmentGrid": (lambda: comparison().grid(1), lambda each: each.svg()),
        "Architecture": (lm.Architecture, vars),
        "CompactModel": (lambda: lm.CompactModel.of(ngrams()), scores),
        "Comparison": (comparison, evaluate.text_summary),
        "Corpus": (lambda: smt.Corpus.from_lines(SV), list),
        "DocumentTranslator": (
            lambda: documents.DocumentTranslator(translator, memory=memory),
            document,
        ),
        "Doubt": (lambda: translator.explain(["En blorkzt."])[0][0].warnings[0], repr),
        "Glossary": (lambda: glossary, lambda each: with_glossary(smt.Settings(glossary=each))),
        "LinkScore": (lambda: evaluate.score_links(LINKS, LINKS), tuple),
        "Lesson": (
            lambda: dataclasses.replace(translator, course=Course()).learn("Hej", "Hi")[0],
            str,
        ),
        "Projector": (
            lambda: labels.Projector(["en hund"], ["a dog"], links=[[(0, 0), (1, 1)]]),
            lambda each: each.spans([[(3, 7, "PET")]]),
        ),
        "Span": (lambda: labels.Span(3, 7, "PET"), tuple),
        "Links": (lambda: LINKS, list),
        "MarkedLinks": (lambda: smt.MarkedLinks.all_sure(LINKS), lambda each: each.sure.tolist()),
        "Memory": (
            lambda: memory,
            lambda each: document(documents.DocumentTranslator(translator, memory=each)),
        ),
        "Mixture": (lambda: lm.Mixture([ngrams(), ngrams()]), scores),
        "NeuralModel": (network, scores),
        "NgramModel": (ngrams, scores),
        "ParallelCorpus": (lambda: smt.read_parallel(SV, EN), list),
        "Perplexity": (lambda: lm.perplexities([ngrams()], EN)[0], vars),
        "Recipe": (lambda: align.MODELS["joint"], vars),
        "Scores": (
            lambda: evaluate.score_files([folder / "links"], gold=folder / "links"),
            evaluate.text_summary,
        ),
        "Settings": (lambda: smt.Settings(glossary=glossary), with_glossary),
        "SmtError": (lambda: smt.SmtError("no corpus"), str),
        "Splitter": (lambda: ngrams().splitter, lambda each: each.split(smt.Corpus.from_lines(EN))),
        "Step": (lambda: next(align.Aligner.steps(SV, EN)), lambda each: each.log_likelihoods),
        "Translation": (lambda: translator.explain(SV[:1])[0][0], lambda each: each.links),
        "Translator": (lambda: translator, lambda each: each.translate(SV[:3])),
        "WordTable": (lambda: aligner().table(), lambda each: each["och"]),
    }


CLASSES = {name for _, name, value in exported() if inspect.isclass(value)} | {"NeuralModel"}


@pytest.mark.parametrize("name", sorted(CLASSES - ABSTRACT - {"Encoder"}))  # It has its own test.
def test_it_prints_and_pickles(name, systems, tmp_path):
    make, use = cases(systems["phrase"], tmp_path)[name]
    expected = use(value := make())
    shown = repr(value)
    assert name in shown
    assert len(shown) < 600
    assert not re.search(r" at 0x|array\(", shown)
    copy = pickle.loads(pickle.dumps(value))
    assert (repr(copy), use(copy)) == (shown, expected)
