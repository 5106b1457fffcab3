"""What documents cost beside their bare sentences.

    python -m experiments.documents MODEL [FOLDER...]

MODEL translates Swedish into English. Each format holds the dev and test sentences; any FOLDER of
real documents is measured too, against the sentences found in it.
"""

import argparse
import csv
import html
import io
import re
import tempfile
import textwrap
import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import polib

from experiments.harness import SMT, data_folder, print_table, run
from smt.documents import DocumentTranslator
from smt.system.settings import Settings
from smt.system.translation import Draft, Translation

SETS = ["dev", "test-europarl", "test-tatoeba", "test-flores"]
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def paragraphs(
    lines: list[str], escape: Callable[[str], str], bold: str, plain: str = "{}"
) -> Iterator[str]:
    """Four sentences each, with two words of the first in bold."""
    for start in range(0, len(lines), 4):
        words = [escape(word) for word in " ".join(lines[start : start + 4]).split()]
        yield (
            plain.format(f"{words[0]} ")
            + bold.format(" ".join(words[1:3]))
            + plain.format(f" {' '.join(words[3:])}")
        )


def as_html(lines: list[str]) -> str:
    return "".join(f"<p>{text}</p>\n" for text in paragraphs(lines, html.escape, "<b>{}</b>"))


def as_markdown(lines: list[str]) -> str:
    texts = paragraphs(lines, lambda word: re.sub(r"[*_\[`<]", r"\\\g<0>", word), "**{}**")
    return "\n\n".join(texts) + "\n"


def as_docx(lines: list[str]) -> bytes:
    text = '<w:t xml:space="preserve">{}</w:t></w:r>'
    runs = paragraphs(lines, html.escape, f"<w:r><w:rPr><w:b/></w:rPr>{text}", f"<w:r>{text}")
    body = "".join(f"<w:p>{each}</w:p>" for each in runs)
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        xml = f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", xml)
    return data.getvalue()


def as_srt(lines: list[str]) -> str:
    rows = (textwrap.wrap(line, 42) for line in lines)
    cues = ["\n".join(each[n : n + 2]) for each in rows for n in range(0, len(each), 2)]
    times = [f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}" for n in range(len(cues))]
    return "".join(
        f"{n}\n{time},000 --> {time},900\n{cue}\n\n"
        for n, (time, cue) in enumerate(zip(times, cues), 1)
    )


def as_po(lines: list[str]) -> str:
    return "".join(f'msgid "{polib.escape(line)}"\nmsgstr ""\n\n' for line in lines)


def as_xliff(lines: list[str]) -> str:
    units = (f"<trans-unit><source>{html.escape(line)}</source></trans-unit>\n" for line in lines)
    return f'<xliff version="1.2"><file><body>{"".join(units)}</body></file></xliff>'


def as_csv(lines: list[str]) -> str:
    csv.writer(text := io.StringIO()).writerows([("id", "text"), *enumerate(lines)])
    return text.getvalue()


WRITERS: dict[str, Callable[[list[str]], str | bytes]] = {
    "srt": as_srt,
    "html": as_html,
    "md": as_markdown,
    "docx": as_docx,
    "po": as_po,
    "xlf": as_xliff,
    "csv": as_csv,
}


def write_document(path: Path, lines: list[str]) -> Path:
    content = WRITERS[path.suffix[1:]](lines)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


class Recorder:
    """Collects the sentences that a document hands to its model."""

    source_language = "sv"
    target_language = None

    def __init__(self) -> None:
        self.sentences: list[str] = []

    def drafts(self, sentences: Sequence[str], settings: Settings) -> list[Draft]:
        self.sentences += sentences
        return [Draft(each, [], False) for each in sentences]

    def explain(self, sentences: Sequence[str], settings: Settings) -> list[list[Translation]]:
        self.sentences += sentences
        return [[Translation(each, 0.0, {}, [], [], [], [])] for each in sentences]


def cost(model: str, document: Path, scratch: Path) -> list[object]:
    """The bare sentences are one a line, each distinct one once."""
    documents = DocumentTranslator(recorder := Recorder(), columns=["text"])
    documents.translate_files([document], scratch / document.name)
    sentences = dict.fromkeys(recorder.sentences)
    (bare := scratch / "bare.txt").write_text("".join(f"{each}\n" for each in sentences), "utf-8")
    command = [*SMT, "translate", model, "--columns", "text"]
    alone, whole = (
        min(
            run([*command, path, "-o", scratch / f"{n}-{document.name}-{path.name}"])
            for n in range(3)
        ).seconds
        for path in (bare, document)
    )
    return [
        document.name,
        len(sentences),
        f"{alone:.2f}",
        f"{whole:.2f}",
        f"{whole / alone - 1:+.0%}",
    ]


def main(model: str, folders: list[str]) -> None:
    texts = ((data_folder() / f"sv-en/{name}.sv").read_text("utf-8") for name in SETS)
    lines = "".join(texts).split("\n")[:-1]
    with tempfile.TemporaryDirectory() as made, tempfile.TemporaryDirectory() as scratch:
        documents = [write_document(Path(made, f"sentences.{each}"), lines) for each in WRITERS]
        rows = (cost(model, path, Path(scratch)) for path in [*documents, *map(Path, folders)])
        print_table(["Document", "Sentences", "Bare, s", "Document, s", "Extra"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("folders", nargs="*")
    main(**vars(parser.parse_args()))
