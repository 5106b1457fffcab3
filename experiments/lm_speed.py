"""5-grams on the 20M words of the Hansards, beside KenLM: python -m experiments.lm_speed"""

import argparse
import contextlib
import importlib.util
import json
import lzma
import os
import shlex
import shutil
import tempfile
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path

from experiments.harness import SMT, data_folder, installed, print_table, run
from smt.lm import load_language_model

LM = shlex.join([*SMT, "lm"])
KENLM_FORMS = {"KenLM": "kenlm.bin", "Its 8-bit trie": "trie.bin", "With -a 22": "smallest.bin"}


def commands(test: Path) -> Iterator[list[str]]:
    run(f"{LM} train {test} -o small.arpa; {LM} convert small.arpa -o small")  # Compile first.
    run(f"{LM} perplexity small {test}")
    run(f"{LM} convert small -o compact --compact; {LM} perplexity compact {test}")
    peers = [None] * 7
    if installed("lmplz", "build_binary", "query"):
        estimate = run("lmplz -o 5 -S 2G -T . < text > kenlm.arpa", 2)
        convert = run("build_binary kenlm.arpa kenlm.bin", 2)
        both = estimate._replace(seconds=estimate.seconds + convert.seconds)
        query = run("query -v summary kenlm.bin < text", 2)
        quantize = run("build_binary -q 8 -b 8 -T . trie kenlm.arpa trie.bin")
        run("build_binary -a 22 -q 8 -b 8 -T . trie kenlm.arpa smallest.bin")
        query_trie = run("query -v summary trie.bin < text", 2)
        peers = [both, estimate, convert, query, query, quantize, query_trie]
    arpa = "kenlm.arpa" if peers[0] else "smt.arpa"
    os.sync()  # Writing the peer's files back would otherwise be charged to the next command.
    tasks = {
        "Text to a model": f"{LM} train text -o model",
        "Text to ARPA": f"{LM} train text -o smt.arpa",
        "ARPA to a model": f"{LM} convert {arpa} -o converted",
        "Scoring the text": f"{LM} perplexity model text",
        "The same, one thread": f"{LM} perplexity model text --threads 1",
        "ARPA to a compact model": f"{LM} convert {arpa} -o compact --compact",
        "Scoring the text with that": f"{LM} perplexity compact text",
        "With that, one thread": f"{LM} perplexity compact text --threads 1",
    }
    for (task, command), peer in zip(tasks.items(), [*peers, peers[-1]]):
        own = run(command, 2)
        row = [task, f"{own.seconds:.2f} s", f"{own.megabytes:,.0f} MB"]
        if peer:
            row += [f"{peer.seconds:.2f} s", f"{peer.megabytes:,.0f} MB"]
            row.append(f"{peer.seconds / own.seconds:.1f}x")
        yield row


def microseconds_a_word(score: Callable[[str], float], lines: list[str]) -> str:
    seconds = min(timeit.repeat(lambda: list(map(score, lines)), number=1, repeat=5))
    return f"{1e6 * seconds / sum(len(line.split()) for line in lines):.2f} µs"


def models(test: Path) -> Iterator[list[str]]:
    lines = test.read_text("utf-8").splitlines()
    for label, name in ("smt", "model"), ("smt, compact", "compact"):
        [result] = json.loads(run(f"{LM} perplexity {name} {test} --json").out)
        size = sum(file.stat().st_size for file in Path(name).iterdir())
        speed = microseconds_a_word(load_language_model(name).score, lines)
        yield [label, f"{result['perplexity']:.4f}", f"{size / 1e6:.0f} MB", speed]
    for label, name in KENLM_FORMS.items():
        if Path(name).exists():
            perplexity = float(run(f"query -v summary {name} < {test}").out.split()[3])
            speed = "no module"
            if importlib.util.find_spec("kenlm"):
                speed = microseconds_a_word(__import__("kenlm").Model(name).score, lines)
            yield [label, f"{perplexity:.4f}", f"{Path(name).stat().st_size / 1e6:.0f} MB", speed]


def main() -> None:
    hansards = data_folder() / "align/fr-en"
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        with lzma.open(hansards / "train.en.xz") as packed, Path("text").open("wb") as text:
            shutil.copyfileobj(packed, text)
        test = Path(shutil.copy(hansards / "test.en", "test"))
        print_table(["Task", "smt", "Memory", "KenLM", "Memory", "Ratio"], commands(test))
        print_table(["", "Perplexity", "Size", "A word, from Python"], models(test))


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    main()
