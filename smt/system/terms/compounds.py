"""Terms as parts of compounds. Each reading of one is an entry like the glossary's own."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import product

from smt.system.terms.entry import Entry, is_plain
from smt.system.terms.lexicon import TermLexicon
from smt.text.languages.morphology import LONGEST_WORD, SHORTEST_PART, Phrase

_TELLING = 5  # Letters in a term that seldom occurs in another word by chance.
_SENSES = 2  # Translations of the other part that are offered.
_MOST_GIVEN = 5  # Of a term's own translations, since each is paired with all of the other part's.


@dataclass(frozen=True)
class CompoundTerms:
    lexicon: TermLexicon
    entries: Callable[[str], list[Entry]]  # Of a one-word term.

    def closed(self, word: str) -> tuple[list[Entry], str]:
        """For "ramavtalet": entries from "avtal" to "framework contract", and "avtalet"."""
        if not self.lexicon.source.joints or len(word) > LONGEST_WORD:
            return [], word
        cuts = range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)
        splits = [(cut, self._modifiers(word[:cut]), self._heads(word[cut:])) for cut in cuts]
        if any(self.entries(part) for _, modifiers, heads in splits for part in modifiers + heads):
            # The longest head wins even if it is no term, so "favoritsport" has no "port".
            for cut, modifiers, heads in splits:
                if (parts := self._parts(word, cut, modifiers, heads)) is not None:
                    return self._entries_for(word, cut, *parts), word[cut:]
        return [], word

    def hyphenated(self, token: str) -> tuple[list[Entry], str]:
        """The same for "EU-avtalet", whose first part is an acronym or a code, and is copied."""
        name, _, head = token.rpartition("-")
        is_code = name.isupper() or any(map(str.isdigit, name))
        if not (is_code and head.islower() and self.lexicon.source.joints):
            return [], token
        lemmas = self._heads(head)
        return [replace(e, modifier=(name,)) for lemma in lemmas for e in self.entries(lemma)], head

    def open(self, first: str, second: str) -> list[Entry]:
        """For "contract periods": an entry to "avtalsperiod", if that is a real word."""
        source, target = self.lexicon.source, self.lexicon.target
        if not self._joins([first, second]):
            return []
        return [
            replace(terms[0], term=(first, head), translation=(joined,))
            for head in sorted(source.possible_lemmas(second))
            if (terms := self.entries(first) + self.entries(head))
            for left in self._translations(first)
            for right in self._translations(head)
            for inside, alone in target.joints
            if len(left) == len(right) == 1 and left[0].endswith(alone)
            if target.is_real(joined := left[0].removesuffix(alone) + inside + right[0])
            and "noun" in target.parts_of_speech(right)
        ]

    def may_modify(self, pair: list[str]) -> bool:
        """Whether these are two nouns that the target language would write as one word."""
        source = self.lexicon.source
        return (
            self._joins(pair)
            and source.lemma(pair[0]) == pair[0]
            and all(source.can_be(word, "noun") for word in pair)
        )

    def _joins(self, pair: list[str]) -> bool:
        source, target = self.lexicon.source, self.lexicon.target
        words = [word for word in pair if word not in source.function_words]
        return len(words) == 2 and bool(target.joints) and not source.joints

    def _modifiers(self, left: str) -> list[str]:
        """What a compound's first part may be as a word of its own."""
        bare, joints = left.removesuffix("-"), self.lexicon.source.joints
        found = (bare.removesuffix(end) + alone for end, alone in joints if bare.endswith(end))
        return self._usable(found)

    def _heads(self, right: str) -> list[str]:
        return self._usable(sorted(self.lexicon.source.possible_lemmas(right)))

    def _usable(self, words: Iterable[str]) -> list[str]:
        """Terms first, and then words that the model has seen."""
        source = self.lexicon.source
        known = (word for word in words if word in source.seen or self.entries(word))
        usable = (w for w in known if len(w) >= SHORTEST_PART and w not in source.function_words)
        return sorted(usable, key=lambda word: not self.entries(word))

    def _parts(
        self, word: str, cut: int, modifiers: list[str], heads: list[str]
    ) -> tuple[str, str] | None:
        """Their lemmas. The word list must not take the whole for a form of something else."""
        source = self.lexicon.source
        listed = source.lemma(word)
        if listed and source.can_be(word, "adjective"):
            return None
        for modifier, head in product(modifiers, heads):
            is_noun = word[cut:] in source.spellings(head, "noun")
            if is_noun and listed in (None, word, word[:cut] + head) and source.paradigms(modifier):
                return modifier, head
        return None

    def _entries_for(self, word: str, cut: int, modifier: str, head: str) -> list[Entry]:
        if not (terms := self.entries(modifier) + self.entries(head)):
            return []
        forms = [word[:cut] + form for form in sorted(self.lexicon.source.spellings(head, "noun"))]
        whole = [sense for form in forms for sense in self.lexicon.senses(form)]
        # Short words often spell a longer one by chance, as "rap" and "port" do.
        is_short = len(terms[0].term[0]) < _TELLING
        other = len(word) - cut if self.entries(modifier) else cut
        if whole and (is_short or self.lexicon.agree(forms)):
            firsts, lasts = self._shown_in(whole, modifier), self._shown_in(whole, head)
        elif is_short and other == SHORTEST_PART and self.lexicon.source.is_real(word):
            return []
        else:
            firsts, lasts = self._translations(modifier), self._translations(head)
        return [
            replace(terms[0], term=(head,), modifier=first, translation=last)
            for first, last in product(firsts, lasts)
        ]

    def _shown_in(self, whole: list[Phrase], part: str) -> list[Phrase]:
        """A part's translations, if the model's translation of the `whole` word has one of them."""
        stems = self.lexicon.stems
        shown = [sense for sense in self.lexicon.senses(part) if stems([sense]) <= stems(whole)]
        given = self._given(part)
        return (given or shown[:_SENSES]) if shown or stems(given) & stems(whole) else []

    def _translations(self, word: str) -> list[Phrase]:
        """The glossary's, or else the model's, in their dictionary form where it has one."""
        senses = [sense for sense in self.lexicon.senses(word) if is_plain(sense)]
        lemmas = [s for s in senses if self.lexicon.target.parts_of_speech(s)]
        return self._given(word) or (lemmas or senses)[:_SENSES]

    def _given(self, word: str) -> list[Phrase]:
        return [entry.translation for entry in self.entries(word)[:_MOST_GIVEN]]
