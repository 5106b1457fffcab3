"""Find the sentences in running text."""

import regex

from smt.text.raw.tokenizer import Tokenizer

Span = tuple[int, int]

# Text between line ends and tabs, less the spaces around it and any bullet or number before it.
_STRETCH = regex.compile(
    r"(?:(?:[-–—](?=\p{Lu})|(?:[-–—*•·#>]+|\(?\d{1,3}[.)]|\(?[a-z]\))(?=[ ]))[ ]*+)?"
    r"(\S(?:[^\n\t]*\S)?)"
)
# The space after a stop. Starting at the stop, not the space, lets the search skip ahead.
_BOUNDARY = regex.compile(
    r"""[.!?…。！？](?:(?<=[。！？])\K\s*+(?=\p{L})|(?<![。！？])["”’»)\]]{0,3}\K\s++"""
    r"""(?=(?:[-–—]\s?)?["”“„«(\[¿¡]{0,3}[\p{Lu}\p{Lo}]))"""
)
_ENCLOSED = regex.compile(r"""["”“„«][^"”“„«»]{0,1000}["”“»]|\([^()]{0,1000}\)""")
# An amount's shortened scale, before its currency: "5 milj. SEK".
_IN_AMOUNT = regex.compile(r"(?<=\d\s\p{Ll}{1,5}\.)\s\p{Lu}{3}\b")
_LONGEST_ADDRESS = 8  # Words in "Herr talman, mina damer och herrar!"


class SentenceSplitter:
    """Splits only at sure boundaries: two sentences together translate better than half of one."""

    def __init__(self, language: str | None = None) -> None:
        self._tokenizer = Tokenizer(language)

    def spans(self, text: str) -> list[Span]:
        spans = []
        for stretch in _STRETCH.finditer(text):
            start, end = stretch.span(1)
            if _BOUNDARY.search(text, start, end):
                for stop, resume in self._boundaries(text, start, end):
                    spans.append((start, stop))
                    start = resume
            spans.append((start, end))
        return spans

    def _boundaries(self, text: str, start: int, end: int) -> list[Span]:
        boundaries = []
        # A quotation or a parenthesis stays whole, so that its marks are paired in the output.
        enclosed = [match.span() for match in _ENCLOSED.finditer(text, start, end)][::-1]
        for space in _BOUNDARY.finditer(text, start, end):
            stop = space.start()
            while enclosed and enclosed[-1][1] <= stop:
                enclosed.pop()
            if not (enclosed and enclosed[-1][0] < stop) and self._ends(text, start, stop):
                boundaries.append(space.span())
                start = space.end()
        return boundaries

    def _ends(self, text: str, start: int, stop: int) -> bool:
        words = text[max(start, stop - 200) : stop].split()
        if text[stop - 1] == "!":
            # A form of address is often a sentence in one language and a clause in the other.
            return len(words) > _LONGEST_ADDRESS
        if _IN_AMOUNT.match(text, stop):
            return False
        # The tokeniser leaves its full stop on an initial or an abbreviation, such as "KL.".
        spellings = [words[-1], words[-1].lower()] if words[-1].isupper() else words[-1:]
        lasts = (self._tokenizer.split(each)[-1] for each in spellings)
        return not any(last[-1] == "." and last[0].isalpha() for last in lasts)
