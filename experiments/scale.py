"""Large corpora: `python -m experiments.scale FOLDER [STUDY]...`.

FOLDER takes the corpora and the results, about 15 GB for `tenfold`.
"""

import argparse
import lzma
import random
import resource
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from tempfile import mkdtemp

from experiments.harness import SMT, data_folder, print_table, run

Row = Sequence[object]

COMMON_WORDS = 5_000
KILLS = 10  # For each command.


def french(folder: Path, pairs: int | None = None) -> list[Path]:
    """The French-English training pairs, or the first so many."""
    files = [folder / f"hansards{pairs or ''}.{language}" for language in ("fr", "en")]
    for file, side in zip(files, ("src", "en")):
        if not file.exists():
            packed = data_folder() / f"align/fr-en/train.{side}.xz"
            with lzma.open(packed) as lines, file.open("wb") as copy:
                copy.writelines(islice(lines, pairs))
    return files


def multiplied(original: Path, times: int) -> Path:
    """Copies end to end. In each, all but the commonest words are spelt in a new way."""
    file = original.with_name(f"{times}-times-{original.name}")
    if not file.exists():
        with original.open(encoding="utf-8") as lines:
            counts = Counter(word for line in lines for word in line.split())
        rare = {word: f"{word[:3]}\0{word[3:]}" for word, _ in counts.most_common()[COMMON_WORDS:]}
        with original.open(encoding="utf-8") as lines, file.open("wb") as copies:
            marked = [" ".join(map(rare.get, w := line.split(), w)).encode() for line in lines]
            for letter in b"abcdefghijklmnopqrstuvwxyz"[:times]:
                copies.write(b"\n".join([*marked, b""]).replace(b"\0", bytes([letter])))
    return file


def processor_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(*arguments: object) -> tuple[float, float, float]:
    """Seconds, processor seconds and peak megabytes."""
    before, done = processor_seconds(), run([*SMT, *arguments])
    return done.seconds, processor_seconds() - before, done.megabytes


def finishes(arguments: Sequence[object], seconds: float | None) -> bool:
    """Run a command, and send it SIGKILL after so long."""
    command = [str(word) for word in (*SMT, *arguments)]
    try:
        subprocess.run(command, stderr=subprocess.DEVNULL, timeout=seconds, check=True)
    except subprocess.TimeoutExpired:
        return False
    return True


def contents(output: Path) -> bytes:
    """A model's manifest has the checksum of each of its files."""
    return (output / "manifest.json" if output.is_dir() else output).read_bytes()


def train(folder: Path) -> None:
    def rows() -> Iterator[Row]:
        for memory in "4G", "2G":
            options = "--pretokenized", "--memory", memory, "-o", folder / memory
            figures = measure("train", *french(folder), *options)
            yield memory, *map(round, figures), contents(folder / memory) == contents(folder / "4G")

    print_table(["--memory", "Seconds", "Processor seconds", "Peak MB", "Same model"], rows())


def copies(folder: Path, most: int) -> None:
    larger = [multiplied(file, most) for file in french(folder)]

    def rows() -> Iterator[Row]:
        for times, files in (1, french(folder)), (most, larger):
            seconds, processor, peak = measure(
                "align", *files, "--memory", "4G", "-o", folder / "links"
            )
            yield times, f"{seconds / times:.1f}", f"{processor / times:.1f}", round(peak)

    print_table(["Copies", "Seconds a copy", "Processor seconds a copy", "Peak MB"], rows())


def cluster(folder: Path) -> None:
    from experiments.cluster import local_cluster

    command = "align", *french(folder, 300_000), "--threads", 2, "-o"
    rows: list[Row] = [("Two threads", f"{measure(*command, folder / 'threads')[0]:.1f}", True)]
    with local_cluster(2) as workers:
        remote = "--scheduler", workers.address
        measure("align", *french(folder, 2_000), *remote)  # The workers import their kernels.
        seconds = measure(*command, folder / "workers", *remote)[0]
    same = contents(folder / "workers") == contents(folder / "threads")
    rows.append(("Two workers", f"{seconds:.1f}", same))
    print_table(["Run", "Seconds", "Same links"], rows)


def stretches(folder: Path) -> None:
    """What a kill can cost `smt train`, read off one run.

    It loses the stretch since the last checkpoint, and repeats the work that is never kept.
    """
    import psutil

    command = ["train", *french(folder, 100_000), "--pretokenized", "-o", folder / "watched"]
    work, kept, times = folder / ".watched.smt-work", Path(mkdtemp(dir=folder)), []
    small = french(folder, 2_000)
    measure("train", *small, "--dev", *french(folder, 100), "-o", folder / "compiled")
    before = processor_seconds()
    with psutil.Popen([*SMT, *map(str, command)], stderr=subprocess.DEVNULL) as training:
        while training.poll() is None:
            for stage in work.glob("*.stage"):
                with suppress(FileExistsError, FileNotFoundError):
                    (kept / stage.name).hardlink_to(stage)
                    times.append(sum(training.cpu_times()[:2]))
            time.sleep(0.05)
    if training.returncode:
        raise subprocess.CalledProcessError(training.returncode, training.args)
    whole, longest = processor_seconds() - before, max(b - a for a, b in pairwise(times))
    kept.rename(work)  # As if it had been killed after its last checkpoint.
    repeated = measure(*command)[1]
    shares = (f"{each / whole:.0%}" for each in (longest, repeated, longest + repeated))
    header = ["Processor seconds", "Longest stretch", "Never kept", "Both"]
    print_table(header, [(f"{whole:.0f}", *shares)])


def kills(folder: Path) -> None:
    """A job is run over and over, and killed after a random part of an unbroken run's time."""
    draw = random.Random(0)

    def row(name: str, command: Sequence[object]) -> Row:
        unbroken, output = folder / f"unbroken-{name}", folder / f"broken-{name}"
        seconds, killed, same = measure(*command, unbroken)[0], 0, []
        while True:
            limit = draw.uniform(0.05, 0.5) * seconds if killed < KILLS else None
            if not finishes([*command, output], limit):
                killed += 1
                continue
            same.append(contents(output) == contents(unbroken))
            if limit is None:
                return name, killed, len(same), sum(same), len(list(folder.glob(".*")))

    commands = {
        "align": ["align", *french(folder, 300_000), "-o"],
        "train": ["train", *french(folder, 30_000), "--pretokenized", "-o"],
    }
    header = ["Command", "Kills", "Runs finished", "With the same bytes", "Files left over"]
    print_table(header, (row(name, arguments) for name, arguments in commands.items()))


def main() -> None:
    studies: dict[str, Callable[[Path], None]] = {
        "tenfold": partial(copies, most=10),
        **{study.__name__: study for study in (train, cluster, stretches, kills)},
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("studies", nargs="*", default=[*studies], metavar="|".join(studies))
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    for name in options.studies:
        studies[name](options.folder)


if __name__ == "__main__":
    main()
