"""Put guesses at a word together from the translations of its parts."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from smt.system.oov.compounds import SHORTEST_PART, Compounds, Split
from smt.system.oov.lexicon import BilingualLexicon, Guess
from smt.system.options.entries import COPIED
from smt.system.protect.knowledge import ESTABLISHED

_SURE_ODDS = math.log(0.1)
_LONG_PART, _LONG_ENOUGH_TO_SPLIT_AGAIN = 4, 9
_MODIFIERS, _HEADS = 2, 3

Respellings = dict[str, list[Guess]]


@dataclass(frozen=True)
class Composer:
    lexicon: BilingualLexicon
    compounds: Compounds

    def splits(self, word: str) -> list[Split]:
        return [] if self._is_settled(word) else self.compounds.splits(word, self.lexicon)

    def _is_settled(self, word: str) -> bool:
        """Whether it is known, or surely a form of a known word. It then needs no other guess."""
        found = self.lexicon.translations(word) if word.islower() else []
        return bool(found) and found[0].features.get("inflection odds", 0) > _SURE_ODDS

    def untranslated(self, word: str, splits: list[Split]) -> list[str]:
        """What is worth respelling. A compound of two long known words is not."""
        parts = [part for split in splits for part in split[:2]]
        open_parts = [part for part in parts if not self._is_settled(part)]
        is_sure = parts and not open_parts and min(map(len, parts)) >= _LONG_PART
        return [] if is_sure or self._is_settled(word) else [word, *open_parts]

    def guesses(self, word: str, splits: list[Split], respellings: Respellings) -> list[Guess]:
        guesses = self._whole(word, respellings)
        hyphenated = "-" in word
        for left, right, share in splits:
            shortness = sum(max(6 - len(part), 0) for part in (left, right)) / 3 * (not hyphenated)
            features = {"compound": 1.0, "joint odds": math.log(share), "short parts": shortness}
            if not (heads := self._part(right, respellings)[:_HEADS]):
                continue
            modifiers = self._before_hyphen(left) if hyphenated else self._part(left, respellings)
            distinct: dict[tuple[str, ...], Guess] = {}
            for modifier in modifiers:
                distinct.setdefault(modifier.core, modifier)
            for modifier in list(distinct.values())[: _MODIFIERS + hyphenated]:
                for head in heads:
                    guesses += self._joined(modifier, head, features)
        return guesses

    def _whole(self, word: str, respellings: Respellings) -> list[Guess]:
        if not (word.islower() or word in self.lexicon.dictionary.ids):
            return []
        found = self.lexicon.translations(word)
        return [*found, *self._negated(word), *respellings.get(word, ())]

    def _part(self, part: str, respellings: Respellings) -> list[Guess]:
        if self._is_settled(part):
            return self.lexicon.translations(part)
        # Only its best respelling counts, and none of its own parts is respelt.
        found = respellings.get(part, ())
        own = {part: [guess for guess in found if not guess.features["respelling odds"]]}
        splits = self.splits(part)[:1] if len(part) >= _LONG_ENOUGH_TO_SPLIT_AGAIN else []
        guesses = self.guesses(part, splits, own)
        if (
            len(part) >= _LONG_PART
            and part in self.lexicon.dictionary.spelt
            and self.lexicon.is_target_word(part)
        ):
            guesses.append(Guess((), (part,), (), {"part copied": 1}, ()))
        return guesses

    def _before_hyphen(self, part: str) -> list[Guess]:
        """It is copied unless it is an ordinary word or an acronym of the source language alone."""
        lexicon, last = self.lexicon, part.rpartition("-")[2]
        is_word = part.isalpha() and (len(part) >= SHORTEST_PART or part[1:].isupper())
        guesses = self._whole(part, {}) if is_word else []
        ordinary = len(last) >= SHORTEST_PART and last.islower() and lexicon.is_source_word(last)
        senses = lexicon.dictionary.senses(part) if guesses and part.isupper() else []
        renamed = senses and senses[0].probability >= ESTABLISHED and senses[0].core != (part,)
        if renamed or (ordinary and not lexicon.is_target_word(last)):
            return guesses
        return [Guess((), (part,), (), {COPIED: 1}, ()), *guesses]

    def _negated(self, word: str) -> Iterator[Guess]:
        """The base's translations, with the target language's affix of the same kind."""
        lexicon = self.lexicon
        if not (negated := lexicon.source.negated(word)):
            return
        kind, base = negated
        if word.startswith(base):  # Before a suffix, it is joined as in a compound.
            base, _ = self.compounds.modifier(base, self.lexicon.dictionary.ids.__contains__) or (
                base,
                0,
            )
        for guess in lexicon.translations(base)[:_HEADS]:
            alone = len(guess.before + guess.core + guess.after) == 1
            if alone and (found := lexicon.target.negate(kind, guess.core[0])):
                yield Guess((), (found,), (), guess.features | {"compound": 1}, guess.rows)

    def _joined(self, modifier: Guess, head: Guess, features: dict[str, float]) -> Iterator[Guess]:
        summed = features | head.features
        for name, value in modifier.features.items():
            summed[name] = summed.get(name, 0) + value
        rows, core = modifier.rows + head.rows, modifier.core + head.core
        target = self.lexicon.target
        if target.language.joints and len(core) == 2:
            one_word = "-".join(core) if COPIED in modifier.features else target.join(*core)
            core = (one_word,) if one_word else core
        yield Guess(head.before, core, head.after, summed, rows)
        if self.compounds.joiner and modifier.rows and len(core) > 1:
            core = (*head.core, self.compounds.joiner, *modifier.core)
            yield Guess(head.before, core, (), summed | {"compound swapped": 1}, rows)
