"""Translators whose output a test can predict."""

import re
from itertools import chain

from smt.documents import DocumentTranslator
from smt.documents.prose import copies_in
from smt.system.translation import Doubt, Draft, Translation
from smt.text.corpus import Corpus
from smt.text.raw.detokenizer import Detokenizer
from smt.text.raw.tokenizer import Tokenizer
from smt.text.raw.tokens import Tokens

TOKENIZER = Tokenizer("sv")


class Fake:
    """`rule` turns source tokens into (output token, source position or None) pairs.

    A word that starts with "okänd" is unknown, and gets a warning.
    """

    source_language, target_language = "sv", "en"

    def __init__(self, rule):
        self.rule, self.seen = rule, []

    def explain(self, sentences, settings):
        self.seen += sentences
        return [[self.one(sentence)] * settings.nbest for sentence in sentences]

    def drafts(self, sentences, settings):
        return list(
            map(Draft.of, sentences, (best for best, *_ in self.explain(sentences, settings)))
        )

    def one(self, sentence):
        copied = list(copies_in(sentence))
        spans = Tokens.of([sentence], TOKENIZER, [*chain(*copied)], copied).spans()
        tokens = [sentence[start:end] for start, end in spans]
        unknown = [n for n, token in enumerate(tokens) if token.startswith("okänd")]
        if self.rule is None:
            links = [(n, n) for n in range(len(spans))]
            return Translation(sentence, 0.0, {}, spans, spans, links, unknown)
        # Like a real translator, it never respells a protected span.
        kept = {n: tokens[n] for n, span in enumerate(spans) if span in copied}
        output = [(kept.get(source, token), source) for token, source in self.rule(tokens)]
        words = Corpus.from_lines([" ".join(token for token, _ in output)])
        printed = Detokenizer("en").joined(words, [""], {})
        (text,), target_spans = printed.lines, printed.spans()
        links = [(source, n) for n, (_, source) in enumerate(output) if source is not None]
        places = {source: target_spans[n] for source, n in links}
        warnings = [Doubt("copied", spans[n], places.get(n), "never seen") for n in unknown]
        explained = spans, target_spans, links, unknown, 1 / (1 + len(unknown)), warnings
        return Translation(text, -1.5, {"lm": -3.0}, *explained)


def identity():
    return Fake(None)


def shouting():
    return Fake(lambda tokens: [(token.upper(), n) for n, token in enumerate(tokens)])


def reversing():
    """Capitals in reverse order, but for a final stop."""

    def rule(tokens):
        pairs = [(token.upper(), n) for n, token in enumerate(tokens)]
        words = len(pairs) - (tokens[-1] in ".!?")
        return pairs[:words][::-1] + pairs[words:]

    return Fake(rule)


def saying(output):
    """Always these tokens; `word@2` is linked to the third source token."""
    items = [re.fullmatch(r"(.+?)(?:@(\d+))?", item).groups() for item in output.split()]
    return Fake(lambda _: [(token, source and int(source)) for token, source in items])


def translate(text, format, model=None, **options):
    documents = DocumentTranslator(model or reversing(), **options)
    return documents.translate_bytes(text.encode(), format).decode()
