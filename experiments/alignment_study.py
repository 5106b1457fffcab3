"""Every alignment model beside fast_align and eflomal: by language, by corpus size, and by BLEU.

python -m experiments.alignment_study [languages] [sizes] [translation] [report] [--pairs N]

Each part prints its table, and redraws its picture in the docs. Peers' links are kept between runs.
"""

import argparse
import functools
import hashlib
import io
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from shlex import quote
from statistics import fmean

from matplotlib import rcParams
from matplotlib.axes import Axes

from experiments.alignment import COMMANDS, PEER_MERGES, PROGRAMS, SETS, lines_of, write_corpus
from experiments.harness import data_folder, installed, print_table, run
from smt.align import MODELS, Aligner
from smt.align.symmetrize import merge
from smt.evaluate import compare_links, score_links, write_report
from smt.evaluate.alignment.scores import SystemScore
from smt.evaluate.report.charts import Chart, Style
from smt.evaluate.translation import score_translations
from smt.formats.lines import read_lines
from smt.formats.links.files import read_alignments
from smt.formats.links.links import Links, MarkedLinks
from smt.system.training.pipeline import train_translator
from smt.text.parallel import ParallelCorpus

ROOT = Path(__file__).parents[1]
LANGUAGES = {
    "sv": "Swedish",
    "fr100k": "French",
    "da": "Danish",
    "es": "Spanish",
    "hu": "Hungarian",
}
SIZES = 500, 2_000, 10_000
TESTS = {"test-europarl": "Europarl", "test-tatoeba": "Tatoeba", "test-flores": "FLORES"}
PEERS = "fast_align", "eflomal"
STYLES = {name: Style.of(number) for number, name in enumerate([*MODELS, *PEERS])}


class Study:
    def __init__(self, docs: Path, cache: Path, most_pairs: int | None) -> None:
        self.docs, self.cache, self.most_pairs = docs, cache, most_pairs
        self.peers = [peer for peer in PEERS if installed(*PROGRAMS[peer])]
        self.results = functools.cache(self._results)

    def corpus(self, name: str, pairs: int | None = None) -> ParallelCorpus:
        limit = min(filter(None, [pairs, self.most_pairs]), default=None)
        return ParallelCorpus.from_lines(*(islice(lines_of(name, s), limit) for s in ("src", "en")))

    def directions(self, peer: str, corpus: ParallelCorpus) -> tuple[Links, Links]:
        """A peer's forward and reverse links."""
        sides = list(corpus.source.lines()), list(corpus.target.lines())
        digest = hashlib.sha256(repr((COMMANDS[peer], sides)).encode()).hexdigest()
        kept = [self.cache / f"{peer}-{digest[:16]}.{way}" for way in ("forward", "reverse")]
        if not all(path.exists() for path in kept):
            self.cache.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory() as folder:
                write_corpus(Path(folder), *map(iter, sides))
                run(f"cd {quote(folder)}; {COMMANDS[peer]}")
                for path in kept:
                    shutil.move(Path(folder, path.suffix[1:]), path)
        return read_alignments(kept[0]).links, read_alignments(kept[1]).links

    def peer_links(self, corpus: ParallelCorpus, gold: MarkedLinks) -> dict[str, Links]:
        """For each peer, the merge that suits the gold best."""
        best = {}
        for peer in self.peers:
            forward, reverse = (way.between(0, gold.size) for way in self.directions(peer, corpus))
            merges = (merge(forward, reverse, method) for method in PEER_MERGES)
            best[peer] = min(merges, key=lambda links: score_links(links, gold).aer)
        return best

    def _results(self, name: str, pairs: int | None) -> tuple[int, dict[str, SystemScore]]:
        """The size of the corpus, and each system's result on the test set at its head."""
        corpus, gold = self.corpus(name, pairs), gold_of(name)
        print(f"{LANGUAGES[name]}, {len(corpus):,} pairs", file=sys.stderr)
        test = self.corpus(name, gold.size)
        links = {model: Aligner.train(corpus, model).align(test) for model in MODELS}
        scores = compare_links(links | self.peer_links(corpus, gold), gold=gold).scores
        by_name = {result.name: result for result in scores.results}
        return len(corpus), {system: by_name[system] for system in STYLES if system in by_name}

    def languages(self) -> None:
        sizes, columns = zip(*(self.results(name, None) for name in LANGUAGES))
        header = [f"{language}, {size:,}" for language, size in zip(LANGUAGES.values(), sizes)]
        show(header, error_rows(columns))
        with self.chart("aer-by-language.svg", "", "AER (%)", (7.5, 3.2)) as axes:
            for place, system in enumerate(columns[0]):
                results = [column[system] for column in columns]
                shift = 0.7 * (place / (len(columns[0]) - 1) - 0.5)
                places = [number + shift for number in range(len(columns))]
                ends = [r.low.aer for r in results], [r.high.aer for r in results]
                axes.vlines(places, *ends, color=STYLES[system].colour)
                rates = [result.score.aer for result in results]
                axes.plot(places, rates, linestyle="", label=system, **STYLES[system].line)
            axes.set_xticks(range(len(columns)), LANGUAGES.values())
            for number in range(1, len(columns)):
                axes.axvline(number - 0.5, color="#e6e6e6", linewidth=0.8)
            axes.set_ylim(bottom=0)
            axes.figure.legend(loc="outside right upper")

    def sizes(self) -> None:
        sizes, columns = zip(*(self.results("sv", pairs) for pairs in (*SIZES, None)))
        labels = [f"{size:,}" for size in sizes]
        show(labels, error_rows(columns))
        with self.chart("aer-by-size.svg", "Sentence pairs", "AER (%)", (6, 3.4)) as axes:
            for system in columns[0]:
                rates = [column[system].score.aer for column in columns]
                dashes = "--" if system in PEERS else "-"
                axes.semilogx(sizes, rates, linestyle=dashes, label=system, **STYLES[system].line)
            axes.minorticks_off()
            axes.set_xticks(sizes, labels)
            axes.set_ylim(bottom=0)
            axes.figure.legend(loc="outside right upper")

    def translation(self) -> None:
        """A phrase-based system from each aligner's links, on a quarter of the training text."""

        def lines(part: str, language: str, step: int = 1) -> list[str]:
            every = read_lines(data_folder() / "sv-en" / f"{part}.{language}")
            return list(islice(every, 0, None, step))[: self.most_pairs]

        def merged(peer: str, corpus: ParallelCorpus) -> Links:
            return merge(*self.directions(peer, corpus), "grow-diag-final-and")

        train, dev = (
            ParallelCorpus.from_lines(lines(part, "sv", step), lines(part, "en", step))
            for part, step in (("train", 4), ("dev", 2))
        )
        aligners = {model: model for model in MODELS}
        aligners |= {peer: functools.partial(merged, peer) for peer in self.peers}
        scores = {}
        for name, aligner in aligners.items():
            print(f"Translating with the links of {name}", file=sys.stderr)
            system = train_translator(train, dev=dev, aligner=aligner, languages=("sv", "en"))
            outputs = {part: system.translate(lines(part, "sv")) for part in TESTS}
            scores[name] = [
                score_translations(output, lines(part, "en"), metrics=["bleu"])[0].score
                for part, output in outputs.items()
            ]
        rows = {
            name: [f"{bleu:.1f}" for bleu in (*row, fmean(row))] for name, row in scores.items()
        }
        show([*TESTS.values(), "Mean"], rows)
        x_label = "AER on the Swedish test set (%)"
        with self.chart("bleu-by-aer.svg", x_label, "Mean BLEU", (6, 3.4)) as axes:
            for name, result in self.results("sv", None)[1].items():
                point = result.score.aer, fmean(scores[name])
                axes.plot(*point, linestyle="", markersize=7, label=name, **STYLES[name].line)
            axes.figure.legend(loc="outside right upper")

    def report(self) -> None:
        """The picture of the report, with its scores, error charts and sentence browser."""
        from PIL import Image
        from playwright.sync_api import sync_playwright

        if not installed("chromium"):
            return
        corpus, gold = self.corpus("sv"), gold_of("sv")
        peers = self.peer_links(corpus, gold)
        comparison = compare_links(peers, gold=gold, text=corpus, models=["ibm1", "hmm", "joint"])
        with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
            write_report(comparison, Path(folder, "report.html"))
            quiet = "--disable-gpu", "--disable-quic", "--disable-background-networking"
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=quiet
            )
            page = browser.new_page(
                viewport={"width": 1240, "height": 880}, device_scale_factor=1.5
            )
            page.goto(Path(folder, "report.html").as_uri())
            # Times belong to the benchmarks, where the machine is otherwise idle.
            hidden = "#training, #words, #agreement, nav, details, #scores tr > :last-child"
            page.add_style_tag(
                content=f"{hidden} {{ display: none }} body {{ padding-bottom: 20px }}"
            )
            page.select_option("#order", "number")
            page.click("#pair-3")
            picture = Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("RGB")
        picture.quantize(method=Image.Quantize.FASTOCTREE).save(
            self.picture("report.png"), optimize=True
        )

    @contextmanager
    def chart(
        self, name: str, x_label: str, y_label: str, inches: tuple[float, float]
    ) -> Iterator[Axes]:
        """In the report's style, but on white, since the docs may be shown on a dark page."""
        chart = Chart("", "")
        with chart.draw(x_label, y_label) as axes:
            rcParams["savefig.transparent"] = False
            axes.figure.set_size_inches(inches)
            yield axes
        self.picture(name).write_text(chart.svg, "utf-8")

    def picture(self, name: str) -> Path:
        (self.docs / "images").mkdir(parents=True, exist_ok=True)
        return self.docs / "images" / name


def show(header: Sequence[str], rows: dict[str, list[str]]) -> None:
    named = ([f"`{name}`" if name in MODELS else name, *row] for name, row in rows.items())
    print_table(["System", *header], named)


def gold_of(name: str) -> MarkedLinks:
    return read_alignments(data_folder() / "align" / SETS[name][0] / "test.links").marked


def error_rows(columns: Sequence[dict[str, SystemScore]]) -> dict[str, list[str]]:
    """In bold, the best of each column and any that the paired test cannot tell from it."""

    def cell(result: SystemScore) -> str:
        level = result.p_value is None or result.p_value >= 0.05
        return f"**{result.score.aer:.1f}**" if level else f"{result.score.aer:.1f}"

    return {system: [cell(column[system]) for column in columns] for system in columns[0]}


def main() -> None:
    parts = ["languages", "sizes", "translation", "report"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}")
    parser.add_argument("--pairs", type=int, help="a trial on so many pairs (500 or more)")
    parser.add_argument("--docs", type=Path, help="where to write; a trial leaves docs/ alone")
    parser.add_argument(
        "--cache", type=Path, default=ROOT / ".study_cache", help="for peers' links"
    )
    options = parser.parse_args()
    if not set(options.parts) <= set(parts):
        parser.error(f"the parts are {', '.join(parts)}")
    docs = options.docs or (options.cache if options.pairs else ROOT / "docs")
    study = Study(docs, options.cache, options.pairs)
    for part in options.parts or parts:
        getattr(study, part)()


if __name__ == "__main__":
    main()
