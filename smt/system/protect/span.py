"""The one notion of a protected span, for plain text and every document format."""

from typing import Literal, NamedTuple

Kind = Literal["copy", "value", "name", "term"]
BLANK = "\N{OBJECT REPLACEMENT CHARACTER}"  # Hides a span's text from other rules.
LONGEST_SPAN = 7  # Tokens that a span should have at most, as a phrase does.


class Protected(NamedTuple):
    """The search places it and chooses one of its renderings, but can never respell it."""

    start: int  # In characters or, once the text is cut up, in tokens.
    end: int
    kind: Kind
    renderings: tuple[str, ...]  # As they are to be printed, the best first.
    doubt: str = ""  # Why a reader should check it, if there is a reason.
