"""Learning corrections: what they gain, what they harm, and how long they take.

python -m experiments.learning MODEL [quality] [speed] [dev] [fit]

MODEL is the default Swedish-English system, and is left as it is. `dev` is `quality` on the text
that settings are chosen on, and `fit` prints new regimes for smt/system/adapt/rewards.py.
"""

import argparse
import lzma
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
from sacrebleu import corpus_bleu

from experiments.harness import SMT, data_folder, print_table, run
from experiments.throughput import SETS
from smt import Translator
from smt.decode.candidates import Candidates
from smt.decode.features.language_model import LANGUAGE_MODEL
from smt.decode.features.wording import WordingFeature
from smt.decode.tuning import Weights, tune
from smt.system.adapt.advice import Advice, released
from smt.system.adapt.course import Course
from smt.system.adapt.retrieval import familiar
from smt.system.adapt.rewards import (
    CLUES,
    FAMILIAR,
    LESSONS,
    OTHER,
    Regime,
    lessons_weight,
    shifted,
    with_wording,
)
from smt.text.corpus import Corpus

Pairs = list[tuple[str, str]]
Rows = Iterator[list[object]]

JOB = 1540  # Lines.
# Model-written corrections: a word, its usual translation, and two others.
TERMS = """
hund dog hound pooch, bil car automobile vehicle, bok book volume tome,
hus house building dwelling, köpa buy purchase acquire, hjälpa help assist aid,
problem problem issue snag, jobb job position gig, läkare doctor physician medic,
pengar money funds cash, lärare teacher instructor tutor, film movie picture flick,
vän friend pal companion, rum room chamber lounge, trött tired weary sleepy,
betänkande report paper dossier, förslag proposal suggestion motion,
länder countries nations lands, viktigt important crucial significant,
börja start commence begin, barn children kids youngsters, åtgärder measures steps actions,
svårt difficult tough tricky, medborgare citizens nationals residents
"""
CLIENT_TERMS = """
cell cell slot, dialogrutan dialog popup, markera select pick, tabell table grid,
dokument document file, infoga insert add, objekt object item, text text wording
"""


def pairs_of(name: str) -> Pairs:
    files = [data_folder() / "sv-en" / name.replace("*", code) for code in ("sv", "en")]
    data = [lzma.decompress(f.read_bytes()) if f.suffix == ".xz" else f.read_bytes() for f in files]
    return list(zip(*(each.decode().split("\n")[:-1] for each in data)))


def taught(model: Translator, pairs: Pairs, at_once: int = 100_000) -> Translator:
    """A copy, whose lessons are in memory only."""
    model = replace(model, course=Course())
    for start in range(0, len(pairs), at_once):
        model.learn(pairs[start : start + at_once])
    return model


def bleu(lines: list[str], pairs: Pairs) -> str:
    return f"{corpus_bleu(lines, [[target for _, target in pairs]]).score:.2f}"


def scored(model: Translator, pairs: Pairs) -> str:
    return bleu(model.translate([source for source, _ in pairs]), pairs)


def in_order(model: Translator, job: Pairs) -> str:
    lines = []
    for source, target in job:
        lines += model.translate([source])
        model.learn(source, target)
    return bleu(lines, job)


def corrections(
    terms: str, train: Pairs, text: Pairs, *choices: int
) -> tuple[Pairs, Pairs, list[str]]:
    """A lesson for each term and choice in turn; lines of the text to try; and the word wanted."""
    lessons, tried, wanted = [], [], []
    for word, usual, *others in map(str.split, terms.split(",")):

        def reworded(pairs: Pairs, new: str, word: str = word, usual: str = usual) -> Pairs:
            own = (
                pair for pair in pairs if word in pair[0] and word in re.findall(r"\w+", pair[0])
            )
            changed = ((one, *re.subn(rf"\b{usual}\b", new, other)) for one, other in own)
            return [(one, other) for one, other, count in changed if count == 1]

        lessons += [reworded(train, others[each])[~n] for n, each in enumerate(choices)]
        own = [p for p in reworded(text, others[choices[-1]]) if p not in lessons][:12]
        tried, wanted = tried + own, wanted + [others[choices[-1]]] * len(own)
    return lessons, tried, wanted


def carrying(model: Translator, text: Pairs) -> Rows:
    for name, choices in ("One correction", [0]), ("One, and then another", [0, 1]):
        lessons, tried, wanted = corrections(TERMS, pairs_of("train.*"), text, *choices)
        lines = taught(model, lessons).translate([source for source, _ in tried])
        share = np.mean([word in line.lower() for word, line in zip(wanted, lines)])
        yield [name, len(tried), f"{share:.0%}"]


def quality(model: Translator, job: Pairs, general: Pairs, memory: Pairs) -> Rows:
    odd, even, unrelated = taught(model, job[::2]), job[1::2], scored(model, general)
    yield ["The job's odd lines", "Its even lines", scored(model, even), scored(odd, even)]
    yield ["The job's odd lines", "General text", unrelated, scored(odd, general)]
    before, singly, whole = scored(model, job), taught(model, []), taught(model, memory)
    yield ["Each line, after translating it", "The job", before, in_order(singly, job)]
    yield ["Each line, after translating it", "General text", unrelated, scored(singly, general)]
    yield ["The client's memory", "The job", before, scored(whole, job)]
    yield ["The client's memory", "General text", unrelated, scored(whole, general)]
    yield ["The memory, and then each line", "The job", before, in_order(whole, job)]


def speed(original: Path, scratch: Path) -> Rows:
    def copy(name: str) -> Path:
        return shutil.copytree(original, scratch / name)

    def learning(model: Path, pairs: Pairs) -> float:
        for side, code in enumerate(("sv", "en")):
            (scratch / f"new.{code}").write_text("".join(p[side] + "\n" for p in pairs), "utf-8")
        return run([*SMT, "learn", model, scratch / "new.sv", scratch / "new.en"]).seconds

    def one_pair(folder: Path) -> str:
        model, times = Translator.load(folder), []
        for pair in pairs_of("client/job.*")[:200]:
            start = time.perf_counter()
            model.learn(*pair)
            times.append(time.perf_counter() - start)
        return f"{1000 * median(times):.1f} ms"

    memory = pairs_of("client/memory.*")
    yield ["One pair from Python, to the disk (median)", one_pair(copy("one"))]
    seconds = min(learning(copy(f"thousand{n}"), memory[:1000]) for n in range(3))
    yield ["1,000 pairs by the command", f"{seconds:.2f} s"]

    many = memory + pairs_of("software.*.xz") + pairs_of("train.*")
    many = [*{" ".join(p[0].split()): p for p in many if all(map(str.strip, p))}.values()][:100_000]
    yield [f"{len(many):,} pairs by the command", f"{learning(full := copy('full'), many):.1f} s"]
    yield ["Their journal", f"{next(full.glob('*.journal')).stat().st_size / 1e6:.0f} MB"]
    lines = [source for name in SETS for source, _ in pairs_of(f"{name}.*")]
    (text := scratch / "in.sv").write_text("\n".join([*lines, ""]), "utf-8")
    commands = [[*SMT, "translate", each, text, "--threads", 1] for each in (original, full)]
    plain, after = map(min, zip(*([*map(run, commands)] for _ in range(3))))
    for name, each in ("no", plain), ("those", after):
        figures = f"{each.seconds:.2f} s, {each.megabytes:.0f} MB"
        yield [f"Translating {len(lines):,} lines on one thread, with {name} lessons", figures]
    yield ["Slower by", f"{after.seconds / plain.seconds - 1:.0%}"]
    yield ["One more pair from Python (median)", one_pair(full)]


def fit(model: Translator, regime: Regime) -> dict[str, object]:
    """Maximise expected BLEU: on parts of a client's memory, general text, and corrections."""
    memory, general, train = pairs_of("client/memory.*"), pairs_of("dev.*"), pairs_of("train.*")
    tasks = [(taught(model, memory[: 5 * JOB]).course.now(), general[::2])]
    tasks += [(taught(model, train[::20]).course.now(), general[1::2])]
    for choices in [0], [1], [0, 1], [1, 0]:
        lessons, tried, _ = corrections(TERMS, train, general + train[::7], *choices)
        tasks.append((taught(model, lessons, 5).course.now(), tried))
    for number, start in enumerate(range(0, len(memory) - JOB, 2 * JOB)):
        job = memory[start : start + JOB]
        odd, growing = taught(model, job[::2]).course.now(), taught(model, [])
        tasks += [(odd, job[1::2]), (odd, general[number % 3 :: 3])]
        for term in CLIENT_TERMS.split(","):
            lessons, tried, _ = corrections(term, memory, job[1::2], 0)
            (corrected := taught(model, job[::2])).learn(lessons)
            tasks.append((corrected.course.now(), tried))
        for first in range(0, JOB, 20):
            growing.learn(job[first : first + 20])
            if first % 100 == 0:
                tasks.append((growing.course.now(), job[first + 20 : first + 40]))
        tasks.append((growing.course.now(), general[number::10]))

    own = model.decoder.weights
    names = tuple(f"{LESSONS} {number}" for number in range(len(regime.rewards)))
    rewards = lessons_weight(own) * np.eye(len(names), dtype=np.float32)
    apart = regime._replace(rewards=rewards, values=names)
    output = model.output_words()
    protector, knowledge = model.options.protector, model.options.protector.knowledge
    problems, wanted = [], []
    for learnt, pairs in tasks:
        kinds = familiar(model.reader.split([s for s, _ in pairs], False), learnt, knowledge)
        if pairs := [pair for pair, kind in zip(pairs, kinds) if kind == (regime is FAMILIAR)]:
            source = protector.read([line for line, _ in pairs], False, None, learnt.rewords)
            source = released(source, learnt, knowledge)
            advice = Advice(learnt, apart, source, output, knowledge)
            problems.append(model.options.problem(source, output, advice))
            wanted += [line for _, line in pairs]
    tokens = model.splitter.split(Corpus.from_lines(wanted))
    references = tokens.sentences.mapped(output.ids(tokens.vocabulary.words))
    decoder, beam = (
        with_wording(model.decoder, WordingFeature(values=names)),
        model.beam_of(model.beam),
    )

    def decode(weights: Weights) -> Candidates:
        search = replace(decoder, weights=weights).search
        return Candidates.join([search(each, beam, 50) for each in problems])

    start = shifted(with_wording(model.decoder), regime).weights
    start |= zip(names, regime.rewards.ravel().tolist())
    start = {name: start[name] for name in decoder.weights}
    free = [name for name in regime.shifts if name in own]
    fitted = tune(decode, references, start, 8, own.keys() - {*free})
    values = np.round([fitted[name] for name in names], 2).tolist()
    return {
        "shifts": {n: round((fitted[n] - own[n]) / own[LANGUAGE_MODEL], 2) for n in free},
        "clues": dict(zip(CLUES, values)),
        "n-grams": np.reshape(values[len(CLUES) :], (-1, 3)).tolist(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("parts", nargs="*", default=["quality", "speed"])
    options = parser.parse_args()
    model, memory = taught(Translator.load(options.model), []), pairs_of("client/memory.*")
    for part, names in ("dev", ["dev"] * 3), ("quality", ["job", "test-flores", "test-tatoeba"]):
        if part in options.parts:
            job, general = pairs_of(f"client/{names[0]}.*"), pairs_of(f"{names[1]}.*")
            header = "Learnt", "Translated", "BLEU before", "After"
            print_table(header, quality(model, job, general, memory))
            header = "Learnt for each of 24 words", "Other lines with them", "Have the last wording"
            print_table(header, carrying(model, pairs_of(f"{names[2]}.*")))
    if "speed" in options.parts:
        with tempfile.TemporaryDirectory() as scratch:
            print_table(("Work", "Cost"), speed(options.model, Path(scratch)))
    if "fit" in options.parts:
        print(f"FAMILIAR = {fit(model, FAMILIAR)}\nOTHER = {fit(model, OTHER)}")


if __name__ == "__main__":
    main()
