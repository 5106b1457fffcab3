"""What a word's spelling says of its label, as learnt from the labels that links carried."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_LONGEST_SUFFIX = 3
_SMOOTHING = 2.0
_CANDIDATES = 3

Form = list[tuple[str, ...]]  # Classes of a word, from all words down to the word itself.


class Pair(NamedTuple):
    source: Sequence[str]
    target: Sequence[str]
    links: list[tuple[int, int, float]]  # Source position, target position and confidence.


def forms_of(words: Sequence[str]) -> list[Form]:
    return [_form(word, place == 0) for place, word in enumerate(words)]


def _form(word: str, is_first: bool) -> Form:
    if word[:1].isupper():
        shape = "first" if is_first else "capital"
    else:
        shape = "digit" if word[:1].isdigit() else "letter" if word[:1].isalpha() else "sign"
    word = word.lower()
    suffixes = (word[-size:] for size in range(1, min(_LONGEST_SUFFIX + 1, len(word) - 1)))
    return [
        (),
        (shape,),
        *((shape, end) for end in suffixes),
        ("word", word, shape * (shape == "capital")),
    ]


class FormModel:
    """P(label | word), backing off through shorter suffixes to the word's shape (Brants 2000).

    P(l | class) = (c(class, l) + s P(l | wider class)) / (c(class) + s). A token's own counts are
    left out, so that a wrong link cannot vouch for itself.
    """

    def __init__(self) -> None:
        self._counts: dict[tuple[str, ...], dict[str, float]] = defaultdict(dict)
        self._totals: dict[tuple[str, ...], float] = defaultdict(float)
        self._likeliest: dict[tuple[str, ...], list[str]] = {}

    def add(self, form: Form, weights: Mapping[str, float]) -> None:
        for label, weight in weights.items():
            for key in form:
                self._counts[key][label] = self._counts[key].get(label, 0.0) + weight
                self._totals[key] += weight

    def probability(self, label: str, form: Form, own: Mapping[str, float]) -> float:
        probability, mine, all_mine = 0.0, own.get(label, 0.0), sum(own.values())
        for key in form:
            count = self._counts[key].get(label, 0.0) - mine + _SMOOTHING * probability
            probability = count / (self._totals[key] - all_mine + _SMOOTHING)
        return probability

    def candidates(self, form: Form) -> list[str]:
        """The commonest labels of the word's classes, once all counts are in."""
        for key in form:
            if key not in self._likeliest:
                commonest = Counter(self._counts[key]).most_common(_CANDIDATES)
                self._likeliest[key] = [label for label, _ in commonest]
        return [label for key in form for label in self._likeliest[key]]
