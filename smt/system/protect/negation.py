"""Which source tokens a negator in the translation must answer to."""

from functools import cached_property

import numpy as np

from smt.runtime.arrays import Array, counts_in, offsets_of, owners_of, ranges
from smt.system.protect.knowledge import ALWAYS, ESTABLISHED, FORBIDDEN, MAYBE, NEVER, Knowledge
from smt.text.corpus import Corpus, tokens_where
from smt.text.languages.language import Language

_REACH = 40  # Tokens back that may say what a contrast is with.


class Negation:
    """A language that lists no negators learns them from the table, if the other lists its own."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge

    def of_tokens(self, corpus: Corpus) -> Array:
        """Whether each source token must be matched by a negator, or may be."""
        language, letters = self._knowledge.source, corpus.letters
        listed, starts = self._source_negators, language.negating_words
        hyphenated = letters.any("-".__eq__)
        always = tokens_where(corpus, lambda word: word.startswith(starts), among=hyphenated)
        always |= letters.among(listed)
        maybe = letters.among(language.weak_negators | language.adversatives)
        maybe |= letters.small.among(listed)
        negations = np.select([always, maybe], [ALWAYS, MAYBE], NEVER).astype(np.int8)
        words, offsets = corpus.sentences
        if not len(self._knowledge.negators):
            return np.zeros_like(negations)
        earlier = offsets_of(negations == ALWAYS)
        tokens = np.flatnonzero(letters.among(language.contrasts))
        lines = owners_of(offsets, tokens)
        negated = earlier[tokens] > earlier[offsets[lines]]
        for token, line in zip(tokens[negated].tolist(), lines[negated].tolist()):
            start, stop = max(offsets[line], token - _REACH), min(offsets[line + 1], token + 2)
            near = corpus.vocabulary.decode(words[start:stop])
            negations[token] = _after_negation(near, token - start, language)
        return negations

    @cached_property
    def _source_negators(self) -> frozenset[str]:
        knowledge = self._knowledge
        if knowledge.source.negators or not knowledge.target.negators:
            return knowledge.source.negators
        table, entries = knowledge.table, knowledge.table.entries
        single = np.flatnonzero(table.sources.lengths == 1)
        words = table.sources.words[table.sources.offsets[single]]
        counts = np.diff(table.offsets)[single]
        own = entries.take(ranges(table.offsets[single], counts))
        negates = counts_in(own.offsets, knowledge.negators[own.words] == ALWAYS) > 0
        chances = np.exp(own.features[:, knowledge.forward])
        owners = np.repeat(np.arange(len(single)), counts)
        negative, mass = np.bincount(owners, chances * negates), np.bincount(owners, chances)
        found = words[(mass >= ESTABLISHED) & (negative > 0.8 * mass)]
        return frozenset(map(str.lower, knowledge.reader.vocabulary.decode(found)))


def _after_negation(words: list[str], place: int, language: Language) -> int:
    """Whether a word such as Swedish "utan" means "but" here, or "without"."""
    following = "".join(words[place + 1 : place + 2])
    if following in language.after_privative:  # "Inte att gå, utan att stanna" is a contrast.
        return MAYBE if words[place - 1] == "," or following in words[:place] else ALWAYS
    is_predicate = place > 2 and words[place - 3] in language.copulas
    is_predicate &= words[place - 2] in language.negators
    contrasts = is_predicate or following in language.after_contrast or words[place - 1] == ","
    return FORBIDDEN if contrasts else MAYBE
