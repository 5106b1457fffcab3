"""Which files are named alike, but for their languages: `sv/avtal.docx` and `avtal_en-GB.docx`."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import PurePosixPath

from smt.runtime.files.output import PathLike
from smt.text.languages.labels import code_of, meaning_of
from smt.text.parallel import Languages

_WORD = re.compile(r"[^\W_]+")
_REGION = re.compile(
    r"(?<![^\W_])([a-z]{2})[-_](?:[A-Z]{2}|us|gb|uk|se|br|cn|tw|Han[st])(?![^\W_])"
)


def partners_by_name(
    names: Sequence[Sequence[str]], languages: Collection[str | None]
) -> list[tuple[int, int]]:
    """The numbers of a source and a target file. A name that several files share pairs none."""
    marks = set(filter(None, languages))
    forms = (
        lambda name: name,
        lambda name: _unmarked(name, marks),
        lambda name: _unmarked(str(PurePosixPath(name).with_suffix("")), marks),
        lambda name: _unmarked(PurePosixPath(name).stem, marks),
    )
    waiting = [dict(enumerate(side)) for side in names]
    pairs = []
    for form in forms:
        source, target = (_by_key((form(name), n) for n, name in side.items()) for side in waiting)
        for key in source.keys() & target.keys():
            pairs.append((source[key], target[key]))
            del waiting[0][source[key]], waiting[1][target[key]]
    return sorted(pairs)


def languages_marked(first: PathLike, second: PathLike) -> Languages:
    """The two languages, if the paths differ by their marks, as `sv/a.md` and `en/a.md` do."""
    words = [set(_words(os.fspath(path))) for path in (first, second)]
    left, right = (
        {code_of(word) for word in own - other if meaning_of(word)} - {None}
        for own, other in (words, words[::-1])
    )
    are_two = len(left) == len(right) == 1 and left != right
    return (left.pop(), right.pop()) if are_two else (None, None)


def _words(name: str) -> list[str]:
    return _WORD.findall(_REGION.sub(r"\1", name).casefold())


def _unmarked(name: str, marks: set[str]) -> str:
    return " ".join(word for word in _words(name) if code_of(word) not in marks)


def _by_key(keyed: Iterable[tuple[str, int]]) -> dict[str, int]:
    numbers = defaultdict(list)
    for key, number in keyed:
        numbers[key].append(number)
    return {key: each[0] for key, each in numbers.items() if len(each) == 1}
