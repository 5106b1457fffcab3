"""Training, translating, learning, and Moses's files."""

import shutil
from pathlib import Path

import smt
from experiments.features.case import (
    Case,
    Post,
    Work,
    flags,
    hansards,
    trained,
    unseen,
    write_lines,
    write_sides,
)

TRAINING, TRANSLATING = 2000, 2000


def tokenising(_: Path, lines: int) -> Work:
    french, _ = hansards(lines)
    return Work(call=lambda: [smt.tokenize(line, "fr") for line in french])


def training(name: str, system: str = "phrase") -> Case:
    """With `--dev`, `--mono` or `--corpus` in its `name`, a tenth as much text again is that."""

    def prepare(folder: Path, lines: int) -> Work:
        files = write_sides(folder, hansards(lines))
        french, english = write_sides(folder, unseen(max(lines // 10, 10)), "more")
        options, keywords = {
            "--dev": (["--dev", french, english], {"dev": [french, english]}),
            "--mono": (["--mono", english], {"mono": [english]}),
            "--corpus": (["--corpus", french, "--corpus", english], {"corpora": [french, english]}),
        }.get(name, ([], {}))
        return Work(
            ["train", *files, "--system", system, "-o", folder / "model", *options],
            lambda: smt.train(*files, system=system, **keywords).save(folder / "saved"),
        )

    return Case(f"train {name}".strip(), TRAINING, prepare)


def translating(name: str, system: str = "phrase", **settings: object) -> Case:
    def prepare(folder: Path, lines: int) -> Work:
        model, (french, _) = trained(system), unseen(lines)
        method = smt.Translator.explain if "--json" in name else smt.Translator.translate
        options = flags(settings) + ["--json"] * ("--json" in name)
        return Work(
            ["translate", model, write_lines(folder / "text.fr", french), *options],
            lambda: method(smt.Translator.load(model), french, smt.Settings(**settings)),
            None if name else lambda post: post("/translate", q=french),
        )

    return Case(f"translate {name}".strip(), TRANSLATING, prepare)


def with_glossary(folder: Path, lines: int) -> Work:
    """A glossary that grows with the text."""
    french, _ = unseen(lines)
    words = sorted({word for line in french for word in line.split()})
    terms = {word: word.upper() for word in words[::5] if word.isalpha()}
    file = write_lines(folder / "terms.tsv", ["fr\ten", *map("\t".join, terms.items())])
    return Work(
        ["translate", trained(), write_lines(folder / "text.fr", french), "--glossary", file],
        lambda: smt.Translator.load(trained()).translate(
            french, smt.Settings(glossary=smt.Glossary(terms))
        ),
    )


def one_by_one(name: str, nbest: int = 1) -> Case:
    def prepare(_: Path, lines: int) -> Work:
        translator, (french, _) = smt.Translator.load(trained()), unseen(lines)
        settings = smt.Settings(nbest=nbest)
        return Work(
            call=lambda: [translator.explain([line], settings) for line in french],
            request=lambda post: [post("/translate", q=q, alternatives=nbest - 1) for q in french],
        )

    return Case(name, 100, prepare)


def detecting(_: Path, lines: int) -> Work:
    return Work(request=lambda post: [post("/detect", q=line) for line in unseen(lines)[0]])


def _copy(folder: Path, name: str) -> Path:
    return shutil.copytree(trained(), folder / name)


def learning(folder: Path, lines: int) -> Work:
    sides, own = unseen(lines), _copy(folder, "own")
    return Work(
        ["learn", _copy(folder, "model"), *write_sides(folder, sides)],
        lambda: smt.Translator.load(own).learn(*sides),
    )


def correcting(folder: Path, lines: int) -> Work:
    translator, pairs = smt.Translator.load(_copy(folder, "own")), [*zip(*unseen(lines))]

    def request(post: Post) -> object:
        return [post("/suggest", q=source, s=target) for source, target in pairs]

    return Work(call=lambda: [translator.learn(*pair) for pair in pairs], request=request)


def _taught(folder: Path, lines: int) -> Path:
    smt.Translator.load(model := _copy(folder, "model")).learn(*unseen(lines))
    return model


def after_lessons(folder: Path, lines: int) -> Work:
    """It has learnt as many other lines as it translates."""
    model, (french, _) = _taught(folder, lines), unseen(2 * lines)
    return Work(
        ["translate", model, write_lines(folder / "text.fr", french[:lines])],
        lambda: smt.Translator.load(model).translate(french[:lines]),
    )


def listing(folder: Path, lines: int) -> Work:
    model = _taught(folder, lines)
    return Work(["lessons", model], lambda: smt.Translator.load(model).lessons())


def forgetting(folder: Path, lines: int) -> Work:
    """The first lesson, so that all the others are learnt again."""
    own = shutil.copytree(model := _taught(folder, lines), folder / "own")
    return Work(["forget", model, 1], lambda: smt.Translator.load(own).forget(1))


def exporting(folder: Path, lines: int) -> Work:
    """A line is a pair that the system learnt from."""
    translator = smt.train(*write_sides(folder, hansards(lines)))
    translator.save(folder / "model")
    return Work(
        ["export", folder / "model", "-o", folder / "out"],
        lambda: smt.export_moses(translator, folder / "moses"),
    )


def importing(folder: Path, lines: int) -> Work:
    exporting(folder, lines).call()
    return Work(
        ["import", folder / "moses", "-o", folder / "imported"],
        lambda: smt.import_moses(folder / "moses"),
    )


CASES = [
    Case("tokenize, a line at a time", 10_000, tokenising),
    *map(training, ("", "--dev", "--mono", "--corpus")),
    training("--system word", "word"),
    translating(""),
    translating("by words", "word"),
    translating("--search greedy", search="greedy"),
    translating("--direct", "word", direct=True),
    translating("--json --nbest 10", nbest=10),
    translating("--json --examples 2", examples=2),
    Case("translate --glossary", TRANSLATING, with_glossary),
    one_by_one("translate, a line at a time"),
    one_by_one("The same, with three alternatives", 4),
    Case("Detect the language, a line at a time", 100, detecting),
    Case("learn", 2000, learning),
    Case("learn, a line at a time", 100, correcting),
    Case("translate after lessons", 1000, after_lessons),
    Case("lessons", 1000, listing),
    Case("forget", 1000, forgetting),
    Case("export", 1000, exporting),
    Case("import", 1000, importing),
]
