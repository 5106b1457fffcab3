"""How well confidence ranks lines as sentence chrF does, and the default confidence model.

    python -m experiments.confidence [--write] [--test] MODEL...

Each MODEL is trained on sv-en, in either direction; two tiny ones from the shipped sample are
added. `--write` fits the default on the dev sets of them all, and stores it in the package: give
both systems in both directions. `--test` adds the test sets. Each cell is Spearman's correlation,
and then mean confidence less mean chrF / 100.
"""

import argparse
import json
from dataclasses import replace
from itertools import product

import numpy as np
from sacrebleu.metrics import CHRF

from experiments.harness import data_folder, print_table
from smt import Corpus, ParallelCorpus, Translator, train_translator
from smt.formats.lines import read_lines
from smt.runtime.blas import single_threaded_blas
from smt.system.demo import sample
from smt.system.training.confidence import Graded, fit_confidence
from smt.system.trust.confidence import DEFAULT, Confidence, default_confidence
from smt.system.trust.evidence import Clues, WordEvidence

UNITS = 16
ROUNDS = 5
PULL = 80.0
FOLDS = 4
DOMAINS = ("Europarl", "Tatoeba", "FLORES")  # The dev set has 400 lines of each, in this order.
TESTS = ("test-europarl", "test-tatoeba", "test-flores")


def pairs(translator: Translator, name: str) -> list[list[str]]:
    folder = data_folder() / "sv-en"
    return [list(read_lines(folder / f"{name}.{code}")) for code in translator.reader.languages]


def examples_of(translator: Translator, name: str) -> Graded:
    lines, references = pairs(translator, name)
    source, output = translator.options.protector.read(lines, False), translator.output_words()
    references = [*translator.splitter.split(Corpus.from_lines(references)).lines()]
    return Graded.of(
        translator, source, translator.options.problem(source, output), output, references
    )


def where(examples: Graded, keep: np.ndarray) -> Graded:
    clues, letters, lengths = examples.evidence
    words = np.repeat(keep, lengths)
    evidence = WordEvidence(clues[words], letters[words], lengths[keep])
    return Graded(evidence, examples.matched[words], examples.chrf[keep])


def from_nothing(sets: list[Graded]) -> Confidence:
    shapes = (len(Clues._fields), UNITS), UNITS, 2
    random, examples = np.random.default_rng(0), Graded.join(sets)
    model = Confidence(*(random.normal(0, 0.3, shape) for shape in shapes))
    for _ in range(ROUNDS):
        model = fit_confidence(examples, Confidence(*map(np.zeros, shapes)), model, PULL)
    return model


def measured(confidence, chrf) -> tuple[float, float]:
    def ranks(values):
        _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
        return (np.cumsum(ties) - ties / 2)[places]

    return np.corrcoef(ranks(confidence), ranks(chrf))[0, 1], np.mean(confidence) - np.mean(chrf)


def cell(*measures: tuple[float, float]) -> str:
    return "{:.2f} ({:+.2f})".format(*np.mean(measures, axis=0)) if measures else ""


def cross_validation(devs: dict[str, Graded], clients: dict[str, Graded]):
    """Means over folds. Neither the default nor its tuning sees a line that it is judged on."""
    lines = np.arange(400 * len(DOMAINS))
    domains = [lines // 400 == number for number in range(len(DOMAINS))]
    folds = [lines // 10 % FOLDS != fold for fold in range(FOLDS)]  # Neighbours share a topic.
    *folds, no_flores = [
        (known, from_nothing([where(dev, known) for dev in devs.values()]))
        for known in [*folds, ~domains[-1]]
    ]
    # Tuning takes every so many of the known lines.
    plans = [
        ("default", folds, None),
        ("tuned on 30 lines", folds, 30),
        ("tuned", folds, 1),
        ("tuned, never on FLORES", [no_flores], 1),
    ]
    for (name, dev), (label, splits, every) in product(devs.items(), plans):
        columns = [[] for _ in range(len(DOMAINS) + 1)]
        for known, model in splits:
            if every:
                model = fit_confidence(where(dev, known & (known.cumsum() % every == 0)), model)
            held_out = [where(dev, domain & ~known) for domain in domains]
            for column, part in zip(columns, [*held_out, clients[name]]):
                if len(part.chrf):
                    column.append(measured(model.of(part.evidence), part.chrf))
        yield name, label, *(cell(*column) for column in columns)


def tested(translator: Translator, name: str) -> str:
    """As a user would measure it: by `explain`, and sacreBLEU's chrF of the printed text."""
    lines, references = pairs(translator, name)
    best = [found[0] for found in translator.explain(lines)]
    scores = [CHRF().sentence_score(b.text, [r]).score / 100 for b, r in zip(best, references)]
    return cell(measured([each.confidence for each in best], scores))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--test", action="store_true")
    arguments = parser.parse_args()
    translators = {path: Translator.load(path) for path in arguments.models}
    corpus = ParallelCorpus.from_lines(sample("train.sv"), sample("train.en"))
    for system in ("phrase", "word"):
        translators[f"sample, {system}"] = train_translator(
            corpus, system=system, languages=("sv", "en")
        )
    devs, clients = (
        {path: examples_of(translator, name) for path, translator in translators.items()}
        for name in ("dev", "client/dev")
    )
    print_table(["Model", "Confidence", *DOMAINS, "Client"], cross_validation(devs, clients))
    default = default_confidence()
    if arguments.write:
        default = Confidence(*(part.round(3) for part in from_nothing([*devs.values()])))
        parts = (f'"{name}": {json.dumps(p.tolist())}' for name, p in default._asdict().items())
        DEFAULT.write_text("{\n" + ",\n".join(parts).replace("], ", "],\n  ") + "\n}\n")
    if arguments.test:
        rows = (
            (path, label, *(tested(replace(translator, confidence=model), name) for name in TESTS))
            for path, translator in translators.items()
            for label, model in (
                ("default", default),
                ("tuned", fit_confidence(devs[path], default)),
            )
        )
        print_table(["Model", "Confidence", *TESTS], rows)


if __name__ == "__main__":
    with single_threaded_blas():
        main()
