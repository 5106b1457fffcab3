"""Every model's perplexity by order and corpus size, and a check of Good-Turing's counts.

    python -m experiments.lm_study FOLDER

FOLDER keeps the learnt models, so that a second run is quick, and gets the plot.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from experiments.harness import data_folder, print_table
from smt.formats.lines import read_blocks
from smt.lm import (
    LanguageModel,
    Mixture,
    load_language_model,
    perplexities,
    save_language_model,
    train_neural,
    train_ngram,
)
from smt.lm.estimation.good_turing import simple_good_turing, turing_counts
from smt.lm.estimation.smoothing import DEFAULT_SMOOTHING, SMOOTHERS, STUPID_BACKOFF
from smt.lm.model import with_stops
from smt.lm.neural.architecture import DEFAULT_EPOCHS
from smt.text.corpus import Corpus
from smt.text.splitter import Splitter

ORDERS = range(1, 6)
STEPS = (16, 4, 1)  # Smaller corpora are every 16th and every 4th sentence.
MIXED = "lstm + modified-kneser-ney"


@dataclass
class Study:
    """All models know the whole corpus's words, so all are judged on the same test tokens."""

    corpus: Corpus
    dev: Corpus
    test: Path
    folder: Path

    def __post_init__(self) -> None:
        splitter = Splitter.for_raw_text(self.corpus, "en")
        words = splitter.split(self.corpus).vocabulary.words
        self.options = {"dev": self.dev, "splitter": splitter, "vocabulary": words}

    def part(self, step: int) -> Corpus:
        chosen = self.corpus.sentences.take(np.arange(0, len(self.corpus), step))
        return self.corpus.with_sentences(chosen)

    def model(self, name: str, step: int, order: int = 5) -> LanguageModel:
        if name in SMOOTHERS:
            return train_ngram(self.part(step), order, smoothing=name, **self.options)
        if name == MIXED:
            return Mixture([self.model(each, step) for each in name.split(" + ")]).fit(self.dev)
        path = self.folder / f"{name}-{step}"
        if not path.exists():
            save_language_model(train_neural(self.part(step), name, **self.options), path)
        return load_language_model(path)

    def perplexity(self, name: str, step: int, order: int = 5) -> float:
        model = self.model(name, step, order)
        return perplexities([model], read_blocks(self.test))[0].known_perplexity


def plot(by_order: dict, by_size: dict, sizes: list[int], path: Path) -> None:
    figure = Figure((11, 4.5), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    for name, values in by_size.items():
        if min(values) < 900 and name != STUPID_BACKOFF:  # Others are off the scale.
            style = "o-" if name in by_order else "s--"
            [line] = right.plot(
                sizes, values, style, label=name, color="k" if name == MIXED else None
            )
            if name in by_order:
                left.plot(ORDERS, by_order[name], "o-", color=line.get_color())
    ticks = [60, 100, 150, 200, 300, 500, 800]
    left.set(xlabel="Order", xticks=ORDERS, ylabel="Perplexity", yscale="log", ylim=(55, 900))
    left.set_yticks(ticks, map(str, ticks))
    right.set(xlabel="Training words (n-grams at order 5)", xscale="log")
    right.set_xticks(sizes, [f"{size:,}" for size in sizes])
    right.minorticks_off()
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(path, metadata={"Date": None})


def good_turing_rows(corpus: Corpus) -> Iterator[list[str]]:
    """Bigram counts from one random half of the sentences, and their means in the other half."""
    stop = len(corpus.vocabulary)
    shuffled = np.random.default_rng(0).permutation(len(corpus))
    halves = [with_stops(corpus.sentences.take(shuffled[first::2]), stop) for first in (0, 1)]
    train, held_out = (half[:-1].astype(np.int64) * (stop + 1) + half[1:] for half in halves)
    bigrams, numbers = np.unique(np.concatenate([train, held_out]), return_inverse=True)
    counts, later = (
        np.bincount(n, minlength=len(bigrams)) for n in np.split(numbers, [len(train)])
    )
    frequencies = np.bincount(counts)
    frequencies[0] = (stop + 1) ** 2 - np.count_nonzero(counts)
    turing, simple = turing_counts(frequencies), simple_good_turing(frequencies)
    simple[0] = turing[0]
    for r in range(10):
        mean = later[counts == r].sum() / frequencies[r] * len(train) / len(held_out)
        yield [str(r), f"{frequencies[r]:,}", *(f"{x:.3g}" for x in (turing[r], simple[r], mean))]


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    data = data_folder()
    corpus, dev = (Corpus.read(data / f"sv-en/{name}.en") for name in ("train", "dev"))
    study = Study(corpus, dev, data / "sv-en/test-europarl.en", folder)
    by_order = {name: [study.perplexity(name, 1, n) for n in ORDERS] for name in SMOOTHERS}
    names = [*SMOOTHERS, *DEFAULT_EPOCHS, MIXED]
    by_size = {name: [study.perplexity(name, step) for step in STEPS] for name in names}
    sizes = [len(study.part(step).sentences.words) for step in STEPS]
    for header, table in (map(str, ORDERS), by_order), (map("{:,}".format, sizes), by_size):
        rows = ([name, *(f"{x:,.1f}" for x in values)] for name, values in table.items())
        print_table(["Model", *header], rows)
    gain = 1 - by_size[MIXED][-1] / by_size[DEFAULT_SMOOTHING][-1]
    print(f"\nThe mixture is {gain:.1%} below modified Kneser-Ney.")
    plot(by_order, by_size, sizes, folder / "lm-perplexity.svg")
    hansards = Corpus.read(data / "align/fr-en/train.en.xz")
    header = ["Count", "Bigrams", "Good-Turing", "Simple Good-Turing", "Held-out mean"]
    print_table(header, good_turing_rows(hansards))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    main(parser.parse_args().folder)
