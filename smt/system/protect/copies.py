"""Addresses, identifiers and symbols, which are copied whatever the languages."""

import re
from collections.abc import Iterator

# Tags and private-use characters stand for markup, and part words as a space does.
_TAGS = r"</?[a-z]\w*/?>|[\ue000-\uf8ff\U000f0000-\U0010ffff]+"
_MARKUP, _MARKUP_OR_PAUSE = re.compile(f"({_TAGS})"), re.compile(f"({_TAGS}|—|…)")
# Any one of these makes a word an identifier, all of it.
_SIGN_OF_CODE = re.compile(
    r"""
      ^[@\#$][^\W\d] | ^\#\d | ^--[^\W\d] | ^-[a-zA-Z]{1,2}$  # @anna  #tag  $HOME  --help  -v
    | ^(?:~|\.{1,2})?/[\w.] | \\ | :// | ^\*?\.[^\W\d]      # /home  C:\Users  *.txt  .NET
    | [^\W_]_+[^\W_] | ^__\w | \w::\w | \w@\w               # snake_case  std::map  a@b
    | [\w)\]][=+*^<>|×]+[-\w("] | ^[=^][\w(] | \w[=+\#]$    # x+1=5  Ctrl+S  =A1  C++
    | \w\((?![^\W\dA-Z]{2,}(?:\)|$)|s\)) | \w\[             # f(x)  a[0], but not fil(er)
    | \w[⁺⁻]                                                # s⁻¹  Ca²⁺
    | \{\w | ^%\d | \w:\$\w                                 # {0}  %1$s  $1:$2
    | ^[^\W\d]/[^\W\d]$ | \d[/)]\d                          # a/b  1/2  (0)8
    | ^\d+([-.])\d+\1\d+(?:\1\d+)*(?<!\.000)$               # 2025-12-31  1.2.3
    | \w\.[a-z][a-z\d]+(?:[/:?]|$) | \w\w\.[a-z]$           # exempel.se/hund  bok.txt  main.c
    | \w\w\.[A-Z]{2,4}$                                     # hund.JPG
    """,
    re.VERBOSE,
)
_ABBREVIATION = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]{1,2}|(?:[^\W\d]{1,3}\.)+[^\W\d]")
_LETTER_BY_DIGIT = re.compile(r"[^\W\d]\d|\d[^\W\d]|[A-Z]-\d|\d-[A-Z]+\b")
# A word or an ending is joined to it: A4-papper, G8:s, 1970s.
_INFLECTED = re.compile(r"[-:'’][^\W\dA-Z]+$|^\d+0s$")
_NEVER_IN_PROSE = re.compile(r"[/\\@#=_.]|^-|::")
# The letters of "95/46/EG" are translated.
_ACT = re.compile(r"\d+/\d+(?=/[A-Z]+$)")
_SYMBOLS = re.compile(r"[-=<>*+#~^|/\\_&%$@:;()]{2,}")
_OPENING, _CLOSING = "\"'“”„‘’«»¿¡", "\"'“”‘’«».,;:!?"
_BRACKETS = {")": "(", "]": "["}
LONGEST_PROSE = 80  # Characters in a word. A longer one in ASCII is a blob, such as base64.
RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"


def copies(run: str) -> Iterator[tuple[int, int]]:
    """Where the things to copy start and end, in a run of characters with no space."""
    offset, note = 0, _note(run)
    run = run[: note[0]] if note else run
    for number, piece in enumerate((_MARKUP if "://" in run else _MARKUP_OR_PAUSE).split(run)):
        if len(piece) > 1 and number % 2 == 0:
            yield from ((offset + start, offset + end) for start, end in _in_piece(piece))
        offset += len(piece)
    if note:
        yield note


def _note(run: str) -> tuple[int, int] | None:
    """A note's raised number, as in "stort¹" or "vitt.²", but not the power in "km²"."""
    end = len(run.rstrip(_CLOSING + ")"))
    start = len(run[:end].rstrip(RAISED_DIGITS + ","))
    if start == end:
        return None
    shortest = 3 if run[start:end] in ("²", "³") else 2
    is_word = start >= shortest and run[start - shortest : start].isalpha()
    is_apart = start > 0 and run[start - 1] in _CLOSING + "0123456789"
    return (start, end) if is_word or is_apart else None


def is_note(text: str) -> bool:
    return text[-1] in RAISED_DIGITS and not text.strip(RAISED_DIGITS + ",")


def _in_piece(piece: str) -> Iterator[tuple[int, int]]:
    if _SYMBOLS.fullmatch(piece):
        if piece.strip("():;-") or piece.startswith((":", ";", "---")):
            yield 0, len(piece)
        return
    start, end = _without_punctuation(piece, 0, len(piece))
    word = piece[start:end]
    # Marks of emphasis are copied, and the words between them are still translated.
    marks = "*`" if word.startswith("__") and word.endswith("__") else "*`_"
    first = start if word.startswith("*.") else end - len(word.lstrip(marks))
    last = max(first, start + len(word.rstrip(marks)))
    if first > start:
        yield start, first
    start, stop = _without_punctuation(piece, first, last)
    if act := _ACT.match(piece, start, stop):
        yield act.span()
    elif _is_identifier(piece[start:stop]) or (word[:1] == word[-1:] == "`" and start < stop):
        yield start, stop
    if last < end:
        yield last, end


def _without_punctuation(piece: str, start: int, end: int) -> tuple[int, int]:
    """A bracket stays if its partner is inside the word, as in "f(x)"."""
    unclosed = {
        b: piece.count(a, start, end) - piece.count(b, start, end) for b, a in _BRACKETS.items()
    }
    while start < end:
        first, last = piece[start], piece[end - 1]
        closer = next((b for b, a in _BRACKETS.items() if a == first), "")
        if first in _OPENING:
            start += 1
        elif last in _CLOSING:
            end -= 1
        elif unclosed.get(last, 0) < 0:
            unclosed[last] += 1
            end -= 1
        elif closer and (unclosed[closer] > 0 or last == closer):
            unclosed[closer] -= 1
            start += 1
        else:
            break
    return start, end


def _is_identifier(word: str) -> bool:
    if len(word) > LONGEST_PROSE and word.isascii():
        return True
    if word.isalpha() or _ABBREVIATION.fullmatch(word):
        return False
    if _INFLECTED.search(word) and not _NEVER_IN_PROSE.search(word):
        return False
    return bool(_SIGN_OF_CODE.search(word) or (word.isascii() and _LETTER_BY_DIGIT.search(word)))
