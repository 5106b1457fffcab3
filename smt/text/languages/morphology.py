"""The forms of words and short phrases: a grammar's paradigms, checked against real words."""

from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from smt.text.languages.grammar import GAP, PartOfSpeech, WordClass
from smt.text.languages.lookup import language_named
from smt.text.languages.word_list import word_list

Phrase = tuple[str, ...]
SHORTEST_PART = 3  # Letters in a part of a compound.
LONGEST_WORD = 60
_TOLERANCE = 0.6  # How much less evidence than the best a second paradigm may have.
_REMEMBERED = 1 << 16


class Paradigm(NamedTuple):
    word_class: WordClass
    parts: Phrase  # The principal parts.
    evidence: float  # The share of them that are real, plus the share listed under this lemma.
    rank: tuple[float, ...]


class Form(NamedTuple):
    part_of_speech: PartOfSpeech
    features: frozenset[str]
    particles: Phrase  # The article or auxiliary directly before it.
    determiner: str  # One that may stand further off.
    words: Phrase


class Morphology:
    """A real word is one in the language's word list, or among those `seen` in training."""

    def __init__(self, language: str | None, seen: Container[str]) -> None:
        known = language_named(language)
        self.grammar, self.function_words = known.grammar, known.function_words
        self.joints = known.joints
        self.seen, self._words = seen, word_list(language)
        self._endings = [(c, row) for c in self.grammar.classes for row in _rows(c.paradigms)]
        self._lemma_endings: dict[str, set[str]] = defaultdict(set)
        for word_class, row in self._endings:
            for form in _filled(word_class, row, written=False):
                self._lemma_endings[form.words[0]].add(row[0])
        self.lemma = lru_cache(_REMEMBERED)(self._words.lemma)
        self.spellings = lru_cache(_REMEMBERED)(self._spellings)
        self.paradigms = lru_cache(_REMEMBERED)(self._paradigms)

    @property
    def endings(self) -> list[str]:
        """Those of all forms of all words."""
        return sorted(self._lemma_endings)

    def is_real(self, word: str) -> bool:
        word = word.partition("'")[0]  # What follows is a clitic.
        return word in self.seen or self.lemma(word) is not None

    def is_name(self, token: str) -> bool:
        return token.istitle() and self.is_real(token) and not self.is_real(token.lower())

    def is_lemma(self, word: str) -> bool:
        """Whether it is listed as a word in its own right, or has forms of its own."""
        listed = self.lemma(word)
        return listed == word or bool(listed and any(p.evidence > 1 for p in self.paradigms(word)))

    def possible_lemmas(self, word: str) -> set[str]:
        """By its ending alone, so most are no words."""
        cuts = range(max(len(word) - LONGEST_WORD, 0), len(word) + 1)
        endings = self._lemma_endings
        found = {word[:cut] + ending for cut in cuts for ending in endings.get(word[cut:], ())}
        return found - {""} | {word, self.lemma(word) or word}

    def parts_of_speech(self, phrase: Phrase) -> list[PartOfSpeech]:
        """What a phrase in its dictionary form can be."""
        kinds = dict.fromkeys(each.part_of_speech for each in self.grammar.classes)
        return [kind for kind in kinds if self._head(phrase, kind)[1]]

    def can_be(self, word: str, kind: PartOfSpeech) -> bool:
        return word in self.spellings(self.lemma(word) or word, kind)

    def _spellings(self, lemma: str, kind: PartOfSpeech) -> set[str]:
        return {form.words[0] for form in self.forms((lemma,), kind)}

    def forms(self, phrase: Phrase, kind: PartOfSpeech, written: bool = False) -> Iterator[Form]:
        """All that may be read as a form of the phrase or, if `written`, the sure and real ones."""
        at, paradigms = self._head(phrase, kind)
        if written:
            paradigms = [each for each in paradigms if each.rank == paradigms[0].rank]
        for word_class, parts, *_ in paradigms:
            for form in _filled(word_class, parts, written):
                if not written or _is_bare(form, phrase[at]) or self.is_real(*form.words):
                    whole = form._replace(words=phrase[:at] + form.words + phrase[at + 1 :])
                    yield from self._agreeing(whole, at, word_class, written)

    def invariable_forms(self, phrase: Phrase) -> Iterator[Form]:
        """A noun that cannot be inflected takes articles and, unless it is a plural, clitics."""
        is_inflected = self.lemma(phrase[-1]) not in (None, phrase[-1])
        for word_class in self.grammar.classes:
            for form in _filled(word_class, phrase[-1:], written=True):
                fits = form.words == phrase[-1:] if is_inflected else _is_bare(form, phrase[-1])
                if fits and form.part_of_speech == "noun":
                    yield form._replace(words=phrase[:-1] + form.words)

    def _agreeing(self, form: Form, head: int, noun: WordClass, written: bool) -> Iterator[Form]:
        """The form, with the adjectives before its head inflected to suit it."""
        adjectives = [self._of_kind(word, "adjective") for word in form.words[:head]]
        if not (noun.agreement and any(adjectives)):
            yield form
            return
        part = next(n for feature, n in noun.agreement.items() if feature in form.features)
        for each in [part] if written else set(noun.agreement.values()):
            before = [
                found[0].parts[each] if found else w for w, found in zip(form.words, adjectives)
            ]
            if written and not all(self.is_real(word) or word in form.words for word in before):
                continue
            words = (*before, *form.words[head:])
            if not (written and "definite" in form.features):
                yield form._replace(words=words)
            # With an adjective, the definite form needs its determiner too.
            if form.determiner in self.grammar.pronouns.split():
                features = form.features ^ {"determined", "definite"}
                yield Form(form.part_of_speech, features, (form.determiner,), "", words)

    def _head(self, phrase: Phrase, kind: PartOfSpeech) -> tuple[int, list[Paradigm]]:
        """The word that inflects: "*log* in", "purchase *order*", "*bill* of lading"."""
        small = [at for at, word in enumerate(phrase) if at and word in self.function_words]
        at = 0 if kind == "verb" else min(small, default=len(phrase)) - 1
        if kind != "verb" and len(phrase) - 1 in small:
            return at, []
        return at, self._of_kind(phrase[at], kind)

    def _of_kind(self, lemma: str, kind: PartOfSpeech) -> list[Paradigm]:
        found = [each for each in self.paradigms(lemma) if each.word_class.part_of_speech == kind]
        return [each for each in found if each.evidence >= found[0].evidence - _TOLERANCE]

    def _paradigms(self, lemma: str) -> list[Paradigm]:
        """Best first. A compound that the word list lacks inflects like its last part."""
        unlisted = self.lemma(lemma) is None and len(lemma) <= LONGEST_WORD
        for cut in range(max(len(lemma) - SHORTEST_PART + 1, 1) if unlisted else 1):
            if found := sorted(self._attested(lemma[cut:]), key=lambda p: p.rank, reverse=True):
                return [p._replace(parts=tuple(lemma[:cut] + w for w in p.parts)) for p in found]
        return []

    def _attested(self, lemma: str) -> Iterator[Paradigm]:
        """The word list gives a form only one lemma, so one that names another is weak evidence."""
        for word_class, row in self._endings if self.is_real(lemma) else ():
            if not lemma.endswith(row[0]):
                continue
            parts = tuple(lemma.removesuffix(row[0]) + ending for ending in row)
            if not self.is_real(parts[1]):
                continue
            others = [part for part in parts if part != lemma] or [lemma]
            real = sum(map(self.is_real, others)) / len(others)
            own = sum(self.lemma(part.partition("'")[0]) == lemma for part in others) / len(others)
            enough = real > 0.5 or word_class.part_of_speech == "noun"  # It may have no plural.
            if (own and enough) or (real == 1 and (row[0] or len(row) == 2)):
                yield Paradigm(
                    word_class, parts, real + own, (row[0] == lemma, real + own, len(row[0]))
                )


def _rows(table: str) -> list[Phrase]:
    return [tuple(cell.strip("-") for cell in row.split()) for row in table.split(",") if row]


def _is_bare(form: Form, lemma: str) -> bool:
    """Whether a one-word form is its lemma, with at most a clitic."""
    return lemma in (form.words[0], form.words[0].rpartition("'")[0])


def _filled(word_class: WordClass, parts: Phrase, written: bool) -> Iterator[Form]:
    """A one-word form from each template for which there are parts."""
    also_read = {} if written else word_class.also_read
    for name, templates in [*word_class.forms.items(), *also_read.items()]:
        for features, particles, determiner, part, ending in _parsed(name, templates):
            if part < len(parts):
                word = parts[part] + ending
                yield Form(word_class.part_of_speech, features, particles, determiner, (word,))


@cache
def _parsed(name: str, templates: str) -> list[tuple[frozenset[str], Phrase, str, int, str]]:
    found = []
    for template in templates.split("|"):
        determiner, _, rest = template.rpartition(f" {GAP} ")
        *particles, last = rest.split()
        part, ending = last.removeprefix("{").split("}")
        found.append((frozenset(name.split()), tuple(particles), determiner, int(part), ending))
    return found
