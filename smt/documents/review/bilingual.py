"""Both sides of every segment, with how far it can be trusted: as a table, a TMX or a page."""

from collections.abc import Sequence
from typing import BinaryIO

from smt.documents.review.assessment import Assessment, Row
from smt.formats.bitext.units import DRAFT, MATCH, REVIEW_COLUMNS, SOURCE, TARGET, stamp_of
from smt.formats.lines import extension_of
from smt.formats.table import Dialect, as_text
from smt.runtime.files.output import PathLike, open_output
from smt.system.translation import Span


def write_bilingual(
    path: PathLike, rows: Sequence[Row], source: str | None, target: str | None, format: str = ""
) -> None:
    """A TSV or a TMX can be corrected, and read again as a memory or a corpus."""
    with open_output(path) as stream:
        WRITERS[format or extension_of(path)](stream, rows, source or SOURCE, target or TARGET)


def _write_table(stream: BinaryIO, rows: Sequence[Row], source: str, target: str) -> None:
    table = [[source, target, *REVIEW_COLUMNS, DRAFT, MATCH]]
    for name, each in rows:
        trust = each.origin, f"{each.confidence:.2f}", " | ".join(each.described())
        cells = each.source, each.target, *trust, name, _stamp(each), " | ".join(each.entries())
        table.append([as_text(" ".join(cell.split())) for cell in cells])
    stream.write(Dialect("\t", quoted=True).format(table).encode(errors="replace"))


def _write_tmx(stream: BinaryIO, rows: Sequence[Row], source: str, target: str) -> None:
    from smt.formats.bitext.tmx import CONTEXT, TmxUnit, write_tmx

    def unit(name: str, each: Assessment) -> TmxUnit:
        properties = [
            ("x-origin", each.origin),
            ("x-confidence", f"{each.confidence:.2f}"),
            ("x-file", name.encode(errors="replace").decode()),
        ]
        if stamp := _stamp(each):
            properties.append((f"x-{DRAFT}", stamp))
        if each.context:
            properties.append((CONTEXT, each.context))
        properties += [("x-match", entry) for entry in each.entries()]
        for doubt in each.warnings:
            places = f"{_range(doubt.source)} {_range(doubt.target)}"
            properties.append(("x-warning", f"{doubt.kind} {places}"))
        return TmxUnit(
            each.source,
            each.target,
            each.origin in ("machine", "both"),
            properties,
            each.described(),
        )

    write_tmx(stream, (unit(*row) for row in rows), source, target)


def _stamp(each: Assessment) -> str:
    """By it, `smt learn` knows the machine translations that nobody has corrected."""
    return "" if each.origin in ("memory", "aligned") else stamp_of(each.target)


def _range(span: Span | None) -> str:
    return "{}-{}".format(*span) if span else "-"


def _write_page(stream: BinaryIO, rows: Sequence[Row], source: str, target: str) -> None:
    import jinja2

    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    files = {name: number for number, name in enumerate(dict.fromkeys(name for name, _ in rows))}
    review = {
        "languages": [None if code in (SOURCE, TARGET) else code for code in (source, target)],
        "files": list(files),
        "segments": [
            [
                files[name],
                each.source,
                each.target,
                each.origin,
                round(each.confidence, 3),
                each.warnings,
                each.matches,
            ]
            for name, each in rows
        ],
    }
    page = templates.get_template("review.html").render(
        source=source,
        target=target,
        review=review,
        aligned=any(each.origin == "aligned" for _, each in rows),
    )
    stream.write(page.encode(errors="replace"))


WRITERS = {"tsv": _write_table, "tmx": _write_tmx, "html": _write_page}
