"""The stacks of one sentence's search, as text or as a picture."""

from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from smt.decode.buffers import Buffers
from smt.decode.lattice import Lattice
from smt.system.options.entries import OutputWords

_SHOWN = 2  # Hypotheses drawn below those that fit in the beam.


class Hypothesis(NamedTuple):
    words: str  # Those that it added.
    covered: frozenset[int]  # Source positions.
    promise: float  # Its score, plus the estimate for the words that are left.
    previous: "Hypothesis | None"


@dataclass(frozen=True, repr=False)
class SearchGraph:
    """Stack `n` holds the hypotheses that cover `n + 1` words, after recombination, best first."""

    stacks: list[list[Hypothesis]]
    beam: int

    @classmethod
    def of(cls, work: Buffers, lattice: Lattice, output: OutputWords) -> "SearchGraph":
        made = [Hypothesis("", frozenset(), 0.0, None)]
        stacks: list[dict[int, Hypothesis]] = [{} for _ in range(lattice.sentences[-1])]
        for record in work.hypotheses[work.hypotheses["end"] > 0]:
            previous = made[record["previous"]]
            words = output.spellings(lattice.options.targets.sentence(record["option"]))
            covered = previous.covered.union(range(record["start"], record["end"]))
            promise = float(record["score"] + record["future"])
            made.append(Hypothesis(" ".join(words), covered, promise, previous))
            stack = stacks[len(covered) - 1]
            if promise > stack.setdefault(record["key"], made[-1]).promise:
                stack[record["key"]] = made[-1]
        ranked = [sorted(stack.values(), key=lambda each: -each.promise) for stack in stacks]
        return cls(ranked, work.beam.width)

    def __repr__(self) -> str:
        return "\n".join(
            f"{number} covered: "
            + " | ".join(f"{each.words} ({each.promise:.1f})" for each in stack[: self.beam])
            for number, stack in enumerate(self.stacks, 1)
        )

    def svg(self) -> str:
        """A box for each hypothesis. The winner's path is blue; those past the beam are grey."""
        path = self.stacks[-1][:1] if self.stacks else []
        while path and path[-1].previous:
            path.append(path[-1].previous)
        places: dict[int, tuple[int, int]] = {}
        parts, left = [], 20
        for number, stack in enumerate(self.stacks, 1):
            shown = [each for n, each in enumerate(stack) if n < self.beam + _SHOWN or each in path]
            width = max([48 + 7 * len(self.stacks), *(12 + 7 * len(each.words) for each in shown)])
            parts.append(f'<text x="{left}" y="28" fill="#656d76">{number} covered</text>')
            for row, each in enumerate(shown):
                top = 40 + 54 * row
                places[id(each)] = left + width, top + 22
                line = 'stroke="#0072b2" stroke-width="2"' if each in path else 'stroke="#c8d1da"'
                if before := places.get(id(each.previous)):
                    curve = f"M{before[0]} {before[1]}C{left} {before[1]} {left - 22} {top + 22}"
                    parts.insert(0, f'<path d="{curve} {left} {top + 22}" fill="none" {line}/>')
                marks = "".join("○●"[n in each.covered] for n in range(len(self.stacks)))
                parts.append(
                    f'<g transform="translate({left} {top})"><rect width="{width}" height="44" '
                    f'rx="5" fill="{"#fff" if row < self.beam else "#e6e9ed"}" {line}/>'
                    f'<text x="6" y="18">{escape(each.words) or "(nothing)"}</text>'
                    f'<text x="6" y="35" font-size="9">{marks} {each.promise:.1f}</text></g>'
                )
            left += width + 22
        height = max((y for _, y in places.values()), default=0) + 42
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{left}" height="{height}" '
            'font-family="Helvetica,Arial,sans-serif" font-size="13" fill="#1f2328">'
            f'<rect width="100%" height="100%" fill="#fff"/>{"".join(parts)}</svg>\n'
        )

    _repr_svg_ = svg
