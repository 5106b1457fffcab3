"""The perplexity of each smoother and learnt model on Europarl, without unknown words.

python -m experiments.lm_perplexity [MODEL ...]
"""

import argparse
from collections.abc import Iterator

from experiments.harness import data_folder, print_table
from smt.lm import perplexities, train_neural, train_ngram
from smt.lm.estimation.smoothing import SMOOTHERS
from smt.lm.neural.architecture import DEFAULT_EPOCHS
from smt.text.corpus import Corpus
from smt.text.splitter import Splitter

MODELS = [*SMOOTHERS, *DEFAULT_EPOCHS]


def rows(names: list[str]) -> Iterator[list[str]]:
    folder = data_folder() / "sv-en"
    corpus = Corpus.read(folder / "train.en")
    options = {"dev": folder / "dev.en", "splitter": Splitter.for_raw_text(corpus, "en")}
    for name in names:
        if name in SMOOTHERS:
            model = train_ngram(corpus, smoothing=name, **options)
        else:
            model = train_neural(corpus, name, **options)
        [result] = perplexities([model], folder / "test-europarl.en")
        yield [name, f"{result.known_perplexity:,.1f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", metavar="MODEL", help=f"any of {', '.join(MODELS)}")
    print_table(["Model", "Perplexity"], rows(parser.parse_args().models or MODELS))
