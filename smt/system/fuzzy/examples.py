"""A memory's entries as examples to translate by: cut into tokens, and linked."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from smt.system.adapt.batch import Pupil
from smt.system.adapt.links import link_words
from smt.system.protect.knowledge import ALWAYS, NEVER
from smt.system.protect.rules import Rules
from smt.system.source import Source
from smt.system.translation import Match
from smt.text.corpus import Corpus
from smt.text.languages.language import Language
from smt.text.parallel import ParallelCorpus
from smt.text.raw.truecase import SENTENCE_ENDS

# Digits, the characters that stand for a document's markup, and the signs of placeholders and tags.
_LITERAL = re.compile(r"\d+|[\ue000-\uf8ff%{}<>]")
_DASHES = str.maketrans("–—", "--")


class Token(NamedTuple):
    text: str  # Truecased.
    key: str  # The same for tokens that differ only in a capital, or in the length of a dash.
    literals: list[str]  # What the other side of a phrase pair must have too.
    negation: int
    is_word: bool
    is_content: bool
    is_value: bool  # It is a number, a month or a unit, in letters.
    span: int = -1  # The protected span that it is in.
    term: tuple[str, ...] = ()  # If that is a glossary's term, its translations.
    fixed: bool = False  # It is a term, a value or a person, which a remote entry may not reword.


Pair = tuple[list[Token], list[Token]]


class _Side:
    """Makes the tokens of one language."""

    def __init__(self, language: Language, value_words: frozenset[str]) -> None:
        self._function_words, self._value_words = language.function_words, value_words
        self.token = cache(self._token)

    def _token(self, text: str, written: str, negation: int) -> Token:
        key = (text.casefold() if written[1:] == written[1:].lower() else written).translate(
            _DASHES
        )
        literals = _LITERAL.findall(text)
        is_word = bool(literals) or any(map(str.isalpha, text))
        is_content = is_word and key not in self._function_words
        return Token(text, key, literals, negation, is_word, is_content, text in self._value_words)


class LinkedEntry(NamedTuple):
    source: list[Token]
    target: list[Token]
    links: list[int]  # [target token]: a bit for each source token that it translates.
    similarity: float


class ExampleReader:
    def __init__(self, pupil: Pupil) -> None:
        self._pupil, self._knowledge = pupil, pupil.protector.knowledge
        source, target = self._knowledge.reader.languages
        self._source = _Side(self._knowledge.source, Rules(target, source).value_words)
        self._target = _Side(self._knowledge.target, pupil.protector.rules.value_words)

    def read(
        self, matches: Sequence[Sequence[Match]], pretokenized: bool
    ) -> list[list[LinkedEntry]]:
        """Each sentence's entries are linked together, and so teach each other their new words."""
        entries = list(dict.fromkeys((each.source, each.target) for each in chain(*matches)))
        source, written, cased = self._pupil.read(entries, pretokenized)
        pairs = dict(zip(entries, zip(self.tokens(source), self._targets(written.corpus, cased))))
        return [self._linked(own, [pairs[e.source, e.target] for e in own]) for own in matches]

    def tokens(self, source: Source) -> list[list[Token]]:
        words = source.corpus.vocabulary.decode(source.corpus.sentences.words)
        written = source.written.corpus.vocabulary.decode(source.written.corpus.sentences.words)
        tokens = [*map(self._source.token, words, written, source.negations.tolist())]
        for number, (start, end, kind, renderings, _) in enumerate(source.protected):
            term = renderings if kind == "term" else ()
            fixed = kind in ("term", "value") or words[start] in self._knowledge.source.names
            for n in range(start, end):
                tokens[n] = tokens[n]._replace(span=number, term=term, fixed=fixed)
        return [tokens[start:stop] for start, stop in pairwise(source.text.offsets.tolist())]

    def _targets(self, written: Corpus, cased: Corpus) -> list[list[Token]]:
        # Printing puts back only the capital that starts a sentence.
        places = np.flatnonzero(written.sentences.after(written.letters.among(":")))
        corpus = cased.replaced(places, written.spellings(places))
        negators = np.append(self._knowledge.negators, NEVER)  # The last is for unknown words.
        words, listed = corpus.vocabulary.words, self._knowledge.target.negators
        kinds = negators.take(self._knowledge.target_words.ids(words), mode="clip").tolist()
        kinds = [ALWAYS if word in listed else kind for word, kind in zip(words, kinds)]
        tokens = dict(zip(words, map(self._target.token, words, words, kinds)))
        return [[tokens[word] for word in line] for line in corpus]

    def _linked(self, matches: Sequence[Match], pairs: list[Pair]) -> list[LinkedEntry]:
        parts = [_by_sentence(*pair) for pair in pairs]
        sides = zip(*chain(*parts))
        lines = ([" ".join(token.text for token in line) for line in side] for side in sides)
        links = iter(link_words(ParallelCorpus.from_lines(*lines), self._knowledge))
        examples = []
        for match, pair, own in zip(matches, pairs, parts):
            bits, start = [], 0
            for source, target in own:
                bits += [each << start for each in _bits(source, target, next(links))]
                start += len(source)
            examples.append(LinkedEntry(*_with_literals(*pair), bits, match.percent / 100))
        return examples


def _by_sentence(source: list[Token], target: list[Token]) -> list[Pair]:
    """A paragraph's sentences, if they plainly answer each other, so that no link crosses them."""
    left, right = (
        [0, *(n for n, t in enumerate(side[:-1], 1) if t.text in SENTENCE_ENDS), len(side)]
        for side in (source, target)
    )
    pairs = [(source[a:b], target[c:d]) for (a, b), (c, d) in zip(pairwise(left), pairwise(right))]
    is_even = all(0.5 < (len(x) + 3) / (len(y) + 3) < 2 for x, y in pairs)
    return pairs if is_even and len(left) == len(right) else [(source, target)]


def _bits(source: list[Token], target: list[Token], links: list[tuple[int, int]]) -> list[int]:
    """A content word with no link may translate any other such, so it is linked to them all.

    Where the source has none, it goes with its neighbours, and so is neither lost nor left over.
    """
    bits, unlinked = [0] * len(target), set(range(len(source)))
    for i, j in links:
        if source[i].is_word == target[j].is_word:
            bits[j] |= 1 << i
            unlinked.discard(i)
    spare = sum(1 << i for i in unlinked if source[i].is_content)
    beside = [0, *(own * token.is_content for own, token in zip(bits, target)), 0]
    return [
        own or (spare or beside[j] | beside[j + 2]) * token.is_content
        for j, (own, token) in enumerate(zip(bits, target))
    ]


def _with_literals(source: list[Token], target: list[Token]) -> Pair:
    """A name or a code that the entry copies is a literal too. A number that it rewords is none."""
    copies = {x.text for x in source if x.span >= 0} & {y.text for y in target}
    given = {each for y in target for each in y.literals}

    def settled(token: Token) -> Token:
        own = [each for each in token.literals if each in given or not each.isdigit()]
        literals = [token.text] if token.text in copies else own
        return token if literals == token.literals else token._replace(literals=literals)

    return [*map(settled, source)], [*map(settled, target)]
