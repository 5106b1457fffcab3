"""Repair fuzzy matches: the search gets their stretches as options, and translates only the rest.

With s an entry's similarity, a stretch of n source words earns

    from the closest entry   CLOSEST n s^(2 + 4 f) - CUT (1 + f²)
    from the others          OTHER n (1 - f)² - CUT (1 + f²) / 2 + SHARE ln(share of their votes)

and the search earns NGRAM s^(2 + 4 f) for each n-gram that the closest entry has, which keeps that
entry's order. f is the share of the stretches that the model knows: one that was trained on the
memory has counted all of it, and so needs less telling. It is 0 for a stretch of the closest entry
with a word that the model never saw. experiments/fuzzy.py measures the result.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from smt.decode.features.reordering import USUAL
from smt.decode.features.wording import WordingFeature, Wordings
from smt.phrases.table import Matches, Options, Phrases
from smt.runtime.arrays import enlarged, offsets_of
from smt.system.adapt.rewards import LESSONS
from smt.system.fuzzy.examples import ExampleReader, LinkedEntry, Token
from smt.system.fuzzy.stretches import Stretch, may_follow, stretches_of
from smt.system.options.entries import OutputWords
from smt.system.source import Source
from smt.text.sentences import Sentences

_CLOSEST, _OTHER, _CUT, _SHARE, _NGRAM = 18.0, 8.0, 10.0, 3.0, 10.0
_LEAST_VOTE = 0.1
_LONGEST_KNOWN = 5  # Words in a stretch that a model may be expected to know.


@dataclass(frozen=True)
class Repair:
    """What the examples add to the search for some sentences."""

    reader: ExampleReader
    examples: list[list[LinkedEntry]]  # Each sentence's, the closest first.

    def added(
        self,
        source: Source,
        output: OutputWords,
        listed: Options,
        learnt: Options | None,
        taught: WordingFeature,
    ) -> tuple[Options, WordingFeature]:
        """The lessons' options with the stretches after them, and the rewards for both."""
        parts = [learnt] if learnt else []
        earned = enlarged(taught.examples.earned, sum(p.phrases.size for p in (listed, *parts)))

        known = set(zip(listed.matches.starts.tolist(), listed.matches.lengths.tolist()))
        firsts, unseen = source.text.offsets.tolist(), source.unknown.tolist()
        scores: dict[Stretch, float] = {}
        trusts = []
        for sentence, examples, first in zip(self.reader.tokens(source), self.examples, firsts):
            own, trust = _scored(sentence, examples, first, known, unseen)
            scores |= own
            trusts.append(trust)

        by_order = np.zeros((*Wordings().rewards.shape[:2], 1), np.float32)
        by_order[1:, 1] = _NGRAM
        wanted = Wordings(
            np.arange(len(firsts)),
            _ids([[token.text for token in own[0].target] for own in self.examples], output),
            np.array(trusts, np.float32),
            by_order,
            np.append(earned, [*scores.values()]).astype(np.float32).reshape(-1, 1),
        )
        return Options.join([*parts, _options([*scores], output)]), WordingFeature(
            wanted, (LESSONS,)
        )


def _options(stretches: list[Stretch], output: OutputWords) -> Options:
    spans = np.array([(each.start, each.length, 1) for each in stretches], np.int64)
    phrases = Phrases(
        *_ids([each.words for each in stretches], output),
        np.array([bits for each in stretches for bits in each.links], np.uint32),
        np.zeros((len(stretches), 0), np.float32),
        np.tile(np.log(USUAL * 2, dtype=np.float32), (len(stretches), 1)),
    )
    return Options(Matches(*spans.reshape(-1, 3).T), phrases)


def _ids(lines: Sequence[Sequence[str]], output: OutputWords) -> Sentences:
    lengths = np.array([*map(len, lines)], np.int64)
    return Sentences(output.ids([*chain(*lines)]), offsets_of(lengths))


def _scored(
    sentence: list[Token],
    examples: list[LinkedEntry],
    first: int,
    known: set[tuple[int, int]],
    unseen: list[bool],
) -> tuple[dict[Stretch, float], float]:
    """What each stretch earns, and NGRAM's factor. The sentence starts at the token `first`."""
    closest, *others = examples
    wanted = set(range(len(sentence)))
    own = [*stretches_of(sentence, closest, wanted, first)]
    wanted -= {each.start - first + n for each in own for n in range(each.length)}
    voters = [
        (each, _LEAST_VOTE + example.similarity**2)
        for example in others
        for each in stretches_of(sentence, example, wanted, first)
        if not any(token.fixed for token in sentence[each.start - first :][: each.length])
    ]
    spans = {each[:2] for each in chain(own, dict(voters)) if each.length <= _LONGEST_KNOWN}
    familiar = sum(n * n for _, n in spans & known) / max(sum(n * n for _, n in spans), 1)
    trust = closest.similarity ** (2 + 4 * familiar)

    cut = _CUT * (1 + familiar**2)

    votes: dict[tuple[object, ...], float] = defaultdict(float)
    for each, vote in voters:
        votes[each[:2]] += vote  # For the span, and for these words in it.
        votes[each[:3]] += vote
    scores = {
        each: _OTHER * each.length * (1 - familiar) ** 2
        - cut / 2
        + _SHARE * math.log(votes[each[:3]] / votes[each[:2]])
        for each, _ in voters
    }
    scores |= {each: _CLOSEST * each.length * trust - cut for each in own}
    new = (each for each in own if any(unseen[each.start : each.start + each.length]))
    scores |= {each: _CLOSEST * each.length * closest.similarity**2 - _CUT for each in new}
    return scores, trust if own and may_follow(sentence, closest) else 0.0
