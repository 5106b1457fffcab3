"""Moses's files: `moses.ini`, phrase and reordering tables, and its escapes."""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from smt.formats.lines import name_of, read_blocks, read_lines
from smt.formats.links.links import Links
from smt.formats.links.pharaoh import parse_links
from smt.formats.scan import LINE_FEED, is_space
from smt.runtime.arrays import Bytes, Float32s, Int64s
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.runtime.jit.kernel import inlined, kernel

_LOWEST_SCORE = -100.0
_LARGEST_WEIGHT = 1e6  # Far above any tuned one, and far from overflowing a score.
_BAR = ord("|")


@dataclass
class IniFeature:
    """A line of [feature], with its line of [weight]."""

    kind: str
    name: str
    settings: dict[str, str] = field(default_factory=dict)
    weights: list[float] = field(default_factory=list)


class Ini(NamedTuple):
    features: list[IniFeature]
    sections: dict[str, list[str]]  # The lines of every section but [feature] and [weight].


def read_ini(path: PathLike, encoding: str | None = None) -> Ini:
    name = name_of(path)
    sections: dict[str, list[str]] = {}
    lines = None
    for number, whole in enumerate(read_lines(path, encoding), 1):
        line = whole.partition("#")[0].strip()
        if line.startswith("[") and line.endswith("]"):
            lines = sections.setdefault(line[1:-1].strip(), [])
        elif line:
            if lines is None:
                raise SmtError(f"{name}, line {number}: expected a [section] of a moses.ini")
            lines.append(line)
    if "feature" not in sections:
        raise SmtError(f"{name} has no [feature] section, which Moses 2.0 and later write")
    features = _features(sections.pop("feature"), name)
    for line in sections.pop("weight", []):
        feature, _, values = line.partition("=")
        try:
            weights = [float(value) for value in values.split()]
            features[feature.strip()].weights += weights
        except (KeyError, ValueError):
            raise SmtError(f"{name}: expected a feature's name and weights in {line!r}") from None
        if not all(abs(weight) <= _LARGEST_WEIGHT for weight in weights):
            raise SmtError(f"{name}: expected weights within ±{_LARGEST_WEIGHT:,.0f} in {line!r}")
    return Ini(list(features.values()), sections)


def _features(lines: list[str], file: str) -> dict[str, IniFeature]:
    """By name. One that has none is numbered among its kind."""
    features: dict[str, IniFeature] = {}
    earlier: Counter[str] = Counter()
    for kind, *pairs in map(str.split, lines):
        settings = {key: value for key, _, value in (pair.partition("=") for pair in pairs)}
        name = settings.pop("name", f"{kind}{earlier[kind]}")
        if name in features:
            raise SmtError(f"{file} has two features called {name}")
        features[name] = IniFeature(kind, name, settings)
        earlier[kind] += 1
    return features


def format_ini(ini: Ini) -> str:
    sections = dict(ini.sections)
    sections["feature"] = [
        " ".join([each.kind, f"name={each.name}", *(f"{k}={v}" for k, v in each.settings.items())])
        for each in ini.features
    ]
    sections["weight"] = [
        f"{each.name}= {' '.join(f'{weight:.6g}' for weight in each.weights)}"
        for each in ini.features
    ]
    return "\n".join(f"[{name}]\n" + "\n".join(lines) + "\n" for name, lines in sections.items())


class Rows(NamedTuple):
    """Some lines of a table, by column. The texts have a line for each."""

    sources: bytes
    targets: bytes
    log_scores: Float32s
    links: Links


def read_table(path: PathLike, width: int, encoding: str | None = None) -> Iterator[Rows]:
    """A phrase or reordering table with `width` scores on each line."""
    first_line, empty = 1, True
    for block in read_blocks(path, encoding):
        if not block.isspace():
            if not (rows := _parse(block, width)):
                lines = enumerate(io.BytesIO(block), first_line)
                bad = next(n for n, line in lines if not (line.isspace() or _parse(line, width)))
                raise SmtError(
                    f"{name_of(path)}, line {bad}: expected source ||| target ||| {width} scores "
                    "of 0 or more, then any links, as in ||| 0-0 1-1"
                )
            yield rows
            empty = False
        first_line += block.count(b"\n")
    if empty:
        raise SmtError(f"{name_of(path)} is empty")


def _parse(block: bytes, width: int) -> Rows | None:
    """None if any line is wrong."""
    columns, sizes = np.empty((4, len(block)), np.uint8), np.zeros(4, np.int64)
    count = _split_columns(np.frombuffer(block, np.uint8), columns, sizes)
    sources, targets, numbers, links = (text[:size].tobytes() for text, size in zip(columns, sizes))
    if not count or numbers.isspace():
        return None
    try:
        scores = np.loadtxt(io.BytesIO(numbers), comments=None, ndmin=2, encoding="ascii")
        parsed = parse_links(links).links
    except (ValueError, SmtError):
        return None
    if scores.shape != (count, width) or not ((scores >= 0) & (scores < np.inf)).all():
        return None
    logs = np.log(np.maximum(scores, np.exp(_LOWEST_SCORE))).astype(np.float32)
    return Rows(sources, targets, logs, parsed)


@kernel
def _split_columns(text: Bytes, columns: Bytes, sizes: Int64s) -> int:
    """Copy each line's first fields, one to each of `columns`, passing over blank lines.

    Returns the number of lines copied, or 0 if one has an empty first field.
    """
    count = place = 0
    while place < len(text):
        if is_space(text[place]):
            place += 1
            continue
        for column in range(len(columns)):
            size = sizes[column]
            while text[np.uint64(place)] != LINE_FEED and not _at_separator(text, place):
                columns[column, np.uint64(size)] = text[np.uint64(place)]
                size, place = size + 1, place + 1
            if column == 0 and size == sizes[0]:
                return 0
            columns[column, size], sizes[column] = LINE_FEED, size + 1
            place += 3 * (text[place] != LINE_FEED)
        while text[np.uint64(place)] != LINE_FEED:
            place += 1
        count += 1
    return count


@inlined
def _at_separator(text: Bytes, place: int) -> bool:
    return bool(text[np.uint64(place)] == _BAR and text[place + 1] == _BAR == text[place + 2])


def format_rows(
    sources: Sequence[str], targets: Sequence[str], log_scores: Float32s, links: Sequence[str] = ()
) -> bytes:
    """Lines of a table. The phrases are already escaped."""
    columns = [sources, targets, *np.exp(log_scores.T, dtype=np.float64).tolist()]
    layout = "%s ||| %s |||" + " %.5g" * log_scores.shape[1] + (" ||| %s\n" if links else "\n")
    return "".join(map(layout.__mod__, zip(*columns, *([links] if links else [])))).encode()
