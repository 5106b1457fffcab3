"""What each ingredient of the phrase-based system adds: take it out, tune again, and test.

    python -m experiments.ingredients MODEL

MODEL is trained on sv-en, either way round, with its dev set.
The p-values are sacreBLEU's paired bootstrap.
"""

import argparse
import logging
from dataclasses import replace

from sacrebleu.metrics import BLEU
from sacrebleu.significance import PairedTest

from experiments.harness import data_folder, print_table
from smt import ParallelCorpus, Translator
from smt.decode.features.agreement import Agreement
from smt.decode.features.language_model import CLASS_MODEL
from smt.decode.features.nnjm import NNJM, NnjmFeature
from smt.decode.features.word_order import WORD_ORDER
from smt.formats.lines import read_lines
from smt.runtime.job import Job
from smt.system.oov.compounds import Compounds
from smt.system.oov.inflections import Inflections
from smt.system.oov.patterns import Patterns
from smt.system.options.entries import DROPPED
from smt.system.options.forms import ABSORBED, JOINED, OTHER_FORM
from smt.system.training.tuning import retuned

SETS = ("dev", "test-europarl", "test-tatoeba", "test-flores")
OFF = dict.fromkeys([OTHER_FORM, ABSORBED, JOINED], -1000.0)  # An option is taken out by its cost.


def variants(full: Translator):
    """Name, translator, and the features to hold at weight 0."""

    def guessing(**changes):
        return replace(full, oov=replace(full.oov, **changes))

    yield "NNJM", replace(full, decoder=full.decoder.replacing(NnjmFeature())), NNJM
    yield "Agreement", replace(full, decoder=full.decoder.replacing(Agreement())), Agreement.WEIGHTS
    yield "Class model", full, [CLASS_MODEL]
    yield "The order model's score", full, [WORD_ORDER]
    yield "Dropped words", full, [DROPPED]
    for name, feature in ("Other forms", OTHER_FORM), ("Absorbing", ABSORBED), ("Joining", JOINED):
        yield name, full, [feature]
    yield "All guesses", replace(full, oov=None), []
    yield "Inflections", guessing(inflections=Inflections({})), []
    yield "Genitives and number patterns", guessing(patterns=Patterns({}, {})), []
    yield "Linking letters in compounds", guessing(compounds=Compounds([("", "", 0.5)], None)), []
    yield "Cognates", guessing(cognates=None), []


def main(model: str) -> None:
    logging.getLogger("sacrebleu").setLevel(logging.ERROR)
    folder, full = data_folder() / "sv-en", Translator.load(model)
    dev = ParallelCorpus.read(*(folder / f"dev.{side}" for side in full.reader.languages))
    sources, references = (
        [list(read_lines(folder / f"{name}.{side}")) for name in SETS]
        for side in full.reader.languages
    )
    outputs = [full.translate(lines) for lines in sources]

    def compared(name, translations):
        cells = [name]
        for ours, other, truth in zip(outputs, translations, references):
            test = PairedTest([("all", ours), (name, other)], {"BLEU": BLEU()}, [truth], "bs")
            whole, less = test()[1]["BLEU"]
            change = f"{less.score - whole.score:+.2f} (p = {less.p_value:.3f})"
            cells.append("same" if ours == other else change)
        return cells

    def rows():
        scores = (BLEU().corpus_score(ours, [truth]) for ours, truth in zip(outputs, references))
        yield ["Nothing", *(f"{each.score:.2f}" for each in scores)]
        for name, translator, zeros in variants(full):
            weights = translator.decoder.weights | {name: OFF.get(name, 0.0) for name in zeros}
            translator = replace(translator, decoder=replace(translator.decoder, weights=weights))
            translator = retuned(translator, dev, Job.current(), zeros)
            yield compared(name, [translator.translate(lines) for lines in sources])
        # A space after it keeps a line from being taken for a quoted spreadsheet cell.
        padded = [full.translate([f"{line} " for line in lines]) for lines in sources]
        yield compared("Unquoting spreadsheet cells", padded)

    print_table(["Without", *SETS], rows())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    main(parser.parse_args().model)
