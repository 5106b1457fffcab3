"""The format strings that gettext's flags name, such as `c-format`: placeholders and escapes."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

NOTHING = "(?!)"


class Syntax(NamedTuple):
    """Regular expressions for the parts of a format string."""

    directive: str = NOTHING  # Moves like a word.
    escapes: tuple[tuple[str, str], ...] = ()  # What prose may not hold, and what to write instead.
    frame: str = NOTHING  # Stays in place and ends a sentence, as a line break does.
    apostrophe: str = NOTHING  # How one is spelt inside a word, as Java's `''`.


# The dialects of printf differ in their modifiers, but all run from % to the conversion.
_PERCENT = (
    r"%(?:\([^()]*\)|\d+\$)?(?:[-+ #0]|'[^a-zA-Z]?)*+(?:<\w*>|[-+#,(<=_^\d$*.:?\[\]])*+"
    r"(?:[a-zA-Z@%]|\{\w+\}|(?<=[>_]))"
)
PRINTF = Syntax(_PERCENT, (("%", "%%"),))
_BRACES = Syntax(r"\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*+\}", ((r"[{}]", r"\g<0>\g<0>"),))
# Qt, KDE, the shell and Perl's braces have no escapes, so a space or a look-alike must do.
_NUMBERED = Syntax(r"%L?(?:\d+|n)", ((r"%(?=L?[\dn])", "% "),))
_TILDE = r"~(?:'.|[-+\d,#vV:@]){0,40}+"
_SYNTAXES = {
    "c objc python javascript elisp librep go ruby sh-printf awk lua object-pascal modula2 "
    "ocaml tcl perl php gfc-internal": PRINTF,
    "java-printf": PRINTF._replace(directive=rf"(?!%n){_PERCENT}", frame="%n"),
    "d": PRINTF._replace(directive=rf"(?!%-?[(|)]){_PERCENT}", frame=r"%-?[(|)]"),
    "boost": PRINTF._replace(directive=rf"%\|[^|]*\||{_PERCENT}"),
    "gcc-internal": PRINTF._replace(directive=rf"%<(?:[^%]|%[^<>])*+%>|%[<>{{}}']|{_PERCENT}"),
    "smalltalk ycp": PRINTF._replace(directive=r"%[\d%]"),
    "python-brace csharp c++ rust": _BRACES,
    "qt qt-plural kde": _NUMBERED,
    "kde-kuit": _NUMBERED._replace(escapes=(*_NUMBERED.escapes, ("<", "&lt;"))),
    "sh": Syntax(r"\$\w+|\$\{\w+\}", ((r"\$", "\N{FULLWIDTH DOLLAR SIGN}"),)),
    "perl-brace": Syntax(r"\{\w+\}", ((r"\{(?=\w)", "{ "),)),
    # In MessageFormat a single apostrophe starts or ends a quotation, in which braces are text.
    "java": Syntax(
        r"'[^'\s{}]*[{}][^'\s]*'|\{[^{}]*\}",
        (("'", "''"), (r"[{}]+", r"'\g<0>'")),
        frame="'",
        apostrophe="''",
    ),
    "lisp scheme": Syntax(
        rf"{_TILDE}[a-zA-Z$~*?]", (("~", "~~"),), frame=rf"{_TILDE}(?:/[^/~]*/|[^a-zA-Z$~*?])"
    ),
}
_BY_FLAG = {
    f"{name}-format": syntax for names, syntax in _SYNTAXES.items() for name in names.split()
}
# A directive that names or numbers its argument, or takes none, may change places with others.
_FREE = re.compile(r"%(?:%|\d+\$|L?\d+%?\Z|L?n\Z|\(\w|[<{]\w+[>}])|\{[\w{]|[}$']|~~")


def format_flags(flags: Sequence[str]) -> tuple[str, ...]:
    """Those that say what format string a message is or, like `no-c-format`, is not."""
    return tuple(flag.removeprefix("possible-") for flag in flags if flag.endswith("-format"))


@functools.lru_cache(1 << 6)
def syntax_of(flags: tuple[str, ...]) -> Syntax:
    """A message may be of several kinds at once."""
    used = dict.fromkeys(_BY_FLAG[flag] for flag in flags if flag in _BY_FLAG)
    directives, escapes, frames, apostrophes = zip(*used or [Syntax()])
    merged = tuple(dict.fromkeys(escape for each in escapes for escape in each))
    return Syntax("|".join(directives), merged, "|".join(frames), "|".join(apostrophes))


def takes_next_argument(directive: str) -> bool:
    return not _FREE.match(directive)
