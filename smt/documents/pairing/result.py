"""What `smt.pair` finds, and the files that it can be written to."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from smt.documents.review.assessment import Assessment
from smt.documents.review.bilingual import WRITERS, write_bilingual
from smt.formats.lines import extension_of
from smt.runtime.errors import SmtError, expect_choice
from smt.runtime.files.output import PathLike, is_standard_stream, open_output
from smt.system.translation import Doubt
from smt.text.parallel import Languages

LEAST_CONFIDENCE = 0.7  # Of a pair that goes into a memory.

_JSON = "json", "jsonl"
_REASONS = {
    "doubtful": "the sentences may be grouped wrongly, so they are left out of a memory",
    "unpaired": "the other document has no such sentence",
}


class Group(NamedTuple):
    """Sentences that translate each other, or one sentence that has no translation."""

    document: str  # The source's file, within its folder.
    target_document: str
    source_lines: range  # The sentences' numbers in the document, from 0.
    target_lines: range
    source: str
    target: str
    confidence: float  # The probability that the group is exactly this.

    @property
    def fault(self) -> str | None:
        """Why it stays out of a memory, if it does: "unpaired" or "doubtful"."""
        if not (self.source.strip() and self.target.strip()):
            return "unpaired"
        return "doubtful" if self.confidence < LEAST_CONFIDENCE else None


@dataclass(frozen=True, repr=False)
class Pairing:
    """Every group of every pair of documents, in reading order."""

    groups: list[Group]
    languages: Languages
    lone_sources: list[str]  # The files that have no partner.
    lone_targets: list[str]

    def __repr__(self) -> str:
        return f"<Pairing: {self.summary()}>"

    def pairs(self) -> list[tuple[str, str]]:
        """The sure groups' two texts, as `smt.train` and `Memory` take them."""
        return [(group.source, group.target) for group in self.groups if not group.fault]

    def summary(self) -> str:
        """How many pairs were found, and how many groups are left out."""
        faults = Counter(group.fault for group in self._worded())
        documents = len({group.document for group in self.groups})
        return (
            f"{faults[None]:,} sentence pair{'s' * (faults[None] != 1)} from {documents:,} "
            f"pair{'s' * (documents != 1)} of documents; left out {faults['doubtful']:,} doubtful, "
            f"and {faults['unpaired']:,} with no partner"
        )

    def save(self, path: PathLike, format: str | None = None) -> None:
        """Write a memory of the sure pairs, or else every group.

        Args:
            path: A file; "-" is standard output.
            format: "tmx" or "tsv" for the memory, "html" for a page to review, or "json" for an
                object a line. By default the extension decides.
        """
        format = format or _format_of(path)
        expect_choice(format, "format", [*WRITERS, *_JSON])
        if format in _JSON:
            with open_output(path) as stream:
                stream.writelines(map(_as_json, self.groups))
            return
        shown = (group for group in self._worded() if format == "html" or not group.fault)
        rows = [(group.document, _assessed(group)) for group in shown]
        write_bilingual(path, rows, *self.languages, format)

    def _worded(self) -> Iterator[Group]:
        """Blank lines are groups too, but are not worth a word."""
        return (group for group in self.groups if group.source.strip() or group.target.strip())


def formats_of(paths: Sequence[PathLike], as_json: bool) -> list[tuple[PathLike, str]]:
    """Each output with its format. JSON goes to standard output unless some file can take it."""
    formats = [
        (path, "json" if as_json and extension_of(path) not in WRITERS else _format_of(path))
        for path in paths or ["-"]
    ]
    lacks_json = as_json and all(format != "json" for _, format in formats)
    return [*formats, ("-", "json")] if lacks_json else formats


def _format_of(path: PathLike) -> str:
    format = "tsv" if is_standard_stream(path) else extension_of(path)
    if format not in (*WRITERS, *_JSON):
        raise SmtError(f"an output's name must end in .tmx, .tsv, .html or .jsonl, unlike {path}")
    return format


def _as_json(group: Group) -> bytes:
    fields: dict[str, Any] = group._asdict() | {"confidence": round(group.confidence, 4)}
    return json.dumps(fields, ensure_ascii=False, default=list).encode(errors="replace") + b"\n"


def _assessed(group: Group) -> Assessment:
    fault: Any = group.fault  # The page shows it as it does a translation's warning.
    doubts = [Doubt(fault, None, None, _REASONS[fault])] if fault else []
    return Assessment(group.source, group.target, "aligned", group.confidence, doubts)
