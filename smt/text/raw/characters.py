"""Split the scripts that are written without spaces into characters, for word alignment."""

import numpy as np
import regex

from smt.text.corpus import Corpus
from smt.text.vocabulary import Vocabulary

# Unicode's line-breaking class SA is Thai, Lao, Khmer, Burmese and the like.
_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}\p{Yi}\p{Line_Break=SA}ーｰ〆"
# A letter with its marks, and with any consonant that Khmer or Burmese stacks under it.
_CHARACTER = rf"(?=[{_SCRIPTS}])(?=[\p{{L}}\p{{Nl}}])(?>\X(?:(?<=[\u17d2\u1039])\X)*)"
_ONE = regex.compile(f"({_CHARACTER})")
_NEXT = regex.compile(rf"{_CHARACTER}(?=( ?){_CHARACTER})")
_LINES_SAMPLED = 1000
# Of the gaps between such characters, raw text has a space in a few, and words in over a fifth.
_MOST_SPACES = 0.15


def is_segmented(text: Corpus) -> bool:
    """Whether such a script has been split into words already."""
    gaps = _gaps(text)
    return gaps.count(" ") > _MOST_SPACES * len(gaps)


def is_unspaced(text: Corpus) -> bool:
    """Whether such a script is more than a stray name, and has not been split into words."""
    return len(_gaps(text)) > min(len(text), _LINES_SAMPLED) and not is_segmented(text)


def has_runs(words: Vocabulary) -> bool:
    """Whether any word has two such characters in a row."""
    return any(not match[1] for match in _NEXT.finditer(words.block().decode()))


def split_characters(tokens: Corpus) -> Corpus:
    """What lies between such characters, such as a Latin word or a number, stays whole."""
    words = tokens.vocabulary.block().decode()
    spaced = _ONE.sub(r" \1 ", words)
    return tokens if spaced == words else tokens.respelt(spaced.split("\n")[:-1])


def _gaps(text: Corpus) -> list[str]:
    """What lies between two such characters in a sample of lines: a space, or nothing."""
    sample = text.take(np.arange(0, len(text), 1 + len(text) // _LINES_SAMPLED))
    return _NEXT.findall("\n".join(sample.lines()))
