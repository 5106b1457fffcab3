"""The marks of a menu's shortcut keys, which a model learns if it is trained on catalogues."""

import re

SHORTCUT_SIGNS = "_&~"
# `_Open`, `Sa~ve` or `E&xit`, but not `R&D`, `LC_ALL` or `one_two_three`.
_MARKED = re.compile(r"([^\W\d_]*)([_&~])([^\W\d_][^\W_]*(?:-\w+)*)")


def without_shortcut(word: str, source: str) -> str:
    """The word less its mark, unless the source sentence has that sign too."""
    if marked := _MARKED.fullmatch(word):
        before, sign, after = marked.groups()
        if sign not in source and (not before or after.islower()):
            return before + after
    return word
