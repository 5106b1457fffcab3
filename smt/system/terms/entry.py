"""One term and one translation of it: the forms that it is read in, and what each becomes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from smt.system.terms.lexicon import TermLexicon
from smt.text.languages.grammar import PartOfSpeech
from smt.text.languages.morphology import Form, Morphology, Phrase

Split = Callable[[str], list[str]]

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


def is_plain(phrase: Phrase) -> bool:
    """A phrase with capitals, digits or marks is never inflected."""
    return all(_WORD.fullmatch(word) and word == word.lower() for word in phrase)


@dataclass(frozen=True, eq=False)
class Entry:
    term: Phrase
    translation: Phrase
    lexicon: TermLexicon
    split: Split
    glossary: str  # Its name.
    modifier: Phrase = ()  # In a compound, the words that come before the translation.

    @cached_property
    def readings(self) -> dict[Phrase, list[Form]]:
        """By their tokens."""
        readings = defaultdict(list)
        if is_plain(self.term):
            for form in self._forms(self.lexicon.source, self.term, written=False):
                readings[tuple(self.split(" ".join(form.words)))].append(form)
        for forms in readings.values():  # "The new" is no noun, whatever a word list says.
            forms[:] = [form for form in forms if form.part_of_speech == "adjective"] or forms
        return dict(readings)

    def renderings(self, reading: Form) -> list[Phrase]:
        """The translation in that form, if it has it."""
        return self._renderings.get(reading.features, [])

    def nearest(self, reading: Form) -> list[Phrase]:
        """For a form that the translation lacks: the one that loses the fewest features."""
        if reading.part_of_speech != "noun":
            return []
        singular = (reading.features - {"plural"}) | {"singular"}
        bare = frozenset(["singular"])
        tried = reading.features - {"genitive"}, singular, singular - {"genitive"}, bare
        return next(filter(None, map(self._renderings.get, tried)), [])

    @cached_property
    def _renderings(self) -> dict[frozenset[str], list[Phrase]]:
        renderings = defaultdict(list)
        for form in self._forms(self.lexicon.target, self.translation, written=True):
            renderings[form.features].append(form.particles + self.modifier + form.words)
            # A name may do without an article.
            if form.particles and not self.modifier and form.words[0][0].isupper():
                renderings[form.features].append(form.words)
        return renderings

    @cached_property
    def _parts_of_speech(self) -> list[PartOfSpeech]:
        """Those that both sides can be, which keeps "invoiced" from matching a noun."""
        own = self.lexicon.source.parts_of_speech(self.term)
        other = self.lexicon.target.parts_of_speech(self.translation)
        return [kind for kind in own if kind in other] or own[:1] or ["noun"]

    def _forms(self, language: Morphology, phrase: Phrase, written: bool) -> Iterator[Form]:
        for kind in self._parts_of_speech:
            forms = [*language.forms(phrase, kind, written)] if is_plain(phrase) else []
            yield from forms or (language.invariable_forms(phrase) if kind == "noun" else ())
