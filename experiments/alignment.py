"""Word alignment beside fast_align and eflomal: error rate, time and memory of whole commands.

python -m experiments.alignment [SET ...] [--tools smt fast_align eflomal] [--repeats N]

A tool may also be one of smt's other models, such as ibm1.
"""

import argparse
import tempfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from shlex import quote

from experiments.harness import SMT, Run, data_folder, installed, print_table, run
from smt.align.models.recipes import DEFAULT_MODEL, MODELS
from smt.align.symmetrize import merge
from smt.evaluate.alignment.aer import score_links
from smt.formats.lines import read_lines
from smt.formats.links.files import read_alignments
from smt.formats.links.links import Links

# Each set's folder, and how many of its training pairs to use.
SETS = {
    "da": ("da-en", None),
    "es": ("es-en", None),
    "hu": ("hu-en", None),
    "de": ("de-en", None),
    "ja": ("ja-en", None),
    "sv": ("sv-en", None),
    "fr100k": ("fr-en", 100_000),
    "fr": ("fr-en", None),
}
PEER_MERGES = "intersect", "grow-diag", "grow-diag-final-and"


def lines_of(name: str, side: str) -> Iterator[str]:
    """One side of a set: test, dev and train, in that order."""
    pair, limit = SETS[name]
    folder = data_folder() / "align" / pair
    test, dev, train = (
        chain.from_iterable(map(read_lines, folder.glob(f"{part}.{side}*")))
        for part in ("test", "dev", "train")
    )
    return chain(test, dev, islice(train, limit))


def error_rate(name: str, links: Links, part: str = "test") -> float:
    folder = data_folder() / "align" / SETS[name][0]
    test, gold = (read_alignments(folder / f"{each}.links").marked for each in ("test", part))
    start = 0 if part == "test" else test.size
    return score_links(links.between(start, start + gold.size), gold).aer


def write_corpus(folder: Path, source: Iterator[str], target: Iterator[str]) -> None:
    """The files `source`, `target` and, for fast_align, `both`."""
    with (
        (folder / "source").open("w", encoding="utf-8") as left,
        (folder / "target").open("w", encoding="utf-8") as right,
        (folder / "both").open("w", encoding="utf-8") as both,
    ):
        for one, other in zip(source, target, strict=True):
            left.write(f"{one}\n")
            right.write(f"{other}\n")
            both.write(f"{one} ||| {other}\n")


ALIGN = f"{' '.join(map(quote, SMT))} align source target -o links"
COMMANDS = {
    "smt": ALIGN,
    **{model: f"{ALIGN} --model {model}" for model in MODELS if model != DEFAULT_MODEL},
    # Its quickest set-up on two cores: both directions at once, on one thread each.
    "fast_align": "export OMP_NUM_THREADS=1; fast_align -i both -d -o -v > forward & "
    "fast_align -i both -d -o -v -r > reverse; wait $!; "
    "atools -i forward -j reverse -c grow-diag-final-and > links",
    "eflomal": "eflomal-align --overwrite -s source -t target -f forward -r reverse",
}
PROGRAMS = {"fast_align": ["fast_align", "atools"], "eflomal": ["eflomal-align"]}


def measure(name: str, tool: str, folder: Path, repeats: int) -> tuple[float, Run]:
    """A peer's error rate is that of its best merge."""
    timing = run(f"cd {quote(str(folder))}; {COMMANDS[tool]}", repeats)
    if tool not in PROGRAMS:
        return error_rate(name, _head(folder / "links")), timing
    forward, reverse = _head(folder / "forward"), _head(folder / "reverse")
    return min(error_rate(name, merge(forward, reverse, way)) for way in PEER_MERGES), timing


def _head(path: Path) -> Links:
    """The first links alone, which are those that have gold."""
    with path.open("rb") as lines:
        path.with_suffix(".head").write_bytes(b"".join(islice(lines, 1000)))
    return read_alignments(path.with_suffix(".head")).links


def rows(names: list[str], tools: list[str], repeats: int) -> Iterator[list[object]]:
    for number, name in enumerate(names):
        with tempfile.TemporaryDirectory() as scratch:
            folder, ours = Path(scratch), None
            if number == 0:  # Compile the kernels.
                write_corpus(folder, lines_of("hu", "src"), lines_of("hu", "en"))
                for tool in set(tools) - set(PROGRAMS):
                    measure("hu", tool, folder, 1)
            write_corpus(folder, lines_of(name, "src"), lines_of(name, "en"))
            for tool in tools:
                aer, (seconds, megabytes, _) = measure(name, tool, folder, repeats)
                ours = seconds if tool == "smt" else ours
                ratio = f"{seconds / ours:.1f}" if ours else ""
                yield [name, tool, f"{aer:.1f}", f"{seconds:.2f}", ratio, f"{megabytes:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"any of {', '.join(SETS)}")
    parser.add_argument("--tools", nargs="+", choices=COMMANDS, default=["smt", *PROGRAMS])
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    tools = [tool for tool in options.tools if installed(*PROGRAMS.get(tool, []))]
    header = "Set", "Tool", "AER", "Seconds", "Times smt's", "MB"
    print_table(header, rows(options.sets or list(SETS), tools, options.repeats))


if __name__ == "__main__":
    main()
