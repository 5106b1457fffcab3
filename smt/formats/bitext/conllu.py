"""CoNLL-U treebanks, through conllu. Each sentence is there as text and as tokens."""

from collections.abc import Iterator
from itertools import groupby

import conllu
from conllu.exceptions import ParseException

from smt.formats.bitext.units import Units
from smt.formats.lines import name_of, read_lines
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike


def read_conllu(path: PathLike, encoding: str | None = None) -> Units:
    return Units(_rows(path, encoding))


def _rows(path: PathLike, encoding: str | None) -> Iterator[dict[str, str]]:
    numbered = enumerate(read_lines(path, encoding), 1)
    for is_blank, group in groupby(numbered, lambda line: not line[1].strip()):
        if is_blank:
            continue
        numbers, lines = zip(*group)
        try:
            sentence = conllu.parse_token_and_metadata("\n".join(lines))
        except ParseException as error:
            raise SmtError(f"{name_of(path)}, sentence at line {numbers[0]}: {error}") from None
        # Links count words, as the ids do. A word such as "t ex" stays one token.
        words = ["\xa0".join(t["form"].split()) for t in sentence if isinstance(t["id"], int)]
        if words:
            text = sentence.metadata.get("text") or _surface(sentence)
            yield {"text": text, "tokens": " ".join(words)}


def _surface(sentence: conllu.TokenList) -> str:
    """A token with a range of ids, such as "du", stands for its words, "de le"."""
    text, covered = "", 0
    for token in sentence:
        first, mark, last = token["id"] if isinstance(token["id"], tuple) else [token["id"]] * 3
        if mark != "." and (first or 0) > covered:
            is_joined = (token.get("misc") or {}).get("SpaceAfter") == "No"
            text, covered = text + token["form"] + " " * (not is_joined), last
    return text.rstrip()
