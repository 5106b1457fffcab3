"""Run the code of docs/tutorial.md, fill in what it prints, and draw the page's pictures."""

import argparse
import contextlib
import io
import re
from collections import Counter
from html import escape
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import smt

DOCS = Path(__file__).parents[1] / "docs"
INK, FAINT, PALE, BLUE, ORANGE = "#1f2328", "#656d76", "#c8d1da", "#0072b2", "#c55300"

_EXAMPLE = re.compile(r"(```python\n(.*?)```\n\n```text\n).*?```", re.DOTALL)


class Picture:
    """An SVG on a white card of its own, so that it reads the same on light and dark pages."""

    def __init__(self, title: str, height: int, width: int = 760) -> None:
        self.parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="Helvetica,Arial,sans-serif" '
            f'font-size="13" fill="{INK}">'
        ]
        self.box(0.5, 0.5, width - 1, height - 1, "#fff", rx=8, stroke=PALE)
        self.text(20, 30, title, font_size=15, font_weight="bold")

    def add(self, tag: str, content: str = "", **attributes: object) -> None:
        spelt = ""
        for name, value in attributes.items():
            short = round(value, 1) if isinstance(value, float) else value
            spelt += f' {name.replace("_", "-")}="{short}"'
        self.parts.append(
            f"<{tag}{spelt}>{escape(content)}</{tag}>" if content else f"<{tag}{spelt}/>"
        )

    def text(self, x: float, y: float, content: str, **style: object) -> None:
        self.add("text", content, x=x, y=y, **style)

    def box(
        self, x: float, y: float, width: float, height: float, fill: str, **style: object
    ) -> None:
        self.add("rect", x=x, y=y, width=width, height=height, fill=fill, **style)

    def svg(self) -> str:
        return "\n".join([*self.parts, "</svg>\n"])


def counts(bigrams: Counter[tuple[str, str]], sentence: str) -> Picture:
    picture = Picture(f"Counting along “{sentence}”", 200)
    words = sentence.split()
    for column, (word, wanted) in enumerate(pairwise(words[:7])):
        after = Counter({second: n for (first, second), n in bigrams.items() if first == word})
        others = [each for each, _ in after.most_common() if each != wanted][:3]
        left = 20 + 122 * column
        picture.text(left, 64, f"{word} …", font_weight="bold")
        picture.text(left, 81, f"seen {after.total()} times", fill=FAINT, font_size=12)
        for row, each in enumerate(sorted([wanted, *others], key=lambda each: -after[each])):
            top, length = 95 + 23 * row, 70 * after[each] / after.total()
            colour = FAINT if each != wanted else BLUE if after[each] else ORANGE
            style = {"fill": colour, "font_weight": "bold" if each == wanted else "normal"}
            picture.text(left, top + 13, each, **style)
            picture.box(left + 58, top + 1, length, 15, PALE if each != wanted else colour)
            picture.text(left + 62 + length, top + 13, str(after[each]), **style)
    return picture


def em(posteriors: list[Any], source: str, target: str) -> Picture:
    picture = Picture("Where each Swedish word sends its vote", 290)
    size, top = 24, 105
    for row, word in enumerate(source.split()):
        picture.text(84, top + size * row + 17, word, text_anchor="end")
    for panel, iteration in enumerate((1, 2, len(posteriors))):
        left, shares = 94 + 224 * panel, posteriors[iteration - 1]
        picture.text(left, 58, f"after iteration {iteration}", fill=FAINT)
        picture.box(left, top, size * shares.shape[1], size * len(shares), "#f6f8fa", stroke=PALE)
        for column, word in enumerate(target.split()):
            place = f"translate({left + size * column + 13} {top - 6}) rotate(-55)"
            picture.add("text", word, transform=place)
        for row, column in np.argwhere(shares >= 0.01).tolist():
            side = (size - 2) * float(shares[row, column]) ** 0.5  # The area is the share.
            x, y = left + size * (column + 0.5), top + size * (row + 0.5)
            picture.box(x - side / 2, y - side / 2, side, side, BLUE)
    return picture


def bayes(translator: smt.Translator, source: str, candidates: list[str]) -> Picture:
    picture = Picture(
        "Two costs for each candidate: the shortest bar wins", 100 + 30 * len(candidates)
    )
    left, scale = 215, 6.3
    picture.text(left, 60, "■ not English: −ln P(y)", fill=BLUE)
    picture.text(left + 190, 60, "■ not what x says: −ln P(x | y)", fill=ORANGE)
    costs = {
        each: [-term for term in translator.log_probabilities(source, each, pretokenized=True)[:2]]
        for each in candidates
    }
    best = min(costs, key=lambda each: sum(costs[each]))
    for row, (candidate, parts) in enumerate(costs.items()):
        top, start = 78 + 30 * row, float(left)
        weight = "bold" if candidate == best else "normal"
        picture.text(left - 10, top + 16, candidate, text_anchor="end", font_weight=weight)
        for cost, colour in zip(parts, (BLUE, ORANGE)):
            picture.box(start, top, scale * cost - 1, 22, colour)
            picture.text(start + 6, top + 16, f"{cost:.1f}", fill="#fff")
            start += scale * cost
        picture.text(start + 6, top + 16, f"{sum(parts):.1f}", font_weight=weight)
    return picture


def made_afresh() -> dict[Path, str]:
    """The page and its pictures."""
    names: dict[str, Any] = {}

    def filled(example: re.Match[str]) -> str:
        printed = io.StringIO()
        with (
            TemporaryDirectory() as folder,
            contextlib.chdir(folder),
            contextlib.redirect_stdout(printed),
        ):
            exec(example[2], names)
        return f"{example[1]}{printed.getvalue()}```"

    page = _EXAMPLE.sub(filled, (DOCS / "tutorial.md").read_text("utf-8"))
    translator, source, answer = names["translator"], names["x"], names["answer"]
    pictures = {
        "counts": counts(names["bigrams"], answer),
        "em": em(names["posteriors"], source, answer),
        "bayes": bayes(translator, source, names["candidates"]),
    }
    files = {DOCS / f"images/tutorial-{name}.svg": each.svg() for name, each in pictures.items()}
    files[DOCS / "images/tutorial-beam.svg"] = names["graph"].svg()
    return files | {DOCS / "tutorial.md": page}


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    for path, text in made_afresh().items():
        path.write_text(text, "utf-8")
