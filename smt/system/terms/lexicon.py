"""What a model knows of single words, on which matching a term relies."""

from collections.abc import Iterable, Sequence

from smt.system.protect.knowledge import Knowledge
from smt.text.languages.morphology import Morphology, Phrase

_STEM = 4  # Letters that related words share.
_PAIRS_SAMPLED = 500


class TermLexicon:
    def __init__(self, model: Knowledge) -> None:
        self._model = model
        source, target = model.reader.languages
        self.source = Morphology(source, frozenset(model.reader.vocabulary.words))
        self.target = Morphology(target, frozenset(model.target_words.words))

    def senses(self, word: str) -> list[Phrase]:
        """The table's best translations, less their function words and marks."""
        found = self._model.senses([(word,)]).values()
        small = self.target.function_words
        cores = (
            tuple(each for each in sense if each[0].isalnum() and each not in small)
            for senses in found
            for sense in senses.best_first
        )
        return list(dict.fromkeys(filter(None, cores)))

    def agree(self, forms: Iterable[str]) -> bool:
        """Whether two forms of a word are translated alike. A rare word's senses may be noise."""
        best = [stem for form in forms for stem in self.stems(self.senses(form)[:1])]
        return len(set(best)) < len(best)

    def is_backwards(self, pairs: Sequence[tuple[str, str]]) -> bool:
        """Whether far more words belong to the other side's language than to their own."""
        votes = [
            side * self._leaning(word)
            for pair in pairs[:: len(pairs) // _PAIRS_SAMPLED + 1]
            for side, text in zip((1, -1), pair)
            for word in text.lower().split()
        ]
        return votes.count(-1) > max(1, 2 * votes.count(1))

    def _leaning(self, word: str) -> int:
        """1 for a word of the source language alone, and -1 for one of the target language."""
        seen = (word in self.source.seen) - (word in self.target.seen)
        return seen or bool(self.source.lemma(word)) - bool(self.target.lemma(word))

    def stems(self, phrases: Iterable[Phrase]) -> set[str]:
        """What target words are compared by, to tell whether two translations are alike."""
        words = (word.lower() for phrase in phrases for word in phrase)
        return {(self.target.lemma(word) or word)[:_STEM] for word in words}
