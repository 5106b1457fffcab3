"""Import and export of Moses systems. A line is a pair that the system learnt from."""

import tempfile
from pathlib import Path

import smt
from experiments.features.case import Case, Work, write_hansards


def _trained(folder: Path, lines: int) -> smt.Translator:
    return smt.train(*write_hansards(folder, lines))


def _export(folder: Path, lines: int) -> Work:
    translator = _trained(folder, lines)
    translator.save(folder / "model")
    return Work(
        ["export", folder / "model", "-o", _Fresh(folder)],
        lambda: smt.export_moses(translator, str(_Fresh(folder))),
    )


def _import(folder: Path, lines: int) -> Work:
    smt.export_moses(_trained(folder, lines), folder / "moses")
    return Work(
        ["import", folder / "moses", "-o", folder / "model"],
        lambda: smt.import_moses(folder / "moses"),
    )


class _Fresh:
    """Reads as a new folder each time, since an export replaces nothing."""

    def __init__(self, parent: Path) -> None:
        self.parent = parent

    def __str__(self) -> str:
        return tempfile.mkdtemp(dir=self.parent)


CASES = [Case("Moses export", 1_000, _export), Case("Moses import", 1_000, _import)]
