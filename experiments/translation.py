"""Train and time the translators on Swedish-English, beside the peers that are on PATH.

    python -m experiments.translation [word] [phrase] [pairs] [dictionary] [corpora] [rescore=LM]
        [--keep FOLDER]

`word` runs beside fast_align and atools; `phrase` beside moses2 and CreateProbingPT.
"""

import argparse
import gzip
import json
import lzma
import tempfile
from itertools import islice
from pathlib import Path

from experiments.harness import SMT, data_folder, installed, print_table, run

TESTS = ("europarl", "tatoeba", "flores")


def bleu(hypotheses: Path, references: Path) -> str:
    command = [*SMT, "score", hypotheses, references, "--metric", "bleu", "--metric", "chrf"]
    scores = json.loads(run([*command, "--json"]).out).values()
    return " / ".join(f"{each['score']:.1f}" for each in scores)


def quality(model: Path, *options: str, sides: tuple[str, str] = ("sv", "en")) -> list[str]:
    cells = []
    for name in TESTS:
        source, references = (data_folder() / f"sv-en/test-{name}.{side}" for side in sides)
        run([*SMT, "translate", model, source, "-o", model.parent / "out.txt", *options])
        cells.append(bleu(model.parent / "out.txt", references))
    return cells


def train(model: Path, *options: object, dev: bool = True, sides=("sv", "en")):
    folder = data_folder() / "sv-en"
    tuning = ["--dev", *(folder / f"dev.{side}" for side in sides)] * dev
    files = (folder / f"train.{side}" for side in sides)
    return run([*SMT, "train", *files, *tuning, *options, "-o", model])


def cost(name: str, measured) -> list[str]:
    return [name, f"{measured.seconds:.2f} s", f"{measured.megabytes:,.0f} MB"]


def start_up(model: Path) -> list[list[str]]:
    (line := model.parent / "line.sv").write_text(
        "Så varför minskar inte vi våra utsläpp?\n", "utf-8"
    )
    one = run([*SMT, "translate", model, line], 5)
    return [
        cost("One line", one),
        cost("`smt --help`", run([*SMT, "--help"], 5)),
    ]


def word(work: Path) -> None:
    plain, tuned, hmm = work / "plain", work / "word", work / "hmm"
    costs = [
        cost("Training, no `--dev`", train(plain, "--system", "word", dev=False)),
        cost("Training and tuning", train(tuned, "--system", "word")),
    ]
    train(hmm, "--system", "word", "--aligner", "hmm")
    if installed("fast_align", "atools"):
        sides = [data_folder() / f"align/sv-en/train.{side}" for side in ("src", "en")]
        pairs = zip(*(path.read_text("utf-8").splitlines() for path in sides))
        (work / "pairs").write_text("".join(f"{x} ||| {y}\n" for x, y in pairs), "utf-8")
        one_way = f"OMP_NUM_THREADS=1 fast_align -d -o -v -i {work}/pairs"
        both = f"{one_way} > {work}/f & {one_way} -r > {work}/r; wait"
        costs.append(
            cost(
                "fast_align, alignment alone",
                run(f"{both}; atools -c grow-diag -i {work}/f -j {work}/r"),
            )
        )
    europarl = data_folder() / "sv-en/test-europarl.sv"
    costs.append(
        cost("Translating Europarl's 1,000 lines", run([*SMT, "translate", tuned, europarl], 3))
    )
    print_table(["Word-based", "Time", "Memory"], costs + start_up(tuned))
    systems = {
        "Tuned, beam": [tuned],
        "Tuned, greedy": [tuned, "--search", "greedy"],
        "Tuned, HMM channel": [hmm],
        "Plain Bayes' rule": [plain],
        "Direct model": [plain, "--direct"],
    }
    print_table(["Word-based", *TESTS], ([name, *quality(*how)] for name, how in systems.items()))


def phrase(work: Path) -> None:
    model, folder = work / "phrase", data_folder() / "sv-en"
    costs = [cost("Raw text to tuned model", train(model))]
    names = ["dev", *(f"test-{name}" for name in TESTS)]
    (joined := work / "all.sv").write_bytes(
        b"".join((folder / f"{n}.sv").read_bytes() for n in names)
    )
    costs.append(cost("Translating 6,212 lines", run([*SMT, "translate", model, joined], 7)))
    if installed("moses2", "CreateProbingPT", "build_binary"):
        costs.append(cost("moses2, the same lines", run(_moses2(model, joined, work / "moses"), 7)))
    words = (folder / "test-europarl.sv").read_text("utf-8").split()
    for length in (50, 500, 5000):
        lines = [" ".join(words[start : start + length]) for start in range(0, 20_000, length)]
        (work / "long.sv").write_text("\n".join(lines) + "\n", "utf-8")
        whole_lines = [*SMT, "translate", model, work / "long.sv", "--json", "--threads", "1"]
        costs.append(cost(f"20,000 words, {length:,} to a line, one thread", run(whole_lines)))
    print_table(["Phrase-based", "Time", "Memory"], costs + start_up(model))
    systems = {"Default": [], "`--beam 30`": ["--beam", "30"], "Greedy": ["--search", "greedy"]}
    print_table(
        ["Phrase-based", *TESTS], ([n, *quality(model, *how)] for n, how in systems.items())
    )


def _moses2(model: Path, text: Path, folder: Path) -> list[object]:
    """Export the model, and set moses2 up at its quickest: one binary table, and cube pruning."""
    run(["rm", "-rf", folder])
    run([*SMT, "export", model, "-o", folder, "--text", text])
    with (
        gzip.open(folder / "phrase-table.gz") as phrases,
        gzip.open(folder / "reordering-table.gz") as reordering,
        (folder / "merged").open("wb") as merged,
    ):
        for entry, orientations in zip(phrases, reordering):
            scores = orientations.rsplit(b"|||", 1)[1].strip()
            merged.write(b"%s ||| 1 1 1 ||| ||| {{LexRO %s}}\n" % (entry.rstrip(), scores))
    widths = "--num-scores 4 --num-lex-scores 6 --log-prob"
    run(f"cd {folder}; CreateProbingPT {widths} --input-pt merged --output-dir table")
    run(["build_binary", folder / "lm.arpa", folder / "lm"])
    ini = (folder / "moses.ini").read_text("utf-8").replace("PhraseDictionaryMemory", "ProbingPT")
    ini = ini.replace("phrase-table.gz", "table").replace("lm.arpa", "lm")
    ini = ini.replace(f"path={folder}/reordering-table.gz", "property-index=0")
    (folder / "quick.ini").write_text(ini, "utf-8")
    search = ["-search-algorithm", 1, "-cube-pruning-pop-limit", 100, "-threads", 2]
    return ["moses2", "-f", folder / "quick.ini", "-i", folder / "input.txt", *search]


def pairs(work: Path) -> None:
    """The same defaults, on other pairs of languages."""
    sides = "en", "sv"
    rows = [
        [
            *cost("English to Swedish", train(work / "en-sv", sides=sides)),
            *quality(work / "en-sv", sides=sides),
        ]
    ]
    print_table(["Phrase-based", "Training", "Memory", *TESTS], rows)
    folder = data_folder() / "align/fr-en"
    for side, code in (("src", "fr"), ("en", "en")):
        with lzma.open(folder / f"train.{side}.xz") as lines:
            (work / f"hansards.{code}").write_bytes(b"".join(islice(lines, 100_000)))
    files = [work / "hansards.fr", work / "hansards.en", "--pretokenized"]
    rows = []
    for system in ("phrase", "word"):
        trained = run([*SMT, "train", *files, "--system", system, "-o", work / "fr-en"])
        run(
            [
                *SMT,
                "translate",
                work / "fr-en",
                folder / "test.src",
                "--pretokenized",
                "-o",
                work / "out.txt",
            ]
        )
        rows.append([*cost(system, trained), bleu(work / "out.txt", folder / "test.en")])
    print_table(["French to English, no `--dev`", "Training", "Memory", "Hansards"], rows)


def dictionary(work: Path) -> None:
    entries, rows = data_folder() / "sv-en/dictionary.tsv", []
    for sides in ("sv", "en"), ("en", "sv"):
        trained = train(model := work / "dictionary", "--dictionary", entries, sides=sides)
        rows.append([*cost("-".join(sides), trained), *quality(model, sides=sides)])
    print_table(["With the dictionary", "Training", "Memory", *TESTS], rows)


def corpora(work: Path) -> None:
    """More text beside `train`: a client's memory, and distant text."""
    folder, model = data_folder() / "sv-en", work / "corpora"

    def files(name: str, ending: str = "") -> list[Path]:
        return [folder / f"{name}.{side}{ending}" for side in ("sv", "en")]

    memory, job = files("client/memory"), files("client/job")
    for_client, both = ["--dev", *files("client/dev")], [*files("train")]
    both += [f"--corpus={path}" for path in memory]
    software = [f"--corpus={path}" for path in files("software", ".xz")]
    rows = []
    for name, options in {
        "The memory alone": [*memory, *for_client],
        "`train` and the memory": [*both, *for_client],
        "The same, with `--in-domain` for `--dev`": [*both, "--in-domain", memory[0]],
        "`train` and `software`": [*files("train"), *software, "--dev", *files("dev")],
    }.items():
        trained = run([*SMT, "train", *options, "-o", model])
        run([*SMT, "translate", model, job[0], "-o", work / "out.txt"])
        rows.append([*cost(name, trained), bleu(work / "out.txt", job[1]), *quality(model)])
    print_table(["Corpora", "Training", "Memory", "client's job", *TESTS], rows)


def rescore(work: Path, language_model: str) -> None:
    trained = train(work / "rescored", "--rescore", language_model)
    print_table(
        ["Phrase-based", "Training", "Memory", *TESTS],
        [[*cost("Rescored", trained), *quality(work / "rescored")]],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["word", "phrase"])
    parser.add_argument("--keep", type=Path, help="keep the models in this folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = (arguments.keep or Path(temporary)).resolve()
        work.mkdir(exist_ok=True)
        sample = Path(__file__).parents[1] / "corpora/sample"
        files = [
            sample / "train.sv",
            sample / "train.en",
            "--dev",
            sample / "test.sv",
            sample / "test.en",
        ]
        for system in ("word", "phrase"):  # Compile the kernels first.
            run([*SMT, "train", *files, "--system", system, "-o", work / "warm"])
        for part in arguments.parts:
            name, *values = part.split("=")
            parts = word, phrase, pairs, dictionary, corpora, rescore
            {each.__name__: each for each in parts}[name](work, *values)


if __name__ == "__main__":
    main()
