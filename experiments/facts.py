"""How often Swedish-English translations break a fact, and how often a warning says so.

    python -m experiments.facts MODEL [SET...]

The sets default to test-flores. The reference decides what had to survive. English words are those
of Debian's wamerican-large and wbritish-large.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

from experiments.harness import data_folder, print_table
from smt import Translator
from smt.formats.lines import read_lines

SWEDISH_NEGATORS = "inte ej icke aldrig ingen inget inga ingenting ingenstans varken utan"
ENGLISH_NEGATORS = "not cannot no non never nobody nothing none nowhere neither nor without"
_CONTRACTED = re.compile(r"\w+n['’]t\b")


def spellings(line: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", _CONTRACTED.sub("not", line)))


def numbers(line: str) -> set[str]:
    """Without their marks, which differ between the languages."""
    found = re.findall(r"\d+(?:[ \N{NO-BREAK SPACE},.:]\d+)*", line)
    return {re.sub(r"\D", "", number) for number in found}


def is_negated(line: str, negators: str) -> bool:
    return not spellings(line.lower()).isdisjoint(negators.split())


def broken_facts(source: str, output: str, reference: str) -> dict[str, bool]:
    """Only the kinds that this line can test."""
    outcomes = {}
    if names := {w for w in spellings(source) & spellings(reference) if w[0].isupper() and w[2:]}:
        outcomes["A name lost"] = not names <= spellings(output)
    if values := numbers(source) & numbers(reference):
        outcomes["A number lost"] = not values <= numbers(output)
    negative = is_negated(source, SWEDISH_NEGATORS)
    if negative == is_negated(reference, ENGLISH_NEGATORS):
        kind = "A negation lost" if negative else "A negation added"
        outcomes[kind] = negative != is_negated(output, ENGLISH_NEGATORS)
    return outcomes


def strange_words(source: str, output: str, reference: str, english: set[str]) -> dict[str, bool]:
    strange = set(filter(str.islower, spellings(output) - spellings(reference) - english))
    return {
        "An invented word": not strange <= spellings(source),
        "A Swedish word left": not strange.isdisjoint(spellings(source)),
    }


def shares(lines: list[dict[str, bool]]) -> dict[str, float]:
    """In percent, of the lines that test each kind."""
    tested = Counter(kind for line in lines for kind in line)
    return {kind: 100 * sum(line.get(kind, 0) for line in lines) / n for kind, n in tested.items()}


def main(model: str, sets: list[str]) -> None:
    translator, lists = Translator.load(model), Path("/usr/share/dict")
    english = {
        word
        for variety in ("american", "british")
        for word in (lists / f"{variety}-english-large").read_text("utf-8").lower().split()
    }
    for name in sets:
        sources, references = (
            list(read_lines(data_folder() / f"sv-en/{name}.{side}")) for side in ("sv", "en")
        )
        lines = []
        for source, (best, *_), reference in zip(sources, translator.explain(sources), references):
            texts = source, best.text, reference
            outcomes = broken_facts(*texts) | strange_words(*texts, english)
            kind = "Flagged, of faulty lines" if any(outcomes.values()) else "Flagged, of the rest"
            lines.append(outcomes | {kind: bool(best.warnings)})
        rows = ([kind, f"{share:.1f}%"] for kind, share in sorted(shares(lines).items()))
        print_table(["Share of lines", name], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("sets", nargs="*", default=["test-flores"])
    main(**vars(parser.parse_args()))
