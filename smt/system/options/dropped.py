"""Count the content words that a phrase pair leaves out: those with no link to a content word."""

import numpy as np

from smt.phrases.table import Matches, Options, Phrases
from smt.runtime.arrays import Array, Bools, Float32s
from smt.runtime.jit.kernel import kernel
from smt.system.protect.admission import FUNCTION_WORD


def dropped_words(options: Options, is_content: Bools, word_kinds: Array) -> Float32s:
    """`is_content` is by source token, and `word_kinds` by target word."""
    counts = np.zeros(options.phrases.size, np.float32)
    _count(*options, is_content, word_kinds, counts)
    return counts


@kernel
def _count(
    matches: Matches, entries: Phrases, is_content: Bools, word_kinds: Array, counts: Float32s
) -> None:
    row = 0
    for match, start in enumerate(matches.starts):
        content = 0  # A bit for each token, as in the links.
        for token in range(matches.lengths[match]):
            content |= (1 << token) * is_content[start + token]
        for _ in range(matches.counts[match]):
            left = content
            for place in range(entries.offsets[row], entries.offsets[row + 1]):
                if word_kinds[entries.words[place]] != FUNCTION_WORD:
                    left &= ~int(entries.links[place])
            while left:
                left &= left - 1
                counts[row] += 1
            row += 1
