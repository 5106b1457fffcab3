"""Choose pairs of the training text to tune on, when the user gives no dev set."""

from pathlib import Path

import numpy as np

from smt.runtime.arrays import Bools
from smt.runtime.errors import SmtError
from smt.text.corpora.cleaning import clean, unrepeated
from smt.text.corpora.left_out import Parts
from smt.text.parallel import ParallelCorpus

_HELD_OUT = 1_500
_LEAST_TO_HOLD_OUT = 30_000
_LEAST_TO_TUNE_ON = 30
_SPACING, _IN_DOMAIN_SPACING = 20, 5  # At most one pair in so many is taken.


def held_out_of(corpus: ParallelCorpus, parts: Parts, in_domain: str | None) -> Bools | None:
    """Evenly spaced pairs of the tokenised corpus, or of the part that has this file."""
    if in_domain is None and len(corpus) < _LEAST_TO_HOLD_OUT:
        return None
    lengths = np.array([part.length for part in parts])
    if in_domain is None:
        # A small corpus beside a large one, such as corrections, is no guide to the job.
        spare, spacing = lengths >= min(_LEAST_TO_HOLD_OUT, lengths.max() / 2), _SPACING
    else:
        spare, spacing = _named(parts, in_domain), _IN_DOMAIN_SPACING
    # A pair with a copy in the training text would be translated from memory.
    numbers = np.flatnonzero(spare.repeat(lengths) & clean(corpus).keep & unrepeated(corpus))
    chosen = np.zeros(len(corpus), np.bool_)
    chosen[numbers[:: max(len(numbers) // _HELD_OUT, spacing)]] = True
    if np.count_nonzero(chosen) >= _LEAST_TO_TUNE_ON:
        return chosen
    if in_domain is not None:
        raise SmtError(
            f"--in-domain needs {_LEAST_TO_TUNE_ON * spacing} usable pairs that occur only once, "
            f"and {in_domain} has {len(numbers)}; give so few to `smt learn` instead"
        )
    return None


def _named(parts: Parts, file: str) -> Bools:
    wanted = Path(file).resolve()
    found = np.array([wanted in _paths(part.name) for part in parts])
    if not found.any():
        names = "; ".join(part.name for part in parts)
        raise SmtError(f"--in-domain takes a file of one of the corpora ({names}), not {file}")
    return found


def _paths(name: str) -> list[Path]:
    """A part is named after one file, or after two with "and" between them."""
    pieces = name.split(" and ")
    sides = (side for cut in range(len(pieces)) for side in (pieces[:cut], pieces[cut:]) if side)
    return [Path(" and ".join(side)).resolve() for side in sides]
