"""A translation, with the reasons that it won."""

from dataclasses import dataclass

Span = tuple[int, int]


@dataclass(frozen=True)
class Translation:
    """One of the results of `Translator.explain`.

    Args:
        text: The translation.
        score: The sum of `features` under the model's weights.
        features: Unweighted values, by name.
        source_spans, target_spans: Where each token starts and ends in the input, and in `text`.
        links: (source token, output token) pairs. Tokens that were dropped or added have none.
        unknown: The source tokens that training never saw.
    """

    text: str
    score: float
    features: dict[str, float]
    source_spans: list[Span]
    target_spans: list[Span]
    links: list[tuple[int, int]]
    unknown: list[int]

    def __repr__(self) -> str:
        return f"<Translation {self.text!r}, score {self.score:.2f}>"
