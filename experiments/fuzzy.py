"""BLEU by band of similarity, for the bare fuzzy match, the model alone and the repaired match.

    python -m experiments.fuzzy [--test | --held-out] [--show N] MODEL...

The memory is sv-en/client/memory, and the text is client/dev, or with `--test` client/job. Few of
those lines are in the top band, so `--held-out` takes every fifth entry out of the memory as the
text instead; a model must then not have been trained on those. A line's band is that of its closest
entry as a whole. The bare match is that entry's translation, and in the lowest band a line may have
none. `--show` also prints N repaired lines, evenly spaced.
"""

import argparse
import time

from sacrebleu import corpus_bleu

from experiments.harness import data_folder, print_table
from smt import Translator
from smt.documents import DocumentTranslator, Memory
from smt.formats.lines import read_lines

BANDS = {"85-99": range(85, 100), "70-84": range(70, 85), "50-69": range(50, 70)}
BANDS |= {"0-49": range(50), "All": range(100)}


def sides(name: str) -> list[list[str]]:
    folder = data_folder() / "sv-en/client"
    return [list(read_lines(folder / f"{name}.{code}")) for code in ("sv", "en")]


def translated(model: Translator, lines: list[str], memory: Memory | None) -> list[str]:
    documents, start = DocumentTranslator(model, memory=memory), time.process_time()
    text = documents.translate_bytes("\n".join(lines).encode(), "text").decode()
    print(f"{documents.tally}; {time.process_time() - start:.1f} s of CPU")
    return text.split("\n")


def rows(percents: list[int], references: list[str], systems: list[list[str]]):
    for name, band in BANDS.items():
        chosen = [n for n, percent in enumerate(percents) if percent in band]
        wanted, *outputs = ([lines[n] for n in chosen] for lines in (references, *systems))
        yield name, len(chosen), *(f"{corpus_bleu(own, [wanted]).score:.1f}" for own in outputs)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--test", action="store_true")
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--show", type=int, default=0)
    arguments = parser.parse_args()
    pairs = list(zip(*sides("memory")))
    lines, references = sides("job" if arguments.test else "dev")
    if arguments.held_out:
        lines, references = map(list, zip(*pairs[::5]))
        del pairs[::5]
    closest = [own[0] if own else (0, "", "") for own in Memory(pairs, fuzzy=1).similar(lines)]
    percents, sources, bare = map(list, zip(*closest))
    for path in arguments.models:
        model, memories = Translator.load(path), (None, Memory(pairs, fuzzy=100), Memory(pairs))
        outputs = [translated(model, lines, memory) for memory in memories]
        header = [path, "Lines", "Bare match", "Model alone", "With exact matches", "Repaired"]
        print_table(header, rows(percents, references, [bare, *outputs]))
        repaired = [n for n, percent in enumerate(percents) if percent >= 50]
        for step in range(arguments.show):
            n = repaired[step * len(repaired) // arguments.show]
            print(f"\n{lines[n]}\n  {percents[n]}%: {sources[n]} → {bare[n]}")
            print(f"  Repaired: {outputs[-1][n]}\n  Reference: {references[n]}")


if __name__ == "__main__":
    main()
