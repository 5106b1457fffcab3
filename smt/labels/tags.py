"""Carry a label for each token, such as its part of speech."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import log

from smt.labels.forms import Form, FormModel, Pair, forms_of

_LEAST_DOUBT = 0.05  # Even a sure link leaves room for the word's usual label.
_LEAST_PROBABILITY = 0.01


def carry_tags(pairs: Sequence[Pair], tags: Sequence[Sequence[str]]) -> list[list[str]]:
    """Each target word takes the label l with the highest (v(l) + 1 - Σ v) P(l | its form).

    v(l) is the confidence of its links to words labelled l. So a weak or missing link yields to
    what the same form, or one with the same ending, got elsewhere (Yarowsky and Ngai 2001).
    """
    votes = list(_votes(pairs, tags))
    model = FormModel()
    for pair, own in zip(pairs, votes):
        for form, weights in zip(forms_of(pair.target), own):
            model.add(form, weights)
    sizes = Counter(label for own in tags for label in own)
    return [
        [_likeliest(model, sizes, *each) for each in zip(forms_of(pair.target), own)]
        for pair, own in zip(pairs, votes)
    ]


def _likeliest(model: FormModel, sizes: Counter[str], form: Form, votes: dict[str, float]) -> str:
    doubt = 1 - sum(votes.values()) + _LEAST_DOUBT

    def score(label: str) -> float:
        # Few other words could vouch for a rare label, so its links are trusted more.
        least = _LEAST_PROBABILITY + votes.get(label, 0.0) / sizes[label]
        return (votes.get(label, 0.0) + doubt) * (model.probability(label, form, votes) + least)

    return max([*votes, *model.candidates(form)], key=score, default="_")


def _votes(
    pairs: Sequence[Pair], tags: Sequence[Sequence[str]]
) -> Iterator[list[dict[str, float]]]:
    """Each target word's labels, with weights that add up to the strength of its best link.

    Of "the house", linked to "huset", the head is taken to be the word of more similar frequency.
    """
    sources = Counter(word.lower() for pair in pairs for word in pair.source)
    targets = Counter(word.lower() for pair in pairs for word in pair.target)
    for (source, target, links), labels in zip(pairs, tags):
        votes: list[dict[str, float]] = [{} for _ in target]
        best = [0.0] * len(target)
        for i, j, confidence in links:
            distance = abs(log(sources[source[i].lower()] / targets[target[j].lower()]))
            votes[j][labels[i]] = votes[j].get(labels[i], 0.0) + confidence**2 / (1 + distance)
            best[j] = max(best[j], confidence**2)
        yield [
            {label: strength * weight / sum(own.values()) for label, weight in own.items()}
            for own, strength in zip(votes, best)
        ]
