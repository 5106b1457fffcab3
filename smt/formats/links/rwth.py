"""RWTH's gold alignments: `SENT: N`, and then a line of `S i j` or `P i j` for each link."""

import re
from collections.abc import Iterable

import numpy as np

from smt.formats.links.alignments import Alignments
from smt.formats.links.links import MAX_POSITION
from smt.formats.links.pharaoh import parse_links
from smt.runtime.errors import SmtError

HEADER = re.compile(rb"\s*SENT:\s*(\d{1,15})\s*$", re.I)
_LINK = re.compile(rb"\s*([SP])\s+(\d{1,5})\s+(\d{1,5})\s*", re.I)


def parse_rwth(lines: Iterable[bytes], name: str) -> Alignments:
    """The first line that is not blank is a header. Positions count from 0."""
    pairs: list[list[bytes]] = []
    starts, due = [], None
    for number, line in enumerate(lines, 1):
        if header := HEADER.match(line):
            if due not in (None, int(header[1])):
                raise SmtError(f"{name}, line {number}: expected `SENT: {due}`")
            due = int(header[1]) + 1
            pairs.append([])
            starts.append(number)
        elif (link := _LINK.fullmatch(line)) and max(int(link[2]), int(link[3])) <= MAX_POSITION:
            pairs[-1].append(link[2] + (b"-" if link[1] in b"Ss" else b"?") + link[3])
        elif line.strip():
            raise SmtError(
                f"{name}, line {number}: expected `SENT: N`, `S i j` or `P i j`, with positions "
                f"up to {MAX_POSITION:,}"
            )
    marked = parse_links(b"".join(b" ".join(links) + b"\n" for links in pairs), name)
    return Alignments(name, marked, lines=np.array(starts, np.int64))
