"""Find terms among a sentence's tokens."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from smt.formats.skipped import Skipped
from smt.phrases.table import MAX_SOURCE_WORDS
from smt.system.terms.compounds import CompoundTerms
from smt.system.terms.context import REACH, readings_after
from smt.system.terms.entry import Entry, Split, is_plain
from smt.system.terms.lexicon import TermLexicon
from smt.text.languages.morphology import Phrase

Match = tuple[Phrase, Entry]  # With the words that spell it.

_REMEMBERED = 1 << 16
_QUOTED = 12  # Tokens in which to look for a quotation's start.
_TOO_LONG = f"terms of over {MAX_SOURCE_WORDS} words, left out"
UNSURE_FORM = "the term's form is uncertain"
NO_FORM = "the term could not be inflected"
IN_COMPOUND = "the term is part of a compound"
BEFORE_NOUN = "the term and the next word may make one compound"
OTHER_WORD = "this may be another word than the term"


class Term(NamedTuple):
    start: int
    length: int
    translations: list[Phrase]  # The best first.
    doubt: str = ""


class Matcher:
    """A glossary, indexed for one model and one way of splitting text."""

    def __init__(
        self, glossaries: Mapping[str, list[tuple[str, str]]], split: Split, lexicon: TermLexicon
    ) -> None:
        self.used: set[str] = set()  # The glossaries that have had a match.
        self._lexicon = lexicon
        self._entries: dict[Phrase, list[Entry]] = defaultdict(list)
        self._prefixes: set[Phrase] = set()
        for name, pairs in glossaries.items():
            skipped = Skipped(name)
            for source, target in dict.fromkeys(pairs):
                term, translation = tuple(split(source)), tuple(target.split())
                if len(term) > MAX_SOURCE_WORDS:
                    skipped.add(_TOO_LONG, repr(" ".join(source.split())[:20] + "…"))
                elif not (term and translation):
                    skipped.add("terms with an empty side, left out", repr(source or target))
                else:
                    self._entries[term].append(Entry(term, translation, lexicon, split, name))
                    self._prefixes.update(term[: end + 1] for end in range(len(term)))
            skipped.report()
        self._words = {prefix[-1] for prefix in self._prefixes}
        self._compounds = CompoundTerms(lexicon, lambda word: self._entries.get((word,), []))
        self._closed = lru_cache(_REMEMBERED)(self._compounds.closed)
        self._open = lru_cache(_REMEMBERED)(self._compounds.open)
        self._lemmas = lru_cache(_REMEMBERED)(self._lemmas_in_terms)

    def terms_in(self, tokens: list[str]) -> list[Term]:
        """Of terms that overlap, the first wins, and then the longest."""
        found: list[Term] = []
        words = [token.lower() for token in tokens]
        free = 0
        for start in range(len(tokens)):
            if start >= free and (term := self._term_at(tokens, words, start, free)):
                found.append(term)
                free = term.start + term.length
        return found

    def _lemmas_in_terms(self, token: str) -> list[str]:
        """The glossary's words that a token may be, or be a form of."""
        source, word = self._lexicon.source, token.lower()
        inflects = not (source.is_name(token) or word in source.function_words)
        lemmas = source.possible_lemmas(word) if inflects else ()
        return sorted({token, word, *lemmas} & self._words)

    def _term_at(self, tokens: list[str], words: list[str], start: int, free: int) -> Term | None:
        matches = list(self._matches(tokens, words, start))
        doubt = ""
        if compound := self._compound(tokens, words, start, matches):
            matches, doubt = compound, IN_COMPOUND
        if "'" in words[max(start - _QUOTED, 0) : start]:  # The next one ends a quotation.
            matches = [match for match in matches if match[0][-1] != "'"]
        if not matches:
            return None
        # A form that is itself a term is no form of another.
        spelling = max((spelling for spelling, _ in matches), key=len)
        entries = [entry for spelt, entry in dict.fromkeys(matches) if len(spelt) == len(spelling)]
        end = start + len(spelling)
        exact = [entry for entry in entries if entry.term == tuple(tokens[start:end])]
        entries = exact or [entry for entry in entries if entry.term == spelling] or entries
        self.used.update(entry.glossary for entry in entries)
        if not doubt and self._is_disputed(spelling, entries[0]):
            doubt = OTHER_WORD
        if not doubt and self._compounds.may_modify(words[end - 1 : end + 1]):
            doubt = BEFORE_NOUN
        term = self._translated(entries, spelling, words, start, free)
        return term._replace(doubt=doubt or term.doubt)

    def _matches(self, tokens: list[str], words: list[str], start: int) -> Iterator[Match]:
        """Every entry that starts here, found through its words' lemmas."""
        prefixes: list[Phrase] = [()]
        for end in range(start, len(tokens)):
            longer = (
                (*prefix, lemma) for prefix in prefixes for lemma in self._lemmas(tokens[end])
            )
            if not (prefixes := [prefix for prefix in longer if prefix in self._prefixes]):
                return
            written, spelling = tuple(tokens[start : end + 1]), tuple(words[start : end + 1])
            for entry in (each for term in prefixes for each in self._entries.get(term, ())):
                if entry.term in (written, spelling) or self._has_lemmas(spelling, entry):
                    yield spelling, entry
                yield from (m for m in _spelt([entry], words, start) if not self._is_other_word(*m))

    def _compound(
        self, tokens: list[str], words: list[str], start: int, simple: list[Match]
    ) -> list[Match]:
        """The matches of a compound that starts here, if they beat the `simple` ones."""
        pair = words[start : start + 2]
        has_term = len(pair) == 2 and any(map(self._lemmas, pair))
        is_longer = has_term and all(len(spelling) == 1 for spelling, _ in simple)
        if is_longer and (joined := _spelt(self._open(*pair), words, start)):
            return joined
        if simple:
            return []
        entries, head = self._compounds.hyphenated(tokens[start])
        if not entries and self._may_be_compound(tokens, start):
            entries, head = self._closed(words[start])
        return _spelt(entries, [head], 0)

    def _has_lemmas(self, spelling: Phrase, entry: Entry) -> bool:
        """All that can be said in a language whose grammar is not known."""
        source = self._lexicon.source
        return (
            not source.grammar.classes
            and is_plain(entry.term)
            and all(lemma in (w, source.lemma(w)) for w, lemma in zip(spelling, entry.term))
        )

    def _is_disputed(self, spelling: Phrase, entry: Entry) -> bool:
        """Whether a form may be another word, and the model does not translate it as the term."""
        lexicon, word = self._lexicon, spelling[0]
        if len(entry.term) > 1 or word == entry.term[0].lower():
            return False
        lemma = lexicon.source.lemma(word) or word
        is_ours = lemma == entry.term[0] or (lemma,) in entry.readings
        if is_ours and not lexicon.source.is_lemma(word):
            return False
        meant = [entry.translation, *lexicon.senses(entry.term[0])]
        return not lexicon.stems(lexicon.senses(word)) & lexicon.stems(meant)

    def _is_other_word(self, spelling: Phrase, entry: Entry) -> bool:
        """A disputed form that the model does not know still counts as the term, with a doubt."""
        return self._is_disputed(spelling, entry) and bool(self._lexicon.senses(spelling[0]))

    def _may_be_compound(self, tokens: list[str], at: int) -> bool:
        """Many names are compounds too, such as Lindberg."""
        if not tokens[at].istitle():
            return True
        starts = at == 0 or not tokens[at - 1][0].isalnum()
        return starts and not self._lexicon.source.is_name(tokens[at])

    def _translated(
        self, entries: list[Entry], spelling: Phrase, words: list[str], start: int, free: int
    ) -> Term:
        """The term takes in its article or auxiliary, if the translation can express it."""
        as_given = list(dict.fromkeys(entry.modifier + entry.translation for entry in entries))
        is_exact = tuple(map(str.lower, entries[0].term)) == spelling
        if is_exact and len(spelling) == len(words):
            return Term(start, len(spelling), as_given)
        before = words[max(start - REACH, 0) : start]
        room = min(start - free, MAX_SOURCE_WORDS - len(spelling))
        owners = [
            (form, entry)
            for entry in entries
            for form in entry.readings.get(spelling, ())
            if len(form.particles) <= room
        ]
        forms = list(dict.fromkeys(form for form, _ in owners))
        chosen = readings_after(before, forms, self._lexicon.source)
        readings = [(form, entry) for form, entry in owners if form in chosen]
        if choices := [each for form, entry in readings if (each := entry.renderings(form))]:
            unsure = len({tuple(each) for each in choices}) > len(entries)
            doubt = UNSURE_FORM * unsure
        else:
            choices = [each for form, entry in readings if (each := entry.nearest(form))]
            doubt = NO_FORM * (not is_exact or any(form.features > {"singular"} for form in chosen))
        if not choices:
            return Term(start, len(spelling), as_given, doubt)
        taken = len(chosen[0].particles)
        translations = list(dict.fromkeys(phrase for each in choices for phrase in each))
        return Term(start - taken, taken + len(spelling), translations, doubt)


def _spelt(entries: list[Entry], words: list[str], start: int) -> list[Match]:
    """The entries of which a form starts here. A genitive may be a token of its own."""
    return [
        (spelling, entry)
        for entry in entries
        for length in (len(entry.term), len(entry.term) + 1)
        if (spelling := tuple(words[start : start + length])) in entry.readings
        and len(spelling) == length <= MAX_SOURCE_WORDS
    ]
