"""Split an unseen compound into a modifier and a head, as the corpus's own compounds split."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from os.path import commonprefix

from smt.system.oov.dictionary import Dictionary
from smt.system.options.entries import checked_words

SHORTEST_PART = 3
_LEAST_SHARE = 0.01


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

    def modifier(self, left: str, known: Container[str]) -> tuple[str, float] | None:
        """The known word that a compound's first part stands for, and its joint's share."""
        for inside, alone, share in self.joints:
            if left.endswith(inside):
                word = left.removesuffix(inside) + alone
                if word in known and len(word) >= SHORTEST_PART:
                    return word, share
        return None


def cuts(word: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a word in two, the longest head first."""
    for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
        yield word[:cut], word[cut:]


def _joint(inside: str, alone: str) -> tuple[str, str]:
    shared = len(commonprefix([inside, alone]))
    return inside[shared:], alone[shared:]
