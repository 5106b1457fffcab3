"""The manual's pages, parsed: their examples, links and headings."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

ROOT = Path(__file__).parents[2]
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ALL_PAGES = sorted({*ROOT.glob("*.md"), *ROOT.glob("corpora/*.md"), *ROOT.glob("docs/**/*.md")})

_PARSER = MarkdownIt("commonmark").enable("table").use(anchors_plugin, max_level=6)


class Example(NamedTuple):
    language: str
    code: str
    line: int
    output: str | None
    """The `text` block that follows it at once."""


def for_each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page):
    return _PARSER.parse(page.read_text("utf-8"))


def inline(page, *kinds):
    return [each for block in blocks(page) for each in block.children or () if each.type in kinds]


def examples(page):
    tokens = blocks(page)
    for token, following in zip(tokens, [*tokens[1:], None]):
        if token.type in ("fence", "code_block") and token.info != "text":
            output = following.content if following and following.info == "text" else None
            yield Example(token.info, token.content, token.map[0] + 1, output)


def commands(example):
    """A shell example's commands, each on one line."""
    lines = re.sub(r"\\\n\s*", "", example.code).splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]


def anchors(page):
    return {token.attrs["id"] for token in blocks(page) if token.type == "heading_open"}
