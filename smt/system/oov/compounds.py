"""Split an unseen compound into a modifier and a head, as the corpus's own compounds split."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from os.path import commonprefix
from typing import NamedTuple

from smt.system.oov.dictionary import Dictionary
from smt.system.oov.lexicon import BilingualLexicon
from smt.system.oov.morphology import NEGATIVE, SHORTEST_AFTER_NUMBER
from smt.system.options.entries import checked_words

SHORTEST_PART = 3
_LEAST_SHARE = 0.01
_SHORTEST_COMPOUND = 7  # A shorter word often falls into words by chance: "mat-ris".
_CLOSE_RATING = 0.8
_SURE_PART, _LONG_WORD = 5, 12


class Split(NamedTuple):
    modifier: str
    head: str
    share: float  # Of its kind of joint.


@dataclass(frozen=True)
class Compounds:
    joints: list[tuple[str, str, float]]
    """How a modifier ends inside a compound, how it ends alone, and the share of such joints."""
    joiner: str | None
    """The word between the parts where their translations swap: "head *of* modifier"."""

    @classmethod
    def learn(cls, dictionary: Dictionary) -> "Compounds":
        """Count the splits of known words whose translation holds both parts' translations."""
        best = {
            word: senses[0].core for word in dictionary.ids if (senses := dictionary.senses(word))
        }
        sources: dict[str, list[str]] = {}
        for word, core in best.items():
            if len(core) == 1:
                sources.setdefault(core[0], []).append(word)
        joints: Counter[tuple[str, str]] = Counter()
        joiners: Counter[str] = Counter()
        for word, core in best.items():
            for left, head in cuts(word) if len(core) > 1 else ():
                if best.get(head) not in (core[:1], core[-1:]):
                    continue
                swapped = best[head] == core[:1]
                found = [_joint(left, alone) for alone in sources.get(core[-swapped], [])]
                if close := [joint for joint in found if max(map(len, joint)) <= 2]:
                    joints[min(close, key=lambda joint: len("".join(joint)))] += 1
                    joiners.update(core[1:2] if swapped and len(core) > 2 else ())
        total = joints.total()
        shares = [
            (*joint, n / total) for joint, n in joints.most_common() if n > _LEAST_SHARE * total
        ]
        return cls(shares, next((word for word, _ in joiners.most_common(1)), None))

    @classmethod
    def from_settings(cls, joints: list[tuple[str, str, float]], joiner: str | None) -> "Compounds":
        if not all(0 < share <= 1 for _, _, share in joints):
            raise ValueError("a joint's share is out of range")
        checked = [(str(inside), str(alone), share) for inside, alone, share in joints]
        return cls(checked, joiner and checked_words([joiner])[0])

    def splits(self, word: str, lexicon: BilingualLexicon) -> list[Split]:
        """The likeliest cuts into two real words that keep the word's facts."""
        if lexicon.source.meaning(word).polarity == NEGATIVE:
            return []  # A cut would part the affix from its base.
        left, _, head = word.rpartition("-")
        if left and head:
            found = [Split(left, head, 1.0)] if head.islower() else []
        else:
            plain = word.islower() and word.isalpha()
            rated = sorted(self._rated_splits(word, lexicon), reverse=True) if plain else []
            found = [split for rating, split in rated if rating > _CLOSE_RATING * rated[0][0]]
        return [split for split in found if _keeps_number(word, split, lexicon)]

    def _rated_splits(self, word: str, lexicon: BilingualLexicon) -> Iterator[tuple[float, Split]]:
        """A short word needs one known part. A part with no translation yet must not be short."""
        known, lemma = lexicon.dictionary.ids, lexicon.source.lemma(word)
        if lemma and len(lemma) < _SHORTEST_COMPOUND:
            return
        for left, head in cuts(word):
            modifier = self.modifier(left, known.__contains__)
            is_long = len(word) >= _LONG_WORD and min(len(left), len(head)) >= _SURE_PART
            worth_asking = is_long or (modifier and len(head) > SHORTEST_PART)
            if head not in known and not (worth_asking and lexicon.is_source_word(head)):
                continue
            if not (modifier := modifier or self.modifier(left, lexicon.is_source_word)):
                continue
            alone, share = modifier
            # An ending is no head: the cut must part the lemma into words too.
            if lemma and lemma != word and not _ends_in_word(lemma, left, lexicon):
                continue
            rating = len(left) * len(head) * share**0.3
            for part in alone, head:
                if part in lexicon.source.language.function_words:
                    rating = 0  # As an affix, it seldom means what it does alone.
                elif part not in known:
                    rating *= 0.5 if lexicon.translations(part) else 0.1 * (len(part) >= _SURE_PART)
            if rating:
                yield rating, Split(alone, head, share)

    def modifier(self, left: str, is_word: Callable[[str], bool]) -> tuple[str, float] | None:
        """The word that a compound's first part stands for, and its joint's share."""
        for inside, alone, share in self.joints:
            if left.endswith(inside):
                word = left.removesuffix(inside) + alone
                if len(word) >= SHORTEST_PART and is_word(word):
                    return word, share
        return None


def _ends_in_word(lemma: str, left: str, lexicon: BilingualLexicon) -> bool:
    head = lemma[len(left) :]
    return len(head) >= SHORTEST_PART and lexicon.is_source_word(head)


def _keeps_number(word: str, split: Split, lexicon: BilingualLexicon) -> bool:
    meaning = lexicon.source.meaning
    if not (numbers := meaning(word).numbers):
        return True
    head = lexicon.source.lemma(split.head) or split.head
    parts = meaning(split.modifier).numbers + meaning(split.head).numbers
    return numbers == parts and min(len(head), len(split.head)) >= SHORTEST_AFTER_NUMBER


def cuts(word: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a word in two, the longest head first."""
    for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
        yield word[:cut], word[cut:]


def _joint(inside: str, alone: str) -> tuple[str, str]:
    shared = len(commonprefix([inside, alone]))
    return inside[shared:], alone[shared:]
