"""The JSON Lines of `smt align --json`."""

import json
import re
from collections.abc import Iterable

import numpy as np

from smt.formats.links.alignments import Alignments
from smt.formats.links.links import Links, MarkedLinks
from smt.runtime.errors import SmtError

START = re.compile(rb'\s*\{\s*"\w+"\s*:')


def parse_records(lines: Iterable[bytes], name: str) -> Alignments:
    """Tokens and links. Any other field is passed over."""
    sources, targets, links, numbers = [], [], [], []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            sources.append(_line_of(record["source"]))
            targets.append(_line_of(record["target"]))
            links.append(Links.of([record["links"]]).checked())
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError, SmtError):
            raise SmtError(
                f"{name}, line {number}: expected a JSON object with lists of `source` tokens, "
                "`target` tokens and `links`, as smt align --json writes"
            ) from None
        numbers.append(number)
    marked = MarkedLinks.all_sure(Links.join(links)).ordered()
    text = b"".join(sources), b"".join(targets)
    return Alignments(name, marked, text=text, lines=np.array(numbers, np.int64))


def _line_of(tokens: list[str]) -> bytes:
    line = " ".join(tokens).encode()
    if not isinstance(tokens, list) or line.split() != [token.encode() for token in tokens]:
        raise ValueError("not a list of tokens")
    return line + b"\n"
