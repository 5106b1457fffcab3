"""Corpora with junk mixed in, for the study of `smt align --keep`."""

import gettext
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

from experiments.alignment import lines_of
from experiments.harness import data_folder
from smt.formats.lines import read_lines

LOCALES = Path("/usr/share/locale")
KINDS = "good", "third language", "two others", "swapped", "copy"

Pair = tuple[str, str]


@cache
def pairs_of(name: str) -> list[Pair]:
    """An alignment set, `raw` Swedish, or `LANG.mo` for this system's message catalogues."""
    if name == "raw":
        return [*zip(*(read_lines(data_folder() / f"sv-en/train.{s}") for s in ("sv", "en")))]
    if not name.endswith(".mo"):
        return [*zip(lines_of(name, "src"), lines_of(name, "en"))]
    messages: dict[str, str] = {}
    for path in sorted((LOCALES / name.removesuffix(".mo")).glob("LC_MESSAGES/*.mo")):
        if not path.name.startswith("iso"):  # Those are lists of names.
            with path.open("rb") as file, suppress(ValueError, IndexError):  # A bad header.
                messages |= vars(gettext.GNUTranslations(file))["_catalog"]
    pairs = ((text, key.split("\4")[-1]) for key, text in messages.items() if isinstance(key, str))
    lines = ((" ".join(left.split()), " ".join(right.split())) for left, right in pairs)
    return [pair for pair in lines if all(pair) and max(map(len, pair)) < 400]


def with_junk(name: str, size: int, others: tuple[str, str], each: int) -> list[tuple[str, Pair]]:
    """`size` pairs of a corpus, and `each` of every kind of junk, shuffled. Each has its kind."""
    random = np.random.default_rng(0)

    def drawn(name: str) -> list[Pair]:
        return [pairs_of(name)[n] for n in random.permutation(len(pairs_of(name)))]

    good, third, fourth = map(drawn, (name, *others))
    spare = (pair for pair in good if pair[0].lower() != pair[1].lower())
    groups = (
        good[::-1][: min(size, len(good) - 2 * each)],
        [pair for pair in third if pair[0] != pair[1]][:each],
        [(left[0], right[0]) for left, right in zip(third[::-1], fourth)][:each],
        [pair[::-1] for pair in islice(spare, each)],
        [(pair[n % 2], pair[n % 2]) for n, pair in enumerate(islice(spare, each))],
    )
    mixed = [(kind, pair) for kind, pairs in zip(KINDS, groups) for pair in pairs]
    return [mixed[n] for n in random.permutation(len(mixed))]
