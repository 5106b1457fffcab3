"""How to translate."""

from dataclasses import dataclass
from typing import Literal

from smt.runtime.errors import SmtError, expect_integer
from smt.system.terms.glossary import Glossary

MAX_BEAM = 10_000
MAX_NBEST = 1_000
MAX_EXAMPLES = 100


@dataclass(frozen=True)
class Settings:
    """How to translate.

    Args:
        search: `"greedy"` keeps one hypothesis.
        beam: How many to keep at each step; by default, what the model was tuned with.
        nbest: How many translations `explain` gives.
        direct: Use P(target | source) alone, with no language model.
        pretokenized: Split the input at white space only, and leave the output as tokens.
        glossary: Terms to translate as it says.
        threads: All cores by default.
        examples: How many training pairs `explain` names for each phrase.
    """

    search: Literal["beam", "greedy"] = "beam"
    beam: int | None = None
    nbest: int = 1
    direct: bool = False
    pretokenized: bool = False
    glossary: Glossary | None = None
    threads: int | None = None
    examples: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.glossary, Glossary | None):
            raise TypeError("expected the glossary as smt.Glossary(terms)")
        if self.search not in ("beam", "greedy"):
            raise SmtError(f"unknown search {self.search!r}; choose beam or greedy")
        if self.search == "greedy" and self.beam not in (None, 1):
            raise SmtError("greedy search keeps one hypothesis, so it takes no beam width")
        if self.beam is not None:
            expect_integer(self.beam, "the beam", 1, MAX_BEAM)
        expect_integer(self.nbest, "the n-best size", 1, MAX_NBEST)
        expect_integer(self.examples, "the number of examples", 0, MAX_EXAMPLES)
