"""What each ingredient of the default aligner adds, and how well `--keep` finds junk.

python -m experiments.alignment_details ingredients | filtering | junk
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from shlex import quote

import numpy as np

from experiments.alignment import COMMANDS, PROGRAMS, error_rate, lines_of, write_corpus
from experiments.alignment_junk import KINDS, with_junk
from experiments.harness import installed, print_table, run
from smt.align import MODELS, Aligner
from smt.align.corpus.filtering import LanguageFilter
from smt.align.links import PASSING_SCORE
from smt.text.parallel import ParallelCorpus

STUDIED = "da", "es", "hu", "sv", "fr100k"
# A corpus, its size, the other languages, and the pairs of each kind of junk. None was tuned on.
JUNK = [
    ("raw", 50_000, ("da", "fr100k"), 1000),
    ("raw", 3000, ("da", "fr100k"), 5),
    ("raw", 3000, ("de.mo", "es"), 500),
    ("sv", 10_000, ("da", "hu"), 300),
    ("da", 1200, ("sv", "es"), 50),
    ("es", 1200, ("fr100k", "da"), 50),
    ("sv.mo", 20_000, ("de.mo", "fr.mo"), 1000),
    ("sv.mo", 20_000, ("da.mo", "nn.mo"), 1000),
    ("ja.mo", 10_000, ("ko.mo", "zh_TW.mo"), 500),
    ("uk.mo", 10_000, ("ru.mo", "bg.mo"), 500),
]
WITHOUT = {
    "Nothing": {},
    "Agreement": {"agreement": False},
    "Leave-one-out": {"leave_one_out": False},
    "Prefixes and suffixes": {"forms": (0,), "smoothing": (5,)},
    "Spelling": {"spelling": 0.0},
    "Jumps by word": {"word_jumps": 0.0},
    "Frequent words' resistance to a second link": {"crowding": 0.0},
    "Last words": {"last_words": 1.0},
    "Consultation and fertility": {"consult": False},
    "Attachment": {"attach": False},
    "Sampling": {"samples": ()},
}


def corpus_named(name: str) -> ParallelCorpus:
    return ParallelCorpus.from_lines(lines_of(name, "src"), lines_of(name, "en"))


def ingredients() -> None:
    corpora = {name: corpus_named(name) for name in STUDIED}

    def rows() -> Iterator[list[str]]:
        for label, change in WITHOUT.items():
            rates = []
            for name, corpus in corpora.items():
                aligner = Aligner.train(corpus, replace(MODELS["joint"], **change))
                links = aligner.align(corpus.where(np.arange(len(corpus)) < 1200))
                rates.append(error_rate(name, links))
            yield [label, *(f"{rate:.1f}" for rate in [*rates, np.mean(rates)])]

    print_table(["Without", *STUDIED, "Mean"], rows())


def area_under_curve(good: np.ndarray, bad: np.ndarray) -> float:
    """The chance that a good pair outscores a bad one, a tie counting half."""
    below = sum(np.searchsorted(np.sort(bad), good, side).mean() for side in ("left", "right"))
    return float(below / 2 / len(bad))


def filtering() -> None:
    """Shuffle the targets of a tenth of the Swedish pairs, and have each tool score them all."""
    source, target = (np.array(list(lines_of("sv", side)), object) for side in ("src", "en"))
    moved = np.random.default_rng(0).permutation(len(source))[: len(source) // 10]
    target[moved] = target[np.roll(moved, 1)]
    bad = np.isin(np.arange(len(source)), moved)
    lengths = [np.array([len(line.split()) for line in side]) for side in (target, source)]
    scores = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder, here = Path(scratch), f"cd {quote(scratch)}; "
        write_corpus(folder, iter(source), iter(target))
        run(f"{here}{COMMANDS['smt']} --scores scores")
        scores["smt"] = np.loadtxt(folder / "scores")
        if installed(*PROGRAMS["fast_align"]):
            outputs = (run(f"{here}fast_align -i both -dovs {flag}").out for flag in ("", "-r"))
            sums = [[float(line.split()[-1]) for line in out.splitlines()] for out in outputs]
            scores["fast_align"] = (np.array(sums) / lengths).mean(axis=0)
        if installed(*PROGRAMS["eflomal"]):
            run(f"{here}{COMMANDS['eflomal']} -F ahead -R back")
            scores["eflomal"] = -np.loadtxt(folder / "ahead") - np.loadtxt(folder / "back")
    areas = ((tool, area_under_curve(each[~bad], each[bad])) for tool, each in scores.items())
    print_table(["Tool", "ROC AUC"], ((tool, f"{area:.4f}") for tool, area in areas))
    kept = scores["smt"] >= PASSING_SCORE
    print(f"\n--keep passes {kept[~bad].mean():.1%} of the good, {kept[bad].mean():.1%} of the bad")


def junk() -> None:
    """The percentage of each kind that `--keep` passes, by score alone and with its filter."""

    def rows() -> Iterator[list[str]]:
        for name, size, others, each in JUNK:
            kinds, pairs = zip(*with_junk(name, size, others, each))
            corpus, start = ParallelCorpus.from_lines(*zip(*pairs)), time.process_time()
            scored = Aligner.train(corpus).explain(corpus).scores >= PASSING_SCORE
            middle = time.process_time()
            faults = LanguageFilter.of_corpus(corpus, (None, None)).faults(corpus)
            seconds = f"{middle - start:.1f} + {time.process_time() - middle:.1f}"
            kept = scored & ~np.any([*faults.values()], axis=0)
            masks = (np.array(kinds) == kind for kind in KINDS)
            shares = (f"{100 * scored[m].mean():.2f} → {100 * kept[m].mean():.2f}" for m in masks)
            yield [
                f"{name}, {kinds.count('good'):,}",
                f"{', '.join(others)}, {each:,}",
                *shares,
                seconds,
            ]

    print_table(["Corpus", "Junk, of each kind", *KINDS, "CPU seconds"], rows())


def main() -> None:
    studies = {study.__name__: study for study in (ingredients, filtering, junk)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=studies)
    studies[parser.parse_args().study]()


if __name__ == "__main__":
    main()
