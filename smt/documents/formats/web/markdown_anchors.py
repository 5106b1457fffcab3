"""Keep links to Markdown headings alive. A heading's address is made from its text."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from html import escape
from pathlib import Path
from urllib.parse import unquote

from anyascii import anyascii

from smt.formats.lines import read_whole
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike

# The address in a link, in a link's definition or in HTML, if it ends in a fragment.
_LINK = re.compile(r"""(?:\]\(\s*<?|\]:[ \t]*<?|href=["']?)([^\s#()<>"'\]]*+)#([^\s()<>"']+)""")
_ID = re.compile(r"""(?:\b(?:id|name)=["']?|\{:? ?#)([^\s<>"'{}]+)""")


def fragments_in(text: str) -> Iterable[tuple[str, str]]:
    """Each link to a place in a file: the file, which is empty for this one, and the place."""
    return ((unquote(file), unquote(fragment)) for file, fragment in _LINK.findall(text))


def links_between(files: Iterable[PathLike]) -> defaultdict[str, list[str]]:
    """The places that these files link to in others, by `page_name`."""
    links = defaultdict(list)
    for file in files:
        with suppress(SmtError, OSError):  # The file fails again in its turn.
            for page, fragment in fragments_in(read_whole(file).decode(errors="replace")):
                if page and "//" not in page:
                    links[page_name(Path(file).absolute().parent / page)].append(fragment)
    return links


def page_name(path: PathLike) -> str:
    """The same for `guide.md`, `guide.html`, `guide/` and `guide/index.md`, as sites link them."""
    page = Path(os.path.normpath(Path(path).absolute()))
    return page.parent.name if page.stem.lower() in ("index", "readme") else page.stem


def slug(text: str) -> str:
    """What is left of a heading in every renderer's address: they differ in accents and signs."""
    return anyascii("".join(filter(str.isalnum, text))).lower()


class Anchors:
    """Gives each heading that a link leads to an anchor with its old address."""

    def __init__(self, text: str, from_outside: Iterable[str]) -> None:
        fragments = {fragment for file, fragment in fragments_in(text) if not file}
        fragments.update(from_outside)
        self._linked: defaultdict[str, list[str]] = defaultdict(list)
        for fragment in sorted(fragments - set(_ID.findall(text))):
            self._linked[slug(fragment)].append(fragment)
        self._seen: Counter[str] = Counter()

    def of(self, heading: str) -> str:
        """The anchors for the next heading. One that recurs is numbered, from its second time."""
        name = slug(heading)
        number, self._seen[name] = self._seen[name], self._seen[name] + 1
        fragments = self._linked.pop(f"{name}{number or ''}", [])
        return "".join(f'<a id="{escape(fragment)}"></a>' for fragment in fragments)
