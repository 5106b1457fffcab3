"""Which of a formula's inputs it examines: compares, looks up or takes apart.

In `=VLOOKUP(A1, D:F, 2)`, A1 and column D are examined, and translating them could change the
result. Columns E and F are only passed on, as is all of `=A1 & B1`, and `=SUM(A:A)` ignores text.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from smt.documents.formats.ooxml.cells import Area

Input = Area | str  # Cells, or a text written in the formula.

# For each function, what it does with each argument; the last letter serves for the rest.
# It (p)asses it on, (i)gnores its text, or e(x)amines it, as any other function is taken to.
# A lookup passes its table on, and examines the first (c)olumn or (r)ow.
_FUNCTIONS = {
    "p": "IF IFS IFERROR IFNA CHOOSE CONCAT CONCATENATE TEXTJOIN T TRANSPOSE TRIM UPPER LOWER"
    " PROPER REPT SINGLE ANCHORARRAY VSTACK HSTACK",
    "pi": "INDEX OFFSET TAKE DROP CHOOSECOLS CHOOSEROWS FILTER",
    "i": "SUM SUMPRODUCT PRODUCT AVERAGE MEDIAN MIN MAX LARGE SMALL RANK STDEV VAR SUBTOTAL"
    " AGGREGATE COUNT COUNTA COUNTBLANK ROW ROWS COLUMN COLUMNS AND OR NOT N"
    " ISBLANK ISTEXT ISNUMBER ISERROR ISNA",
    "xci": "VLOOKUP",
    "xri": "HLOOKUP",
    "xxp": "XLOOKUP LOOKUP",
    "xxi": "SUMIF AVERAGEIF",
    "ix": "SUMIFS AVERAGEIFS MINIFS MAXIFS",
    "xp": "HYPERLINK",
}
_USES = {name: uses for uses, names in _FUNCTIONS.items() for name in names.split()}
_COMPARISONS = {"=", "<>", "<", ">", "<=", ">="}


@dataclass
class Inputs:
    examined: list[Input] = field(default_factory=list)
    passed: list[Input] = field(default_factory=list)  # These may be, or be in, the result.


@dataclass
class _Call:
    """A function call or a parenthesis that is being read."""

    uses: str
    passed: list[Input] = field(default_factory=list)
    argument: list[Input] = field(default_factory=list)
    compares: bool = False

    def end_argument(self, examined: list[Input]) -> None:
        use, self.uses = self.uses[0], self.uses[1:] or self.uses
        if self.compares:
            # `A1<>""` asks only whether there is any text.
            examined += () if "" in self.argument else self.argument
        elif use == "x":
            examined += self.argument
        elif use != "i":
            self.passed += self.argument
            examined += (_keys(each, use) for each in self.argument if use != "p")
        self.argument, self.compares = [], False


def _keys(table: Input, use: str) -> Input:
    if isinstance(table, str):
        return table
    return table._replace(right=table.left) if use == "c" else table._replace(bottom=table.top)


def inputs_of(formula: str, resolve: Callable[[str], list[Input]]) -> Inputs | None:
    """`resolve` gives what a reference or a name stands for. None if the formula cannot be read."""
    from openpyxl.formula.tokenizer import Tokenizer, TokenizerError

    try:
        tokens = Tokenizer("=" + formula.removeprefix("=")).items
    except (TokenizerError, IndexError):
        return None
    examined: list[Input] = []
    calls = [_Call("p")]
    for token in tokens:
        call = calls[-1]
        if token.subtype == "TEXT":
            call.argument.append(token.value[1:-1].replace('""', '"'))
        elif token.subtype == "RANGE":
            call.argument += resolve(token.value)
        elif token.subtype == "OPEN":
            name = token.value[:-1].upper().rpartition(":")[2]
            name = name.removeprefix("_XLFN.").removeprefix("_XLWS.")
            calls.append(_Call(_USES.get(name, "x") if name else "p"))
        elif token.subtype == "CLOSE":
            calls.pop().end_argument(examined)
            calls[-1].argument += call.passed
        elif token.type == "SEP":
            call.end_argument(examined)
        elif token.value in _COMPARISONS:
            call.compares = True
    calls[0].end_argument(examined)
    return Inputs(examined, calls[0].passed)
