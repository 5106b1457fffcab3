"""The noisy channel (Brown et al. 1993): the best translation y of x maximises P(y) P(x | y).

    P(y | x) = P(y) P(x | y) / P(x)

The language model P(y) knows what the target language is like, and the channel P(x | y) what its
words turn into. Each is trained without the other. P(x) is the same for every y, so it drops out.
"""

from typing import TYPE_CHECKING, NamedTuple, TypeVar

from smt.runtime.arrays import Float64s
from smt.text.sentences import Sentences

if TYPE_CHECKING:
    from smt.align.aligner import Aligner

Logs = TypeVar("Logs", float, Float64s)

CHANNEL, DIRECT = "exact channel", "exact direct"


def bayes_rule(language: Logs, channel: Logs) -> Logs:
    """ln P(y | x) + ln P(x) = ln P(y) + ln P(x | y)."""
    return language + channel


def channel_terms(aligner: "Aligner", x: Sentences, y: Sentences) -> list[Float64s]:
    """ln P(x | y) = ln Σ_z P(x, z | y) over all alignments z; and the direct model, ln P(y | x)."""
    return [
        aligner.log_probabilities(x, y, "reverse", 1),
        aligner.log_probabilities(x, y, "forward", 1),
    ]


class LogProbabilities(NamedTuple):
    """Natural logarithms, for a source x and a target y."""

    language: float  # P(y)
    channel: float  # P(x | y)
    direct: float  # P(y | x), from a model of that direction, which Bayes' rule does not use.

    @property
    def score(self) -> float:
        """What Bayes' rule ranks translations by."""
        return bayes_rule(self.language, self.channel)
