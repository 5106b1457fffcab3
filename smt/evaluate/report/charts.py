"""Line charts as SVG, with a colour and a marker for each system."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from smt.evaluate.report.breakdown import Breakdown

# Six of Okabe and Ito's colours, which colour-blind readers can tell apart, and two more. All show
# on light and on dark paper. Each has a shape too.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8860d0", "#808080")
# A Matplotlib marker, and its outline as an SVG path about the origin.
_SHAPES = (
    ("o", "M-1 0a1 1 0 0 0 2 0a1 1 0 0 0-2 0"),
    ("s", "M-.9-.9h1.8v1.8h-1.8z"),
    ("^", "M0-1.1 1.1 1h-2.2z"),
    ("D", "M0-1.2 1.2 0 0 1.2-1.2 0z"),
    ("v", "M0 1.1 1.1-1h-2.2z"),
    ("P", "M-.4-1.1h.8v.7h.7v.8h-.7v.7h-.8v-.7h-.7v-.8h.7z"),
    (">", "M1.1 0-1 1.1v-2.2z"),
    ("<", "M-1.1 0 1 1.1v-2.2z"),
    ("d", "M0-1.2.7 0 0 1.2-.7 0z"),
)
# Text is left black, which SVG does not spell out, so that a page can give it its own colour.
_SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "smt",
    "font.size": 9,
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#808080",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "#808080",
    "grid.alpha": 0.22,
    "xtick.color": "#808080",
    "ytick.color": "#808080",
    "xtick.labelcolor": "black",
    "ytick.labelcolor": "black",
    "savefig.transparent": True,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
    "legend.frameon": False,
}


class Style(NamedTuple):
    colour: str
    marker: str
    outline: str

    @classmethod
    def of(cls, system: int) -> "Style":
        return cls(_COLOURS[system % len(_COLOURS)], *_SHAPES[system % len(_SHAPES)])

    @property
    def line(self) -> dict[str, Any]:
        """Keywords for `Axes.plot`."""
        return {"color": self.colour, "marker": self.marker, "clip_on": False}


@dataclass
class Chart:
    """Draw on the axes inside `with chart.draw(...) as axes:`, which then sets `svg`."""

    title: str
    caption: str
    breakdown: Breakdown | None = None  # The numbers, to list under it.
    svg: str = ""  # An element to put into a page.

    @contextmanager
    def draw(self, x_label: str, y_label: str) -> Iterator[Axes]:
        with matplotlib.rc_context(matplotlib.rcParamsDefault | _SETTINGS):
            figure, svg = Figure((3.9, 2.8), layout="constrained"), io.StringIO()
            yield figure.add_subplot(xlabel=x_label, ylabel=y_label)
            figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
        element = svg.getvalue()[svg.getvalue().index("<svg") :]
        self.svg = re.sub(r'<g id="[^"]*"', "<g", element)  # Every chart has the same group names.
