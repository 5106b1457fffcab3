"""A translation, with the reasons that it won."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Span = tuple[int, int]


class Doubt(NamedTuple):
    """Something in a translation that its reader should check.

    Args:
        kind: A word was `copied`, `guessed` or `dropped`, or a `name`, `number`, `term` or
            `negation` may be wrong.
        source, target: Where it starts and ends in each text, in characters; None if not there.
        message: The same, in a few words.
    """

    kind: Literal["copied", "guessed", "dropped", "name", "number", "term", "negation"]
    source: Span | None
    target: Span | None
    message: str


class Lesson(NamedTuple):
    """A pair that a translator has learnt.

    Args:
        number: What `Translator.forget` knows it by.
        source, target: The two texts.
    """

    number: int
    source: str
    target: str


class Example(NamedTuple):
    """A training pair, or a lesson.

    Args:
        file, line: Where it stood. In a format with markup, `line` counts its pairs. For a lesson,
            "lessons" and its number.
        source, target: Its tokens, with spaces between them; or a lesson's text.
    """

    file: str
    line: int
    source: str
    target: str


class Phrase(NamedTuple):
    """A piece of a translation, and where it was learnt.

    Args:
        source, target: Where it starts and ends in each text, in characters.
        examples: The latest lesson that has it, and then training pairs. A copy, a guess or a
            value has none.
    """

    source: Span
    target: Span
    examples: list[Example]


class Match(NamedTuple):
    """An entry of a translation memory that is like a sentence, but not the same.

    Args:
        percent: How alike they are, by word-level edit distance; at most 99.
        source, target: The entry.
    """

    percent: int
    source: str
    target: str


@dataclass(frozen=True)
class Translation:
    """One of the results of `Translator.explain`.

    Args:
        text: The translation.
        score: The sum of `features` under the model's weights.
        features: Unweighted values, by name.
        source_spans, target_spans: Where each token starts and ends in the input, and in `text`.
            The input counts with its accents composed (NFC).
        links: (source token, output token) pairs. Tokens that were dropped or added have none.
        unknown: The source tokens that training never saw.
        confidence: From 0 to 1: its expected chrF / 100 against a person's translation.
        warnings: What to check, in the order of the source.
        phrases: Its pieces, if `Settings.examples` asks for them.
        match: The fuzzy match that it was repaired from, if any.
    """

    text: str
    score: float
    features: dict[str, float]
    source_spans: list[Span]
    target_spans: list[Span]
    links: list[tuple[int, int]]
    unknown: list[int]
    confidence: float = 1.0
    warnings: list[Doubt] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)
    match: Match | None = None

    def __repr__(self) -> str:
        return f"<Translation {self.text!r}, score {self.score:.2f}>"


class Draft(NamedTuple):
    """As much of a translation as text with no markup needs, which is far quicker to make."""

    text: str
    unknown: list[str]  # The source tokens that training never saw.
    flagged: bool  # It has a warning.
    remembered: bool = False  # It is from a translation memory.
    percent: int = 0  # Of the fuzzy match that it is from.

    @classmethod
    def of(cls, sentence: str, translation: Translation) -> "Draft":
        unknown = [sentence[slice(*translation.source_spans[n])] for n in translation.unknown]
        origin = (
            "memory" in translation.features,
            translation.match.percent if translation.match else 0,
        )
        return cls(translation.text, unknown, bool(translation.warnings), *origin)
