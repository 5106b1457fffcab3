"""What a feature is, after cdec's `ff.h`. docs/architecture.md says how to add one.

A feature has two halves. Its `Feature` is learnt, stored, and shown each text in Python. Its
scorer is a NamedTuple of arrays and numbers, whose methods are compiled into the search:

    extend(sentence, old, new, values)  Set the state of `new`, which is `old` and one more option,
                                        and the unweighted `values` of that step. They start at 0.
    begin(sentence, new)                Set the state of the empty hypothesis.
    key(new) -> int                     All of the state that later values depend on. Hypotheses
                                        recombine if their coverage and all their keys are equal.

Only `extend` is required. The rest guide the search, and never change a translation's score:

    preview_jump(sentence, old, start) -> float  The expected weighted value of going on at `start`.
    preview(old, start, end, option) -> float    Any more that is cheap to tell for an option.
    future(gap, end) -> float                    What it must still cost to return to the gap.
    likeness(new) -> int                         A coarser key. See `Beam.varied`.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from smt.decode.lattice import Lattice
from smt.runtime.arrays import Float32s, Float64s, Int32s, Int64s
from smt.runtime.files.store import Bundle
from smt.runtime.job import Job
from smt.text.corpus import Corpus
from smt.text.sentences import Sentences
from smt.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from smt.lm.ngram.model import NgramModel
    from smt.order.model import OrderModel
    from smt.phrases.side import LinkedSide
    from smt.text.parallel import ParallelCorpus


class Sentence(NamedTuple):
    """Positions in a hypothesis count from `first`. It is complete when `gap == length`."""

    number: int
    first: int
    length: int


class Input(NamedTuple):
    """Some sentences that are about to be searched."""

    lattice: Lattice
    text: Sentences  # In the model's source ids.
    spelt: Corpus  # The same tokens, with the spellings of unknown words too.
    listed: int  # So many options, from the first on, are phrase pairs. The rest are improvised.
    swap_odds: Float32s  # The order model's, by token; empty without one.
    places: Int64s  # [token]: where the order model would put it.


class Evidence(NamedTuple):
    """What the features of a phrase-based system learn from."""

    corpus: "ParallelCorpus"
    linked_target: "LinkedSide"
    target_words: Vocabulary  # The corpus's, then any others that the language model knows.
    source_classes: Int32s  # [word, then shape]
    target_classes: Int32s
    target_tags: Int32s  # [word]: its shape, as `Tagger` refines it.
    language_model: "NgramModel"
    weights: Float64s  # [pair]: how much it counts.
    order: "OrderModel"
    target_language: str | None


class Feature:
    """Made with no arguments, it stands in for itself in a model that lacks it."""

    Scorer: ClassVar[type]
    STATE: ClassVar[list[Any]] = []  # Its fields in a hypothesis, as in a NumPy dtype.
    WEIGHTS: ClassVar[dict[str, float]]  # Each value's name, and where tuning starts.
    PART: ClassVar[str] = ""  # Its part of a stored decoder, if it learns anything.

    @property
    def names(self) -> list[str]:
        return list(self.WEIGHTS)

    @classmethod
    def learn(cls, evidence: Evidence, job: Job) -> Self:
        return cls()

    def read(self, text: Input) -> Any:
        """Its view of a text, which serves every search of that text."""
        return text

    def estimate(self, view: Any) -> Float32s | None:
        """[option, value], out of context. Options are ranked, and future costs found, by these."""
        return None

    def scorer(self, view: Any, weights: Mapping[str, float]) -> Any:
        raise NotImplementedError

    def store(self, decoder: Bundle) -> None:
        """Add its PART."""

    @classmethod
    def load(cls, decoder: Bundle, sizes: "Sizes") -> Self:
        """Called if its PART is there. Kernels check no bounds, so check all that they index by."""
        raise NotImplementedError


class Sizes(NamedTuple):
    source_words: int
    target_words: int
