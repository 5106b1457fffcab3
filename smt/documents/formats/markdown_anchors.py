"""Keep links to Markdown headings alive. A heading's address is made from its text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from html import escape
from urllib.parse import unquote

from anyascii import anyascii

# The address in a link, in a link's definition or in HTML, if it ends in a fragment.
_LINK = re.compile(r"""(?:\]\(\s*<?|\]:[ \t]*<?|href=["']?)([^\s#()<>"'\]]*+)#([^\s()<>"']+)""")
_ID = re.compile(r"""(?:\b(?:id|name)=["']?|\{:? ?#)([^\s<>"'{}]+)""")


def fragments_in(text: str) -> Iterable[tuple[str, str]]:
    """Each link to a place in a file: the file, which is empty for this one, and the place."""
    return ((unquote(file), unquote(fragment)) for file, fragment in _LINK.findall(text))


def slug(text: str) -> str:
    """What is left of a heading in every renderer's address: they differ in accents and signs."""
    return anyascii("".join(filter(str.isalnum, text))).lower()


class Anchors:
    """Gives each heading that a link leads to an anchor with its old address."""

    def __init__(self, text: str) -> None:
        fragments = {fragment for file, fragment in fragments_in(text) if not file}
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
